use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Cli, commands::Answer, output};

/// Print a shell's completion script
#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Answer {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "unskip", &mut script);
        output::raw(&String::from_utf8_lossy(&script));
        Answer::Yes
    }
}
