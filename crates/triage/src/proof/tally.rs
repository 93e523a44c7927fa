//! Adds up what jobs say about a claim. Proof and watch both count this way.

use std::collections::{BTreeMap, BTreeSet};

use unskip_model::{Job, TestName, TestOrder, Time};

use super::{Progress, ProofRules, RateSource, rates, sittings};
use crate::judgement::{Claim, Family, Finding, Observation, Reason, judge};

pub(crate) struct Tally<'a> {
    /// One for each run.
    pub findings: Vec<Finding>,
    pub rate_source: RateSource,
    pub measured_correlation: Option<f64>,
    pub failed_trials: u32,
    pub last_failed: Option<&'a Observation<'a>>,
    /// The weakest first. The claim is only as proven as that one.
    cells: Vec<Cell<'a>>,
}

/// The evidence for one instance of a test on one GPU family.
pub(crate) struct Cell<'a> {
    pub instance: Option<&'a TestName>,
    pub family: Option<Family>,
    pub progress: Progress,
    pub passes: u32,
    /// Oldest first.
    pub runs: Vec<&'a Observation<'a>>,
}

impl<'a> Tally<'a> {
    /// `before` earns nothing, but shows the rate, which instances there are and where they failed.
    /// Both lists are oldest first. With no `now`, nothing lapses.
    pub fn of(
        claim: &Claim,
        before: &'a [Observation<'a>],
        runs: &'a [Observation<'a>],
        now: Option<Time>,
        rules: &ProofRules,
    ) -> Self {
        let (claim, instances) = learn(claim, before, runs, rules);
        let mut findings: Vec<_> = runs.iter().map(|run| judge(&claim, run, rules)).collect();

        // A job from `before` fails the claim only if it is unknown when the disable began.
        let earlier = before.iter().filter(|it| judge(&claim, it, rules) == Finding::Failed);
        let later = runs.iter().zip(&findings).filter(|it| *it.1 == Finding::Failed);
        let failed: Vec<_> = earlier.chain(later.map(|(run, _)| run)).collect();
        let failures = Failures::among(&claim, &failed);
        for (run, finding) in runs.iter().zip(&mut findings).filter(|it| *it.1 == Finding::Passed) {
            *finding = failures.against(run).map_or(Finding::Passed, Finding::Nothing);
        }

        let (rate, rate_source) = rates::failure_rate(&claim, before, failures.last, rules);
        let measured_correlation = rates::correlation(&claim, before.iter().chain(runs), rules);
        let failed_trials = failures.trials.len() as u32;
        let start =
            Progress::start(rules, rate, failed_trials).with_correlation(measured_correlation);
        let clean = Clean::among(&claim, runs, &findings);
        let mut cells = Vec::new();
        for instance in each_or_none(&instances) {
            for family in each_or_none(&claim.families) {
                let own = Clean::unbroken(&clean, instance.copied(), family, now, rules.lapse_days);
                cells.push(Cell::new(instance.copied(), family, start, &own));
            }
        }
        cells.sort_by(|one, other| {
            let by_confidence = one.progress.confidence().total_cmp(&other.progress.confidence());
            one.is_complete().cmp(&other.is_complete()).then(by_confidence)
        });

        let counted: BTreeSet<_> =
            cells.iter().flat_map(|it| &it.runs).map(|it| &it.job.key).collect();
        for (run, finding) in runs.iter().zip(&mut findings) {
            if *finding == Finding::Passed && !counted.contains(&run.job.key) {
                *finding = Finding::Nothing(Reason::Lapsed { days: rules.lapse_days });
            }
        }
        let last_failed = failed.last().copied();
        Self { findings, rate_source, measured_correlation, failed_trials, last_failed, cells }
    }

    pub fn weakest(&self) -> &Cell<'a> {
        &self.cells[0]
    }

    /// The weakest instance, if another has more passes.
    pub fn lagging_instance(&self) -> Option<&'a TestName> {
        let weakest = self.weakest();
        let is_ahead = |it: &Cell| it.family == weakest.family && it.passes > weakest.passes;
        weakest.instance.filter(|_| self.cells.iter().any(is_ahead))
    }

    /// Those on which it has too few passes.
    pub fn families_to_go(&self) -> BTreeSet<&Family> {
        self.cells
            .iter()
            .filter(|it| !it.progress.is_complete())
            .filter_map(|it| it.family.as_ref())
            .collect()
    }

    /// Every run that counts, on any instance and family, some more than once.
    pub fn counted(&self) -> impl Iterator<Item = &'a Observation<'a>> {
        self.cells.iter().flat_map(|cell| &cell.runs).copied()
    }
}

/// The claim with the families on which the test has failed, and the instances that must all pass.
fn learn<'a, 'c>(
    claim: &Claim<'c>,
    before: &'a [Observation<'a>],
    runs: &'a [Observation<'a>],
    rules: &ProofRules,
) -> (Claim<'c>, BTreeSet<&'a TestName>) {
    let (ever, mut learnt, mut instances) = (claim.at_any_time(), claim.clone(), BTreeSet::new());
    let before = before.iter().map(|run| (run, &ever));
    for (run, claim) in before.chain(runs.iter().map(|run| (run, claim))) {
        let finding = judge(claim, run, rules);
        if !finding.is_beside_the_point() {
            instances.extend(run.attempts.iter().map(|attempt| &attempt.test).chain(&run.left_out));
        }
        if finding == Finding::Failed {
            learnt.require_family_of(run.job);
        }
    }
    (learnt, instances)
}

