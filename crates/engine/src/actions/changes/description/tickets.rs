//! The lines that tie a pull request to its tickets.

use itertools::Itertools;
use unskip_catalog::references::Linker;
use unskip_model::{RepoName, TicketKey, TicketLink, TicketRole, TicketSource};

use super::sections::within;
use crate::{
    Project, Result,
    actions::changes::{
        background::Background,
        draft::{Draft, Item},
    },
    project::{ticket_keys, upstream},
    sources::change_set::ChangeSet,
};

const MAX_BYTES: usize = 3_000;

/// Each entry's own tickets. One that has none takes the given ticket, or else cites its disabling.
pub(super) fn citations(
    project: &Project,
    set: &ChangeSet,
    draft: &Draft,
    background: &Background,
) -> Result<String> {
    let typed = set.ticket.as_deref().filter(|typed| !typed.trim().is_empty());
    let given = typed.map(|typed| ticket_keys::parse_key(project, typed)).transpose()?;
    let (linker, site) = (ticket_keys::linker(project), Site::of(project));
    let mut lines: Vec<String> = given.iter().map(|key| site.ticket_line(key)).collect();
    for item in &draft.items {
        let written =
            linker.links(item.edit.action.text().unwrap_or_default(), TicketSource::Entry);
        let links = [written, standing_links(item, background, &linker)].concat();
        let is_own =
            |link: &&TicketLink| matches!(link.source, TicketSource::Entry | TicketSource::Manual);
        let mut own = links.iter().filter(is_own).filter(is_ticket).peekable();
        let cited: Vec<String> = match own.peek() {
            None if given.is_none() => site.disabling(&links),
            _ => own.map(|link| site.ticket_line(&link.key)).collect(),
        };
        lines.extend(cited);
    }
    Ok(within(MAX_BYTES, lines.into_iter().unique()))
}

fn standing_links(item: &Item, background: &Background, linker: &Linker) -> Vec<TicketLink> {
    match (background.of(item), &item.before) {
        (Some(known), _) => known.disable.links.clone(),
        (None, Some(entry)) => linker.links(&entry.reason, TicketSource::Entry),
        (None, None) => Vec::new(),
    }
}

fn is_ticket(link: &&TicketLink) -> bool {
    matches!(link.role, TicketRole::Tracker | TicketRole::Umbrella)
}

/// Where the pull request goes, which decides how a reference is spelled.
struct Site {
    url: String,
    repo: Option<RepoName>,
}

impl Site {
    fn of(project: &Project) -> Self {
        Self { url: upstream::web_url(&project.settings), repo: upstream::repo(project) }
    }

    /// No closing keyword: a re-enable does not show that the ticket's other tests pass.
    fn ticket_line(&self, key: &TicketKey) -> String {
        match key.jira_project() {
            Some(_) => format!("JIRA ID: {key}"),
            None => format!("ISSUE ID: {}", self.reference(key, "issues")),
        }
    }

    /// The pull request that began a disable, and the tickets that it or its commit named.
    fn disabling(&self, links: &[TicketLink]) -> Vec<String> {
        let from_history = || {
            links
                .iter()
                .filter(|it| matches!(it.source, TicketSource::Commit | TicketSource::PullRequest))
        };
        let is_the_pull = |link: &&TicketLink| {
            link.source == TicketSource::Commit && link.role == TicketRole::CitedPull
        };
        let pull = from_history().find(is_the_pull);
        let pull = pull.map(|link| format!("Disabled by {}", self.reference(&link.key, "pull")));
        let tickets = from_history().filter(is_ticket).map(|link| self.ticket_line(&link.key));
        tickets.chain(pull).collect()
    }

    fn reference(&self, key: &TicketKey, path: &str) -> String {
        match key.on_github() {
            Some((repo, number)) if Some(&repo) == self.repo.as_ref() => format!("#{number}"),
            Some((repo, number)) => format!("{}/{repo}/{path}/{number}", self.url),
            None => key.to_string(),
        }
    }
}
