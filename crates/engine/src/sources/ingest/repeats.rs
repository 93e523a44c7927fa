//! One execution counts once, however many logs, artifacts and imports report it. Where two accounts
//! of it differ, the worse one holds, whichever came first.

use std::collections::{HashMap, HashSet};

use unskip_model::{Attempt, Job, JobKey, Outcome, TestName, TestOrder};
use unskip_store::Store;

use crate::{Project, Result, project::backups, sources::jobs};

/// What stored jobs have said of an execution that another file reports too.
pub(crate) struct Earlier {
    jobs: Vec<(Job, Vec<Attempt>)>,
}

impl Earlier {
    /// How far apart two files of one run may be dated. A log has its file's time, and a report's own
    /// may be in any time zone.
    pub const APART_SECONDS: i64 = 24 * 60 * 60;

    pub fn load(project: &Project, keys: impl IntoIterator<Item = JobKey>) -> Result<Self> {
        let mut jobs = Vec::new();
        for key in keys {
            let attempts = jobs::attempts(project, &key)?;
            jobs.extend(jobs::job(&project.store, &key)?.map(|job| (job, attempts)));
        }
        Ok(Self { jobs })
    }

    pub fn has_failure(&self) -> bool {
        self.attempts().any(|attempt| attempt.outcome.is_failure())
    }

    pub fn news_in(&self, later: &[Attempt]) -> Vec<Attempt> {
        news(self.attempts(), later)
    }

    /// See [`take_back_passes`]. Only for jobs that are surely the same execution as `later`.
    pub fn take_back_passes(&self, project: &Project, later: &[Attempt]) -> Result<()> {
        for (job, stored) in &self.jobs {
            let mut corrected = stored.clone();
            take_back_passes(&mut corrected, later);
            if corrected != *stored {
                project.store.add_job(job, &corrected)?;
                backups::keep_failures(project, &job.key)?;
            }
        }
        Ok(())
    }

    /// What one file shows against the machine or the run holds for the other's job too.
    pub fn share_run_facts(&mut self, store: &Store, later: &mut Job) -> Result<()> {
        for (job, _) in &mut self.jobs {
            let before = job.clone();
            add_run_facts(job, later);
            add_run_facts(later, job);
            if *job != before {
                store.update_job(job)?;
            }
        }
        Ok(())
    }

    fn attempts(&self) -> impl Iterator<Item = &Attempt> + Clone {
        self.jobs.iter().flat_map(|(_, attempts)| attempts)
    }
}

/// The tests that `earlier` lacks, and those that failed only in `later`, as when a log shows retries
/// that JUnit drops.
pub(crate) fn news<'a>(
    earlier: impl Iterator<Item = &'a Attempt> + Clone,
    later: &[Attempt],
) -> Vec<Attempt> {
    let named = tests_where(earlier.clone(), |_| true);
    let failed_before = tests_where(earlier, Outcome::is_failure);
    let failed = tests_where(later, Outcome::is_failure);
    let is_news = |it: &&Attempt| {
        !named.contains(&it.test)
            || (failed.contains(&it.test) && !failed_before.contains(&it.test))
    };
    later.iter().filter(is_news).cloned().collect()
}

/// One file may show as passed a test of which the other shows that it skipped, or did not end well.
/// And pytest's JUnit shows a plain pass where its log shows an unexpected one.
pub(crate) fn take_back_passes(earlier: &mut [Attempt], later: &[Attempt]) {
    let plain = tests_where(later, |outcome| {
        !matches!(outcome, Outcome::Skip | Outcome::NotRun | Outcome::Xpass)
    });
    let others = later.iter().filter(|it| !plain.contains(&it.test));
    let others: HashMap<_, _> = others.map(|it| (&it.test, it)).collect();
    for pass in earlier.iter_mut().filter(|it| it.outcome == Outcome::Pass) {
        if let Some(&other) = others.get(&pass.test) {
            *pass = Attempt { attempt: pass.attempt, ..other.clone() };
        }
    }
}

fn add_run_facts(job: &mut Job, other: &Job) {
    job.cancelled |= other.cancelled;
    job.disqualified = job.disqualified.take().or_else(|| other.disqualified.clone());
    if other.order == TestOrder::Alone {
        job.order = TestOrder::Alone;
    }
    if job.gpus.is_empty() {
        job.gpus.clone_from(&other.gpus);
    }
}

fn tests_where<'a>(
    attempts: impl IntoIterator<Item = &'a Attempt>,
    is_wanted: impl Fn(Outcome) -> bool,
) -> HashSet<&'a TestName> {
    attempts.into_iter().filter(|it| is_wanted(it.outcome)).map(|it| &it.test).collect()
}
