//! `unskip inspect`. It prints as it reads, since a log can hold more attempts than memory should.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;
use unskip_engine::{
    OpenOptions, Result,
    actions::import::{self, InspectedAttempt},
    project::settings,
};
use unskip_model::{
    Outcome,
    wording::{count, list},
};

use crate::{
    commands::Answer,
    output::{self, BOLD, DIM, GREEN, RED, YELLOW},
    session::Session,
};

/// Output is held back up to this size, so that most files which fail to read print nothing.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Args)]
pub struct Inspect {
    /// A report or a log, or a folder, .zip or .gz of them
    file: PathBuf,
}

impl Inspect {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let mut listing = Listing { json: session.json, ..Listing::default() };
        let OpenOptions { dir, config, .. } = &session.open_options;
        let settings = settings::at_hand(dir, config.as_deref())?;
        import::inspect(&self.file, &settings, &session.task, |row| listing.add(&row))?;
        listing.finish();
        Ok(Answer::Yes)
    }
}

#[derive(Default)]
struct Listing {
    json: bool,
    batch: String,
    file: String,
    tally: BTreeMap<Outcome, usize>,
}

impl Listing {
    fn add(&mut self, row: &InspectedAttempt) {
        if self.batch.len() > BATCH_BYTES {
            self.flush();
        }
        if self.json {
            self.batch += if self.tally.is_empty() { "[\n  " } else { ",\n  " };
            self.batch += &serde_json::to_string(row).expect("an attempt is plain data");
        } else {
            self.add_lines(row);
        }
        *self.tally.entry(row.attempt.outcome).or_default() += 1;
    }

    fn add_lines(&mut self, &InspectedAttempt { attempt, file, .. }: &InspectedAttempt) {
        if self.file != file {
            file.clone_into(&mut self.file);
            self.batch += &format!("{BOLD}{}{BOLD:#}\n", printable(file));
        }
        let colour = match attempt.outcome {
            Outcome::Pass => GREEN,
            outcome if outcome.is_failure() => RED,
            _ => YELLOW,
        };
        let (outcome, test) = (attempt.outcome.to_string(), printable(&attempt.test));
        let seconds = attempt.duration_ms.map(|ms| format!("{:.2} s", f64::from(ms) / 1000.0));
        let remark = match attempt.attempt {
            _ if attempt.disabled => " (disabled)".to_owned(),
            1 => String::new(),
            number => format!(" (attempt {number})"),
        };
        let seconds = seconds.unwrap_or_default();
        self.batch += &format!("{colour}{outcome:<10}{colour:#} {seconds:>9}  {test}{remark}\n");
        if let Some(failure) = &attempt.failure {
            self.batch += &format!("{:24}{DIM}{}{DIM:#}\n", "", failure.signature);
        }
    }

    fn flush(&mut self) {
        if self.json {
            output::json_part(&self.batch);
        } else if let Some(lines) = self.batch.strip_suffix('\n') {
            output::line(lines);
        }
        self.batch.clear();
    }

    fn finish(mut self) {
        self.flush();
        if self.json {
            output::line(if self.tally.is_empty() { "[]" } else { "\n]" });
        } else if !self.tally.is_empty() {
            let attempts = count(self.tally.values().sum::<usize>(), "attempt");
            let outcomes = self.tally.iter().map(|(outcome, number)| format!("{number} {outcome}"));
            output::line(format_args!("\n{attempts}: {}", list(outcomes)));
        }
    }
}

/// Names come from the file, and must not be able to steer the terminal.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}
