//! Bringing states up to date. A lane that changed is put in order afresh from all of its jobs, and
//! each test whose window changed gets a new verdict.

use std::{iter, panic::resume_unwind, thread};

use roaring::RoaringBitmap;
use unskip_store::{
    records,
    results::{LaneId, SetAsideRecord},
};
use unskip_triage::{
    RULES_VERSION,
    states::{SetAside, Timeline},
};

use super::{lane::load_lane, summary::summarize};
use crate::{Project, Result, Task, project::digest::fingerprint, sources::ingest};

/// Brings states up to date with the stored jobs, the branch's commits and the settings.
pub fn settle(project: &Project, task: &Task) -> Result<()> {
    ingest::refresh(project, &project.branch)?;
    adopt_settings(project)?;
    let mut lanes = project.store.result_lanes()?;
    lanes.retain(|lane| !lane.settled);
    for (done, lane) in (0..).zip(&lanes) {
        task.check()?;
        task.progress("Working out states", done, Some(lanes.len() as u64));
        project.store.transaction(|| settle_lane(project, lane.id))?;
    }
    Ok(())
}

/// For readers: a batch may have been cut short, or the settings edited, since the last settling.
pub(crate) fn settle_if_behind(project: &Project) -> Result<()> {
    let lanes = project.store.result_lanes()?;
    if lanes.iter().any(|lane| !lane.settled)
        || (!lanes.is_empty() && new_basis(project)?.is_some())
    {
        settle(project, &Task::silent())?;
    }
    Ok(())
}

/// Reads states that are up to date, all as of one moment.
pub(crate) fn read_settled<T>(project: &Project, read: impl FnOnce() -> Result<T>) -> Result<T> {
    settle_if_behind(project)?;
    project.store.reading(read)
}

/// The fingerprint of everything besides jobs that summaries depend on, if that has changed.
fn new_basis(Project { store, settings, branch, .. }: &Project) -> Result<Option<String>> {
    let rules = (env!("CARGO_PKG_VERSION"), RULES_VERSION, &settings.rules.states);
    let basis = fingerprint(&(rules, &settings.rules.proof, &settings.results, branch));
    let stored = store.get(records::summaries_basis())?;
    Ok((stored.as_ref() != Some(&basis)).then_some(basis))
}

fn adopt_settings(project: &Project) -> Result<()> {
    let Some(basis) = new_basis(project)? else { return Ok(()) };
    project.excuser()?;
    project.store.transaction(|| {
        project.store.unsettle_all()?;
        Ok(project.store.put(records::summaries_basis(), &basis)?)
    })
}

fn settle_lane(project: &Project, lane: LaneId) -> Result<()> {
    let (jobs, tests) = load_lane(project, lane, &project.branch)?;
    let timeline = Timeline::new(jobs, &project.settings.rules.states);
    let set_aside = timeline.set_aside().map(|(job, aside)| {
        let SetAside { cause, why, tests, overruled } = aside.clone();
        SetAsideRecord { job: job.id, cause, why, tests, overruled }
    });
    project.store.replace_set_aside(lane, set_aside)?;
    let strip_jobs = project.settings.results.strip_jobs as usize;
    let stored = project.store.fingerprints(lane)?;
    let changed_among = |tests: &RoaringBitmap| {
        Vec::from_iter(timeline.windows(tests).filter_map(|(test, runs)| {
            let fingerprint = timeline.fingerprint(test, &runs);
            (stored.get(&test) != Some(&Some(fingerprint)))
                .then(|| (summarize(&timeline, test, &runs, strip_jobs), fingerprint))
        }))
    };
    let gone = stored.keys().copied().filter(|&test| !tests.contains(test));
    // Most tests are judged on another thread, since this one also has to write.
    let own: RoaringBitmap = tests.iter().take(tests.len() as usize * 2 / 5).collect();
    thread::scope(|scope| {
        let others = scope.spawn(|| changed_among(&(&tests - &own)));
        let others = iter::once_with(|| others.join().unwrap_or_else(|it| resume_unwind(it)));
        let changed = changed_among(&own).into_iter().chain(others.flatten());
        Ok(project.store.update_summaries(lane, changed, gone)?)
    })
}
