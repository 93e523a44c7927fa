//! The files that do not parse, now and in the past.

use unskip_model::history::{Fault, Unreadable};

use super::{Step, holds};
use crate::{Evaluation, Problem};

pub(super) struct UnreadableFiles {
    pub now: Vec<Unreadable>,
    pub faults: Vec<Fault>,
}

impl UnreadableFiles {
    pub fn contains(&self, file: &str) -> bool {
        self.now.iter().any(|unreadable| unreadable.file == file)
    }

    pub fn was_never_read(&self, file: &str) -> bool {
        self.now.iter().any(|unreadable| unreadable.file == file && unreadable.from_the_start)
    }

    /// Takes in a new version, and returns a file that its commit broke or changed in vain.
    pub fn update(&mut self, step: &Step<'_>, evaluation: &Evaluation) -> Option<String> {
        let known_faults = self.faults.len();
        let mut now = Vec::new();
        for problem in evaluation.problems() {
            let Problem { file, line, cause } = problem.clone();
            now.push(Unreadable {
                file: file.clone(),
                message: problem.to_string(),
                from_the_start: self.was_never_read(&file) || holds(&step.added, &file),
            });
            if !self.contains(&file) || holds(&step.written, &file) {
                self.faults.push(Fault { commit: step.commit.clone(), file, line, cause });
            }
        }
        self.now = now;
        self.faults.get(known_faults).map(|fault| fault.file.clone())
    }
}
