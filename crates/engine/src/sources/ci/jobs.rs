//! The CI jobs that syncs have met, and their lanes under the present or other rules.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{JobKey, Lane, RepoName, Time, workflow::CiJobState};
use unskip_store::{ci::DownloadRecord, records};

use super::{JobFacts, lanes::LaneMap};
use crate::{
    Project, Result,
    project::{digest::sha256, grouping::counts, settings::LaneRule},
    sources::jobs,
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CiJob {
    pub key: JobKey,
    pub repo: RepoName,
    pub name: String,
    pub lane: Option<Lane>,
    pub started_at: Time,
    pub url: Option<String>,
    pub state: CiJobState,
    /// Why it gave no results or has no lane, or what was wrong with its log.
    pub note: Option<String>,
}

/// The jobs of one name that rules would move, or leave, from one lane to another.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LanePreview {
    pub name: String,
    pub before: Option<Lane>,
    pub after: Option<Lane>,
    pub jobs: usize,
}

/// Newest first, with those that match no lane and those whose logs are gone.
pub fn jobs(project: &Project) -> Result<Vec<CiJob>> {
    let lanes = LaneMap::of(&project.settings)?;
    let gpus = gpus_of_jobs(project)?;
    let job = |record: DownloadRecord| {
        let lane = lanes.lane_on(facts(&record), gpus.get(&record.key).map_or(&[], |it| it));
        let is_unmapped = lane.is_none() && record.state == CiJobState::Read;
        let unmapped = is_unmapped.then(|| lanes.why_unmapped(facts(&record)));
        let DownloadRecord { key, repo, name, started_at, url, state, note, .. } = record;
        let note = unmapped.into_iter().chain(note).reduce(|why, note| format!("{why}; {note}"));
        CiJob { key, repo, name, lane, started_at, url, state, note }
    };
    Ok(project.store.ci_downloads()?.into_iter().map(job).collect())
}

/// What `rules` would make of the jobs that held results. Nothing is changed.
pub fn preview_lanes(project: &Project, rules: &[LaneRule]) -> Result<Vec<LanePreview>> {
    let (present, proposed) =
        (LaneMap::of(&project.settings)?, LaneMap::new(rules, &project.settings.ci_sync)?);
    let records = project.store.ci_downloads()?;
    let read = records.iter().filter(|record| record.state == CiJobState::Read);
    let moves = read.map(|it| (it.name.clone(), present.lane(facts(it)), proposed.lane(facts(it))));
    let preview = |((name, before, after), jobs)| LanePreview { name, before, after, jobs };
    Ok(counts(moves).into_iter().map(preview).collect())
}

/// Moves synced jobs to the lanes that the settings now give. It is cheap while they are the same.
pub fn remap(project: &Project) -> Result<()> {
    let (store, settings) = (&project.store, &project.settings);
    let rules =
        fingerprint(&(&settings.lanes, &settings.ci_sync.families, &settings.ci_sync.title_words));
    if store.get(records::lane_rules())?.as_ref() == Some(&rules) {
        return Ok(());
    }
    let lanes = LaneMap::of(&project.settings)?;
    let records = store.ci_downloads()?;
    let synced: HashMap<_, _> = records.iter().map(|record| (&record.key, facts(record))).collect();
    store.transaction(|| {
        jobs::remap(project, |job| {
            synced
                .get(&job.key)
                .map_or_else(|| job.lane.clone(), |facts| lanes.lane_on(*facts, &job.gpus))
        })?;
        Ok(store.put(records::lane_rules(), &rules)?)
    })
}

fn gpus_of_jobs(project: &Project) -> Result<HashMap<JobKey, Vec<String>>> {
    Ok(jobs::jobs(project, None)?.into_iter().map(|job| (job.key, job.gpus)).collect())
}

fn facts(record: &DownloadRecord) -> JobFacts<'_> {
    JobFacts { name: &record.name, title: &record.title, labels: &record.labels }
}

/// Short text that changes whenever the settings do.
pub(super) fn fingerprint(settings: &impl Serialize) -> String {
    sha256(serde_json::json!(settings).to_string(), 8)
}
