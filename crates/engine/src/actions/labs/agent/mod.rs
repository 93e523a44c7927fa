//! What Unskip's program does on a lab, as the hidden command `on-lab`. It needs no git and no database.
//!
//! A venue starts a [`supervise`]r for each part of a job. That runs the lab's `setup`, which goes on
//! into [`work`], which may go on into a container.

mod container;
mod folder;
mod supervisor;
mod worker;

use std::fs;

use serde::Serialize;
use unskip_runner::end_marked;

use self::folder::{JobFolder, Stored, absolute};
pub use self::{
    supervisor::{detach, supervise},
    worker::work,
};
pub use super::protocol::version;
use super::protocol::{About, Jobs, Problem, Question, REPLY};
use crate::{Environment, Error, Result};

/// Every process of a job has it, so that none can get away.
const MARK: &str = "UNSKIP_LAB_JOB";

/// The reply to one question, as a line.
pub fn answer(question: &str, env: &Environment) -> Result<String> {
    let Question { folder, asker, about } = serde_json::from_str(question).map_err(unreadable)?;
    let jobs = absolute(folder.as_ref(), env);
    let folder = |id: &str| JobFolder(jobs.join(id));
    match about {
        About::Accept(order) => {
            let job = folder(&order.id);
            reply(job.create(Stored::new(*order, env)).map(|()| job.0))
        }
        About::List(lab) => {
            let all = fs::read_dir(&jobs).into_iter().flatten().flatten();
            let jobs = all.filter_map(|entry| JobFolder(entry.path()).listed(&asker, &lab));
            reply(Ok(Jobs { now: env.now(), jobs: jobs.collect() }))
        }
        About::Fetch { job, is_over } => reply(folder(&job).fetch(is_over)),
        About::Stop { job } => reply(folder(&job).stop()),
        About::Release { job, ended } => {
            // Only if its supervisor was killed is anything left.
            end_marked(MARK, &job);
            reply(folder(&job).release(&asker, ended, env))
        }
    }
}

fn reply(reply: Result<impl Serialize>) -> Result<String> {
    let json = serde_json::to_string(&reply.map_err(Problem::from)).map_err(unreadable)?;
    Ok(format!("\n{REPLY}{json}\n"))
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::input(format!("the lab cannot read what it was sent: {error}"))
}
