//! A test's trials and relapses as events.

use std::collections::BTreeMap;

use unskip_model::{Attempt, Code, Event, EventKind, JobOrigin, Matching, TestName};
use unskip_runner::Circumstances;

use super::Names;
use crate::{
    Project, Result,
    results::{self, Run},
    watch,
};

/// The trial jobs that named the test or an instance of it, and its relapses.
pub fn timeline(project: &Project, test: &TestName) -> Result<Vec<Event>> {
    let ids = Names::load(project)?.covered(test, Matching::Case);
    let names = ids.iter().map(|id| Ok(project.store.test_name(id)?));
    let runs = results::runs(project, &names.collect::<Result<Vec<_>>>()?, None)?;
    let is_trial =
        |run: &Run| run.job.origin == JobOrigin::Local || run.job.code == Code::CatalogEdits;
    let trials = runs.into_iter().filter(is_trial).map(|run| event(project, run));
    trials.chain(watch::timeline(project, test)?.into_iter().map(Ok)).collect()
}

fn event(project: &Project, Run { job, attempts }: Run) -> Result<Event> {
    let circumstances: Option<Circumstances> = project.store.circumstances(&job.key)?;
    let place = match (job.pull_request, job.origin) {
        (Some(number), _) => format!("in pull request #{number}"),
        (None, JobOrigin::Local) => format!("on {}", job.runner.as_deref().unwrap_or("a machine")),
        (None, _) => "on CI".to_owned(),
    };
    let failure = attempts.iter().find_map(|attempt| attempt.failure.as_ref());
    let detail = [
        job.disqualified.map(|why| format!("It earns no proof: {why}.")),
        circumstances.map(|circumstances| circumstances.to_string()),
        failure.map(|failure| failure.excerpt.clone()),
        Some(format!("Job {}", job.key)),
    ];
    Ok(Event {
        at: job.started_at,
        kind: EventKind::Trial,
        targets: job.lane.into_iter().map(|lane| lane.target).collect(),
        title: format!("Tried {place}: {}", tally(&attempts)),
        detail: Some(detail.into_iter().flatten().collect::<Vec<_>>().join("\n")),
        author: None,
        url: job.url,
    })
}

/// "18 pass, 2 fail".
pub fn tally<'a>(attempts: impl IntoIterator<Item = &'a Attempt>) -> String {
    let mut counts = BTreeMap::<_, u32>::new();
    for attempt in attempts {
        *counts.entry(attempt.outcome).or_default() += 1;
    }
    counts
        .iter()
        .map(|(outcome, count)| format!("{count} {outcome}"))
        .collect::<Vec<_>>()
        .join(", ")
}
