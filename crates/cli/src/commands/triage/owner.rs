//! An owner's name, as it was typed.

use std::io::{self, IsTerminal};

use clap::Args;
use console::Term;
use unskip_engine::{
    Error, Project, Result,
    project::privacy::plain,
    views::people::{self, NameMatch},
};

use crate::output;

#[derive(Args)]
pub struct NewOwner {
    /// The owner is new to this project, so do not ask or warn
    #[arg(long)]
    new_owner: bool,
}

impl NewOwner {
    /// The name as the project spells it. Before a new one, a person is asked and a script is warned.
    pub fn check(&self, project: &Project, typed: &str) -> Result<String> {
        let typed = typed.trim();
        if self.new_owner || typed.is_empty() {
            return Ok(typed.to_owned());
        }
        let similar = match people::look_up(project, typed)? {
            NameMatch::Known { name } => return Ok(name),
            NameMatch::New { similar } => similar,
        };
        let mut notice = format!("{typed} is a new name in this project.");
        if !similar.is_empty() {
            notice += &format!(" Did you mean {}?", similar.join(" or "));
        }
        if !(io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal())
        {
            output::warning(&notice);
        } else if !agrees(&format!("{notice} Add {typed} as a new person? [y/N] "))? {
            return Err(Error::refused("nothing was decided")
                .with_hint("Correct the name, or add --new-owner."));
        }
        Ok(typed.to_owned())
    }
}

fn agrees(question: &str) -> Result<bool> {
    output::spinner().take();
    let mut answer = String::new();
    (Term::stderr().write_str(&plain::text(question)))
        .and_then(|()| io::stdin().read_line(&mut answer))
        .map_err(|error| Error::input(format!("cannot read the answer: {error}")))?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
