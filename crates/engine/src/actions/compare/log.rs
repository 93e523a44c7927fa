//! One side of a comparison, read as the job that it would be if it were imported.

use std::{collections::BTreeMap, path::Path};

use unskip_model::{Attempt, Job, JobOrigin, Target, TestName, Time};
use unskip_reports::System;
use unskip_triage::{judgement::Observation, states::Excuser};

use crate::{
    Error, Result, Task,
    actions::import::{InspectedAttempt, contradiction, file_time, read_reports},
    project::settings::Settings,
};

pub(super) struct Log {
    pub job: Job,
    pub system: Option<System>,
    attempts: BTreeMap<TestName, Vec<Attempt>>,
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
        let (mut all, mut system) = (Vec::new(), None);
        let keep = |it: InspectedAttempt| all.push(it.attempt.clone());
        read_reports(path, settings, task, keep, |report| {
            system = system.or(report.system);
            job.cancelled |= report.cancelled;
            job.started_at = report.started_at.unwrap_or(job.started_at);
            job.runner = job.runner.take().or_else(|| report.runner.clone());
            job.disqualified = job.disqualified.take().or_else(|| contradiction(target?, report));
        })?;
        if let Some(why) = job.disqualified {
            return Err(Error::input(format!("{}: {why}", job.name)));
        }
        let excused = excused(&all, &Excuser::new(&settings.results.infrastructure)?);
        let mut attempts = BTreeMap::<_, Vec<_>>::new();
        all.into_iter().for_each(|it| attempts.entry(it.test.clone()).or_default().push(it));
        Ok(Self { job, system, attempts, excused })
    }

    pub fn tests(&self) -> impl Iterator<Item = &TestName> {
        self.attempts.keys()
    }

    pub fn observation(&self, test: &TestName) -> Observation<'_> {
        let mut run =
            Observation::new(&self.job, self.attempts.get(test).cloned().unwrap_or_default());
        run.set_aside.extend(self.excused.get(test).map(|why| (test.clone(), why.clone())));
        run
    }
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
