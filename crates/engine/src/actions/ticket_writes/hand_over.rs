//! Gives the findings to whoever has the tests' ticket, or files one.

use std::collections::BTreeSet;

use serde::Serialize;
use unskip_model::{Target, TestName, TicketKey, TicketLink, TicketRole, TicketStatus, wording};
use unskip_remote::{issues, rich_text::RichText};

use super::{
    FilingRequest, FilingSubject, comment, file_ticket,
    filing::link_tests,
    findings::{self, Findings},
    marker, note_blocks, preview_ticket, read_back,
};
use crate::{
    Error, Project, Result, Task,
    project::{ticket_keys::parse_key, upstream},
    sources::tickets::{TicketBook, sites::require_site},
    views::{
        board,
        running::running_standings,
        watch::{self, FormerTickets, WatchRow},
    },
};

#[derive(Debug, Clone)]
pub struct HandOver {
    pub tests: Vec<TestName>,
    pub target: Target,
    /// By default, the one that tracks them.
    pub ticket: Option<TicketKey>,
    /// Files a ticket in this Jira project or GitHub repository instead.
    pub file_in: Option<String>,
    /// Plain text to put above the findings.
    pub note: String,
    pub reopen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct HandOverDraft {
    /// Absent for a new one.
    pub ticket: Option<TicketKey>,
    /// Where it would go, in words.
    pub destination: String,
    pub title: Option<String>,
    pub text: RichText,
    /// The ticket is closed, and a test has failed since.
    pub should_reopen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct HandedOver {
    pub ticket: TicketKey,
    pub url: Option<String>,
    pub created: bool,
    pub reopened: bool,
    pub should_reopen: bool,
}

/// It needs no network.
pub fn preview_hand_over(project: &Project, request: &HandOver) -> Result<HandOverDraft> {
    if let Some(filing) = request.filing() {
        let draft = preview_ticket(project, &filing)?;
        let (destination, title) =
            (format!("a new ticket in {}", draft.destination), Some(draft.title));
        return Ok(HandOverDraft {
            ticket: None,
            destination,
            title,
            text: draft.body,
            should_reopen: false,
        });
    }
    let findings = Findings::gather(project, &request.tests, &request.target)?;
    let book = TicketBook::load(project)?;
    let ticket = request.ticket(project, &book)?;
    let (note, marker) = (note_blocks(&request.note)?, request.marker(project));
    let is_closed = matches!(book.status(&ticket), TicketStatus::Fixed | TicketStatus::Closed);
    let has_failed_since =
        findings.failed_at.is_some() && book.status_changed_at(&ticket) <= findings.failed_at;
    let public =
        if ticket.on_github().is_some() { ", where anyone may be able to read it" } else { "" };
    Ok(HandOverDraft {
        destination: format!("{ticket}{public}"),
        title: None,
        text: findings.text(&note, &marker)?,
        should_reopen: is_closed && has_failed_since && !book.is_pull(&ticket),
        ticket: Some(ticket),
    })
}

/// Asked again, it edits the same comment, or names the same ticket.
pub fn hand_over(project: &Project, request: &HandOver, task: &Task) -> Result<HandedOver> {
    if let Some(filing) = request.filing() {
        let filed = file_ticket(project, &filing, task)?;
        let (ticket, url, created) = (filed.key, filed.url, filed.created);
        return Ok(HandedOver { ticket, url, created, reopened: false, should_reopen: false });
    }
    // Someone may have closed it, or marked it as a duplicate, since the last sync.
    read_back(project, &request.ticket(project, &TicketBook::load(project)?)?, task)?;
    let ticket = request.ticket(project, &TicketBook::load(project)?)?;
    let HandOverDraft { text, should_reopen, .. } = preview_hand_over(project, request)?;
    let url = comment::upsert(project, &ticket, &request.marker(project), &text, task)?;
    if request.ticket.is_some() {
        link_tests(project, &request.tests, &request.target, &ticket)?;
    }
    let reopened = request.reopen && should_reopen;
    if reopened {
        reopen(project, &ticket, task)?;
    }
    Ok(HandedOver {
        ticket,
        url: Some(url),
        created: false,
        reopened,
        should_reopen: should_reopen && !reopened,
    })
}

fn reopen(project: &Project, ticket: &TicketKey, task: &Task) -> Result<()> {
    if let Some((repo, number)) = ticket.on_github() {
        let client = upstream::client(project)?;
        task.ask(issues::reopen(&client, &repo, number))?;
    } else {
        let client = require_site(&project.settings, ticket.jira_project().unwrap_or(ticket))?
            .connect(project, task)?;
        if !task.ask(client.reopen(ticket))? {
            return Err(Error::refused(format!(
                "{ticket} has the findings, but this account cannot reopen it"
            ))
            .with_hint("Ask its owner, or file a new ticket with --in."));
        }
    }
    read_back(project, ticket, task)
}

impl HandOver {
    fn filing(&self) -> Option<FilingRequest> {
        let subject =
            FilingSubject::Findings { tests: self.tests.clone(), target: self.target.clone() };
        Some(FilingRequest {
            subject,
            destination: self.file_in.clone()?,
            title: None,
            note: self.note.clone(),
        })
    }

    fn marker(&self, project: &Project) -> String {
        let tests: BTreeSet<_> = self.tests.iter().map(TestName::as_str).collect();
        marker(project, ["findings", &self.target].into_iter().chain(tests))
    }

    /// The work on a duplicate goes on in its original.
    fn ticket(&self, project: &Project, book: &TicketBook) -> Result<TicketKey> {
        let cited = match &self.ticket {
            Some(typed) => vec![parse_key(project, typed)?],
            None => self.cited(project)?,
        };
        let originals = cited.iter().filter_map(|key| book.duplicate_chain(key).pop());
        let mut tickets: BTreeSet<_> = originals.collect();
        if tickets.iter().any(|key| book.status(key) == TicketStatus::Open) {
            tickets.retain(|key| book.status(key) == TicketStatus::Open);
        }
        match Vec::from_iter(tickets)[..] {
            [only] => Ok(only.clone()),
            [] => Err(Error::input("no ticket tracks these tests")
                .with_hint("Name one with --ticket, or file one with --in PROJECT.")),
            ref several => Err(Error::input(format!(
                "these tests have several tickets: {}",
                wording::list(several)
            ))
            .with_hint("Choose one with --ticket.")),
        }
    }

    /// Those of their disables, those linked to them while they run, and those that they had before a re-enable.
    fn cited(&self, project: &Project) -> Result<Vec<TicketKey>> {
        let mut disables = Vec::new();
        for test in &self.tests {
            disables.extend(findings::disables(project, test, &self.target)?);
        }
        let is_ours = |name: &TestName, target: &Target| {
            *target == self.target
                && self.tests.iter().any(|test| test == name || *name == test.case())
        };
        let running = running_standings(project, None)?.into_iter();
        let running = running.filter(|it| is_ours(&it.test, &it.target)).flat_map(|it| it.tickets);
        let cells =
            board::rows(project, &disables)?.into_iter().flat_map(|row| row.tickets).chain(running);
        let mut links: Vec<_> =
            cells.map(|it| TicketLink { key: it.key, source: it.source, role: it.role }).collect();
        let former = FormerTickets::load(project)?;
        for WatchRow { disable, last_reason, .. } in watch::rows(project, None)? {
            if is_ours(&disable.test, &disable.target) {
                links.extend(former.of(&disable, &last_reason));
            }
        }
        links.retain(|link| link.decides_queue() && link.role == TicketRole::Tracker);
        Ok(links.into_iter().map(|link| link.key).collect())
    }
}
