//! What git has said of refs and settings. A command asks the same few questions again and again,
//! and each process costs more than most of Unskip's own work.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::Result;

/// What git prints, or `None` if it says "no".
pub(crate) type Answer = Option<String>;

/// By git's arguments. Its clones share them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answers(Arc<Mutex<HashMap<Vec<String>, Answer>>>);

impl Answers {
    pub(crate) fn get_or_ask(
        &self,
        question: Vec<String>,
        ask: impl FnOnce() -> Result<Answer>,
    ) -> Result<Answer> {
        let mut answers = self.lock();
        match answers.get(&question) {
            Some(answer) => Ok(answer.clone()),
            None => Ok(answers.entry(question).or_insert(ask()?).clone()),
        }
    }

    pub(crate) fn forget(&self) {
        self.lock().clear();
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Vec<String>, Answer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
