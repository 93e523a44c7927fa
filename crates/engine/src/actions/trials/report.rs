//! What a trial tells others: one comment on its pull request, and one on a ticket if asked.

use unskip_model::{
    markdown::{self, code, code_in_cell},
    trial::{Trial, TrialTest, TrialVerdict},
};
use unskip_remote::rich_text;
use unskip_secrets::scrub;

use super::driver::Driver;
use crate::{
    Result,
    actions::{changes::lines_within, ticket_writes},
    project::ticket_keys,
};

const MARKER: &str = "unskip-trial";
/// These keep a comment and a description within GitHub's 65,536 characters.
const MAX_TABLE_BYTES: usize = 60_000;
const MAX_DROPPED_BYTES: usize = 6_000;

impl Driver<'_> {
    pub(super) fn report(&mut self) -> Result<()> {
        let evidence = evidence(&self.trial);
        if let Some(pull) = &self.trial.pull {
            self.remotes
                .ask(|github, repo| github.upsert_comment(repo, pull.number, MARKER, &evidence))?;
        }
        let Some(ticket) = &self.trial.request.report_to else { return Ok(()) };
        let text = format!("{evidence}\n\n{}", self.trial.url().unwrap_or_default());
        if self.trial.reported.as_ref() != Some(&text) {
            let (key, topic) = (ticket_keys::parse_key(self.project, ticket)?, self.topic());
            ticket_writes::keep_comment(
                self.project,
                &key,
                &topic,
                &rich_text::markdown::read(&text),
                self.task,
            )?;
            self.trial.reported = Some(text);
        }
        self.save()
    }

    /// A teammate's database has a trial of the same number.
    fn topic(&self) -> String {
        format!("trial {} of {}", self.trial.first_number(), self.trial.started_at)
    }
}

fn evidence(trial: &Trial) -> String {
    let row = |test: &TrialTest| {
        let (name, target) = (code_in_cell(&test.disable.test), code_in_cell(&test.disable.target));
        let verdict = test.verdict.to_string().replace('-', " ");
        format!("| {name} | {target} | **{verdict}** | {} | {} |", test.clean_jobs, why(test))
    };
    // The last rows may not fit, and a failure must.
    let mut tests = Vec::from_iter(&trial.tests);
    tests.sort_by_key(|test| test.verdict != TrialVerdict::Failed);
    format!(
        "### Trial evidence\n\n{}\n\n\
         | Test | Target | Result | Clean jobs here | Evidence |\n|---|---|---|---|---|\n{}\n\n\
         Only a test's own passes on its target count: a green job does not show that it ran. \
         Each CI shard runs at most {} times.",
        markdown::text(&scrub(&trial.why).replace('`', "")),
        lines_within(MAX_TABLE_BYTES, tests.into_iter().map(row)),
        trial.budget
    )
}

/// For the top of the description. Empty if every test was kept.
pub(super) fn dropped(trial: &Trial) -> String {
    let item = |test: &TrialTest| {
        format!("- {} on {}: {}", code(&test.disable.test), code(&test.disable.target), why(test))
    };
    let tests = trial.tests.iter().filter(|test| !test.verdict.is_kept());
    match lines_within(MAX_DROPPED_BYTES, tests.map(item)) {
        items if items.is_empty() => items,
        items => format!("These were tried too, and are not re-enabled here:\n\n{items}"),
    }
}

fn why(test: &TrialTest) -> String {
    let link = test.url.as_ref().map(|url| format!(" [Job]({url})")).unwrap_or_default();
    markdown::text(&scrub(&test.why)) + &link
}
