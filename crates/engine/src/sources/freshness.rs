//! The sources that a sync reads, and how old their data is.

use serde::Serialize;
use ts_rs::TS;
use unskip_model::Time;
use unskip_store::{Store, sources::SourceRecord};

use crate::{
    Result,
    project::settings::Settings,
    sources::{
        ci::{self, CiReach},
        tickets,
    },
};

#[derive(Debug, Clone, Serialize, TS)]
pub struct Freshness {
    pub name: String,
    pub synced_at: Option<Time>,
    /// Why the latest try failed, if it did.
    pub problem: Option<String>,
    /// For CI's results.
    pub reach: Option<CiReach>,
}

pub(crate) const CATALOG: &str = "catalog";

pub const CI: &str = "CI results";

pub(crate) const BLOCKERS: &str = "other repositories";

pub(crate) const DECISIONS: &str = "shared decisions";

/// The age of each source's data.
pub fn freshness(store: &Store, settings: &Settings) -> Result<Vec<Freshness>> {
    let mut names = vec![CATALOG.to_owned(), CI.to_owned()];
    let trackers = tickets::sources(store, settings)?;
    names.extend(trackers.is_empty().then(|| "tickets".to_owned()));
    names.extend(trackers);
    names.extend(settings.sharing.remote.as_ref().map(|_| DECISIONS.to_owned()));
    names.extend(settings.blockers.repositories.first().map(|_| BLOCKERS.to_owned()));

    let of = |name: String| {
        let SourceRecord { synced_at, problem } = store.source(&name)?.unwrap_or_default();
        let reach = if name == CI { ci::reach(store)? } else { None };
        Ok(Freshness { name, synced_at, problem, reach })
    };
    names.into_iter().map(of).collect()
}
