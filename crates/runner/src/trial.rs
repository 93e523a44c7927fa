//! One job on this machine: every repeat of every test, side by side where there are GPUs for it.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Instant,
};

use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Attempt, Outcome, TestName};

use crate::{
    Circumstances, Clues, Context, Error, Host, Request, Result, Update,
    attempt::{Finished, Setup},
    discover::{self, Plan, Test},
    host::{Demands, GpuChoice, Inventory, Slot},
    probe::{self, Probing},
    start_problem::StartProblem,
};

/// A trial whose machine has been checked and whose tests have been found. Nothing has run yet.
pub struct Prepared<'a> {
    pub circumstances: Circumstances,
    request: &'a Request,
    context: Context<'a>,
    chosen: GpuChoice,
    plan: Plan,
}

/// What the caller adds to a prepared trial.
#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    /// Whether a catalog keeps the first test off, even once the second is enabled.
    pub stays_off: &'a dyn Fn(&TestName, &TestName) -> bool,
    /// Called before anything else runs, so that a kill cannot lose the failure.
    pub on_failure: &'a dyn Fn(&Attempt),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub circumstances: Circumstances,
    /// In the order of their tests.
    pub attempts: Vec<Attempt>,
    pub stop: Option<Stop>,
    /// Only a probe leaves any.
    pub clues: Vec<Clues>,
}

/// Why a trial did not make all its attempts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "RunStop")]
pub enum Stop {
    Infrastructure { why: String },
    Cancelled,
}

pub async fn prepare<'a>(request: &'a Request, mut context: Context<'a>) -> Result<Prepared<'a>> {
    request.check()?;
    let inherited = context.variables.clone();
    context.variables.add(&request.variables).map_err(Error::Limit)?;
    let inventory = Inventory::take(&context).await?;
    let host = Host::detect(&inherited, inventory.visible(&context.variables));
    let chosen = GpuChoice::choose(&host, &Demands::of(&request.target), &request.gpus)?;
    let plan = discover::plan(request, &context).await;
    let plan = plan.or_else(|error| probe::unloadable(error, request, &context))?;
    let circumstances = Circumstances::of(request, host, &inventory, &chosen, &plan, &context)?;
    Ok(Prepared { circumstances, request, context, chosen, plan })
}

impl Prepared<'_> {
    /// Those that can be started.
    pub fn tests(&self) -> impl Iterator<Item = &TestName> {
        self.plan.tests.iter().map(|test| &test.name)
    }

    pub async fn run(self, hooks: Hooks<'_>) -> Result<Trial> {
        let Self { mut circumstances, request, context, chosen, plan } = self;
        let total = plan.tests.len() as u64 * u64::from(request.repeat);
        let (done, log) = (Cell::new(0), RefCell::default());
        let gpus = circumstances.host.gpus.as_ref().map_or(0, Vec::len);
        let probing = request.probe.as_ref().map(|probe| Probing {
            probe,
            in_suite: request.in_suite,
            plan: &plan,
            context: &context,
            stays_off: hooks.stays_off,
            clues: RefCell::default(),
        });
        let work = Work { request, context: &context, hooks, gpus, probing, total, done, log };
        for (test, why) in &plan.unstartable {
            work.record(Finished::never_started(test, StartProblem::Program(why.clone())));
        }
        let (shared, alone) = chosen.share_out(&plan.tests, &context.variables);

        work.set_up(&plan, &chosen.whole()).await?;
        let shared = RefCell::new(shared);
        try_join_all(chosen.one_each().map(|slot| work.drain(&shared, slot))).await?;
        work.drain(&RefCell::new(alone), chosen.whole()).await?;
        work.clean_up(&plan, &chosen.whole()).await?;

        let Log { mut attempts, stop, .. } = work.log.into_inner();
        let clues = match work.probing {
            Some(probing) => probing.finish(&request.source, &attempts).await,
            None => Vec::new(),
        };
        let names = plan.tests.iter().map(|test| &test.name);
        // Otherwise the instances that ran before a stop would speak for their whole template.
        let untried = names.clone().filter(|test| !attempts.contains_key(*test));
        circumstances.left_out.splice(..0, untried.cloned());
        let names = names.chain(plan.unstartable.iter().map(|(test, _)| test));
        let attempts = names.filter_map(|test| attempts.remove(test)).flatten().collect();
        Ok(Trial { circumstances, attempts, stop, clues })
    }
}

struct Work<'a> {
    request: &'a Request,
    context: &'a Context<'a>,
    hooks: Hooks<'a>,
    /// How many the machine showed at the start.
    gpus: usize,
    probing: Option<Probing<'a>>,
    total: u64,
    done: Cell<u64>,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    attempts: BTreeMap<TestName, Vec<Attempt>>,
    false_alarms: BTreeSet<TestName>,
    stop: Option<Stop>,
    /// No other test could start either.
    machine_is_unfit: bool,
    /// What the attempts have taken together.
    seconds: f64,
}

