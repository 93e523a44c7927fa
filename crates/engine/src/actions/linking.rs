//! Linking in bulk: tickets for the disables that have none, and links that the catalog lacks.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{
    Action, Branch, Decision, Disable, DisableKey, Flag, TicketKey, TicketRole, TicketSource,
    TicketStatus, keywords,
};

use crate::{
    Project, Result,
    actions::decide,
    project::{grouping::grouped, ticket_keys::linker},
    sources::{
        change_set::{Change, EditAction, change_of},
        decisions::DecisionLog,
        history,
        tickets::{self, TicketBook},
    },
    views::board,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "LinkSuggestion")]
pub struct Suggestion {
    pub disable: DisableKey,
    pub ticket: TicketKey,
    pub basis: Basis,
    pub status: TicketStatus,
    pub summary: Option<String>,
}

keywords! { "snake_case",
    /// Why a ticket is suggested, from the best reason to the worst.
    #[ts(rename = "SuggestionBasis")]
    Basis {
        /// The ticket's text or one of its comments names the test.
        Mention,
        PullRequest,
        Commit,
        Heading,
    }
}

/// For each disable that has no ticket, those that might be its own, the likeliest first.
pub fn suggestions(project: &Project, branch: Option<&Branch>) -> Result<Vec<Suggestion>> {
    let disables = history::disables(project, branch.unwrap_or(&project.branch))?;
    let (book, log, linker) =
        (TicketBook::load(project)?, DecisionLog::load(project)?, linker(project));
    let names = disables.iter().map(|disable| disable.entry.test.case());
    let mentioned: HashMap<_, _> = tickets::tickets_naming(&project.store, names)?;

    let mut found = Vec::new();
    for (disable, row) in disables.iter().zip(board::rows(project, &disables)?) {
        if !row.flags.contains(&Flag::NoTicket) {
            continue;
        }
        let naming = mentioned.get(disable.entry.test.case()).into_iter().flatten();
        let naming = naming.filter(|key| linker.listed_role(key).is_none() && !book.is_pull(key));
        let inferred = row.tickets.iter().filter(|cell| cell.role == TicketRole::Tracker);
        let inferred = inferred.filter_map(|cell| Some((&cell.key, Basis::of(cell.source)?)));
        let mut seen = log.standing(disable).unlinked;
        for (key, basis) in naming.map(|key| (key, Basis::Mention)).chain(inferred) {
            if !key.starts_with('#') && seen.insert(key.clone()) {
                let (status, summary) = (book.status(key), book.summary(key).map(str::to_owned));
                found.push(Suggestion {
                    disable: disable.key(),
                    ticket: key.clone(),
                    basis,
                    status,
                    summary,
                });
            }
        }
    }
    Ok(found)
}

/// Links each suggestion's ticket to its disable, all or none.
pub fn accept(project: &Project, suggestions: &[Suggestion]) -> Result<Vec<Decision>> {
    let by_ticket = grouped(suggestions.iter().map(|it| (&it.ticket, it.disable.clone())));
    project.store.transaction(|| {
        let decided = by_ticket.into_iter().map(|(ticket, disables)| {
            decide::decide(project, &disables, &Action::Link { ticket: ticket.clone() }, "")
        });
        Ok(decided.collect::<Result<Vec<_>>>()?.concat())
    })
}

/// The edits that would write every decided link into the catalog, where it is not there yet.
pub fn unwritten_links(project: &Project, branch: Option<&Branch>) -> Result<Vec<Change>> {
    let log = DecisionLog::load(project)?;
    let unwritten = |disable: &Disable| {
        let on_entry = disable.links.iter().filter(|link| link.source == TicketSource::Entry);
        let mut tickets = log.standing(disable).linked;
        tickets.retain(|key| on_entry.clone().all(|link| link.key != *key));
        let change = |ticket| change_of(&disable.key(), EditAction::AddTicket { ticket });
        tickets.into_iter().map(change).collect::<Vec<_>>()
    };
    Ok(history::disables(project, branch.unwrap_or(&project.branch))?
        .iter()
        .flat_map(unwritten)
        .collect())
}

impl Basis {
    fn of(source: TicketSource) -> Option<Self> {
        match source {
            TicketSource::PullRequest => Some(Self::PullRequest),
            TicketSource::Commit => Some(Self::Commit),
            TicketSource::Heading => Some(Self::Heading),
            TicketSource::Manual | TicketSource::Entry => None,
        }
    }
}
