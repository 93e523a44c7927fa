//! `unskip trial workflow`.

use clap::Args;
use unskip_engine::{Result, actions::trials::workflow};

use crate::{
    commands::{Answer, workflow::Destination},
    session::Session,
};

/// Print the `re-enable-test` workflow, which tries disabled tests on prebuilt binaries
#[derive(Args)]
pub struct Workflow {
    #[command(flatten)]
    destination: Destination,
}

impl Workflow {
    pub fn run(self, session: &Session) -> Result<Answer> {
        self.destination.deliver(&session.project()?, workflow::text, workflow::write)
    }
}
