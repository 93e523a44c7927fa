//! The ticket that would be filed for a group of disables, or for a flaky test.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Branch, DisableKey, RepoName, State, Target, TestName, TicketKey, wording};
use unskip_remote::rich_text::{Block, RichText, Span, printable};

use super::{evidence, findings::Findings, marker, note_blocks, signed_to_fit};
use crate::{
    Error, Project, Result,
    project::{privacy::Audience, ticket_keys::linker},
    sources::tickets::{cut, sites::require_site},
    views::{board, results},
};

/// Jira's limit is 255, and GitHub's 256.
const MAX_TITLE_CHARS: usize = 250;

#[derive(Debug, Clone, Deserialize, TS)]
pub struct FilingRequest {
    pub subject: FilingSubject,
    /// A Jira project, or a GitHub repository as `owner/name`.
    pub destination: String,
    pub title: Option<String>,
    /// Plain text to put above the evidence.
    #[serde(default)]
    pub note: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FilingSubject {
    Disables {
        disables: Vec<DisableKey>,
    },
    /// A test that runs. With no targets, on all that have results.
    Flaky {
        test: TestName,
        targets: Vec<Target>,
        branch: Branch,
    },
    /// What is known of how these tests fail, be they on or off.
    Findings {
        tests: Vec<TestName>,
        target: Target,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TicketDraft {
    /// Where it would go, in words.
    pub destination: String,
    pub title: String,
    pub body: RichText,
    pub labels: Vec<String>,
    #[serde(skip)]
    pub(super) marker: String,
}

pub(super) enum Destination {
    Jira(String),
    Github(RepoName),
}

/// It needs no network.
pub fn preview_ticket(project: &Project, request: &FilingRequest) -> Result<TicketDraft> {
    let destination = match Destination::parse(project, &request.destination)? {
        Destination::Jira(name) => {
            format!("{name} at {}", require_site(&project.settings, &name)?.name())
        }
        Destination::Github(repo) => {
            format!("{repo} on GitHub, where anyone may be able to read it")
        }
    };
    let identity = request.subject.identity();
    let place = request.destination.trim().to_lowercase();
    let marker = marker(project, identity.iter().map(String::as_str).chain([place.as_str()]));
    let note = note_blocks(&request.note)?;
    let framed = |(title, blocks)| -> Result<_> {
        Ok((title, signed_to_fit(&[note.clone(), blocks].concat(), &marker)?))
    };
    let (title, body) = match &request.subject {
        FilingSubject::Disables { disables } => framed(about_disables(project, disables)?)?,
        FilingSubject::Flaky { test, targets, branch } => {
            framed(about_flaky_test(project, branch, test, targets)?)?
        }
        FilingSubject::Findings { tests, target } => {
            let findings = Findings::gather(project, tests, target)?;
            (findings.title(), findings.text(&note, &marker)?)
        }
    };
    let title = request.title.as_ref().filter(|title| !title.trim().is_empty()).unwrap_or(&title);
    let title = printable(title).split_whitespace().collect::<Vec<_>>().join(" ");
    let labels = project.settings.tickets.labels.clone();
    Ok(TicketDraft { destination, title: cut(&title, MAX_TITLE_CHARS), body, labels, marker })
}

fn about_disables(project: &Project, keys: &[DisableKey]) -> Result<(String, Vec<Block>)> {
    let rows = board::rows_for(project, &board::disables_named(project, keys)?, Audience::Public)?;
    let tests: BTreeSet<_> = rows.iter().map(|row| &row.test).collect();
    let targets = wording::list(rows.iter().map(|row| &row.target).collect::<BTreeSet<_>>());
    let title = match (tests.first(), tests.len()) {
        (None, _) => return Err(Error::input("a ticket needs at least one disable to be about")),
        (Some(only), 1) => format!("{only} is disabled on {targets}"),
        (Some(first), all) => {
            format!(
                "{first} and {} are disabled on {targets}",
                wording::count(all - 1, "other test")
            )
        }
    };
    let subjects: Vec<_> = rows.iter().map(|row| (&row.test, &row.target)).collect();
    let mut blocks = vec![
        Block::paragraph("These tests are turned off, so nothing checks what they cover."),
        evidence::disables_table(&rows),
    ];
    blocks.extend(evidence::catalog_context(&rows));
    blocks.extend(evidence::failures(project, &subjects)?);
    Ok((title, blocks))
}

fn about_flaky_test(
    project: &Project,
    branch: &Branch,
    test: &TestName,
    targets: &[Target],
) -> Result<(String, Vec<Block>)> {
    let lanes = failing_lanes(project, branch, test, targets)?;
    let Some(worst) = lanes.iter().map(|lane| lane.state).min() else {
        return Err(Error::input(format!("{test} has no failures to file a ticket about"))
            .with_hint("`unskip tests` lists the tests that have results."));
    };
    let targets: BTreeSet<_> = lanes.iter().map(|lane| &lane.target).collect();
    let verdict = if worst == State::Flaky { "is flaky" } else { "has failed" };
    let title = format!("{test} {verdict} on {}", wording::list(&targets));
    let subjects: Vec<_> = targets.into_iter().map(|target| (test, target)).collect();
    let spans = vec![Span::code(test), Span::text(&format!(" {verdict}."))];
    let mut blocks = vec![Block::Paragraph { spans }, evidence::lanes_table(&lanes)];
    blocks.extend(evidence::failures(project, &subjects)?);
    Ok((title, blocks))
}

/// With no targets, on all.
pub(super) fn failing_lanes(
    project: &Project,
    branch: &Branch,
    test: &TestName,
    targets: &[Target],
) -> Result<Vec<results::TestRow>> {
    let mut lanes = results::lane_states_on(project, branch, test)?;
    lanes
        .retain(|lane| lane.failures > 0 && (targets.is_empty() || targets.contains(&lane.target)));
    Ok(lanes)
}

impl FilingSubject {
    /// The same, in whatever order its parts were chosen.
    fn identity(&self) -> BTreeSet<String> {
        match self {
            Self::Disables { disables } => disables
                .iter()
                .map(|DisableKey { branch, catalog, test, target }| {
                    format!("{branch} {catalog} {test} {target}")
                })
                .collect(),
            Self::Flaky { test, .. } => BTreeSet::from([test.to_string()]),
            Self::Findings { tests, target } => {
                tests.iter().map(|test| format!("{test} {target}")).collect()
            }
        }
    }
}

impl Destination {
    /// It is valid if its first ticket's key would be.
    pub fn parse(project: &Project, typed: &str) -> Result<Self> {
        let (typed, linker) = (typed.trim(), linker(project));
        let first = |mark| linker.parse(&format!("{typed}{mark}1"));
        let repo = || first('#').as_ref().and_then(TicketKey::on_github).map(|(repo, _)| repo);
        let destination = if typed.contains('/') {
            repo().filter(|repo| repo.eq_ignore_ascii_case(typed)).map(Self::Github)
        } else {
            first('-')
                .as_ref()
                .and_then(TicketKey::jira_project)
                .map(|name| Self::Jira(name.to_owned()))
        };
        destination.ok_or_else(|| {
            Error::input(format!("`{}` is no place to file a ticket", typed.escape_debug()))
                .with_hint("Name a Jira project (PROJ) or a GitHub repository (owner/name).")
        })
    }
}
