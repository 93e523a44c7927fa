//! Opening a project.

use crate::{Environment, OpenOptions, Project, Result, sources::evidence_file};

/// No answer may miss a failure, so those that still wait beside the database are stored first.
pub fn open(options: &OpenOptions, env: Environment) -> Result<Project> {
    let project = Project::open(options, env)?;
    evidence_file::store_waiting_jobs(&project)?;
    Ok(project)
}
