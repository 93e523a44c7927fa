use std::cmp::Reverse;

use clap::Args;
use unskip_engine::{
    Result,
    views::board::{self, DisableRow, NextStep, Regression, TestDetail, TicketCell},
};
use unskip_model::{Branch, Commit, Event, TicketRole, TicketSource, TicketStatus, wording};

use crate::{
    commands::{comments, tickets::status_word},
    output::{self, BOLD, DIM, YELLOW},
    session::Session,
};

/// Show everything about one test
#[derive(Args)]
pub struct Show {
    /// The test's name
    test: String,
    /// A followed branch other than the catalog's own
    #[arg(long)]
    branch: Option<Branch>,
}

impl Show {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = super::project_on(session, self.branch.as_ref())?;
        let detail = board::detail(&project, &self.test, self.branch.as_ref())?;
        let regressions = board::regressions(&project, &detail.states)?;
        session.report_one(&detail, |detail| print(detail, &regressions));
        Ok(())
    }
}

fn print(detail: &TestDetail, regressions: &[Regression]) {
    output::line(format_args!("{BOLD}{}{BOLD:#}", detail.test));
    if detail.disables.is_empty() && detail.patterns.is_empty() {
        output::line("No catalog entry turns it off.");
    }
    print_comments(detail.disables.iter().chain(&detail.patterns));
    detail.disables.iter().for_each(print_disable);
    for row in &detail.patterns {
        heading(&format!("Covered by {}", row.test));
        print_disable(row);
    }
    if !detail.covers.is_empty() {
        heading(&format!("Covers {}", wording::count(detail.covers.len(), "known test")));
    }
    detail.covers.iter().for_each(|test| output::line(format_args!("  {test}")));

    if !detail.states.is_empty() {
        heading("Results");
    }
    for row in &detail.states {
        output::line(format_args!("  {} on {}: {}. {}", row.test, row.lane, row.state, row.why));
    }
    for Regression { lane, commits, .. } in regressions.iter().filter(|it| !it.commits.is_empty()) {
        heading(&format!("Commits that may have broken it on {lane}"));
        for Commit { id, author, subject, .. } in commits.iter().map(|it| &it.commit) {
            output::line(format_args!("  {}  {subject} {DIM}({author}){DIM:#}", id.short()));
        }
    }
    for excerpt in &detail.source {
        heading(&excerpt.file);
        for (number, line) in (excerpt.lines.first_line..).zip(excerpt.lines.text.lines()) {
            output::line(format_args!("{DIM}{number:>6}{DIM:#}  {line}"));
        }
    }
    if !detail.timeline.is_empty() {
        heading("Timeline");
    }
    detail.timeline.iter().for_each(print_event);
}

/// Each once, with all that it names of the test's targets.
fn print_comments<'a>(rows: impl Iterator<Item = &'a DisableRow>) {
    let cells = rows.flat_map(|row| &row.tickets);
    let mut all =
        Vec::from_iter(cells.flat_map(|it| it.latest_comment.iter().chain(&it.other_comments)));
    all.sort_by_key(|it| Reverse((it.at, &it.ticket, &it.text, it.caution, it.names_target)));
    all.dedup_by_key(|it| (it.at, it.ticket.clone(), it.text.clone()));
    all.into_iter()
        .for_each(|comment| output::line(format_args!("\n{}", comments::quoted(comment))));
}

fn heading(text: &str) {
    output::line(format_args!("\n{BOLD}{text}{BOLD:#}"));
}

fn print_disable(row: &DisableRow) {
    let field = |name: &str, value: &str| {
        if !value.is_empty() {
            output::line(format_args!(
                "  {DIM}{name:<8}{DIM:#} {}",
                value.replace('\n', "\n           ")
            ));
        }
    };
    output::line(format_args!(
        "\n{BOLD}{}{BOLD:#}: {YELLOW}{}{YELLOW:#}. {}",
        row.target, row.queue, row.why
    ));
    let since = &row.since;
    field(
        "since",
        &format!("{} ({}, {})", super::list::since(row), since.commit.short(), since.author),
    );
    field("reason", &row.reason);
    field("tickets", &row.tickets.iter().map(ticket).collect::<Vec<_>>().join("\n"));
    let last_run = row.last_run.map(|at| format!(" (last run {})", at.date()));
    field("now", &format!("{}{}", row.health.describe(), last_run.unwrap_or_default()));
    field("proof", &row.proof.summary);
    row.blockers.iter().for_each(|blocker| field("blocker", &blocker.why));
    field("flags", &wording::list(&row.flags));
    field("owner", row.owner.as_ref().map_or("", |owner| &owner.name));
    if row.next_step != NextStep::None {
        let pull = row.pull_request.as_ref().map(|pull| format!(": {}", pull.url));
        field("next", &format!("{}{}", row.next_step.describe(), pull.unwrap_or_default()));
    }
}

fn ticket(ticket: &TicketCell) -> String {
    let status = match ticket.status {
        TicketStatus::Unknown => "status unknown",
        status => status_word(status, ticket.is_pull()),
    };
    let role = match ticket.role {
        TicketRole::Tracker => "",
        TicketRole::Umbrella => "; it covers many tests",
        TicketRole::Placeholder => "; a placeholder, not a real ticket",
        TicketRole::CitedPull => "; a pull request, not a fix",
        TicketRole::AwaitedPull => "; the pull request that it waits for",
    };
    let source = match ticket.source {
        TicketSource::Manual => "linked in triage",
        TicketSource::Entry => "named in the catalog",
        TicketSource::PullRequest => "named by the disabling pull request",
        TicketSource::Commit => "named by the disabling commit",
        TicketSource::Heading => "named in a heading above the entry",
    };
    format!("{}: {status} ({source}{role})", ticket.key)
}

fn print_event(event: &Event) {
    let author = event.author.as_ref().map(|author| format!(" ({author})")).unwrap_or_default();
    let on = match event.targets.as_slice() {
        [] => String::new(),
        targets => format!(" on {}", wording::list(targets)),
    };
    output::line(format_args!("  {}  {}{DIM}{on}{author}{DIM:#}", event.at.date(), event.title));
    for line in event.detail.iter().chain(&event.url).flat_map(|text| text.lines()) {
        output::line(format_args!("              {DIM}{line}{DIM:#}"));
    }
}
