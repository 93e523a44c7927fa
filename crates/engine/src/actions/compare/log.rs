//! One side of a comparison, read as the job that it would be if it were imported.

use std::{cell::RefCell, collections::BTreeMap, iter::repeat, path::Path};

use unskip_model::{Attempt, Job, JobOrigin, Outcome, Target, TestName, TestOrder, Time};
use unskip_reports::System;
use unskip_triage::{judgement::Observation, states::Excuser};

use crate::{
    Error, Result, Task,
    actions::import::{InspectedAttempt, contradiction, file_time, read_reports},
    project::settings::Settings,
};

pub(super) struct Log {
    pub job: Job,
    /// The same, for the tests whose result was seen only with no others before them.
    job_alone: Job,
    pub system: Option<System>,
    attempts: BTreeMap<TestName, Vec<(Attempt, TestOrder)>>,
    /// The tests whose failures are the machine's, each with the reason.
    excused: BTreeMap<TestName, String>,
}

impl Log {
    pub fn read(
        path: &Path,
        target: Option<&Target>,
        settings: &Settings,
        now: Time,
        task: &Task,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let at = file_time(path, now);
        let mut job = Job::new(format!("file:{name}"), JobOrigin::Import, "".into(), at);
        (job.name, job.lane) = (name, target.cloned().map(Into::into));
        let (all, mut orders, mut system) = (RefCell::new(Vec::new()), Vec::new(), None);
        let keep = |it: InspectedAttempt| all.borrow_mut().push(it.attempt.clone());
        read_reports(path, settings, task, keep, |report, order| {
            orders.resize(all.borrow().len(), order);
            system = system.or(report.system);
            job.cancelled |= report.cancelled;
            job.started_at = report.started_at.unwrap_or(job.started_at);
            job.runner = job.runner.take().or_else(|| report.runner.clone());
            job.disqualified = job.disqualified.take().or_else(|| contradiction(target?, report));
        })?;
        if let Some(why) = job.disqualified {
            return Err(Error::input(format!("{}: {why}", job.name)));
        }
        // A report that broke off with an error has not said how its tests ran.
        let (all, orders) = (all.into_inner(), orders.into_iter().chain(repeat(TestOrder::Alone)));
        let excused = excused(&all, &Excuser::new(&settings.results.infrastructure)?);
        let mut attempts = BTreeMap::<_, Vec<_>>::new();
        for (attempt, order) in all.into_iter().zip(orders) {
            attempts.entry(attempt.test.clone()).or_default().push((attempt, order));
        }
        let job_alone = Job { order: TestOrder::Alone, ..job.clone() };
        Ok(Self { job, job_alone, system, attempts, excused })
    }

    pub fn tests(&self) -> impl Iterator<Item = &TestName> {
        self.attempts.keys()
    }

    pub fn observation(&self, test: &TestName) -> Observation<'_> {
        let own = self.attempts.get(test).map_or(&[][..], Vec::as_slice);
        let job = if shows_result_alone(own) { &self.job_alone } else { &self.job };
        let mut run = Observation::new(job, own.iter().map(|(it, _)| it.clone()).collect());
        run.set_aside.extend(self.excused.get(test).map(|why| (test.clone(), why.clone())));
        run
    }
}

/// It failed alone at least once, or it never failed and passed only alone.
fn shows_result_alone(attempts: &[(Attempt, TestOrder)]) -> bool {
    let has = |outcome: fn(Outcome) -> bool, order| {
        attempts.iter().any(|it| outcome(it.0.outcome) && it.1 == order)
    };
    let fails = |it: Outcome| it.is_failure() || it == Outcome::Xfail;
    let ran = |it: Outcome| !matches!(it, Outcome::Skip | Outcome::NotRun);
    has(fails, TestOrder::Alone) || !has(ran, TestOrder::InSuite)
}

/// In the order in which they ran, since a hang excuses only what follows it.
fn excused(attempts: &[Attempt], excuser: &Excuser) -> BTreeMap<TestName, String> {
    let mut numbers = BTreeMap::new();
    let numbered = (0..).zip(attempts).map(|(at, it)| (*numbers.entry(&it.test).or_insert(at), it));
    let mut excused = BTreeMap::new();
    for excuse in excuser.excuses(numbered) {
        let tests = excuse.tests.iter().map(|&first| attempts[first as usize].test.clone());
        excused.extend(tests.map(|test| (test, excuse.why.clone())));
    }
    excused
}

pub(super) fn differ(one: System, other: System) -> bool {
    match (one, other) {
        (System::Unix, known) | (known, System::Unix) => known == System::Windows,
        _ => one != other,
    }
}
