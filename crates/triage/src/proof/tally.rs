//! Adds up jobs, oldest first. Proof and watch both count this way.

use std::collections::{BTreeMap, BTreeSet};

use unskip_model::{Attempt, Code, Job, Kind, Outcome, TestName, wording};

use super::{Claim, Family, Progress, ProofRules, Run};

pub(crate) struct Tally<'a> {
    claim: Claim<'a>,
    rules: &'a ProofRules,
    rate: f64,
    /// Each must pass.
    instances: BTreeSet<&'a TestName>,
    /// Each needs passes of its own.
    families: BTreeSet<Family>,
    failed_trials: BTreeSet<Trial<'a>>,
    /// Since the last failure.
    clean: Vec<CleanJob<'a>>,
    /// The branch no longer has the entry.
    is_lifted: bool,
}

/// What one job did to the tally.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Effect {
    Passed,
    Failed,
    Nothing(String),
}

/// The instance and family that have the least evidence. The claim is only as proven as they are.
pub(crate) struct Weakest<'a> {
    pub progress: Progress,
    pub passes: u32,
    pub jobs: Vec<&'a Job>,
    /// Named only if another instance has more.
    pub instance: Option<&'a TestName>,
    pub family: Option<Family>,
}

struct CleanJob<'a> {
    job: &'a Job,
    devices: BTreeSet<Family>,
    passes: BTreeMap<&'a TestName, u32>,
}

/// The jobs of one trial on CI share a pull request or a commit. Any other job is a trial by itself.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Trial<'a> {
    PullRequest(u64),
    Named(&'a str),
}

impl<'a> Trial<'a> {
    fn of(job: &'a Job) -> Self {
        match (job.code, job.pull_request, &job.commit) {
            (Code::CatalogEdits, Some(number), _) => Self::PullRequest(number),
            (Code::CatalogEdits, None, Some(commit)) => Self::Named(commit),
            _ => Self::Named(&job.key),
        }
    }
}

impl<'a> Tally<'a> {
    /// `earlier` runs earn nothing, but show which instances there are and where they failed.
    pub fn new(claim: Claim<'a>, rate: f64, earlier: &'a [Run<'a>], rules: &'a ProofRules) -> Self {
        let mut families: BTreeSet<_> = Family::named_in(claim.target).collect();
        if has_any_amd_gpu(&claim) {
            families = Family::in_reason(claim.reason, claim.target);
        }
        let mut tally = Self {
            claim,
            rules,
            rate,
            instances: BTreeSet::new(),
            families,
            failed_trials: BTreeSet::new(),
            clean: Vec::new(),
            is_lifted: false,
        };
        for run in earlier.iter().filter(|run| objection(run.job).is_none()) {
            tally.learn_instances(run);
            if run.attempts.iter().any(|attempt| claim.failed(attempt)) {
                tally.require_family_of(run.job);
            }
        }
        tally
    }

    pub fn once_lifted(self) -> Self {
        Self { is_lifted: true, ..self }
    }

    pub fn add(&mut self, run: &'a Run<'a>) -> Effect {
        if let Some(why) = objection(run.job) {
            return Effect::Nothing(why);
        }
        self.learn_instances(run);
        if run.attempts.iter().any(|attempt| self.claim.failed(attempt)) {
            return self.add_failure(run.job);
        }
        let mut passes = BTreeMap::new();
        for attempt in run.attempts.iter().filter(|attempt| self.claim.passed(attempt)) {
            *passes.entry(&attempt.test).or_default() += 1;
        }
        if passes.is_empty() {
            return Effect::Nothing("it skipped or did not run".to_owned());
        }
        // Many tests are off for taking the GPU down, which only the next attempt shows.
        let could_not_start = |it: &Attempt| it.outcome == Outcome::NotRun && !it.disabled;
        if run.attempts.iter().any(|it| could_not_start(it) && passes.contains_key(&it.test)) {
            return Effect::Nothing("it passed, but another attempt could not start".to_owned());
        }
        if let Some(why) = self.why_passes_earn_nothing(run) {
            return Effect::Nothing(why);
        }
        self.clean.push(CleanJob { job: run.job, devices: Family::of_job(run.job), passes });
        Effect::Passed
    }

    fn add_failure(&mut self, job: &'a Job) -> Effect {
        let standing = self.claim.standing;
        if standing.excused.contains(&job.key) {
            return Effect::Nothing("a triager excused its failure".to_owned());
        }
        self.clean.clear();
        self.require_family_of(job);
        if standing.fix_landed_at.is_none_or(|fixed| job.started_at > fixed) {
            self.failed_trials.insert(Trial::of(job));
        }
        Effect::Failed
    }

    fn why_passes_earn_nothing(&self, run: &Run<'a>) -> Option<String> {
        let devices = Family::of_job(run.job);
        if self.failed_trials.contains(&Trial::of(run.job)) {
            Some("it had already failed in the same trial".to_owned())
        } else if run.doubt.is_some() {
            run.doubt.clone()
        } else if self.may_hide_an_expected_failure(run) {
            Some("it is expected to fail, and lit's JUnit shows that as a plain pass".to_owned())
        } else if self.rules.needs_several_gpus(self.claim.tags) && run.job.gpus.is_empty() {
            Some("it needs several GPUs, and how many it had is unknown".to_owned())
        } else if self.rules.needs_several_gpus(self.claim.tags)
            && (run.pinned || run.job.gpus.len() == 1)
        {
            Some("it needs several GPUs, and had one".to_owned())
        } else if !self.families.is_empty()
            && !self.families.iter().any(|family| family.covers_all(&devices))
        {
            let had = if devices.is_empty() { "unknown".into() } else { wording::list(&devices) };
            Some(format!("it needs passes on {}; the GPU was {had}", wording::list(&self.families)))
        } else {
            None
        }
    }

    /// While the entry is in force, a test that has been mended gives an unexpected pass.
    fn may_hide_an_expected_failure(&self, run: &Run) -> bool {
        self.claim.kind == Kind::Xfail
            && !(self.is_lifted || run.job.code == Code::CatalogEdits)
            && run.attempts.iter().any(|attempt| attempt.outcome == Outcome::Pass)
    }

    fn learn_instances(&mut self, run: &'a Run<'a>) {
        self.instances.extend(run.attempts.iter().map(|attempt| &attempt.test));
        self.instances.extend(&run.left_out);
    }

    fn require_family_of(&mut self, job: &Job) {
        if has_any_amd_gpu(&self.claim) {
            match Family::of_lane(job) {
                Some(family) => self.families.extend([family]),
                None => self.families.extend(Family::of_job(job)),
            }
        }
    }

    pub fn keep_clean_jobs(&mut self, keep: impl Fn(&Job) -> bool) {
        self.clean.retain(|clean| keep(clean.job));
    }

    pub fn clean_jobs(&self) -> impl Iterator<Item = &'a Job> {
        self.clean.iter().map(|clean| clean.job)
    }

