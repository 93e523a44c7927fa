//! From a test's window to its state.

use serde::{Deserialize, Serialize};
use unskip_model::{State, Time};

use super::{
    Attempts, Break, Idle, JobMark, Lull, MachineBias, Mark, Rate, StateRules, TestId, Timeline,
    machine_bias, risk::risk, streaks,
};

/// How one test is doing on one lane.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub state: State,
    /// Its jobs on the branch, less those set aside.
    pub runs: u32,
    pub failures: u32,
    pub set_aside: u32,
    pub finding: Finding,
}

/// What there is to say beyond a count of jobs. Most tests need none of it, so defaults are not stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// Runs of failing commits that are too short to be breaks.
    #[serde(skip_serializing_if = "is_zero")]
    pub blips: u32,
    /// More blips, in which a crowd of tests fell together.
    #[serde(skip_serializing_if = "is_zero")]
    pub shared_blips: u32,
    /// Commits of the branch on which it passed and failed.
    #[serde(skip_serializing_if = "is_zero")]
    pub mixed_commits: u32,
    /// Its failed attempts on those commits.
    #[serde(skip_serializing_if = "is_zero")]
    pub mixed_failures: u32,
    #[serde(skip_serializing_if = "is_zero")]
    pub mixed_pulls: u32,
    #[serde(skip_serializing_if = "is_zero")]
    pub breaks: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_break: Option<Break>,
    /// Passes since it last failed, if it has failed.
    #[serde(skip_serializing_if = "is_zero")]
    pub clean: u32,
    /// Orders tests by how likely they are to fail again. It is 0 if it never failed.
    #[serde(skip_serializing_if = "is_zero")]
    pub risk: u32,
    /// Absent if each job ran it once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<Attempts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<MachineBias>,
    /// How many of its latest jobs in a row failed and were set aside.
    #[serde(skip_serializing_if = "is_zero")]
    pub latest_set_aside: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lull: Option<Lull>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// Its lane has gone on without it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stopped {
    pub last_seen: Time,
    /// Its state at that time.
    pub was: State,
}

impl Finding {
    pub fn mixed(&self) -> u32 {
        self.mixed_commits + self.mixed_pulls
    }

    /// The separate times that it failed, breaks aside.
    pub(super) fn short_failures(&self) -> u32 {
        self.blips + self.shared_blips + self.mixed()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.short_failures() + self.breaks > 0
    }

    pub(super) fn looks_flaky(&self, rules: &StateRules) -> bool {
        (self.mixed() > 0 && self.mixed() + self.blips >= rules.flaky_events)
            || self.blips.max(self.mixed_failures) >= rules.flaky_blips
    }
}

pub(super) fn classify(timeline: &Timeline<'_>, test: TestId, window: &[JobMark]) -> Verdict {
    let mut verdict = by_results(timeline, test, window);
    let Verdict { state, runs, finding, .. } = &mut verdict;
    // A test that always hangs behind another is never blamed, but it is not doing well either.
    if matches!(state, State::Healthy | State::Fixed)
        && finding.latest_set_aside >= timeline.rules.break_commits
    {
        *state = State::Unknown;
    }
    finding.lull = timeline.lulls.get(&test).cloned();
    if let Some(lull) = &finding.lull {
        *state = during(lull, *state, *runs, timeline.rules);
    }
    if let Some(last_seen) = timeline.stopped_at(test, window) {
        finding.stopped = Some(Stopped { last_seen, was: *state });
        *state = State::Unknown;
    }
    verdict
}

/// One job on a bad machine ends "healthy", but must not hide failures of the test's own.
fn during(lull: &Lull, state: State, runs: u32, rules: &StateRules) -> State {
    match lull.latest {
        Idle::CannotStart if lull.jobs > 1 || !state.is_failing() => State::CannotStart,
        Idle::Skipped if lull.jobs >= rules.skipped_jobs || runs == 0 => State::AlwaysSkipped,
        Idle::CannotStart | Idle::Skipped => state,
    }
}

/// The verdict of its passes and failures alone.
fn by_results(timeline: &Timeline<'_>, test: TestId, window: &[JobMark]) -> Verdict {
    let rules = timeline.rules;
    let count = |mark| window.iter().filter(|run| run.mark == mark).count() as u32;
    let (passes, set_aside) = (count(Mark::Pass), count(Mark::SetAside));
    let latest_set_aside =
        window.iter().rev().take_while(|run| run.mark == Mark::SetAside).count() as u32;
    let counts =
        |run: &&JobMark| run.mark != Mark::SetAside && timeline.job(run.job).pull().is_none();
    let attempts = timeline.attempts(test, window.iter().filter(counts));
    let mut finding = Finding { latest_set_aside, ..Finding::default() };
    if (passes + set_aside) as usize == window.len() {
        finding.attempts = (attempts.total > passes).then_some(attempts);
        let state = if passes < rules.min_jobs.max(1) { State::Unknown } else { State::Healthy };
        return Verdict { state, runs: passes, failures: 0, set_aside, finding };
    }

    let runs: Vec<JobMark> = window.iter().filter(counts).copied().collect();
    let since_failure = window.iter().rev().take_while(|run| !run.mark.is_failure());
    let machines = runs.iter().map(|run| (timeline.job(run.job), run.mark.is_failure()));
    finding.attempts = (attempts.total as usize > runs.len()).then_some(attempts);
    finding.mixed_pulls = (window.len() - runs.len()) as u32 - set_aside;
    finding.clean = since_failure.filter(|run| run.mark == Mark::Pass).count() as u32;
    finding.risk = risk(window);
    finding.follows = machine_bias(
        machines.map(|(job, failed)| (job.runner.as_deref(), job.pool.as_deref(), failed)),
        rules,
    );
    let jobs_in_breaks = streaks::find_events(timeline, test, &runs, &mut finding);

    let (runs, failures) = (runs.len() as u32, runs.len() as u32 - passes);
    let old_rate = Rate::of(
        failures + finding.mixed_pulls - jobs_in_breaks,
        runs + finding.mixed_pulls - jobs_in_breaks - finding.clean,
    );
    Verdict { state: after_failures(&finding, old_rate, rules), runs, failures, set_aside, finding }
}

fn after_failures(finding: &Finding, old_rate: Option<Rate>, rules: &StateRules) -> State {
    let clean_by_luck = old_rate.map_or(1.0, |rate| (1.0 - rate.low).powf(finding.clean.into()));
    let clean_for_long = finding.clean >= rules.fixed_jobs;
    match &finding.last_break {
        Some(going) if going.ongoing && going.is_regression(rules) => State::Regressed,
        Some(going) if going.ongoing => State::Broken,
        _ if finding.looks_flaky(rules) => {
            let is_fixed = clean_for_long && clean_by_luck < rules.fixed_chance;
            if is_fixed { State::Fixed } else { State::Flaky }
        }
        Some(_) if clean_for_long => State::Fixed,
        None if finding.clean / finding.short_failures() >= rules.healthy_jobs => State::Healthy,
        _ => State::Suspect,
    }
}
