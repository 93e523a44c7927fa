//! A ticket's page, and the list of every ticket that a disable cites.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{TicketKey, TicketRole, TicketSource, TicketStatus, Time};
use unskip_remote::ticket::{Body, Facts};

use crate::{
    Project, Result,
    project::{grouping::group_by, settings::Settings, ticket_keys::linker},
    sources::{
        decisions::DecisionLog,
        history,
        tickets::{Fix, FixFinder, TicketBook, sites::site_of},
    },
    views::board::{self, DisableRow, TicketCell},
};

#[derive(Debug, Clone, Serialize, TS)]
pub struct TicketRow {
    /// The key that it has now.
    pub key: TicketKey,
    pub url: Option<String>,
    pub summary: Option<String>,
    /// Through moves and duplicates.
    pub status: TicketStatus,
    /// The sentence that explains the status.
    pub why: String,
    /// It covers so many tests that it decides no queue.
    pub umbrella: bool,
    pub assignee: Option<String>,
    pub last_activity: Option<Time>,
    /// A pull request, whose `fixed` means only that it has merged.
    pub is_pull: bool,
    /// How many present disables cite it. One that is on several branches counts once.
    pub disables: usize,
    /// Those of them that it tracks: their entries name it, or someone linked it.
    pub tracked: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct TicketPage {
    #[serde(flatten)]
    pub row: TicketRow,
    /// As it was last seen. Absent if it never was.
    pub facts: Option<Facts>,
    pub body: Body,
    /// When its tracker or an export last answered for it by name.
    pub read_at: Option<Time>,
    pub fixes: Vec<Fix>,
    pub citations: Vec<Citation>,
}

/// A disable that cites the ticket, under any key that it has had.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "TicketCitation")]
pub struct Citation {
    pub cited_as: TicketKey,
    pub source: TicketSource,
    pub role: TicketRole,
    pub disable: DisableRow,
}

/// Any key has a page, cited or not, and read or not.
pub fn page(project: &Project, key: &TicketKey) -> Result<TicketPage> {
    let book = TicketBook::load(project)?;
    let key = book.present_key(key);
    let citations = citations(project, &book, key)?;
    let body: Body = project.store.ticket_body(key)?.unwrap_or_default();
    let is_umbrella = linker(project).listed_role(key) == Some(TicketRole::Umbrella);
    let rows = once_each(citations.iter().map(|it| it.disable.clone()).collect());
    let cells = rows
        .iter()
        .filter_map(|row| row.tickets.iter().find(|cell| book.present_key(&cell.key) == key));
    Ok(TicketPage {
        row: row(&project.settings, &book, key, &Vec::from_iter(cells), is_umbrella),
        facts: book.facts(key).cloned(),
        read_at: book.lookup(key).map(|lookup| lookup.at),
        fixes: FixFinder::new(project).fixes(&book, key, &body)?,
        body,
        citations,
    })
}

/// The tickets that disables cite. Those that track the most come first.
pub fn list(project: &Project) -> Result<Vec<TicketRow>> {
    let book = TicketBook::load(project)?;
    let disables = board::rows(project, &history::followed_disables(project)?)?;
    let cells = disables.iter().flat_map(|row| row.tickets.iter().map(move |cell| (row, cell)));
    let mut citing = group_by(cells, |&(_, cell)| book.present_key(&cell.key));
    citing.retain(|_, all| all.iter().all(|(_, cell)| cell.role != TicketRole::Placeholder));
    let mut rows = Vec::new();
    for (key, all) in citing {
        let mut is_first = first_of_each();
        let cells = all.into_iter().filter(|&(disable, _)| is_first(disable));
        let cells = Vec::from_iter(cells.map(|(_, cell)| cell));
        rows.push(row(&project.settings, &book, key, &cells, false));
    }
    rows.sort_by_key(|row| std::cmp::Reverse((row.tracked, row.disables)));
    Ok(rows)
}

pub(crate) fn once_each(mut rows: Vec<DisableRow>) -> Vec<DisableRow> {
    rows.retain(first_of_each());
    rows
}

/// A release branch repeats most of the disables of the catalog's own, which comes first. An old
/// one may keep them in another list.
fn first_of_each() -> impl FnMut(&DisableRow) -> bool {
    let (mut branches, mut seen) = (HashMap::new(), HashSet::new());
    move |row: &DisableRow| {
        let first = branches.entry((row.test.clone(), row.target.clone()));
        *first.or_insert_with(|| row.branch.clone()) == row.branch && seen.insert(row.key())
    }
}

pub(crate) fn citations(
    project: &Project,
    book: &TicketBook,
    key: &TicketKey,
) -> Result<Vec<Citation>> {
    let is_it = |cited: &TicketKey| book.present_key(cited) == book.present_key(key);
    let log = DecisionLog::load(project)?;
    let mut disables = history::followed_disables(project)?;
    disables.retain(|disable| {
        disable.links.iter().any(|link| is_it(&link.key))
            || log.standing(disable).linked.iter().any(is_it)
    });
    let citation = |disable: DisableRow| {
        let cell = disable.tickets.iter().find(|cell| is_it(&cell.key))?.clone();
        Some(Citation { cited_as: cell.key, source: cell.source, role: cell.role, disable })
    };
    Ok(board::rows(project, &disables)?.into_iter().filter_map(citation).collect())
}

fn row(
    settings: &Settings,
    book: &TicketBook,
    key: &TicketKey,
    cells: &[&TicketCell],
    is_umbrella: bool,
) -> TicketRow {
    TicketRow {
        key: key.clone(),
        url: book.url(key),
        summary: book.summary(key).map(str::to_owned),
        status: book.status(key),
        why: why(settings, book, key),
        umbrella: is_umbrella || cells.iter().any(|cell| cell.role == TicketRole::Umbrella),
        assignee: book.assignee(key).map(str::to_owned),
        last_activity: book.last_activity(key),
        is_pull: book.is_pull(key),
        disables: cells.len(),
        tracked: cells.iter().filter(|cell| cell.tracks()).count(),
    }
}

fn why(settings: &Settings, book: &TicketBook, key: &TicketKey) -> String {
    match book.duplicate_chain(key)[..] {
        [_, .., original] => {
            format!("It duplicates {original}, which {}.", standing(settings, book, original))
        }
        _ => format!("It {}.", standing(settings, book, key)),
    }
}

fn standing(settings: &Settings, book: &TicketBook, key: &TicketKey) -> String {
    let has_no_site =
        key.jira_project().is_some_and(|name| site_of(&settings.jira, name).is_none());
    let Some(facts) = book.facts(key).filter(|_| book.is_visible(key)) else {
        return match book.lookup(key) {
            Some(_) => "does not exist, or this account may not see it".to_owned(),
            None if has_no_site => {
                "has not been read: no Jira site is set for its project, and no export held it"
                    .to_owned()
            }
            None => "has not been read yet".to_owned(),
        };
    };
    let resolution = facts.resolution.as_deref().unwrap_or("no resolution");
    match book.own_status(facts) {
        TicketStatus::Open if facts.status.eq_ignore_ascii_case("open") => "is open".to_owned(),
        TicketStatus::Open => format!("is open ({})", facts.status),
        TicketStatus::Fixed if facts.is_pull => "has merged".to_owned(),
        TicketStatus::Closed if facts.is_pull => "was closed without merging".to_owned(),
        TicketStatus::Fixed => format!("was fixed ({}, {resolution})", facts.status),
        TicketStatus::Closed => {
            format!("was closed without a fix ({}, {resolution})", facts.status)
        }
        TicketStatus::Unknown => format!("has a status of no known kind ({})", facts.status),
    }
}
