//! Opening a project.

use crate::{
    Environment, OpenOptions, Project, Result,
    project::backups::{self, Recent},
    sources::evidence_file,
};

/// No answer may miss a failure, so those that still wait beside the database are stored first.
pub fn open(options: &OpenOptions, env: Environment) -> Result<Project> {
    let project = Project::open(options, env)?;
    evidence_file::store_waiting_jobs(&project)?;
    // Where `sync` is never run, nothing else would make a copy.
    if Recent::of(project.database()).is_large()
        && let Err(error) = backups::keep_backup(&project)
    {
        tracing::warn!("no backup could be made: {error}");
    }
    Ok(project)
}
