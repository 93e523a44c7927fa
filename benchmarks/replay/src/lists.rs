//! What `unskip tests` would have listed along the way, and what each test did next.

use unskip_triage::states::{Mark, StateRules, Timeline, Verdict};

use crate::history::{HORIZON, Lane, tests_of};

/// A list is taken after every so many jobs of a lane.
const EVERY: usize = 20;

pub struct Row {
    pub verdict: Verdict,
    /// Whether it failed in each job of its window, oldest first.
    pub window: Vec<bool>,
    /// The lane's jobs since it last ran.
    pub missed: usize,
    /// Absent if it never ran again.
    pub will_fail: Option<bool>,
}

pub fn lists(lane: &Lane, rules: &StateRules) -> Vec<Vec<Row>> {
    let list = |seen: usize| {
        let jobs = &lane.jobs[..seen];
        let timeline = Timeline::new(jobs.to_vec(), rules);
        let tests = tests_of(jobs);
        let rows = timeline.windows(&tests).map(|(test, window)| {
            let next = lane.runs_from(test, seen, HORIZON);
            let own = window.iter().filter(|run| run.mark != Mark::SetAside);
            let last = window.iter().map(|run| timeline.job(run.job).id as usize).max();
            Row {
                verdict: timeline.verdict(test, &window),
                window: own.map(|run| run.mark.is_failure()).collect(),
                missed: last.map_or(seen, |last| seen - 1 - last),
                will_fail: (!next.is_empty()).then(|| next.iter().any(|outcome| outcome.failed)),
            }
        });
        rows.collect()
    };
    (EVERY..lane.jobs.len()).step_by(EVERY).map(list).collect()
}

impl Row {
    /// Its state, as a list shows it.
    pub fn label(&self) -> &'static str {
        let Verdict { state, finding, .. } = &self.verdict;
        if finding.stopped.is_some() { "no longer run" } else { state.as_str() }
    }
}
