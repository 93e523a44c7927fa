use clap::Args;
use serde::Serialize;
use unskip_engine::{
    Result,
    views::board::{self, Board},
};
use unskip_model::{Branch, Queue, wording};

use crate::{output, session::Session};

/// Count the disables in each queue
#[derive(Args)]
pub struct Queues {
    /// A followed branch other than the catalog's own
    #[arg(long)]
    branch: Option<Branch>,
}

#[derive(Serialize)]
struct QueueCount {
    queue: Queue,
    disables: usize,
    next_step: &'static str,
}

impl Queues {
    pub fn run(self, session: &Session) -> Result<()> {
        let board = super::list::load_board(session, self.branch.as_ref())?;
        print(session, &board);
        Ok(())
    }
}

pub(super) fn print(session: &Session, board: &Board) {
    let count = |&queue| QueueCount {
        queue,
        disables: board.disables.iter().filter(|row| row.queue == queue).count(),
        next_step: board::NextStep::for_queue(queue, true).describe(),
    };
    session.report(&Queue::ALL.iter().map(count).collect::<Vec<_>>(), |counts| {
        let demo = if board.project.demo { " (a demo: everything in it is invented)" } else { "" };
        let total = wording::count(board.disables.len(), "disable");
        output::line(format_args!(
            "{}{demo}: {total} on {}\n",
            board.project.name, board.project.branch
        ));
        output::table(
            ["queue", "disables", "next step"],
            counts
                .iter()
                .map(|row| [row.queue.to_string(), row.disables.to_string(), row.next_step.into()]),
        );
        super::list::print_caveats(board);
    });
}
