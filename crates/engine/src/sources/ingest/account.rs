//! Two accounts of one job, such as a teammate's and one's own. Where they differ the worse holds,
//! whichever came first.

use std::collections::{HashMap, HashSet};

use unskip_model::{Attempt, Code, Job, JobKey, Outcome, TestName, TestOrder};
use unskip_runner::Circumstances;
use unskip_store::{Store, results::JobId};

use crate::{Result, project::digest::sha256};

/// In the key of the failures of an account that contradicts the stored one.
const DISPUTED: &str = "/disputed/";

/// All that is said of one job.
#[derive(Clone, PartialEq)]
pub(crate) struct Account {
    pub job: Job,
    pub attempts: Vec<Attempt>,
    pub circumstances: Option<Circumstances>,
}

impl Account {
    pub fn load(store: &Store, id: JobId) -> Result<Self> {
        let (job, sets) = (store.job(id)?, store.job_tests(id)?);
        let attempts = store.attempts_in(id, &sets, &(sets.all_reported() | &sets.disabled))?;
        let attempts = attempts.into_iter().map(|stored| stored.attempt).collect();
        Ok(Self { attempts, circumstances: store.circumstances(&job.key)?, job })
    }

    pub fn has_failure(&self) -> bool {
        self.attempts.iter().any(went_wrong)
    }

    /// Takes in what only the other says, and tells whether there was any such thing.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut is_news = join_attempts(&mut self.attempts, &other.attempts);
        let job = joined(&self.job, &other.job, self.has_failure());
        is_news |= std::mem::replace(&mut self.job, job) != self.job;
        if let Some(theirs) = &other.circumstances {
            is_news |= self.circumstances.is_none();
            let ours = self.circumstances.get_or_insert_with(|| theirs.clone());
            let known: HashSet<_> = ours.left_out.iter().cloned().collect();
            let before = ours.left_out.len() + ours.pinned.len();
            ours.left_out.extend(theirs.left_out.iter().filter(|it| !known.contains(*it)).cloned());
            ours.pinned.extend(theirs.pinned.iter().cloned());
            is_news |= ours.left_out.len() + ours.pinned.len() > before;
        }
        is_news
    }

    pub fn keep_only_failed_tests(&mut self) {
        let failed = self.attempts.iter().filter(|it| went_wrong(it));
        let failed: HashSet<_> = failed.map(|it| it.test.clone()).collect();
        self.attempts.retain(|attempt| failed.contains(&attempt.test));
    }

    /// Its failed tests alone, as a job of their own. That is how an account counts which
    /// [`contradicts`] the stored one: nobody can say which of the two is right.
    pub(super) fn failures_apart(mut self) -> Self {
        self.keep_only_failed_tests();
        let Self { job, attempts, circumstances } = self;
        let commit = job.commit.as_deref().unwrap_or_default();
        let target = job.lane.as_ref().map_or("", |lane| &lane.target);
        let story = sha256(format!("{commit}\n{}\n{target}", job.branch), 4);
        let key = format!("{}{DISPUTED}{story}", job.key).into();
        Self { job: Job { key, digest: None, ..job }, attempts, circumstances }
    }
}

/// Whether it was made by [`Account::failures_apart`], which each clone does for itself.
pub(crate) fn is_disputed(key: &JobKey) -> bool {
    key.contains(DISPUTED)
}

/// Whether two accounts disagree on what was tested, as when a file was imported for two commits.
pub(crate) fn contradicts(one: &Job, other: &Job) -> bool {
    let commits = one.commit.as_ref().zip(other.commit.as_ref());
    let lanes = one.lane.as_ref().zip(other.lane.as_ref());
    one.branch != other.branch
        || lanes.is_some_and(|(one, other)| one.target != other.target)
        || commits.is_some_and(|(one, other)| one.differs_from(other))
}

/// A job with what another account of it adds.
pub(crate) fn joined(ours: &Job, theirs: &Job, has_failure: bool) -> Job {
    let mut job = with_best_code(ours.clone(), theirs);
    job.runner = job.runner.or_else(|| theirs.runner.clone());
    job.url = job.url.or_else(|| theirs.url.clone());
    job.reader_version = job.reader_version.max(theirs.reader_version);
    if job.gpus.is_empty() {
        job.gpus.clone_from(&theirs.gpus);
    }
    if theirs.order == TestOrder::Alone {
        job.order = TestOrder::Alone;
    }
    job.cancelled |= theirs.cancelled;
    // If only one says that it was the wrong machine, its failures count and its passes do not.
    if job.disqualified.is_some() != theirs.disqualified.is_some() {
        (job.disqualified, job.cancelled) = (None, true);
    }
    // A report with no time has its file's. The earlier could put a failure before its disable.
    if has_failure {
        job.started_at = job.started_at.max(theirs.started_at);
    }
    job
}

