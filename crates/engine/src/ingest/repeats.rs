//! One execution counts once, however many logs, artifacts and imports report it.

use std::collections::{HashMap, HashSet};

use unskip_model::{Attempt, JobKey, Outcome, TestName};

use crate::{Project, Result, results};

/// What stored jobs have said of an execution that another file reports too.
pub(crate) struct Earlier {
    jobs: Vec<(JobKey, Vec<Attempt>)>,
}

impl Earlier {
    pub fn load(project: &Project, keys: impl IntoIterator<Item = JobKey>) -> Result<Self> {
        let load = |key| results::attempts(project, &key).map(|attempts| (key, attempts));
        Ok(Self { jobs: keys.into_iter().map(load).collect::<Result<_>>()? })
    }

    /// The tests that they lack, and those that failed only by this account, as when a log shows
    /// retries that JUnit drops.
    pub fn news_in(&self, attempts: &[Attempt]) -> Vec<Attempt> {
        let earlier = || self.jobs.iter().flat_map(|(_, attempts)| attempts);
        let named = tests_where(earlier(), |_| true);
        let failed_before = tests_where(earlier(), Outcome::is_failure);
        let failed = tests_where(attempts, Outcome::is_failure);
        let is_news = |it: &&Attempt| {
            !named.contains(&it.test)
                || (failed.contains(&it.test) && !failed_before.contains(&it.test))
        };
        attempts.iter().filter(is_news).cloned().collect()
    }

    /// A log may show as passed a test whose report shows that it skipped itself. Only for jobs that
    /// are surely the same execution as `attempts`.
    pub fn take_back_passes(&self, project: &Project, attempts: &[Attempt]) -> Result<()> {
        let ran = tests_where(attempts, |outcome| outcome != Outcome::Skip);
        let skips = attempts.iter().filter(|it| !ran.contains(&it.test));
        let skips: HashMap<_, _> = skips.map(|it| (&it.test, it)).collect();
        for (key, stored) in &self.jobs {
            let correct = |old: &Attempt| match skips.get(&old.test) {
                Some(&skip) if old.outcome == Outcome::Pass => {
                    Attempt { attempt: old.attempt, ..skip.clone() }
                }
                _ => old.clone(),
            };
            let corrected: Vec<_> = stored.iter().map(correct).collect();
            if corrected != *stored
                && let Some(job) = results::job(project, key)?
            {
                project.store.add_job(&job, &corrected)?;
            }
        }
        Ok(())
    }
}

fn tests_where<'a>(
    attempts: impl IntoIterator<Item = &'a Attempt>,
    is_wanted: impl Fn(Outcome) -> bool,
) -> HashSet<&'a TestName> {
    attempts.into_iter().filter(|it| is_wanted(it.outcome)).map(|it| &it.test).collect()
}
