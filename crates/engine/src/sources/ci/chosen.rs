//! Reads one run that a trial follows, with no listing and whatever a sync would leave out.

use unskip_remote::github::Run;

use super::{
    reading::RunReader,
    sources::{Source, sources},
    sync::Round,
};
use crate::{Project, Result, Task, project::upstream::require_repo};

/// Says whether nothing more is to be had from it. It is a run of the project's own repository.
pub(crate) fn read_run(project: &Project, run: &Run, task: &Task) -> Result<bool> {
    let mut own = own_sources(project)?;
    own.sort_by_key(|source| !reads(source, run));
    let source = Source {
        repo: require_repo(project)?,
        workflow: None,
        jobs: own
            .first()
            .map_or_else(|| super::lanes::pattern("ci.jobs", ""), |it| Ok(it.jobs.clone()))?,
        submodule: None,
        via: None,
        is_own: true,
        is_required: false,
    };
    let round = Round::new(project, task)?;
    let read = async { RunReader::new(&round, &source, run)?.read().await };
    let is_done = task.wait_for(async { Ok(round.attempted(read.await)) })?;
    round.finish().map(|_| is_done)
}

/// Tells the runs that may test something from those of linters and bots, as far as settings do.
pub(crate) fn test_workflows(project: &Project) -> Result<impl Fn(&Run) -> bool> {
    let own = own_sources(project)?;
    Ok(move |run: &Run| own.is_empty() || own.iter().any(|source| reads(source, run)))
}

fn own_sources(project: &Project) -> Result<Vec<Source>> {
    Ok(sources(project)?.into_iter().filter(|source| source.is_own).collect())
}

fn reads(source: &Source, run: &Run) -> bool {
    source.workflow.is_none() || source.workflow.as_deref() == run.workflow()
}
