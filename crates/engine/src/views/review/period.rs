//! When the last review was.

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Branch, Time};
use unskip_store::records;

use crate::{Error, Project, Result};

/// The time in which a review looks for what came in and went out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(rename = "ReviewPeriod")]
pub struct Period {
    pub since: Time,
    /// It begins at a review that is on record.
    pub since_last_review: bool,
}

impl Period {
    pub(super) fn of(project: &Project, branch: &Branch, asked: Option<Time>) -> Result<Self> {
        let now = project.now();
        if let Some(since) = asked {
            if since > now {
                return Err(Error::input(format!("{} is in the future", since.date())));
            }
            return Ok(Self { since, since_last_review: false });
        }
        // A review that is made again within a day is the same one, and covers the same time.
        let held = project.store.get(records::reviews_held(branch))?.unwrap_or_default();
        let last = held.into_iter().filter(|at| now.days_since(*at) >= 1).max();
        let usual = now.plus_days(-i64::from(project.settings.review.period_days));
        Ok(Self { since: last.unwrap_or(usual), since_last_review: last.is_some() })
    }
}

/// Notes that a review was held now, so that the next one starts here. Publishing does this too.
pub fn record(project: &Project, branch: Option<&Branch>) -> Result<()> {
    let branch = branch.unwrap_or(&project.branch);
    Ok(project.store.update(records::reviews_held(branch), |times| times.push(project.now()))?)
}
