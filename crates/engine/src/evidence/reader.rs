//! Fills a ledger in one pass, newest job first.
//!
//! Days are cheaper to read than jobs' sets, and those than attempts. So each is read only where
//! the one before shows something that an account still wants.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use roaring::RoaringBitmap;
use serde::de::IgnoredAny;
use unskip_model::{Attempt, Job, JobOrigin, Outcome, Target};
use unskip_store::results::{JobId, JobTests, LaneDay, TestId};
use unskip_triage::proof::{may_serve, speaks_for};

use super::{
    Ledger, Subject,
    account::{Account, Seen, Side, Sign},
};
use crate::{Project, Result};

pub(super) struct Reader<'a> {
    project: &'a Project,
    subjects: &'a [Subject<'a>],
    /// Positions in `subjects`.
    subjects_of: HashMap<TestId, Vec<usize>>,
    ledger: Ledger,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project, subjects: &'a [Subject<'a>]) -> Result<Self> {
        let (mut subjects_of, mut accounts) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, subject) in subjects.iter().enumerate() {
            subject.ids.iter().for_each(|test| subjects_of.entry(test).or_default().push(index));
            let position = if subject.ids.is_empty() {
                None
            } else {
                project.store.commit_position(&subject.since.id)?
            };
            accounts.push(Account::new(position, &project.settings.rules.proof));
        }
        let ledger = Ledger { jobs: Vec::new(), circumstances: HashMap::new(), accounts };
        Ok(Self { project, subjects, subjects_of, ledger })
    }

    pub fn read(mut self) -> Result<Ledger> {
        let days = self.days()?;
        for lanes in days.chunk_by(|one, other| one.span == other.span) {
            let mut jobs = Vec::new();
            for day in lanes {
                let tests = self.wanted_on(day);
                if !tests.is_empty() {
                    jobs.extend(self.project.store.jobs_on(day, &tests)?);
                }
            }
            jobs.sort_by_key(|&(started_at, id, _)| Reverse((started_at, id)));
            jobs.iter().try_for_each(|(_, id, sets)| self.read_job(*id, sets))?;
        }
        Ok(self.ledger)
    }

    /// Those on which a lane reported a test of a subject that it may serve, newest first.
    fn days(&self) -> Result<Vec<LaneDay>> {
        let (store, rules) = (&self.project.store, &self.project.settings.rules.proof);
        let mut by_target = HashMap::<&Target, RoaringBitmap>::new();
        for subject in self.subjects.iter().filter(|subject| !subject.ids.is_empty()) {
            *by_target.entry(subject.target).or_default() |= &subject.ids;
        }
        let mut days = Vec::new();
        for record in store.result_lanes()? {
            let served = by_target.iter().filter(|(it, _)| may_serve(&record.lane, it, rules));
            let tests: RoaringBitmap = served.flat_map(|(_, tests)| tests).collect();
            if !tests.is_empty() {
                days.extend(store.days_reporting(record.id, &tests)?);
            }
        }
        days.sort_by_key(|day| Reverse(day.span.start));
        Ok(days)
    }

    fn wanted_on(&self, day: &LaneDay) -> RoaringBitmap {
        let is_wanted = |test: &TestId| {
            self.subjects_of[test].iter().any(|&index| {
                let (account, subject) = (&self.ledger.accounts[index], &self.subjects[index]);
                account.may_want(subject, &day.span, day.eventful.contains(*test))
            })
        };
        day.reported.iter().filter(is_wanted).collect()
    }

    fn read_job(&mut self, id: JobId, sets: &JobTests) -> Result<()> {
        let store = &self.project.store;
        let job = store.job(id)?;
        let wants = self.wants(id, &job, sets)?;
        if wants.is_empty() {
            return Ok(());
        }
        let mut attempts = HashMap::<_, Vec<_>>::new();
        for stored in store.attempts_in(id, sets, &wants.values().flatten().collect())? {
            attempts.entry(stored.test).or_default().push(self.as_it_counts(stored.attempt, &job));
        }
        let position = self.ledger.jobs.len();
        for ((index, side), tests) in wants {
            let attempts = tests.iter().filter_map(|test| attempts.get(test)).flatten();
            let seen = Seen { job: position, attempts: attempts.cloned().collect() };
            self.ledger.accounts[index].add(side, seen);
        }
        if job.origin == JobOrigin::Local {
            let circumstances = store.circumstances(&job.key)?;
            self.ledger.circumstances.extend(circumstances.map(|it| (position, it)));
        }
        self.ledger.jobs.push(job);
        Ok(())
    }

    /// The job's tests that matter, by subject.
    fn wants(
        &self,
        id: JobId,
        job: &Job,
        sets: &JobTests,
    ) -> Result<BTreeMap<(usize, Side), Vec<TestId>>> {
        let (store, rules) = (&self.project.store, &self.project.settings.rules.proof);
        let position = job.commit.as_ref().map(|commit| store.commit_position(commit));
        let (position, eventful) = (position.transpose()?.flatten(), sets.eventful());
        let asides =
            if eventful.is_empty() { Vec::new() } else { store.set_aside_in::<IgnoredAny>(id)? };

        let mut wants = BTreeMap::<_, Vec<_>>::new();
        for test in sets.all_reported() {
            let set_aside = asides.iter().any(|record| record.tests.contains(test));
            let sign = Sign { job, position, eventful: eventful.contains(test), set_aside };
            for &index in &self.subjects_of[&test] {
                let subject = &self.subjects[index];
                if job.branch == *subject.branch
                    && let Some(side) = self.ledger.accounts[index].wants(subject, &sign)
                    && speaks_for(job, subject.target, rules)
                {
                    wants.entry((index, side)).or_default().push(test);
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
