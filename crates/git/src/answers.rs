//! Questions about refs and settings. A command asks the same few again and again, and each
//! process costs more than most of Unskip's own work.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::{Repository, Result};

type ByQuestion = HashMap<Vec<String>, Option<String>>;

/// What git has said since it last did anything else. Copies of a [`Repository`] share them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answers(Arc<Mutex<ByQuestion>>);

impl Answers {
    fn lock(&self) -> MutexGuard<'_, ByQuestion> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn forget(&self) {
        self.lock().clear();
    }
}

impl Repository {
    /// What a command that only reads prints, or `None` if it says "no".
    pub(crate) fn ask(&self, name: &'static str, args: &[&str]) -> Result<Option<String>> {
        // A partial clone would ask its remote for every hash that it does not know.
        let ask = || self.reading_git(&[], name).env("GIT_NO_LAZY_FETCH", "1").args(args).answer();
        let Some(answers) = &self.answers else { return ask() };
        let question = [name].iter().chain(args).map(|word| word.to_string()).collect();
        let mut answers = answers.lock();
        if let Some(answer) = answers.get(&question) {
            return Ok(answer.clone());
        }
        Ok(answers.entry(question).or_insert(ask()?).clone())
    }
}
