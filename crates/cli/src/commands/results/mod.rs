//! How running tests are doing.

pub mod compare;
pub mod failures;
pub mod grid;
pub mod overrule;
pub mod set_aside;
pub mod simulate;
pub mod states;

use unskip_engine::{Project, Result, sources::history, views::results::JobLink};

use crate::{output, session::Session};

/// States need no catalog, so one that cannot be read costs only the marks on disabled tests.
fn fresh_project(session: &Session) -> Result<Project> {
    let project = session.brief_project()?;
    if let Err(error) = history::refresh(&project, &session.task) {
        session.task.check()?;
        output::warning(&format!("the catalog was not read: {error}"));
    }
    Ok(project)
}

fn lane_name(job: &JobLink) -> String {
    job.lane.as_ref().map_or_else(|| "no lane".to_owned(), ToString::to_string)
}
