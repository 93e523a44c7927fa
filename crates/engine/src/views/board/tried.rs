//! A test's trial jobs and relapses as events.

use itertools::Itertools;
use unskip_model::{Attempt, Branch, Code, Event, EventKind, Job, JobOrigin, TestName};
use unskip_runner::Circumstances;
use unskip_store::Store;

use crate::{Project, Result, project::grouping::counts, sources::names::Names, views::watch};

/// The trial jobs that named the test or an instance of it, and its relapses.
pub fn timeline(project: &Project, branch: &Branch, test: &TestName) -> Result<Vec<Event>> {
    let ids = Names::load(project)?.instances(test);
    let (store, mut events) = (&project.store, Vec::new());
    if *branch == project.branch {
        events = watch::timeline(project, test)?;
    }
    for id in store.trial_jobs()? {
        let attempts = store.attempts(id, &store.job_tests(id)?.reported(&ids))?;
        if attempts.is_empty() {
            continue;
        }
        let job = store.job(id)?;
        let is_trial = job.origin == JobOrigin::Local || job.code == Code::CatalogEdits;
        if is_trial && job.branch == *branch {
            events.push(event(
                &project.store,
                job,
                attempts.into_iter().map(|it| it.attempt).collect(),
            )?);
        }
    }
    Ok(events)
}

fn event(store: &Store, job: Job, attempts: Vec<Attempt>) -> Result<Event> {
    let circumstances: Option<Circumstances> = store.circumstances(&job.key)?;
    let place = match (job.pull_request, job.origin) {
        (Some(number), _) => format!("in pull request #{number}"),
        (None, JobOrigin::Local) => format!("on {}", job.runner.as_deref().unwrap_or("a machine")),
        (None, _) => "on CI".to_owned(),
    };
    let failure = attempts.iter().find_map(|attempt| attempt.failure.as_ref());
    let detail = [
        job.disqualified.map(|why| format!("It does not count as proof: {why}.")),
        circumstances.map(|circumstances| circumstances.to_string()),
        failure.map(|failure| failure.excerpt.clone()),
        Some(format!("Job {}", job.key)),
    ];
    let cut = if job.cancelled { ", then cancelled" } else { "" };
    Ok(Event {
        at: job.started_at,
        kind: EventKind::Trial,
        targets: job.lane.into_iter().map(|lane| lane.target).collect(),
        title: format!("Tried {place}: {}{cut}", tally(&attempts)),
        detail: Some(detail.into_iter().flatten().join("\n")),
        author: None,
        url: job.url,
    })
}

/// "18 pass, 2 fail".
pub fn tally<'a>(attempts: impl IntoIterator<Item = &'a Attempt>) -> String {
    let counts = counts(attempts.into_iter().map(|attempt| attempt.outcome));
    counts.iter().map(|(outcome, count)| format!("{count} {outcome}")).join(", ")
}
