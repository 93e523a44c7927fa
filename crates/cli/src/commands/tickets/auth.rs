//! `unskip auth`

use std::io::{self, BufRead, IsTerminal, Read};

use clap::Subcommand;
use unskip_engine::{
    Error, Result,
    actions::sign_in::{self, Connection, Form},
};

use crate::{
    commands::Answer,
    output::{self, BOLD, RED, YELLOW},
    session::Session,
};

const MAX_TOKEN_BYTES: u64 = 16 * 1024;

#[derive(Subcommand)]
pub enum Command {
    /// Test each connection, and name the permissions that are missing
    ///
    /// Exits with 1 if a connection fails.
    Status {
        /// Only this one: github, jira, or a Jira site's host
        service: Option<String>,
    },
    /// Read a token from standard input, test it, and keep it in the system's keyring
    Login {
        /// github, jira, or a Jira site's host
        service: String,
        /// The account's address, on Jira Cloud
        #[arg(long)]
        email: Option<String>,
    },
    /// Take a token out of the keyring
    Logout {
        /// github, jira, or a Jira site's host
        service: String,
    },
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let (project, task) = (&session.project()?, &session.task);
        let connections = match self {
            Self::Status { service } => {
                let services =
                    service.map_or_else(|| sign_in::services(project), |only| vec![only]);
                services
                    .iter()
                    .map(|name| sign_in::check(project, name, task))
                    .collect::<Result<_>>()?
            }
            Self::Login { service, email } => {
                let token = read_token()
                    .map_err(|error| Error::input(format!("cannot read the token: {error}")))?;
                vec![sign_in::log_in(project, &Form { service, token, email }, task)?]
            }
            Self::Logout { service } => {
                let removed = sign_in::log_out(project, &service)?;
                let said = match removed {
                    true => "The token is gone from the keyring.",
                    false => "The keyring held no token for it.",
                };
                let json = serde_json::json!({ "service": service, "removed": removed });
                session.report_one(&json, |_| output::line(said));
                return Ok(Answer::Yes);
            }
        };
        session.report(&connections, |connections| connections.iter().for_each(print));
        Ok(if connections.iter().all(|it| it.problem.is_none()) { Answer::Yes } else { Answer::No })
    }
}

/// Never an argument, which other users and the shell's history would see.
fn read_token() -> io::Result<String> {
    let (stdin, terminal) = (io::stdin(), console::Term::stderr());
    if stdin.is_terminal() && terminal.is_term() {
        terminal.write_str("Paste the token (it will not be shown): ")?;
        return terminal.read_secure_line();
    }
    let mut token = String::new();
    stdin.lock().take(MAX_TOKEN_BYTES).read_line(&mut token)?;
    Ok(token)
}

fn print(connection: &Connection) {
    let Connection { service, account, token_from, missing, problem, .. } = connection;
    if let Some((account, from)) = account.as_ref().zip(token_from.as_ref()) {
        output::line(format_args!(
            "{BOLD}{service}{BOLD:#}: signed in as {account}, with the token from {from}"
        ));
    }
    if let Some(problem) = problem {
        output::line(format_args!("{BOLD}{service}{BOLD:#}: {RED}{problem}{RED:#}"));
        problem.hint.iter().for_each(|hint| output::line(format_args!("  next: {hint}")));
    }
    connection.ability_clauses().iter().for_each(|clause| output::line(format_args!("  {clause}")));
    missing.iter().for_each(|permission| {
        output::line(format_args!("  {YELLOW}lacks{YELLOW:#} {permission}"))
    });
}
