//! Failures that are known not to be a test's own: the output blames the machine, or a triager does.
//!
//! States also set aside what only looks like an outage or the sequel of a hang. A guess is no reason
//! to forgive a failure in a proof or a watch.

use std::collections::HashMap;

use roaring::RoaringBitmap;
use unskip_store::results::{JobId, StoredRuling, TestId};
use unskip_triage::states::Cause;

use crate::{Project, Result};

pub(crate) struct SetAside<'a> {
    project: &'a Project,
    /// Oldest first.
    rulings: Vec<StoredRuling>,
}

impl<'a> SetAside<'a> {
    pub fn load(project: &'a Project) -> Result<Self> {
        Ok(Self { project, rulings: project.store.rulings()? })
    }

    /// Those of a job's `failed` tests, each with the reason.
    pub fn among(&self, job: JobId, failed: &RoaringBitmap) -> Result<HashMap<TestId, String>> {
        let mut found = if failed.is_empty() { HashMap::new() } else { self.by_output(job)? };
        for ruling in self.rulings.iter().filter(|ruling| ruling.job == job) {
            for test in failed.iter().filter(|&test| ruling.test.is_none_or(|own| own == test)) {
                if ruling.set_aside {
                    found.insert(
                        test,
                        format!("{} decided this on {}", ruling.author, ruling.at.date()),
                    );
                } else {
                    found.remove(&test);
                }
            }
        }
        Ok(found)
    }

    /// Some patterns count only where many tests show them, so all of the job's failures are read.
    fn by_output(&self, job: JobId) -> Result<HashMap<TestId, String>> {
        let (store, excuser) = (&self.project.store, self.project.excuser()?);
        let sets = store.job_tests(job)?;
        let attempts = store.attempts_in(job, &sets, &(&sets.failed | &sets.mixed))?;
        let mut found = HashMap::new();
        for excuse in excuser.excuses(attempts.iter().map(|it| (it.test, &it.attempt))) {
            if excuse.cause == Cause::Infrastructure {
                found.extend(excuse.tests.iter().map(|&test| (test, excuse.why.clone())));
            }
        }
        Ok(found)
    }
}
