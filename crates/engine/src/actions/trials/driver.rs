//! One trial together with the means to act on it. Its steps are in the neighbouring modules.

use unskip_model::trial::{Trial, TrialState};

use crate::{Project, Result, Task, actions::changes::Remotes, project::upstream};

/// Whoever makes one holds [`crate::sources::trial_records::lock`].
pub(super) struct Driver<'a> {
    pub project: &'a Project,
    pub task: &'a Task,
    pub remotes: Remotes<'a>,
    pub trial: Trial,
}

impl<'a> Driver<'a> {
    pub fn new(project: &'a Project, trial: Trial, task: &'a Task) -> Result<Self> {
        let github = upstream::client(project)?;
        github.require_token()?;
        task.progress("Asking GitHub", 0, None);
        Ok(Self { project, task, remotes: Remotes::find(project, github, task)?, trial })
    }

    pub fn save(&self) -> Result<()> {
        Ok(self.project.store.save_trial(&self.trial)?)
    }

    pub fn enter(&mut self, state: TrialState, why: impl Into<String>) -> Result<()> {
        self.trial.set_state(state, why, self.project.now());
        self.save()
    }
}
