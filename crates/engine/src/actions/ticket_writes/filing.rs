//! Files a ticket once, however often it is asked to and whichever replies are lost.

use std::{collections::BTreeSet, time::Duration};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Action, Branch, DisableKey, RepoName, Target, TestName, TicketKey, TicketStatus,
};
use unskip_remote::{
    github::GitHub,
    issues,
    jira::{Filing, Jira},
    ticket::NewTicket,
};
use unskip_store::records::{self, LastTry};

use super::{
    draft::{
        Destination, FilingRequest, FilingSubject, TicketDraft, failing_lanes, preview_ticket,
    },
    findings, read_back,
};
use crate::{
    Error, Project, Result, Task,
    actions::decide,
    project::upstream,
    sources::{
        decisions::{DecisionLog, RunningTest},
        tickets::{TicketBook, sites::require_site},
    },
    views::{board, running},
};

const SEARCH_PAUSE_SECONDS: u64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FiledTicket {
    pub key: TicketKey,
    pub url: Option<String>,
    /// False if an earlier request for the same subject had filed it, and it is still open.
    pub created: bool,
}

enum Tracker {
    Jira(Box<Jira>, String),
    Github(Box<GitHub>, RepoName),
}

/// Files it, and links it to its disables. Asked again while it is open, it names the same ticket.
pub fn file_ticket(project: &Project, request: &FilingRequest, task: &Task) -> Result<FiledTicket> {
    let TicketDraft { title, body, labels, marker, .. } = preview_ticket(project, request)?;
    let tracker =
        Tracker::connect(project, Destination::parse(project, &request.destination)?, task)?;
    let last_try = project.store.get(records::filing(&marker))?.unwrap_or_default();
    let earlier = tracker.find_earlier(project, &marker, last_try, task)?;

    let created = earlier.is_none();
    let key = match earlier {
        Some(key) => key,
        None => tracker.file(project, &NewTicket { title, body, labels }, &marker, task)?,
    };
    project
        .store
        .put(records::filing(&marker), &LastTry { sent_at: None, filed_as: Some(key.clone()) })?;
    match &request.subject {
        FilingSubject::Disables { disables } => link(project, disables, &key)?,
        FilingSubject::Flaky { test, targets, branch } => {
            let lanes = failing_lanes(project, branch, test, targets)?;
            let failing = BTreeSet::from_iter(lanes.into_iter().map(|lane| lane.target));
            link_running(project, branch, test, failing, &key)?;
        }
        FilingSubject::Findings { tests, target } => link_tests(project, tests, target, &key)?,
    }
    read_back(project, &key, task)?;
    Ok(FiledTicket { url: TicketBook::load(project)?.url(&key), key, created })
}

/// Each one's disable, or else the running test.
pub(super) fn link_tests(
    project: &Project,
    tests: &[TestName],
    target: &Target,
    ticket: &TicketKey,
) -> Result<()> {
    for test in tests {
        match &findings::disables(project, test, target)?[..] {
            [] => link_running(project, &project.branch, test, [target.clone()].into(), ticket)?,
            disables => link(project, &Vec::from_iter(disables.iter().map(|it| it.key())), ticket)?,
        }
    }
    Ok(())
}

fn link(project: &Project, keys: &[DisableKey], ticket: &TicketKey) -> Result<()> {
    let log = DecisionLog::load(project)?;
    let mut disables = board::disables_named(project, keys)?;
    disables.retain(|disable| !log.standing(disable).linked.contains(ticket));
    let keys: Vec<_> = disables.iter().map(|disable| disable.key()).collect();
    decide::decide(project, &keys, &Action::Link { ticket: ticket.clone() }, "filed for it")
        .map(drop)
}

fn link_running(
    project: &Project,
    branch: &Branch,
    test: &TestName,
    mut targets: BTreeSet<Target>,
    ticket: &TicketKey,
) -> Result<()> {
    let mut linked = running::running_standings(project, Some(branch))?;
    linked.retain(|it| it.test == *test && it.tickets.iter().any(|cell| cell.key == *ticket));
    targets.retain(|target| linked.iter().all(|it| it.target != *target));
    let running = |target| RunningTest { branch: branch.clone(), test: test.clone(), target };
    let tests: Vec<_> = targets.into_iter().map(running).collect();
    let action = Action::Link { ticket: ticket.clone() };
    decide::decide_on_running(project, &tests, &action, "filed for it").map(drop)
}

impl Tracker {
    fn connect(project: &Project, destination: Destination, task: &Task) -> Result<Self> {
        Ok(match destination {
            Destination::Jira(name) => {
                let client = require_site(&project.settings, &name)?.connect(project, task)?;
                task.ask(client.myself())?;
                Self::Jira(Box::new(client), name)
            }
            Destination::Github(repo) => Self::Github(Box::new(upstream::client(project)?), repo),
        })
    }

    /// The open ticket that an earlier try filed.
    fn find_earlier(
        &self,
        project: &Project,
        marker: &str,
        last: LastTry,
        task: &Task,
    ) -> Result<Option<TicketKey>> {
        if let Some(key) = last.filed_as {
            read_back(project, &key, task)?;
            let book = TicketBook::load(project)?;
            if book.lookup(&key).is_none() || book.status(&key) == TicketStatus::Open {
                return Ok(Some(book.present_key(&key).clone()));
            }
        }
        let (client, name) = match self {
            Self::Jira(client, name) => (client, name),
            Self::Github(client, repo) => return task.ask(issues::find_open(client, repo, marker)),
        };
        // A ticket that was filed a moment ago is not in Jira's search yet.
        let lag = i64::from(project.settings.tickets.search_lag_seconds);
        let mut lag_left =
            last.sent_at.map_or(0, |at| lag - (project.now().unix() - at.unix()).max(0));
        task.wait_for(async {
            loop {
                let found = client.find_open(name, marker).await?;
                if found.is_some() || lag_left <= 0 {
                    return Ok(found);
                }
                task.progress("Waiting to see whether the last try filed it", 0, None);
                tokio::time::sleep(Duration::from_secs(SEARCH_PAUSE_SECONDS)).await;
                lag_left -= SEARCH_PAUSE_SECONDS.cast_signed();
            }
        })
    }

    fn file(
        &self,
        project: &Project,
        ticket: &NewTicket,
        marker: &str,
        task: &Task,
    ) -> Result<TicketKey> {
        let (client, name) = match self {
            Self::Jira(client, name) => (client, name),
            Self::Github(client, repo) => return task.ask(issues::file(client, repo, ticket)),
        };
        let settings = &project.settings.tickets;
        let filing = Filing {
            project: name,
            issue_type: &settings.issue_type,
            fields: &settings.jira_fields,
        };
        let note = |sent_at| {
            project.store.put(records::filing(marker), &LastTry { sent_at, filed_as: None })
        };
        note(Some(project.now()))?;
        match task.try_ask(client.file(&filing, ticket))? {
            Ok(key) => Ok(key),
            Err(error) if error.leaves_doubt() => {
                // The lag counts from the end of a long wait, not from its start.
                note(Some(project.now()))?;
                Err(error.into())
            }
            Err(error) => {
                note(None)?;
                let hint = "If the project wants another type or more fields, set `tickets.issue_type` or `tickets.jira_fields`.";
                let is_invalid = error.status() == Some(400);
                let error = Error::from(error);
                Err(if is_invalid { error.with_hint(hint) } else { error })
            }
        }
    }
}
