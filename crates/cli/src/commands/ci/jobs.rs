//! `unskip jobs`

use clap::Args;
use unskip_engine::{
    Result,
    sources::ci::{self, CiJob, CiJobState},
};

use crate::{output, session::Session};

/// List the CI jobs that syncs have met, newest first
#[derive(Args)]
pub struct Jobs {
    /// Only jobs with results that match no lane
    #[arg(long)]
    unmapped: bool,
    /// Only those in this state: read, no_results, expired, missing or unreadable
    #[arg(long)]
    state: Option<CiJobState>,
    /// The most rows in the table. JSON has them all
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

impl Jobs {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut jobs = ci::jobs(&session.project()?)?;
        jobs.retain(|job| self.state.is_none_or(|state| state == job.state));
        jobs.retain(|job| !self.unmapped || (job.state == CiJobState::Read && job.lane.is_none()));
        session.report(jobs.as_slice(), |jobs| self.print(jobs));
        Ok(())
    }

    fn print(&self, jobs: &[CiJob]) {
        if jobs.is_empty() {
            return output::note("There are no such jobs. `unskip sync` reads them from GitHub.");
        }
        let row = |job: &CiJob| {
            let lane = job.lane.as_ref().map_or_else(|| "none".to_owned(), ToString::to_string);
            let note = job.note.clone().unwrap_or_default();
            [job.started_at.date(), lane, job.state.to_string(), job.name.clone(), note]
        };
        output::table(
            ["date", "lane", "state", "job", "note"],
            jobs.iter().take(self.limit).map(row),
        );
        if jobs.len() > self.limit {
            output::note(format_args!(
                "{} of {} shown. Raise --limit for more.",
                self.limit,
                jobs.len()
            ));
        }
    }
}
