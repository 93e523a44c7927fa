//! What is known about every ticket, without the network.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
};

use unskip_catalog::references::Linker;
use unskip_model::{TicketKey, TicketLink, TicketRole, TicketSource, TicketStatus, Time};
use unskip_remote::{
    rich_text::web_address,
    ticket::{Facts, Progress, Question},
};
use unskip_store::tickets::{LookupRecord, TicketRecord};
use unskip_triage::standing::Standing;

use super::sites::site_of;
use crate::{
    Project, Result,
    project::{
        settings::{JiraSite, TicketSettings},
        upstream,
    },
};

type Record = TicketRecord<Facts>;

pub struct TicketBook {
    tickets: HashMap<TicketKey, Record>,
    lookups: HashMap<TicketKey, LookupRecord>,
    settings: TicketSettings,
    sites: Vec<JiraSite>,
    github_url: String,
    /// Many disables cite one ticket, and an address is slow to check.
    urls: Mutex<HashMap<TicketKey, Option<String>>>,
}

impl TicketBook {
    pub fn load(project: &Project) -> Result<Self> {
        let (tickets, lookups) = (project.store.tickets()?, project.store.ticket_lookups()?);
        Ok(Self {
            tickets: tickets.into_iter().map(|ticket| (ticket.key.clone(), ticket)).collect(),
            lookups: lookups.into_iter().map(|lookup| (lookup.key.clone(), lookup)).collect(),
            settings: project.settings.tickets.clone(),
            sites: project.settings.jira.clone(),
            github_url: upstream::web_url(&project.settings),
            urls: Mutex::default(),
        })
    }

    /// Its status, through moves and duplicates.
    pub fn status(&self, key: &TicketKey) -> TicketStatus {
        let deciding = self.duplicate_chain(key).pop().filter(|key| self.is_visible(key));
        deciding
            .and_then(|key| self.facts(key))
            .map_or(TicketStatus::Unknown, |facts| self.own_status(facts))
    }

    pub fn url(&self, key: &TicketKey) -> Option<String> {
        let key = self.present_key(key);
        let mut urls = self.urls.lock().unwrap_or_else(PoisonError::into_inner);
        urls.entry(key.clone()).or_insert_with(|| self.address(key)).clone()
    }

    fn address(&self, key: &TicketKey) -> Option<String> {
        web_address(&match key.on_github() {
            Some((repo, number)) => {
                let page = if self.is_pull(key) { "pull" } else { "issues" };
                format!("{}/{repo}/{page}/{number}", self.github_url)
            }
            None => {
                let site = site_of(&self.sites, key.jira_project()?)?;
                format!("{}/browse/{key}", site.url.trim_end_matches('/'))
            }
        })
    }

    pub fn summary(&self, key: &TicketKey) -> Option<&str> {
        Some(&self.facts(key)?.summary)
    }

    /// Whoever has it, or has the ticket that it duplicates.
    pub fn assignee(&self, key: &TicketKey) -> Option<&str> {
        self.with_originals(key).rev().find_map(|ticket| ticket.facts.assignee.as_deref())
    }

    pub fn last_activity(&self, key: &TicketKey) -> Option<Time> {
        self.with_originals(key).filter_map(|ticket| ticket.facts.updated_at).max()
    }

    /// When it was last closed, or was seen to have been reopened.
    pub fn status_changed_at(&self, key: &TicketKey) -> Option<Time> {
        self.with_originals(key).filter_map(|ticket| ticket.status_changed_at).max()
    }

    /// When this very ticket was closed, if it is closed now.
    pub fn closed_at(&self, key: &TicketKey) -> Option<Time> {
        let record = self.record(key).filter(|record| record.facts.progress == Progress::Done)?;
        record.facts.resolved_at.or(record.status_changed_at)
    }

    pub fn is_pull(&self, key: &TicketKey) -> bool {
        self.facts(key).is_some_and(|facts| facts.is_pull)
    }

    /// Those that triagers linked and those `found` in text, less those that they unlinked. Each ticket
    /// is there once, under its most reliable source.
    pub(crate) fn links(
        &self,
        linker: &Linker,
        standing: &Standing,
        found: &[TicketLink],
    ) -> Vec<TicketLink> {
        let manual =
            standing.linked.iter().map(|key| linker.link(key.clone(), TicketSource::Manual));
        let mut links: Vec<_> = manual.chain(found.iter().cloned()).collect();
        links.sort_by_key(|link| link.source);
        let mut left_out = standing.unlinked.clone();
        links.retain(|link| left_out.insert(link.key.clone()));
        links.into_iter().map(|link| self.refine(link)).collect()
    }