/// One clone may have a commit that another lacks, or have seen it on the branch before a force-push.
pub(super) fn with_best_code(job: Job, other: &Job) -> Job {
    let knowledge = |job: &Job| {
        let code = [Code::NotFetched, Code::Other, Code::CatalogEdits, Code::Branch];
        (job.commit.is_some(), code.iter().position(|it| *it == job.code), job.lifted.is_some())
    };
    if knowledge(other) <= knowledge(&job) {
        return job;
    }
    let Job { commit, code, pull_request, base_commit, lifted, .. } = other.clone();
    Job { commit, code, pull_request, base_commit, lifted, ..job }
}

/// Each test gets the attempts that weigh more. Tells whether any of those were `theirs`.
pub(super) fn join_attempts(ours: &mut Vec<Attempt>, theirs: &[Attempt]) -> bool {
    let (own, other) = (weights(ours), weights(theirs));
    let is_heavier = |test: &TestName| other.get(test) > own.get(test);
    if !other.keys().any(is_heavier) {
        return false;
    }
    if own.iter().all(|(test, weight)| other.get(test) >= Some(weight)) {
        // Their order tells which test hung first.
        *ours = theirs.to_vec();
    } else {
        ours.retain(|attempt| !is_heavier(&attempt.test));
        ours.extend(theirs.iter().filter(|attempt| is_heavier(&attempt.test)).cloned());
    }
    true
}

/// What an account says of one test. The fields are in their order of importance.
#[derive(Default, PartialEq, PartialOrd)]
struct Weight {
    failures: u32,
    /// It never failed, but skipped or did not run.
    was_idle: bool,
    attempts: u32,
    outputs: u32,
    /// Those of which only the meaning is known.
    withheld_outputs: u32,
}

fn weights(attempts: &[Attempt]) -> HashMap<TestName, Weight> {
    let mut weights = HashMap::<_, Weight>::new();
    for attempt in attempts {
        let weight = weights.entry(attempt.test.clone()).or_default();
        weight.failures += u32::from(went_wrong(attempt));
        weight.was_idle |= matches!(attempt.outcome, Outcome::Skip | Outcome::NotRun);
        weight.was_idle &= weight.failures == 0;
        weight.attempts += 1;
        match &attempt.failure {
            Some(failure) if failure.is_withheld() => weight.withheld_outputs += 1,
            failure => weight.outputs += u32::from(failure.is_some()),
        }
    }
    weights
}

/// An expected failure is a failure to the proof of its entry.
pub(crate) fn went_wrong(attempt: &Attempt) -> bool {
    attempt.outcome.is_failure() || attempt.outcome == Outcome::Xfail
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
    use unskip_model::{JobOrigin, Time};

    use super::*;

    fn account(random: &mut ChaCha8Rng) -> Account {
        use Outcome::*;
        let mut attempts = Vec::new();
        for _ in 0..random.random_range(0..6) {
            let outcome = [Pass, Pass, Fail, Skip, NotRun, Xfail][random.random_range(0..6)];
            attempts.push(Attempt::new(["a", "b", "c"][random.random_range(0..3)], outcome));
        }
        let at = Time::from_unix(random.random_range(0..3));
        let job = Job {
            cancelled: random.random_bool(0.2),
            disqualified: random.random_bool(0.2).then(|| "it ran on Windows".to_owned()),
            ..Job::new("job", JobOrigin::Import, "main".into(), at)
        };
        Account { job, attempts, circumstances: None }
    }

    #[test]
    fn a_join_keeps_every_failure_adds_no_attempt_and_is_done_after_one_exchange() {
        let random = &mut ChaCha8Rng::seed_from_u64(18);
        for _ in 0..2000 {
            let (one, other) = (account(random), account(random));
            let (mut first, mut second) = (one.clone(), other.clone());
            first.join(&other);
            second.join(&one);
            let joined = weights(&first.attempts);
            assert!(joined == weights(&second.attempts));
            let sides = [&one, &other].map(|side| weights(&side.attempts));
            for (test, weight) in &joined {
                let own = || sides.iter().filter_map(|side| side.get(test));
                assert_eq!(Some(weight.failures), own().map(|it| it.failures).max());
                assert!(own().any(|it| it == weight));
            }
            let is_ruled_out = |it: &Account| it.job.disqualified.is_some();
            assert_eq!(is_ruled_out(&first), is_ruled_out(&one) && is_ruled_out(&other));
            assert!(!first.join(&second) && !first.join(&one) && !first.join(&other));
        }
    }
}
