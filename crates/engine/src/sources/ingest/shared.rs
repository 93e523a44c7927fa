//! A job that a teammate has shared. This database may have it already, under its key or another.

use unskip_model::{Attempt, Job, JobOrigin, Outcome};

use super::{
    Earlier, Ingest,
    account::{Account, contradicts, with_best_code},
};
use crate::Result;

impl Ingest<'_> {
    /// Says whether anything changed. `earlier` has the other jobs that tell of the same execution,
    /// to which this one only adds.
    pub fn take_in(&self, mut theirs: Account, earlier: Option<Earlier>) -> Result<bool> {
        let (project, store) = (self.project, &self.project.store);
        let id = store.job_id(&theirs.job.key)?;
        let ours = id.map(|id| Account::load(store, id)).transpose()?;
        if let Some(ours) = ours.as_ref().filter(|ours| contradicts(&ours.job, &theirs.job)) {
            // Either may be the wrong one, so the passes of neither count.
            let is_pass = |it: &Attempt| matches!(it.outcome, Outcome::Pass | Outcome::Xpass);
            let had_passes = !ours.job.cancelled && ours.attempts.iter().any(is_pass);
            if had_passes {
                store.update_job(&Job { cancelled: true, ..ours.job.clone() })?;
            }
            return Ok(self.take_in(theirs.failures_apart(), None)? || had_passes);
        }
        // Passes from a machine whose clock is ahead would outlive the failures that follow.
        if theirs.job.started_at > project.now() {
            theirs.job.started_at = ours.as_ref().map_or(project.now(), |it| it.job.started_at);
        }
        let mut account = ours.clone().unwrap_or_else(|| theirs.clone());
        account.join(&theirs);
        if ours.is_none()
            && let Some(copy) = store.copy_of(&account.job)?
        {
            if account.job.origin != JobOrigin::Ci {
                return Ok(false);
            }
            // GitHub knows more of a job than whoever imported its log.
            store.set_job_key(copy.id, &account.job.key)?;
            let imported = Account::load(store, copy.id)?;
            account.join(&Account { job: account.job.clone(), ..imported });
        }
        if let Some(mut earlier) = earlier {
            earlier.take_back_passes(project, &account.attempts)?;
            earlier.share_run_facts(store, &mut account.job)?;
            account.attempts = earlier.news_in(&account.attempts);
        }
        if ours.as_ref().map_or(account.attempts.is_empty(), |ours| *ours == account) {
            return Ok(false);
        }
        let mut seen_here = account.job.clone();
        self.complete(&mut seen_here)?;
        let job = with_best_code(account.job, &seen_here);
        store.add_job(&job, &account.attempts)?;
        account.circumstances.iter().try_for_each(|it| store.add_circumstances(&job.key, it))?;
        Ok(true)
    }
}
