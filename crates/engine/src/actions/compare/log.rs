//! One side of a comparison, read as the job that it would be if it were imported.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    rc::Rc,
};

use unskip_model::{Attempt, Job, JobOrigin, Outcome, Target, TestName, TestOrder, Time};
use unskip_reports::System;
use unskip_triage::{
    before_after::{Seen, TestSet},
    judgement::Observation,
    states::Excuser,
};

use crate::{
    Error, Result, Task,
    actions::import::{InspectedAttempt, contradiction, file_time, read_reports},
    project::settings::Settings,
};

pub(super) struct Log {
    pub job: Job,
    pub system: Option<System>,
    attempts: BTreeMap<TestName, Vec<(Attempt, TestSet)>>,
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
        let (mut read, mut groupings, mut system) = (Vec::new(), HashMap::new(), None);
        let keep = |it: InspectedAttempt| read.push((it.file.to_owned(), it.attempt.clone()));
        read_reports(path, settings, task, keep, |file, report, order| {
            let grouping = match order {
                TestOrder::InSuite => Grouping::Suite,
                TestOrder::Alone if !report.picked_by_name => Grouping::Alone,
                TestOrder::Alone => Grouping::Picked(report.process_ends.clone()),
            };
            groupings.insert(file.to_owned(), grouping);
            system = system.or(report.system);
            job.cancelled |= report.cancelled;
            job.started_at = report.started_at.unwrap_or(job.started_at);
            job.runner = job.runner.take().or_else(|| report.runner.clone());
            job.disqualified = job.disqualified.take().or_else(|| contradiction(target?, report));
        })?;
        if let Some(why) = job.disqualified {
            return Err(Error::input(format!("{}: {why}", job.name)));
        }
        let mut attempts = BTreeMap::<_, Vec<_>>::new();
        for of_file in read.chunk_by(|one, other| one.0 == other.0) {
            let grouping = groupings.get(&of_file[0].0).unwrap_or(&Grouping::Alone);
            let of_file = Vec::from_iter(of_file.iter().map(|(_, attempt)| attempt));
            for (&attempt, set) in of_file.iter().zip(grouping.sets(&of_file)) {
                attempts.entry(attempt.test.clone()).or_default().push((attempt.clone(), set));
            }
        }
        let all = Vec::from_iter(read.into_iter().map(|(_, attempt)| attempt));
        let excused = excused(&all, &Excuser::new(&settings.results.infrastructure)?);
        Ok(Self { job, system, attempts, excused })
    }

    pub fn tests(&self) -> impl Iterator<Item = &TestName> {
        self.attempts.keys()
    }

    pub fn seen(&self, test: &TestName) -> Seen<'_> {
        let (attempts, sets) = self.attempts.get(test).into_iter().flatten().cloned().unzip();
        let mut run = Observation::new(&self.job, attempts);
        run.set_aside.extend(self.excused.get(test).map(|why| (test.clone(), why.clone())));
        Seen { run, sets }
    }
}

/// Which of one file's attempts ran together.
enum Grouping {
    Suite,
    /// `unskip run` gives each test a process of its own.
    Alone,
    /// Where each process ends. One log may hold a suite, and then one of its tests alone.
    Picked(Vec<usize>),
}

impl Grouping {
    /// One for each attempt.
    fn sets(&self, attempts: &[&Attempt]) -> Vec<TestSet> {
        let ends = match self {
            Self::Suite => return vec![TestSet::Suite; attempts.len()],
            Self::Alone => return attempts.iter().map(|it| TestSet::only(&it.test)).collect(),
            Self::Picked(ends) => ends.iter().copied().filter(|&end| end < attempts.len()),
        };
        let mut sets = Vec::new();
        for end in ends.chain([attempts.len()]) {
            let ran = attempts[sets.len()..end].iter().filter(|it| it.outcome != Outcome::NotRun);
            sets.resize(end, TestSet::Picked(Rc::new(ran.map(|it| it.test.clone()).collect())));
        }
        sets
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
