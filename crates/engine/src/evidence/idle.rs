//! Most disabled tests have not run since they were disabled, which summaries show without a job
//! being read.

use roaring::RoaringBitmap;
use serde::de::IgnoredAny;
use unskip_store::results::LaneRecord;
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
        let is_summarised =
            *subject.branch == project.branch && subject.ids.is_disjoint(&unsummarised);
        if is_summarised && !may_have_run(project, subject, &lanes)? {
            subject.ids.clear();
        }
    }
    Ok(())
}

/// Those with results that summaries may leave out.
fn unsummarised(project: &Project, tests: &RoaringBitmap) -> Result<RoaringBitmap> {
    let mut found = RoaringBitmap::new();
    for job in project.store.trial_jobs()? {
        found |= project.store.job_tests(job)?.reported(tests);
    }
    for record in project.store.latest_set_aside::<IgnoredAny>(u32::MAX)? {
        found |= record.tests;
    }
    Ok(found)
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
