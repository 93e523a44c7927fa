//! From a test's window to its state.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{CommitId, State, Time};

use super::{MachineBias, Mark, Rate, Run, StateRules, TestId, Timeline, machine_bias};

/// How one test is doing on one lane.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub state: State,
    /// Its jobs on the branch, less those set aside.
    pub runs: u32,
    pub failures: u32,
    pub set_aside: u32,
    /// Absent if it never failed.
    pub finding: Option<Finding>,
}

/// What a test's failures amount to. Most tests need few of these, so the rest are not stored.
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
    #[serde(skip_serializing_if = "is_zero")]
    pub mixed_pulls: u32,
    /// Passes since it last failed.
    pub clean: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_break: Option<Break>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<MachineBias>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// Too many failing commits in a row for chance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Break {
    pub jobs: u32,
    pub began_at: Time,
    /// The cause lies after this commit, if the test passed before and the commit is known.
    pub last_good: Option<CommitId>,
    pub first_bad: Option<CommitId>,
    pub passed_before: bool,
    pub ongoing: bool,
}

impl Finding {
    pub fn mixed(&self) -> u32 {
        self.mixed_commits + self.mixed_pulls
    }

    pub(super) fn looks_flaky(&self, rules: &StateRules) -> bool {
        (self.mixed() > 0 && self.mixed() + self.blips >= rules.flaky_events)
            || self.blips >= rules.flaky_blips
    }
}

/// The one verdict of a commit.
struct Commit<'a> {
    mark: Mark,
    runs: &'a [Run],
}

pub(super) fn classify(timeline: &Timeline<'_>, test: TestId, window: &[Run]) -> Verdict {
    let rules = timeline.rules;
    let count = |mark| window.iter().filter(|run| run.mark == mark).count() as u32;
    let (passes, set_aside) = (count(Mark::Pass), count(Mark::SetAside));
    if (passes + set_aside) as usize == window.len() {
        let state = if passes < rules.min_jobs.max(1) { State::Unknown } else { State::Healthy };
        return Verdict { state, runs: passes, failures: 0, set_aside, finding: None };
    }

    let mut runs = window.to_vec();
    runs.retain(|run| run.mark != Mark::SetAside && timeline.job(run.job).pull().is_none());
    let since_failure = window.iter().rev().take_while(|run| !run.mark.is_failure());
    let machines = runs.iter().map(|run| (timeline.job(run.job), run.mark.is_failure()));
    let mut finding = Finding {
        mixed_pulls: (window.len() - runs.len()) as u32 - set_aside,
        clean: since_failure.filter(|run| run.mark == Mark::Pass).count() as u32,
        follows: machine_bias(
            machines.map(|(job, failed)| (job.runner.as_deref(), job.pool.as_deref(), failed)),
            rules,
        ),
        ..Finding::default()
    };
    let jobs_in_breaks = find_events(timeline, test, &runs, &mut finding);

    let (runs, failures) = (runs.len() as u32, runs.len() as u32 - passes);
    let old_rate = Rate::of(
        failures + finding.mixed_pulls - jobs_in_breaks,
        runs + finding.mixed_pulls - jobs_in_breaks - finding.clean,
    );
    let state = state(&finding, old_rate, rules);
    Verdict { state, runs, failures, set_aside, finding: Some(finding) }
}

fn state(finding: &Finding, old_rate: Option<Rate>, rules: &StateRules) -> State {
    let clean_by_luck = old_rate.map_or(1.0, |rate| (1.0 - rate.low).powf(finding.clean.into()));
    match &finding.last_break {
        Some(Break { ongoing: true, passed_before: true, jobs, .. })
            if *jobs <= rules.regression_jobs =>
        {
            State::Regressed
        }
        Some(Break { ongoing: true, .. }) => State::Broken,
        _ if finding.looks_flaky(rules) && clean_by_luck < rules.fixed_chance => State::Fixed,
        _ if finding.looks_flaky(rules) => State::Flaky,
        Some(_) if finding.clean >= rules.fixed_jobs => State::Fixed,
        _ => State::Suspect,
    }
}

/// Notes blips, mixed commits and the latest break. Returns how many jobs the breaks hold.
fn find_events(timeline: &Timeline<'_>, test: TestId, runs: &[Run], finding: &mut Finding) -> u32 {
    let slot = |run: &Run| &timeline.slots[run.job as usize];
    let mut commits = Vec::with_capacity(runs.len());
    commits.extend(runs.chunk_by(|one, other| slot(one).code == slot(other).code).map(Commit::of));
    let streaks: Vec<&[Commit<'_>]> =
        commits.chunk_by(|one, other| one.mark == other.mark).collect();
    let break_length = break_length(&streaks, timeline.rules);

    let mut jobs_in_breaks = 0;
    for (index, streak) in streaks.iter().enumerate() {
        let runs = || streak.iter().flat_map(|commit| commit.runs);
        match streak[0].mark {
            Mark::Mixed => finding.mixed_commits += streak.len() as u32,
            Mark::Fail if streak.len() >= break_length => {
                let first = &slot(&streak[0].runs[0]).job;
                let before = streaks[..index].last().and_then(|streak| streak.last());
                let jobs = runs().count() as u32;
                jobs_in_breaks += jobs;
                finding.last_break = Some(Break {
                    jobs,
                    began_at: first.started_at,
                    last_good: before.and_then(|good| slot(&good.runs[0]).job.commit.clone()),
                    first_bad: first.commit.clone(),
                    passed_before: before.is_some(),
                    ongoing: index + 1 == streaks.len(),
                });
            }
            Mark::Fail if runs().all(|run| slot(run).fell_together.contains(test)) => {
                finding.shared_blips += 1;
            }
            Mark::Fail => finding.blips += 1,
            Mark::Pass | Mark::SetAside => {}
        }
    }
    jobs_in_breaks
}

impl<'a> Commit<'a> {
    fn of(runs: &'a [Run]) -> Self {
        let alike = runs.iter().all(|run| run.mark == runs[0].mark);
        Self { mark: if alike { runs[0].mark } else { Mark::Mixed }, runs }
    }
}

/// The shortest run of failing commits that the test's failure rate outside breaks cannot explain.
fn break_length(streaks: &[&[Commit<'_>]], rules: &StateRules) -> usize {
    let explained = |length: &u32| {
        let is_break = |streak: &[Commit<'_>]| {
            streak[0].mark == Mark::Fail && streak.len() >= *length as usize
        };
        let others = || streaks.iter().filter(|streak| !is_break(streak)).copied();
        let commits: usize = others().map(<[_]>::len).sum();
        let failing: usize =
            others().filter(|streak| streak[0].mark != Mark::Pass).map(<[_]>::len).sum();
        (failing as f64 / commits.max(1) as f64).powf(f64::from(*length)) > rules.break_chance
    };
    let longest = rules.max_break_commits.max(rules.break_commits);
    (rules.break_commits..longest).find(|length| !explained(length)).unwrap_or(longest) as usize
}