struct Failures<'a> {
    last: Option<Time>,
    /// Since a fix last landed.
    trials: BTreeSet<&'a str>,
    /// The position at which the newest code among those joined the branch.
    newest_code: Option<u32>,
}

impl<'a> Failures<'a> {
    fn among(claim: &Claim, failed: &[&'a Observation<'a>]) -> Self {
        let fixed = claim.standing.fix_landed_at;
        let unfixed = || failed.iter().filter(|run| fixed.is_none_or(|at| run.job.started_at > at));
        Self {
            last: failed.iter().map(|run| run.job.started_at).max(),
            trials: unfixed().map(|run| trial_of(run.job)).collect(),
            newest_code: unfixed().filter_map(|run| Some(run.place?.joined)).max(),
        }
    }

    fn against(&self, run: &Observation) -> Option<Reason> {
        let is_later = self.last >= Some(run.job.started_at);
        is_later.then_some(Reason::LaterFailure).or_else(|| self.against_code(run))
    }

    /// Code that has failed is not fixed by passing later, however often it is tried.
    fn against_code(&self, run: &Observation) -> Option<Reason> {
        if self.trials.contains(trial_of(run.job)) {
            return Some(Reason::SameCodeFailed);
        }
        (run.place.and_then(|it| it.base) < self.newest_code).then_some(Reason::NewerCodeFailed)
    }
}

/// Why passes of `next` would earn nothing after these runs, though they would by themselves.
pub fn has_failed_already(
    claim: &Claim,
    runs: &[Observation],
    next: &Observation,
    rules: &ProofRules,
) -> Option<Reason> {
    let failed = runs.iter().filter(|run| judge(claim, run, rules) == Finding::Failed);
    Failures::among(claim, &Vec::from_iter(failed)).against_code(next)
}

/// A trial is one commit of the branch, however many jobs and catalog edits it has. A job with none is
/// a trial by itself.
fn trial_of(job: &Job) -> &str {
    job.branch_commit().map_or(job.key.as_str(), |commit| commit.as_str())
}

/// A run whose passes count.
struct Clean<'a> {
    run: &'a Observation<'a>,
    sitting: usize,
    devices: BTreeSet<Family>,
    passes: BTreeMap<&'a TestName, u32>,
}

impl<'a> Clean<'a> {
    /// Jobs that earn nothing still join sittings, so that knowing less about one cannot split any.
    fn among(claim: &Claim, runs: &'a [Observation<'a>], findings: &[Finding]) -> Vec<Self> {
        let near: Vec<_> =
            runs.iter().zip(findings).filter(|it| !it.1.is_beside_the_point()).collect();
        let sittings = sittings::number(&Vec::from_iter(near.iter().map(|(run, _)| run.job)));
        let clean = |((run, _), sitting): ((&'a Observation<'a>, _), usize)| {
            let mut passes = BTreeMap::new();
            for attempt in run.attempts.iter().filter(|attempt| claim.passed(attempt)) {
                *passes.entry(&attempt.test).or_default() += 1;
            }
            Self { run, sitting, devices: Family::of_job(run.job), passes }
        };
        let numbered = near.into_iter().zip(sittings);
        numbered.filter(|((_, finding), _)| **finding == Finding::Passed).map(clean).collect()
    }

    /// Those of one cell, each with its passes, back from `now` until a gap is too long.
    fn unbroken<'b>(
        all: &'b [Self],
        instance: Option<&TestName>,
        family: Option<&Family>,
        now: Option<Time>,
        lapse_days: u32,
    ) -> Vec<(&'b Self, u32)> {
        let own =
            all.iter().rev().filter(|it| family.is_none_or(|own| own.covers_all(&it.devices)));
        let own = own.filter_map(|clean| Some((clean, *clean.passes.get(instance?)?)));
        let mut next = now;
        let goes_on = |(clean, _): &(&Self, u32)| {
            let at = clean.run.job.started_at;
            let is_near = next.is_none_or(|next| at.plus_days(lapse_days.into()) >= next);
            next = next.and(Some(at));
            is_near
        };
        let mut found: Vec<_> = own.take_while(goes_on).collect();
        found.reverse();
        found
    }
}

impl<'a> Cell<'a> {
    fn new(
        instance: Option<&'a TestName>,
        family: Option<&Family>,
        start: Progress,
        clean: &[(&Clean<'a>, u32)],
    ) -> Self {
        let mut sittings = BTreeMap::<_, u32>::new();
        for (clean, passes) in clean {
            *sittings.entry(clean.sitting).or_default() += passes;
        }
        Self {
            instance,
            family: family.cloned(),
            progress: sittings.values().fold(start, |progress, &passes| progress.after(1, passes)),
            passes: sittings.values().sum(),
            runs: clean.iter().map(|(clean, _)| clean.run).collect(),
        }
    }

    pub fn has_pass_in_suite(&self) -> bool {
        self.runs.iter().any(|run| run.job.order == TestOrder::InSuite)
    }

    pub fn is_complete(&self) -> bool {
        self.progress.is_complete() && self.has_pass_in_suite()
    }
}

fn each_or_none<T>(set: &BTreeSet<T>) -> impl Iterator<Item = Option<&T>> {
    set.iter().map(Some).chain(set.is_empty().then_some(None))
}
