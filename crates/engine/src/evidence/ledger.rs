//! Reads what jobs saw of many tests in one pass, newest job first.
//!
//! A job's sets of tests are cheap and its attempts are not. So attempts are read only where they
//! can still matter: every failure, recent passes, and the last jobs before the disable.

use std::collections::{BTreeMap, HashMap};

use roaring::RoaringBitmap;
use serde::de::IgnoredAny;
use unskip_catalog::Pattern;
use unskip_model::{Attempt, Branch, Code, Job, JobOrigin, Outcome, Target, Time};
use unskip_runner::Circumstances;
use unskip_store::results::{JobId, StoredJob, TestId};
use unskip_triage::proof::{Run, speaks_for};

use super::Subject;
use crate::{Project, Result};

pub(crate) struct Ledger {
    /// Oldest first.
    jobs: Vec<StoredJob>,
    circumstances: HashMap<JobId, Circumstances>,
    /// One for each subject.
    accounts: Vec<Account>,
}

/// Newest first.
#[derive(Default)]
struct Account {
    before: Vec<Seen>,
    since: Vec<Seen>,
}

struct Seen {
    /// A position in `jobs`.
    job: usize,
    attempts: Vec<Attempt>,
}

/// The subjects of one branch and target.
#[derive(Default)]
struct Group {
    ids: RoaringBitmap,
    subjects_of: HashMap<TestId, Vec<usize>>,
}

impl Ledger {
    pub fn load(project: &Project, subjects: &[Subject]) -> Result<Self> {
        let accounts = subjects.iter().map(|_| Account::default()).collect();
        let mut ledger = Self { jobs: Vec::new(), circumstances: HashMap::new(), accounts };
        if subjects.iter().any(|subject| !subject.ids.is_empty()) {
            ledger.jobs = project.store.jobs_since(Time::from_unix(i64::MIN))?;
            ledger.jobs.sort_by_key(|stored| (stored.job.started_at, stored.id));
            let reader = Reader::new(project, subjects)?;
            let mut newest_first = (0..ledger.jobs.len()).rev();
            project
                .store
                .snapshot(|| newest_first.try_for_each(|it| reader.read(it, &mut ledger)))?;
        }
        Ok(ledger)
    }

    /// A subject's runs from before its disable, and since. Oldest first.
    pub fn runs(&self, index: usize, subject: &Subject) -> (Vec<Run<'_>>, Vec<Run<'_>>) {
        let Account { before, since } = &self.accounts[index];
        let runs = |seen: &[Seen]| seen.iter().rev().map(|it| self.run(it, subject)).collect();
        (runs(before), runs(since))
    }

    fn run(&self, seen: &Seen, subject: &Subject) -> Run<'_> {
        let StoredJob { id, job } = &self.jobs[seen.job];
        let mut run = Run::new(job, seen.attempts.clone());
        if let Some(circumstances) = self.circumstances.get(id) {
            let pattern = Pattern::new(subject.test, subject.matching);
            let left_out = circumstances.left_out.iter().map(|name| subject.present_name(name));
            run.left_out = left_out.filter(|name| pattern.matches(name)).collect();
            run.pinned = run.attempts.iter().any(|it| circumstances.pinned.contains(&it.test));
        }
        for attempt in &mut run.attempts {
            attempt.test = subject.present_name(&attempt.test);
        }
        run
    }
}

struct Reader<'a> {
    project: &'a Project,
    subjects: &'a [Subject<'a>],
    groups: BTreeMap<(&'a Branch, &'a Target), Group>,
    /// Of all groups.
    ids: RoaringBitmap,
    /// Where each subject's disable stands in the order of the branch's commits.
    since_positions: HashMap<usize, u32>,
    /// Failures that the tests did not cause. They would inflate the rate before the disable.
    set_aside: HashMap<JobId, RoaringBitmap>,
}

