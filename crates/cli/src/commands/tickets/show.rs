//! `unskip ticket show`

use clap::Args;
use unskip_engine::{
    Result,
    project::ticket_keys,
    sources::tickets,
    views::ticket_pages::{self, TicketPage},
};
use unskip_model::Time;

use super::rich;
use crate::{
    output::{self, BOLD, DIM},
    session::Session,
};

/// A ticket with its comments, its fixes and every disable that cites it
#[derive(Args)]
pub struct Show {
    /// A Jira key, owner/repo#123, or the ticket's address
    ticket: String,
    /// Read it from its tracker first
    #[arg(long)]
    refresh: bool,
}

impl Show {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = &session.fresh_project()?;
        let key = ticket_keys::parse_key(project, &self.ticket)?;
        if self.refresh {
            let outcomes = tickets::refresh(project, std::slice::from_ref(&key), &session.task)?;
            outcomes.into_iter().find_map(|outcome| outcome.problem).map_or(Ok(()), Err)?;
        }
        session.report_one(&ticket_pages::page(project, &key)?, |page| {
            print_facts(page);
            print_citations(page);
            print_text(page);
        });
        Ok(())
    }
}

fn print_facts(TicketPage { row, facts, read_at, body, fixes, .. }: &TicketPage) {
    let summary = row.summary.as_deref().unwrap_or_default();
    output::line(format_args!("{BOLD}{} {summary}{BOLD:#}", row.key));
    field("Status", Some(format!("{}. {}", super::status_word(row.status, row.is_pull), row.why)));
    field(
        "Umbrella",
        row.umbrella.then(|| "It covers many tests, and decides no queue.".to_owned()),
    );
    field("Assignee", row.assignee.clone());
    field("Fix version", facts.iter().flat_map(|facts| facts.fix_versions.clone()));
    field("Last active", row.last_activity.map(Time::date));
    field("Read", read_at.map(Time::date));
    field("Address", row.url.clone());
    let relations = facts.iter().flat_map(|facts| &facts.relations);
    field("Link", relations.map(|relation| format!("{} {}", relation.label, relation.key)));
    field("Link", body.remote_links.iter().map(|link| format!("{} {}", link.title, link.url)));
    for fix in fixes {
        field(if fix.called_a_fix { "Fix" } else { "Names" }, Some(fix.why.clone()));
    }
}

fn field(label: &str, values: impl IntoIterator<Item = String>) {
    values
        .into_iter()
        .for_each(|value| output::line(format_args!("{DIM}{label:<12}{DIM:#}{value}")));
}

fn print_citations(page: &TicketPage) {
    output::line("");
    if page.citations.is_empty() {
        return output::line("No disable cites it.");
    }
    let rows = page.citations.iter().map(|cited| {
        let disable = &cited.disable;
        [
            &disable.test,
            &*disable.target,
            &disable.branch,
            disable.queue.as_str(),
            cited.source.as_str(),
        ]
        .map(str::to_owned)
    });
    output::table(["test", "target", "branch", "queue", "cited by"], rows);
}

fn print_text(TicketPage { body, .. }: &TicketPage) {
    if !body.description.blocks.is_empty() {
        output::line(format_args!("\n{BOLD}Description{BOLD:#}"));
        rich::print(&body.description, "  ");
    }
    for comment in &body.comments {
        let author = comment.author.as_deref().unwrap_or("someone");
        output::line(format_args!("\n{BOLD}{author}{BOLD:#}, {}", comment.at.date()));
        rich::print(&comment.text, "  ");
    }
}
