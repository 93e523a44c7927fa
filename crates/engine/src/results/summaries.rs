//! Between a test's window and the summary that is stored for it.

use unskip_store::results::{self, TestId};
use unskip_triage::states::{Finding, Mark, Role, Run, Timeline};

use crate::{Project, Result};

pub(super) type Summary = results::Summary<Finding>;

pub(super) fn summarize(
    timeline: &Timeline<'_>,
    test: TestId,
    window: &[Run],
    strip_jobs: usize,
) -> Summary {
    let verdict = timeline.verdict(test, window);
    let latest =
        || window.iter().rev().filter(|run| !matches!(timeline.job(run.job).role, Role::Pull(_)));
    let mut strip: Vec<char> = latest().take(strip_jobs).map(|run| run.mark.letter()).collect();
    strip.reverse();
    let last_failure = window.iter().rfind(|run| run.mark.is_failure());
    Summary {
        test,
        state: verdict.state,
        runs: verdict.runs,
        failures: verdict.failures,
        set_aside: verdict.set_aside,
        strip: strip.into_iter().collect(),
        last_run: latest().next().map(|run| timeline.job(run.job).started_at),
        last_failure: last_failure.map(|run| timeline.job(run.job).id),
        finding: verdict.finding,
    }
}

pub(super) fn strip(summary: &Summary) -> impl Iterator<Item = Mark> {
    summary.strip.chars().filter_map(Mark::from_letter)
}

/// The signature of its latest failure.
pub(super) fn signature(project: &Project, summary: &Summary) -> Result<Option<String>> {
    let Some(job) = summary.last_failure else { return Ok(None) };
    Ok(project.store.failures(job, Some(summary.test))?.pop().and_then(|last| last.signature))
}
