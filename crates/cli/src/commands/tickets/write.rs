//! The commands that write to a tracker. Without `--post`, each only shows what it would send.

use clap::Args;
use unskip_engine::{
    Error, Result,
    actions::ticket_writes::{self, CommentRequest, FilingRequest, FilingSubject},
    project::ticket_keys,
    sources::tickets::ticket::RemoteLink,
    views::board,
};
use unskip_model::{Branch, Target, TicketKey};

use super::rich;
use crate::{
    output::{self, BOLD},
    session::Session,
};

/// File one ticket for a group of disables, or for a flaky test, with the evidence
#[derive(Args)]
pub struct File {
    /// The tests that the ticket is about
    #[arg(required = true, value_name = "TEST")]
    tests: Vec<String>,
    /// A Jira project, or a GitHub repository as owner/name
    #[arg(long = "in", value_name = "PROJECT")]
    destination: String,
    /// Only on these targets
    #[arg(long, value_delimiter = ',')]
    target: Vec<Target>,
    /// It is about one test that runs and fails, not about disables
    #[arg(long)]
    flaky: bool,
    /// A followed branch other than the catalog's own
    #[arg(long)]
    branch: Option<Branch>,
    /// The ticket's title [default: one made from the tests and their targets]
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    #[command(flatten)]
    sending: Sending,
}

/// Tell a ticket how its tests did in their trials, in one comment that later updates edit
#[derive(Args)]
pub struct Comment {
    /// A Jira key, owner/repo#123, or the ticket's address
    ticket: TicketKey,
    /// The pull request that re-enables them: its number or address
    #[arg(long, value_name = "PR")]
    pr: Option<TicketKey>,
    #[command(flatten)]
    sending: Sending,
}

/// Add a link to a Jira ticket
#[derive(Args)]
pub struct AddLink {
    /// The Jira ticket's key or address
    ticket: String,
    /// The address to link to
    url: String,
    /// The link's text [default: a pull request's or ticket's key, else the address]
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    title: String,
    /// Send it, instead of showing it
    #[arg(long)]
    post: bool,
}

#[derive(Args)]
pub(super) struct Sending {
    /// Plain text to put above the evidence, at most 4,000 characters
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub note: String,
    /// Send it, instead of showing it
    #[arg(long)]
    pub post: bool,
}

impl File {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = &session.fresh_project()?;
        let subject = match (self.flaky, &self.tests[..]) {
            (true, [test]) => {
                let branch = self.branch.unwrap_or_else(|| project.branch().clone());
                FilingSubject::Flaky { test: test.as_str().into(), targets: self.target, branch }
            }
            (true, _) => return Err(Error::input("--flaky takes one test")),
            (false, tests) => {
                let disables = board::select(project, self.branch.as_ref(), tests, &self.target)?;
                FilingSubject::Disables { disables }
            }
        };
        let Sending { note, post } = self.sending;
        let request =
            FilingRequest { subject, destination: self.destination, title: self.title, note };
        if post {
            let filed = ticket_writes::file_ticket(project, &request, &session.task)?;
            session.report_one(&filed, |filed| {
                let verb = if filed.created { "Filed" } else { "Already filed:" };
                let url = filed.url.as_deref().unwrap_or_default();
                output::line(format_args!("{verb} {} {url}", filed.key));
            });
        } else {
            session.report_one(&ticket_writes::preview_ticket(project, &request)?, |draft| {
                output::line(format_args!("{BOLD}{}{BOLD:#}\n", draft.title));
                rich::print(&draft.body, "");
                nothing_was_sent(&format!("files it in {}", draft.destination));
            });
        }
        Ok(())
    }
}

impl Comment {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = &session.fresh_project()?;
        let Sending { note, post } = self.sending;
        let request = CommentRequest { ticket: self.ticket, pull_request: self.pr, note };
        if post {
            let url = ticket_writes::post_comment(project, &request, &session.task)?;
            session.report_one(&serde_json::json!({ "url": url }), |_| {
                output::line(format_args!("The comment is up to date: {url}"));
            });
        } else {
            session.report_one(&ticket_writes::preview_comment(project, &request)?, |draft| {
                rich::print(&draft.text, "");
                nothing_was_sent(&format!("puts it on {}", draft.ticket));
            });
        }
        Ok(())
    }
}

impl AddLink {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = &session.fresh_project()?;
        let key = ticket_keys::parse_key(project, &self.ticket)?;
        let link = RemoteLink { title: self.title, url: self.url };
        let link = if self.post {
            ticket_writes::add_remote_link(project, &key, &link, &session.task)?
        } else {
            ticket_writes::preview_remote_link(project, &key, &link)?
        };
        session.report_one(&link, |RemoteLink { title, url }| {
            if self.post {
                output::line(format_args!("{key} links to {title} ({url})"));
            } else {
                output::line(format_args!("{title} ({url})"));
                nothing_was_sent(&format!("adds it to {key}"));
            }
        });
        Ok(())
    }
}

pub(super) fn nothing_was_sent(what_post_does: &str) {
    output::note(format_args!("\nNothing was sent. --post {what_post_does}."));
}
