//! What `unskip tests` would have listed along the way, and what each test did next.

use unskip_triage::states::{Mark, StateRules, Timeline, Verdict};

use crate::history::{HORIZON, Lane, tests_of};

/// A list is taken after every so many jobs of a lane.
const EVERY: usize = 20;

pub struct Row {
    pub verdict: Verdict,
    /// Whether it failed in each job of its window, oldest first.
    pub window: Vec<bool>,
    pub will_fail: bool,
}

/// A test that never ran again is left out.
pub fn lists(lane: &Lane, rules: &StateRules) -> Vec<Vec<Row>> {
    let list = |seen: usize| {
        let jobs = &lane.jobs[..seen];
        let timeline = Timeline::new(jobs.to_vec(), rules);
        let tests = tests_of(jobs);
        let rows = timeline.windows(&tests).filter_map(|(test, window)| {
            let next = lane.runs_from(test, seen, HORIZON);
            let own = window.iter().filter(|run| run.mark != Mark::SetAside);
if !next.is_empty() && own.clone().any(|r| r.mark.is_failure()) { let v = timeline.verdict(test,&window); println!("D {:p}{seen} {} {} {} {}", lane, v.state, v.finding.stopped.is_some(), next.iter().any(|o| o.failed), own.clone().map(|r| if r.mark.is_failure() { let j = timeline.job(r.job); (b'a' + (j.failed.len()+j.mixed.len()).ilog2() as u8) as char } else {'.'}).collect::<String>()); }
            (!next.is_empty()).then(|| Row {
                verdict: timeline.verdict(test, &window),
                window: own.map(|run| run.mark.is_failure()).collect(),
                will_fail: next.iter().any(|outcome| outcome.failed),
            })
        });
        rows.collect()
    };
    (EVERY..lane.jobs.len()).step_by(EVERY).map(list).collect()
}
