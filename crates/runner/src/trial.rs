//! One job on this machine: every repeat of every test, side by side where there are GPUs for it.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use futures_util::future::try_join_all;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Attempt, Outcome, TestName};

use crate::{
    Circumstances, Context, Error, Host, Request, Result, Update,
    attempt::{self, Finished},
    discover::{self, Plan, Test},
    host::{Bench, Demands, Slot},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub circumstances: Circumstances,
    /// In the order of their tests.
    pub attempts: Vec<Attempt>,
    /// Tests that were cancelled in the middle of an attempt, which may have been hanging.
    pub interrupted: BTreeSet<TestName>,
    pub stop: Option<Stop>,
}

/// Why a trial ended early.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, rename = "RunStop")]
pub enum Stop {
    Infrastructure { why: String },
    Cancelled,
}

pub async fn run(request: &Request, context: &Context<'_>) -> Result<Trial> {
    request.check()?;
    let host = Host::detect(context).await?;
    let demands = Demands::of(&request.target);
    let bench = Bench::choose(&host, &demands, &request.gpus)?;
    let plan = match discover::plan(request, context).await {
        Err(Error::Infrastructure(why)) => {
            let circumstances =
                Circumstances::of(request, host, &bench, &Plan::default(), context)?;
            return Ok(never_started(request, circumstances, why));
        }
        plan => plan?,
    };
    let mut circumstances = Circumstances::of(request, host, &bench, &plan, context)?;
    if let Some(why) = &circumstances.contradiction {
        (context.listener)(Update::Warning(&format!("{why}, so this job earns no proof")));
    }

    let total = plan.tests.len() as u64 * u64::from(request.repeat);
    let work = Work { request, context, total, done: Cell::new(0), log: RefCell::default() };
    let chooses_gpus =
        |test: &Test| bench.is_overridden(&test.invocation.variables, &context.variables);
    let (mut alone, mut shared): (VecDeque<_>, VecDeque<_>) =
        plan.tests.iter().partition(|test| test.alone || chooses_gpus(test));
    if bench.gpus.len() < 2 || shared.len() < 2 {
        (alone, shared) = (plan.tests.iter().collect(), VecDeque::new());
    }
    let pinned = shared.iter().copied().chain(plan.tests.iter().filter(|test| chooses_gpus(test)));
    circumstances.pinned = pinned.map(|test| test.name.clone()).collect();

    work.set_up(&plan, &bench.whole()).await?;
    let shared = RefCell::new(shared);
    try_join_all(bench.one_each().map(|slot| work.drain(&shared, slot))).await?;
    work.drain(&RefCell::new(alone), bench.whole()).await?;
    work.clean_up(&plan, &bench.whole()).await?;

    let Log { mut attempts, interrupted, stop, .. } = work.log.into_inner();
    let in_order = plan.tests.iter().filter_map(|test| attempts.remove(&test.name));
    Ok(Trial { circumstances, attempts: in_order.flatten().collect(), interrupted, stop })
}

fn never_started(request: &Request, circumstances: Circumstances, why: String) -> Trial {
    let not_run = |test: &TestName| attempt::never_started(test, why.clone()).attempt;
    let attempts = request.tests.iter().map(not_run).collect();
    Trial {
        circumstances,
        attempts,
        interrupted: BTreeSet::new(),
        stop: Some(Stop::Infrastructure { why }),
    }
}

struct Work<'a> {
    request: &'a Request,
    context: &'a Context<'a>,
    total: u64,
    done: Cell<u64>,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    attempts: BTreeMap<TestName, Vec<Attempt>>,
    interrupted: BTreeSet<TestName>,
    false_alarms: BTreeSet<TestName>,
    stop: Option<Stop>,
}

impl Work<'_> {
    async fn drain(&self, queue: &RefCell<VecDeque<&Test>>, slot: Slot) -> Result<()> {
        let next = || queue.borrow_mut().pop_front();
        while let Some(test) = next() {
            self.repeat(test, &slot).await?;
        }
        Ok(())
    }

    async fn repeat(&self, test: &Test, slot: &Slot) -> Result<()> {
        for number in 1..=self.request.repeat {
            if self.has_stopped() {
                break;
            }
            let (done, total) = (self.done.get(), self.total);
            (self.context.listener)(Update::Started { test: &test.name, done, total });
            let Some(mut finished) = self.attempt(test, slot).await? else {
                self.log.borrow_mut().interrupted.insert(test.name.clone());
                break;
            };
            finished.attempt.attempt = number;
            let outcome = finished.attempt.outcome;
            self.record(finished);
            if outcome == Outcome::Timeout || (self.request.stop_on_failure && outcome.is_failure())
            {
                self.done.update(|done| done + u64::from(self.request.repeat - number));
                break;
            }
        }
        Ok(())
    }

    /// Absent if it was cancelled.
    async fn attempt(&self, test: &Test, slot: &Slot) -> Result<Option<Finished>> {
        let false_alarm = self.log.borrow().false_alarms.contains(&test.name);
        match attempt::run(test, slot, self.request.timeout(), false_alarm, self.context).await {
            Err(Error::Cancelled) => {
                self.log.borrow_mut().stop = Some(Stop::Cancelled);
                Ok(None)
            }
            finished => finished.map(Some),
        }
    }

    fn record(&self, Finished { attempt, stop, false_alarm }: Finished) {
        (self.context.listener)(Update::Finished(&attempt));
        self.done.update(|done| done + 1);
        let mut log = self.log.borrow_mut();
        log.stop = log.stop.take().or(stop);
        log.false_alarms.extend(false_alarm.then(|| attempt.test.clone()));
        log.attempts.entry(attempt.test.clone()).or_default().push(attempt);
    }

    fn has_stopped(&self) -> bool {
        let mut log = self.log.borrow_mut();
        if self.context.cancellation.is_cancelled() {
            log.stop = Some(Stop::Cancelled);
        }
        log.stop.is_some()
    }

    async fn set_up(&self, plan: &Plan, slot: &Slot) -> Result<()> {
        for fixture in &plan.set_up {
            let Some(finished) = self.attempt(fixture, slot).await? else { break };
            if !matches!(finished.attempt.outcome, Outcome::Pass | Outcome::Skip) {
                let why = format!("the fixture's set-up test {} failed", fixture.name);
                for test in &plan.tests {
                    self.record(attempt::never_started(&test.name, why.clone()));
                }
                break;
            }
        }
        Ok(())
    }

    async fn clean_up(&self, plan: &Plan, slot: &Slot) -> Result<()> {
        for fixture in
            plan.clean_up.iter().take_while(|_| !self.context.cancellation.is_cancelled())
        {
            if self.attempt(fixture, slot).await?.is_some_and(|it| it.attempt.outcome.is_failure())
            {
                let warning = format!("the fixture's clean-up test {} failed", fixture.name);
                (self.context.listener)(Update::Warning(&warning));
            }
        }
        Ok(())
    }
}