impl Work<'_> {
    async fn drain(&self, queue: &RefCell<VecDeque<&Test>>, slot: Slot) -> Result<()> {
        let next = || queue.borrow_mut().pop_front();
        while let Some(test) = next() {
            let setup = self.setup(test, &slot);
            match &self.probing {
                Some(probing) => {
                    let setup = probing.arrange(setup);
                    probing.accompany(&setup, self.repeat(&setup)).await?;
                }
                None => self.repeat(&setup).await?,
            }
        }
        Ok(())
    }

    fn setup<'a>(&'a self, test: &'a Test, slot: &'a Slot) -> Setup<'a> {
        let stays_off = |other: &TestName| (self.hooks.stays_off)(other, &test.name);
        let neighbours = test.suite.as_ref().map(|suite| suite.before(&test.name, stays_off));
        let (timeout, context) = (self.request.timeout(), self.context);
        Setup { test, neighbours, prelude: Vec::new(), keeps_stacks: false, slot, timeout, context }
    }

    async fn repeat(&self, setup: &Setup<'_>) -> Result<()> {
        let test = &setup.test.name;
        for number in 1..=self.request.repeat {
            if self.has_stopped() {
                break;
            }
            let (done, total) = (self.done.get(), self.total);
            (self.context.listener)(Update::Started { test, done, total });
            let started = Instant::now();
            let Some(mut finished) = self.attempt(setup).await? else { break };
            self.log.borrow_mut().seconds += started.elapsed().as_secs_f64();
            let hung = finished.hung;
            finished.attempt.attempt = number;
            let is_last = finished.hung
                || finished.start_problem.is_some()
                || (self.request.stop_on_failure && finished.attempt.outcome.is_failure());
            self.probing.iter().for_each(|probing| probing.note(&finished));
            self.record(finished);
            if hung {
                self.check_gpus(test).await;
            }
            let made = if is_last { self.request.repeat - number + 1 } else { 1 };
            self.done.update(|done| done + u64::from(made));
            if is_last {
                break;
            }
        }
        Ok(())
    }

    /// Absent if it was cancelled.
    async fn attempt(&self, setup: &Setup<'_>) -> Result<Option<Finished>> {
        let false_alarm = self.log.borrow().false_alarms.contains(&setup.test.name);
        match setup.attempt(false_alarm).await {
            Err(Error::Cancelled) => {
                self.log.borrow_mut().stop = Some(Stop::Cancelled);
                Ok(None)
            }
            finished => finished.map(Some),
        }
    }

    fn record(&self, Finished { attempt, start_problem, false_alarm, .. }: Finished) {
        if attempt.outcome.is_failure() {
            (self.hooks.on_failure)(&attempt);
        }
        (self.context.listener)(Update::Finished(&attempt));
        let mut log = self.log.borrow_mut();
        if let Some(start_problem) = start_problem {
            log.machine_is_unfit |= matches!(start_problem, StartProblem::Machine(_));
            log.stop.get_or_insert(Stop::Infrastructure { why: start_problem.why().to_owned() });
        }
        log.false_alarms.extend(false_alarm.then(|| attempt.test.clone()));
        log.attempts.entry(attempt.test.clone()).or_default().push(attempt);
    }

    /// A hang can take a GPU down, and then every later test would fail for it.
    async fn check_gpus(&self, after: &TestName) {
        if self.gpus == 0 {
            return;
        }
        // It fails only if the trial is cancelled, which ends it anyway.
        let Ok(inventory) = Inventory::take(self.context).await else { return };
        if inventory.visible(&self.context.variables).map_or(0, |it| it.len()) < self.gpus {
            let mut log = self.log.borrow_mut();
            let why = format!("a GPU stopped answering after {after} hung");
            (log.machine_is_unfit, log.stop) = (true, Some(Stop::Infrastructure { why }));
        }
    }

    fn has_stopped(&self) -> bool {
        let mut log = self.log.borrow_mut();
        let is_cancelled = self.context.cancellation.is_cancelled();
        if is_cancelled {
            log.stop = Some(Stop::Cancelled);
        }
        let is_spent = self.request.budget_seconds.is_some_and(|budget| log.seconds >= budget);
        is_cancelled || is_spent || log.machine_is_unfit
    }

    async fn set_up(&self, plan: &Plan, slot: &Slot) -> Result<()> {
        for fixture in &plan.set_up {
            let Some(finished) = self.attempt(&self.setup(fixture, slot)).await? else { break };
            if !matches!(finished.attempt.outcome, Outcome::Pass | Outcome::Skip) {
                let why = format!("the fixture's set-up test {} failed", fixture.name);
                for test in &plan.tests {
                    self.record(Finished::never_started(
                        &test.name,
                        StartProblem::Machine(why.clone()),
                    ));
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
            let finished = self.attempt(&self.setup(fixture, slot)).await?;
            if finished.is_some_and(|it| it.attempt.outcome.is_failure()) {
                let warning = format!("the fixture's clean-up test {} failed", fixture.name);
                (self.context.listener)(Update::Warning(&warning));
            }
        }
        Ok(())
    }
}