    pub fn failed_trials(&self) -> u32 {
        self.failed_trials.len() as u32
    }

    /// Those on which the proof is not complete.
    pub fn families_to_go(&self) -> impl Iterator<Item = &Family> {
        self.families.iter().filter(|&family| {
            let mut cells =
                each_or_none(&self.instances).map(|it| self.cell(it.copied(), Some(family)));
            cells.any(|cell| !cell.progress.is_complete())
        })
    }

    pub fn weakest(&self) -> Weakest<'a> {
        let mut cells = Vec::new();
        for instance in each_or_none(&self.instances) {
            cells.extend(each_or_none(&self.families).map(|it| self.cell(instance.copied(), it)));
        }
        let strength = |cell: &Weakest| (cell.progress.is_complete(), cell.progress.confidence());
        cells.sort_by(|a, b| {
            let (a, b) = (strength(a), strength(b));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        let weakest = cells.remove(0);
        let lags = cells.iter().any(|it| it.family == weakest.family && it.passes > weakest.passes);
        Weakest { instance: weakest.instance.filter(|_| lags), ..weakest }
    }

    fn cell(&self, instance: Option<&'a TestName>, family: Option<&Family>) -> Weakest<'a> {
        let progress = Progress::start(self.rules, self.rate, self.failed_trials());
        let mut cell =
            Weakest { progress, passes: 0, jobs: Vec::new(), instance, family: family.cloned() };
        for clean in &self.clean {
            if family.is_none_or(|family| family.covers_all(&clean.devices))
                && let Some(&passes) = instance.and_then(|test| clean.passes.get(test))
            {
                cell.progress = cell.progress.after(1, passes);
                cell.passes += passes;
                cell.jobs.push(clean.job);
            }
        }
        cell
    }
}

fn each_or_none<T>(set: &BTreeSet<T>) -> impl Iterator<Item = Option<&T>> {
    set.iter().map(Some).chain(set.is_empty().then_some(None))
}

/// Whether the target leaves open which AMD GPU it means.
fn has_any_amd_gpu(claim: &Claim) -> bool {
    !claim.target.starts_with("nvidia") && Family::named_in(claim.target).next().is_none()
}

/// Why a job says nothing about the branch on its target, whether the test passed or failed.
pub(super) fn objection(job: &Job) -> Option<String> {
    let other_code = || "its code was not the branch plus catalog edits".to_owned();
    job.disqualified.clone().or_else(|| (job.code == Code::Other).then(other_code))
}
