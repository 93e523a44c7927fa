//! Most disabled tests have not run since they were disabled, which summaries show without a job
//! being read.

use std::collections::HashMap;

use roaring::RoaringBitmap;
use serde::de::IgnoredAny;
use unskip_model::Time;
use unskip_store::results::{LaneRecord, TestId};
use unskip_triage::proof::may_serve;

use super::Subject;
use crate::{Project, Result};

/// Empties the tests of each subject that surely has no evidence.
pub(super) fn forget_results(project: &Project, subjects: Vec<&mut Subject>) -> Result<()> {
    let all: RoaringBitmap = subjects.iter().flat_map(|subject| &subject.ids).collect();
    if all.is_empty() {
        return Ok(());
    }
    let (lanes, unsummarised) = (project.store.result_lanes()?, unsummarised(project, &all)?);
    for subject in subjects.into_iter().filter(|subject| !subject.ids.is_empty()) {
        let left_out = |test| unsummarised.get(&test).is_some_and(|&at| at >= subject.since.at);
        let is_summarised = *subject.branch == project.branch && !subject.ids.iter().any(left_out);
        if is_summarised && !may_have_run(project, subject, &lanes)? {
            subject.ids.clear();
        }
    }
    Ok(())
}

/// For each test with results that summaries may leave out, the time of the latest.
fn unsummarised(project: &Project, tests: &RoaringBitmap) -> Result<HashMap<TestId, Time>> {
    let store = &project.store;
    let mut found = Vec::new();
    for job in store.trial_jobs()? {
        found.push((job, store.job_tests(job)?.reported(tests)));
    }
    for record in store.latest_set_aside::<IgnoredAny>(u32::MAX)? {
        found.push((record.job, record.tests & tests));
    }

    let mut latest = HashMap::new();
    for (job, tests) in found.into_iter().filter(|(_, tests)| !tests.is_empty()) {
        let started_at = store.job(job)?.started_at;
        for test in tests {
            latest.entry(test).and_modify(|at| *at = started_at.max(*at)).or_insert(started_at);
        }
    }
    Ok(latest)
}

fn may_have_run(project: &Project, subject: &Subject, lanes: &[LaneRecord]) -> Result<bool> {
    let rules = &project.settings.rules.proof;
    for lane in lanes.iter().filter(|it| may_serve(&it.lane, subject.target, rules)) {
        let summaries = project.store.summaries::<IgnoredAny>(lane.id, &subject.ids)?;
        if !lane.settled || summaries.iter().any(|it| it.last_run >= Some(subject.since.at)) {
            return Ok(true);
        }
    }
    Ok(false)
}
