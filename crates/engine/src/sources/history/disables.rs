//! The present disables, each with the tickets that its entry, heading, commit and pull request name.

use std::collections::HashMap;

use unskip_catalog::references::Linker;
use unskip_model::{
    Branch, CommitId, Disable, TestName, TicketLink, TicketSource,
    history::{Present, StretchRecord, StretchState},
};
use unskip_store::history::CommitRecord;

use crate::{Project, Result, project::ticket_keys};

/// By test, then target.
pub fn disables(project: &Project, branch: &Branch) -> Result<Vec<Disable>> {
    linked(project, branch, project.store.present_stretches(branch)?)
}

/// Those of every followed branch, the catalog's own first.
pub fn followed_disables(project: &Project) -> Result<Vec<Disable>> {
    let mut all = Vec::new();
    for branch in super::branches(project) {
        all.extend(disables(project, &branch)?);
    }
    Ok(all)
}

/// Only those of one test, its template instances and its case. Patterns are not matched.
pub fn disables_of(project: &Project, branch: &Branch, test: &TestName) -> Result<Vec<Disable>> {
    linked(project, branch, super::records_of(&project.store, branch, test)?)
}

pub(crate) fn linked(
    project: &Project,
    branch: &Branch,
    records: Vec<StretchRecord>,
) -> Result<Vec<Disable>> {
    let commits = records.iter().map(|record| &record.since.commit.id).collect();
    let commits = project.store.history_commits(&commits)?;
    let mut links = Links {
        linker: ticket_keys::linker(project),
        commits: commits.into_iter().map(|record| (record.commit.id.clone(), record)).collect(),
        of_commit: HashMap::new(),
        of_text: HashMap::new(),
    };
    let disable = |record: StretchRecord| {
        let off_since = record.off_since();
        let StretchState::Present(present) = record.state else { return None };
        Some(Disable {
            branch: branch.clone(),
            catalog: record.catalog,
            links: links.of(&present, &record.since.commit.id),
            since: record.since,
            off_since,
            aliases: record.renames.into_iter().map(|rename| rename.from).collect(),
            last_reenabled: present.last_reenabled,
            entry: present.entry,
        })
    };
    Ok(records.into_iter().filter_map(disable).collect())
}

/// Links are found when they are asked for, so a change of settings applies at once. Many disables
/// share a commit or a reason, and each is searched once.
struct Links {
    linker: Linker,
    commits: HashMap<CommitId, CommitRecord>,
    of_commit: HashMap<CommitId, Vec<TicketLink>>,
    of_text: HashMap<TicketSource, HashMap<String, Vec<TicketLink>>>,
}

impl Links {
    /// Each ticket once, with the first source that names it: entry, commit, pull request, heading.
    fn of(&mut self, present: &Present, began: &CommitId) -> Vec<TicketLink> {
        let mut links = self.in_text(&present.entry.reason, TicketSource::Entry);
        let mut weaker = self.in_commit(began);
        for heading in present.entry.heading.iter().chain(&present.former_heading) {
            weaker.extend(self.in_text(heading, TicketSource::Heading));
        }
        for link in weaker {
            if links.iter().all(|known| known.key != link.key) {
                links.push(link);
            }
        }
        links
    }

    fn in_text(&mut self, text: &str, source: TicketSource) -> Vec<TicketLink> {
        let found = self.of_text.entry(source).or_default();
        found.get(text).cloned().unwrap_or_else(|| {
            found.entry(text.to_owned()).or_insert(self.linker.links(text, source)).clone()
        })
    }

    fn in_commit(&mut self, id: &CommitId) -> Vec<TicketLink> {
        let Some(record) = self.commits.get(id) else { return Vec::new() };
        let find = || commit_links(&self.linker, record);
        self.of_commit.entry(id.clone()).or_insert_with(find).clone()
    }
}

/// What the commit says comes first, so that these keep their source once GitHub has been asked.
fn commit_links(linker: &Linker, record: &CommitRecord) -> Vec<TicketLink> {
    let message = format!("{}\n\n{}", record.commit.subject, record.body);
    let mut links = if record.imported {
        linker.within(None).links(&message, TicketSource::Commit)
    } else {
        linker.links(&message, TicketSource::Commit)
    };
    if let Some(pull) = &record.pull {
        let linker = linker.within(Some(pull.repo.clone()));
        // A rebased commit does not carry the number that a squashed one would.
        links.extend(linker.links(&format!("(#{})", pull.number), TicketSource::Commit));
        let text = format!("{}\n\n{}", pull.title, pull.body);
        links.extend(linker.links(&text, TicketSource::PullRequest));
    }
    links
}
