//! `unskip ticket hand-over`.

use clap::Args;
use unskip_engine::{
    Result,
    actions::ticket_writes::{self, HandOver as Request, HandedOver},
};
use unskip_model::{Target, TestName, TicketKey};

use super::{
    rich,
    write::{Sending, nothing_was_sent},
};
use crate::{
    output::{self, BOLD},
    session::Session,
};

/// Give tests' ticket the finding, the command, the commits with their authors, and the machines
#[derive(Args)]
pub struct HandOver {
    /// The tests to hand over
    #[arg(required = true, value_name = "TEST")]
    tests: Vec<TestName>,
    /// The target on which they fail
    #[arg(long)]
    target: Target,
    /// Write to this ticket, and link it [default: the one that tracks them]
    #[arg(long)]
    ticket: Option<TicketKey>,
    /// File a ticket instead, in a Jira project or a GitHub repository as owner/name
    #[arg(long = "in", value_name = "PROJECT", conflicts_with_all = ["ticket", "reopen"])]
    destination: Option<String>,
    /// Reopen the ticket if it is closed and a test has failed since
    #[arg(long)]
    reopen: bool,
    #[command(flatten)]
    sending: Sending,
}

impl HandOver {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = &session.fresh_project()?;
        let Self { tests, target, ticket, destination, reopen, sending: Sending { note, post } } =
            self;
        let request = Request { tests, target, ticket, file_in: destination, note, reopen };
        if post {
            let done = ticket_writes::hand_over(project, &request, &session.task)?;
            session.report_one(&done, print);
            if done.should_reopen {
                offer_to_reopen(&done.ticket);
            }
            return Ok(());
        }
        let draft = ticket_writes::preview_hand_over(project, &request)?;
        let closed = draft.ticket.as_ref().filter(|_| draft.should_reopen);
        session.report_one(&draft, |draft| {
            if let Some(title) = &draft.title {
                output::line(format_args!("{BOLD}{title}{BOLD:#}\n"));
            }
            rich::print(&draft.text, "");
            let also = if reopen && closed.is_some() { ", and reopens it" } else { "" };
            nothing_was_sent(&format!("writes it to {}{also}", draft.destination));
        });
        closed.filter(|_| !reopen).into_iter().for_each(offer_to_reopen);
        Ok(())
    }
}

fn print(HandedOver { ticket, url, created, reopened, .. }: &HandedOver) {
    let done = match (created, reopened) {
        (true, _) => "is filed",
        (_, true) => "has the findings, and is open again",
        _ => "has the findings",
    };
    output::line(format_args!("{ticket} {done}: {}", url.as_deref().unwrap_or_default()));
}

fn offer_to_reopen(ticket: &TicketKey) {
    output::note(format_args!(
        "{ticket} is closed, and a test has failed since. --reopen --post reopens it."
    ));
}