    /// Corrects a role that was guessed from text, where `#12` may be an issue or a pull request.
    pub fn refine(&self, link: TicketLink) -> TicketLink {
        let Some(facts) = self.facts(&link.key) else { return link };
        let role = match link.role {
            TicketRole::Tracker if self.settings.umbrellas.contains(&facts.key) => {
                TicketRole::Umbrella
            }
            TicketRole::Tracker if facts.is_pull && link.source == TicketSource::Manual => {
                TicketRole::AwaitedPull
            }
            TicketRole::Tracker if facts.is_pull => TicketRole::CitedPull,
            TicketRole::CitedPull | TicketRole::AwaitedPull if !facts.is_pull => {
                TicketRole::Tracker
            }
            role => role,
        };
        TicketLink { role, ..link }
    }

    /// The key that it has now, if it has moved.
    pub fn present_key<'a>(&'a self, key: &'a TicketKey) -> &'a TicketKey {
        self.lookups.get(key).and_then(|lookup| lookup.found_as.as_ref()).unwrap_or(key)
    }

    /// The ticket as it was last seen, even if it has gone out of sight since.
    pub(crate) fn facts(&self, key: &TicketKey) -> Option<&Facts> {
        self.record(key).map(|record| &record.facts)
    }

    pub(super) fn record(&self, key: &TicketKey) -> Option<&Record> {
        self.tickets.get(self.present_key(key))
    }

    pub(crate) fn lookup(&self, key: &TicketKey) -> Option<&LookupRecord> {
        self.lookups.get(self.present_key(key))
    }

    /// What to ask a tracker about this key, so that it need not send what is stored.
    pub(super) fn question(&self, key: &TicketKey) -> Question {
        let is_visible = self.is_visible(key);
        Question {
            key: self.present_key(key).clone(),
            version: self.facts(key).filter(|_| is_visible).and_then(|facts| facts.version.clone()),
            was_missing: !is_visible && self.lookup(key).is_some(),
        }
    }

    pub(crate) fn is_visible(&self, key: &TicketKey) -> bool {
        self.lookup(key).is_some_and(|lookup| lookup.found_as.is_some())
    }

    pub(crate) fn own_status(&self, facts: &Facts) -> TicketStatus {
        let resolution = facts.resolution.as_deref();
        let fixed = if facts.is_pull {
            facts.status == "merged"
        } else if facts.key.on_github().is_some() {
            matches!(resolution, None | Some("completed"))
        } else {
            is_among(resolution, &self.settings.fixed_resolutions)
        };
        match facts.progress {
            Progress::Open => TicketStatus::Open,
            Progress::Done if fixed => TicketStatus::Fixed,
            Progress::Done => TicketStatus::Closed,
            Progress::Unknown => TicketStatus::Unknown,
        }
    }

    /// The ticket, then the one that it was closed as a duplicate of, and so on. A ring of
    /// duplicates ends where it would repeat.
    pub(crate) fn duplicate_chain<'a>(&'a self, key: &'a TicketKey) -> Vec<&'a TicketKey> {
        let mut chain = Vec::new();
        let mut next = Some(self.present_key(key));
        while let Some(key) = next.filter(|key| !chain.contains(key)) {
            chain.push(key);
            next = self.original_of(key).map(|original| self.present_key(original));
        }
        chain
    }

    fn original_of(&self, key: &TicketKey) -> Option<&TicketKey> {
        let facts = self.facts(key).filter(|facts| facts.progress == Progress::Done)?;
        let mut outward = facts.relations.iter().filter(|relation| relation.outward);
        let relation = if key.on_github().is_some() {
            outward.next()
        } else if is_among(facts.resolution.as_deref(), &self.settings.duplicate_resolutions) {
            outward.find(|relation| is_among(Some(&relation.kind), &self.settings.duplicate_links))
        } else {
            None
        };
        relation.filter(|_| self.is_visible(key)).map(|relation| &relation.key)
    }

    fn with_originals(
        &self,
        key: &TicketKey,
    ) -> impl DoubleEndedIterator<Item = &Record> + use<'_> {
        let chain = self.duplicate_chain(key).into_iter();
        chain.filter_map(|key| self.record(key)).collect::<Vec<_>>().into_iter()
    }
}

fn is_among(name: Option<&str>, names: &[String]) -> bool {
    name.is_some_and(|name| names.iter().any(|listed| listed.eq_ignore_ascii_case(name)))
}
