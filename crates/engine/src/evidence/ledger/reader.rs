//! Fills a ledger in one pass, newest job first.
//!
//! Days are cheaper to read than jobs' sets, and those than attempts. So each is read only where
//! the one before shows something that an account still wants.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use itertools::Itertools;
use roaring::RoaringBitmap;
use unskip_model::{Job, JobOrigin, Target};
use unskip_store::results::{JobId, JobTests, LaneDay, TestId};
use unskip_triage::judgement::{may_serve, may_speak_for, speaks_for};

use super::account::{Account, Outline, Seen, Side};
use crate::{
    Project, Result,
    evidence::{Ledger, Subject, set_aside::SetAside},
    sources::commit_index::CommitIndex,
};

pub(super) struct Reader<'a> {
    project: &'a Project,
    subjects: &'a [Subject<'a>],
    /// Positions in `subjects`.
    subjects_of: HashMap<TestId, Vec<usize>>,
    set_aside: SetAside<'a>,
    ledger: Ledger,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project, subjects: &'a [Subject<'a>]) -> Result<Self> {
        let (mut subjects_of, mut accounts) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, subject) in subjects.iter().enumerate() {
            subject.ids.iter().for_each(|test| subjects_of.entry(test).or_default().push(index));
            accounts.push(Account::new(subject, project.now(), &project.settings.rules.proof));
        }
        let ledger = Ledger { jobs: Vec::new(), circumstances: HashMap::new(), accounts };
        Ok(Self { project, subjects, subjects_of, set_aside: SetAside::load(project)?, ledger })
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
            // Keys break ties, since ids depend on the order in which jobs arrived.
            let store = &self.project.store;
            let jobs = jobs.into_iter().map(|(_, id, sets)| Ok((store.job(id)?, id, sets)));
            let mut jobs = jobs.collect::<Result<Vec<_>>>()?;
            jobs.sort_by_key(|(job, ..)| Reverse((job.started_at, job.key.clone())));
            jobs.into_iter().try_for_each(|(job, id, sets)| self.read_job(id, job, &sets))?;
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

    fn read_job(&mut self, id: JobId, job: Job, sets: &JobTests) -> Result<()> {
        let store = &self.project.store;
        let wants = self.wants(id, &job, sets)?;
        if wants.is_empty() {
            return Ok(());
        }
        let stored = store.attempts_in(id, sets, &wants.values().flatten().collect())?;
        let attempts = stored.into_iter().map(|it| (it.test, it.attempt)).into_group_map();
        let set_aside = self.set_aside.among(id, &(&sets.failed | &sets.mixed))?;
        let position = self.ledger.jobs.len();
        for ((index, side), tests) in wants {
            let own = |test| attempts.get(test).into_iter().flatten();
            let why = |test| Some((own(test).next()?.test.clone(), set_aside.get(test)?.clone()));
            let seen = Seen {
                job: position,
                attempts: tests.iter().flat_map(own).cloned().collect(),
                set_aside: tests.iter().filter_map(why).collect(),
            };
            self.ledger.accounts[index].add(&self.subjects[index], side, job.started_at, seen);
        }
        if job.origin == JobOrigin::Local {
            let circumstances = store.circumstances(&job.key)?;
            self.ledger.circumstances.extend(circumstances.map(|it| (position, it)));
        }
        let place = CommitIndex::stored(store, &job.branch).place_of(&job)?;
        self.ledger.jobs.push((job, place));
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
        let (eventful, failed) = (sets.eventful(), &sets.failed | &sets.mixed);
        let asides = if eventful.is_empty() { Vec::new() } else { store.set_aside_in(id)? };

        let mut wants = BTreeMap::<_, Vec<_>>::new();
        for test in sets.all_reported() {
            let set_aside = asides.iter().any(|record| record.tests.contains(test));
            let outline = Outline { job, eventful: eventful.contains(test), set_aside };
            for &index in &self.subjects_of[&test] {
                let subject = &self.subjects[index];
                if job.branch == *subject.branch
                    && let Some(side) = self.ledger.accounts[index].wants(subject, &outline)
                    && (speaks_for(job, subject.target, rules)
                        || (side == Side::Since
                            && failed.contains(test)
                            && may_speak_for(job, subject.target, rules)))
                {
                    wants.entry((index, side)).or_default().push(test);
                }
            }
        }
        Ok(wants)
    }
}
