use std::path::PathBuf;

use clap::Args;
use unskip_engine::{Result, upkeep};
use unskip_model::wording::count;

use crate::{commands::Answer, output, session::Session};

/// Make a backup this project's database, keeping the present one beside it
///
/// Close the window first. Decisions that the backup lacks are carried over if they can be read.
#[derive(Args)]
pub struct Restore {
    /// By default, the copy that `sync` renews each day
    file: Option<PathBuf>,
}

impl Restore {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let restored = upkeep::restore(
            &session.open_options,
            &session.env,
            self.file.as_deref(),
            &session.task,
        )?;
        session.report(&[restored], |[restored]| {
            output::line(format_args!("Restored {}.", restored.from.display()));
            if let Some(old) = &restored.set_aside {
                let kept = count(restored.decisions_kept, "decision");
                output::line(format_args!(
                    "The old database is now {}; {kept} carried over.",
                    old.display()
                ));
            }
        });
        Ok(Answer::Yes)
    }
}