impl<'a> Reader<'a> {
    fn new(project: &'a Project, subjects: &'a [Subject<'a>]) -> Result<Self> {
        let (mut groups, mut since_positions) = (BTreeMap::<_, Group>::new(), HashMap::new());
        for (index, subject) in subjects.iter().enumerate().filter(|(_, it)| !it.ids.is_empty()) {
            let group = groups.entry((subject.branch, subject.target)).or_default();
            group.ids |= &subject.ids;
            for id in &subject.ids {
                group.subjects_of.entry(id).or_default().push(index);
            }
            let position = project.store.commit_position(&subject.since.id)?;
            since_positions.extend(position.map(|position| (index, position)));
        }
        let mut set_aside = HashMap::<_, RoaringBitmap>::new();
        for record in project.store.latest_set_aside::<IgnoredAny>(u32::MAX)? {
            *set_aside.entry(record.job).or_default() |= record.tests;
        }
        let ids = groups.values().flat_map(|group| &group.ids).collect();
        Ok(Self { project, subjects, groups, ids, since_positions, set_aside })
    }

    fn read(&self, position: usize, ledger: &mut Ledger) -> Result<()> {
        let (store, StoredJob { id, job }) = (&self.project.store, &ledger.jobs[position]);
        let wants = self.wants(*id, job, &ledger.accounts)?;
        if wants.is_empty() {
            return Ok(());
        }
        let tests = wants.values().flatten().copied().collect();
        let mut attempts = HashMap::<_, Vec<_>>::new();
        for stored in store.attempts(*id, &tests)? {
            attempts.entry(stored.test).or_default().push(self.as_it_counts(stored.attempt, job));
        }
        for ((index, is_before), tests) in wants {
            let attempts = tests.iter().filter_map(|test| attempts.get(test)).flatten();
            let seen = Seen { job: position, attempts: attempts.cloned().collect() };
            let account = &mut ledger.accounts[index];
            if is_before { account.before.push(seen) } else { account.since.push(seen) }
        }
        if job.origin == JobOrigin::Local {
            ledger
                .circumstances
                .extend(store.circumstances(&job.key)?.map(|circumstances| (*id, circumstances)));
        }
        Ok(())
    }

    /// The job's tests that matter, by subject and by whether the job precedes its disable.
    fn wants(
        &self,
        id: JobId,
        job: &Job,
        accounts: &[Account],
    ) -> Result<BTreeMap<(usize, bool), Vec<TestId>>> {
        let (store, rules) = (&self.project.store, &self.project.settings.rules.proof);
        let mut wants = BTreeMap::<_, Vec<_>>::new();
        let concerns = |(branch, target): &(&Branch, &Target)| {
            job.branch == **branch && speaks_for(job, target, rules)
        };
        let groups: Vec<_> = self.groups.iter().filter(|(key, _)| concerns(key)).collect();
        if groups.is_empty() {
            return Ok(wants);
        }
        let sets = store.job_tests_among(id, &self.ids)?;
        let commit = job.commit.as_ref().map(|commit| store.commit_position(commit));
        let commit_position = commit.transpose()?.flatten();
        let set_aside = |test| self.set_aside.get(&id).is_some_and(|tests| tests.contains(test));
        for (_, group) in groups {
            for test in sets.reported(&group.ids) {
                let uneventful = sets.passed.contains(test) || sets.skipped.contains(test);
                for &index in &group.subjects_of[&test] {
                    let subject = &self.subjects[index];
                    // A job that starts after the disable lands may still be testing older code.
                    let positions = commit_position.zip(self.since_positions.get(&index));
                    let is_before = job.started_at < subject.since.at
                        || positions.is_some_and(|(own, since)| own < *since);
                    let matters = if is_before {
                        accounts[index].before.len() < rules.history_jobs as usize
                            && subject.history_from.is_none_or(|from| job.started_at >= from)
                            && job.code != Code::Other
                            && !set_aside(test)
                    } else {
                        job.started_at >= subject.passes_from
                            || (!uneventful && job.code != Code::Other)
                    };
                    if matters {
                        wants.entry((index, is_before)).or_default().push(test);
                    }
                }
            }
        }
        Ok(wants)
    }

    /// CI calls it a failure when a test finds no library or no device. It never started.
    fn as_it_counts(&self, attempt: Attempt, job: &Job) -> Attempt {
        let settings = &self.project.settings.run;
        let never_started = job.origin != JobOrigin::Local
            && matches!(attempt.outcome, Outcome::Fail | Outcome::Crash)
            && attempt
                .failure
                .as_ref()
                .is_some_and(|it| settings.shows_infrastructure(&it.excerpt));
        if never_started { Attempt { outcome: Outcome::NotRun, ..attempt } } else { attempt }
    }
}
