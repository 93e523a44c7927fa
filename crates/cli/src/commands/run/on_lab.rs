use std::{io, path::PathBuf};

use clap::Subcommand;
use unskip_engine::{Error, Result, actions::labs::agent};

use crate::{output, session::Session};

/// What Unskip runs on a lab. It is not for people, and changes without notice
#[derive(Subcommand)]
pub enum OnLab {
    Version,
    Answer,
    Detach {
        job: PathBuf,
    },
    Supervise {
        job: PathBuf,
        part: usize,
    },
    Work {
        execution: PathBuf,
        part: usize,
        #[arg(long)]
        inside: bool,
    },
}

impl OnLab {
    pub fn run(self, Session { env, task, .. }: &Session) -> Result<()> {
        match self {
            Self::Version => output::line(agent::version()),
            Self::Answer => {
                let question = io::read_to_string(io::stdin());
                let question = question.map_err(|error| Error::input(error.to_string()))?;
                output::raw(&agent::answer(&question, env)?);
            }
            Self::Detach { job } => agent::detach(&job)?,
            Self::Supervise { job, part } => agent::supervise(&job, part, env, task)?,
            Self::Work { execution, part, inside } => {
                agent::work(&execution, part, inside, env, task)?
            }
        }
        Ok(())
    }
}
