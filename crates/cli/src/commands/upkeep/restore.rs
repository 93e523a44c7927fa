use std::path::PathBuf;

use clap::Args;
use unskip_engine::{Result, actions::upkeep};
use unskip_model::wording::{count, list};

use crate::{output, session::Session};

/// Make a backup this project's database, keeping the present one beside it
///
/// Decisions, jobs, rulings, trials and tickets that the backup lacks are carried over.
#[derive(Args)]
pub struct Restore {
    /// By default, the newest of the copies that `sync` makes each day
    file: Option<PathBuf>,
}

impl Restore {
    pub fn run(self, session: &Session) -> Result<()> {
        let restored = upkeep::restore(
            &session.open_options,
            &session.env,
            self.file.as_deref(),
            &session.task,
        )?;
        session.report_one(&restored, |restored| {
            output::line(format_args!("Restored {}.", restored.from.display()));
            if let Some(old) = &restored.set_aside {
                let others = [(restored.jobs_kept, "job"), (restored.rulings_kept, "ruling"), (restored.trials_kept, "trial")];
                let kept = others.into_iter().filter(|(number, _)| *number > 0);
                let kept = kept.chain([(restored.decisions_kept, "decision")]);
                let kept = list(kept.map(|(number, noun)| count(number, noun)));
                output::line(format_args!(
                    "The old database is now {}; {kept} carried over.",
                    old.display()
                ));
            }
            if restored.is_partial {
                output::warning("not all of the old database could be read, so some of what is newer than the backup is missing");
            }
        });
        Ok(())
    }
}
