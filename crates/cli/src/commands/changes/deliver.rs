//! What the editing commands share: which tests they mean, and where the edit goes.

use std::io::{self, IsTerminal};

use clap::Args;
use serde::Serialize;
use unskip_engine::{
    Error, Project, Result,
    actions::changes::{self, Destination, OpenedPull, Preview, PullOptions},
    sources::change_set::{Change, ChangeSet, EditAction},
};
use unskip_model::wording;

use crate::{
    commands::{Answer, comments},
    output::{self, BOLD, DIM, GREEN, PLAIN, RED},
    session::Session,
};

#[derive(Args)]
pub struct Selection {
    // Checked later, since `--target` takes the tests that follow it and that deserves a word.
    /// The tests whose entries to edit
    #[arg(value_name = "TEST")]
    pub tests: Vec<String>,
    /// A label of the catalog, such as amd_linux. Give several with spaces or commas
    #[arg(long = "target", value_name = "T", required = true, num_args = 1.., value_delimiter = ',')]
    pub targets: Vec<String>,
    /// The catalog to edit, where several have the test
    #[arg(long, value_name = "ID")]
    pub catalog: Option<String>,
}

impl Selection {
    pub fn changes(&self, action: &EditAction) -> Result<Vec<Change>> {
        if self.tests.is_empty() {
            return Err(self.no_tests());
        }
        let pairs =
            self.tests.iter().flat_map(|test| self.targets.iter().map(move |on| (test, on)));
        let change = |(test, target): (&String, &String)| Change {
            catalog: self.catalog.as_deref().map(Into::into),
            ..Change::new(test.as_str(), target.as_str(), action.clone())
        };
        Ok(pairs.map(change).collect())
    }

    fn no_tests(&self) -> Error {
        let error = match self.targets.as_slice() {
            [_] => "no test is named".to_owned(),
            all => format!("no test is named: --target took {} as targets", wording::list(all)),
        };
        Error::input(error).with_hint("Put the tests first: TEST... --target T...")
    }
}

#[derive(Args)]
pub struct Delivery {
    /// Edit the work tree
    #[arg(long, conflicts_with_all = ["pr", "branch"])]
    write: bool,
    /// Open a pull request. Asked again, it names the same one
    #[arg(long)]
    pr: bool,
    /// Show the pull request without opening it
    #[arg(long, requires = "pr")]
    dry_run: bool,
    /// Open it as a draft
    #[arg(long, requires = "pr")]
    draft: bool,
    /// Edit this branch instead of the catalog's
    #[arg(long, value_name = "B")]
    branch: Option<String>,
    /// A ticket for the pull request to cite
    ///
    /// An entry's own tickets are always cited. With neither, it cites the pull request that
    /// disabled the test.
    #[arg(long, value_name = "TICKET")]
    ticket: Option<String>,
    /// The pull request's title
    #[arg(long, value_name = "TEXT", requires = "pr")]
    title: Option<String>,
}

/// The JSON of every editing command.
#[derive(Serialize)]
struct Outcome {
    written: bool,
    pull_request: Option<OpenedPull>,
    #[serde(flatten)]
    preview: Option<Preview>,
}

impl Delivery {
    pub fn set(&self, changes: Vec<Change>) -> ChangeSet {
        ChangeSet {
            branch: self.branch.as_deref().map(Into::into),
            ticket: self.ticket.clone(),
            title: self.title.clone(),
            ..ChangeSet::of(changes)
        }
    }

    pub fn destination(&self) -> Destination {
        if self.pr || self.branch.is_some() {
            Destination::PullRequest
        } else {
            Destination::WorkTree
        }
    }

    pub fn deliver(&self, session: &Session, project: &Project, set: &ChangeSet) -> Result<Answer> {
        let task = &session.task;
        let (preview, pull_request) = if self.write {
            (Some(changes::write(project, set, None, task)?), None)
        } else if self.pr && !self.dry_run {
            let options = PullOptions { draft: self.draft, ..PullOptions::default() };
            let mut pull =
                changes::open_pull_request(project, set, &options, task).map_err(|error| {
                    let preview =
                        || changes::preview(project, set, Destination::PullRequest, task).ok();
                    comments::explain(project, error, preview)
                })?;
            (pull.preview.take(), Some(pull))
        } else {
            // A companion's repository need not have a checkout.
            let is_companion = set.repository.is_some();
            let destination =
                if is_companion { Destination::PullRequest } else { self.destination() };
            (Some(changes::preview(project, set, destination, task)?), None)
        };
        let outcome = Outcome { written: self.write, pull_request, preview };
        session.report_one(&outcome, |outcome| self.show(outcome));
        outcome.preview.iter().for_each(warn);
        outcome.preview.iter().try_for_each(|preview| comments::show(project, preview))?;
        Ok(Answer::Yes)
    }

    fn show(&self, outcome: &Outcome) {
        match (&outcome.pull_request, &outcome.preview) {
            (Some(pull), _) => {
                let state = match pull {
                    OpenedPull { created: true, .. } => "Opened",
                    OpenedPull { merged: true, .. } => "Already merged:",
                    _ => "Already open:",
                };
                output::line(format_args!("{state} {}", pull.url));
            }
            (None, Some(preview)) => {
                if self.dry_run {
                    output::line(format_args!(
                        "{BOLD}{}{BOLD:#}\n\n{}",
                        preview.title, preview.body
                    ));
                }
                print_diff(&preview.diff);
                output::note(self.conclusion(preview));
            }
            (None, None) => {}
        }
    }

    fn conclusion(&self, preview: &Preview) -> String {
        let files = wording::count(preview.files.len(), "file");
        match self {
            _ if preview.files.is_empty() => "There is nothing to change.".to_owned(),
            Self { write: true, .. } => format!("Changed {files}."),
            Self { dry_run: true, .. } => {
                "Nothing was sent. Leave out --dry-run to open it.".into()
            }
            _ => format!(
                "Nothing was changed. --write edits {files}, and --pr opens a pull request."
            ),
        }
    }
}

/// Into a pipe it goes byte for byte, so that `git apply` can take it.
fn print_diff(diff: &str) {
    if !io::stdout().is_terminal() {
        return output::raw(diff);
    }
    for line in diff.lines() {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => BOLD,
            [b'+', ..] => GREEN,
            [b'-', ..] => RED,
            [b'@', ..] => DIM,
            _ => PLAIN,
        };
        output::line(format_args!("{style}{line}{style:#}"));
    }
}

fn warn(preview: &Preview) {
    preview.warnings.iter().for_each(|warning| output::warning(warning));
    for it in &preview.bounces {
        output::warning(&format!(
            "{} was re-enabled before on {}: {}.",
            it.test, it.target, it.sentence
        ));
    }
    for it in &preview.blockers {
        let offer = if it.lift.is_some() { " Add --lift-blockers to lift that too." } else { "" };
        output::warning(&format!(
            "{} still will not run on {}: {}{offer}",
            it.test, it.target, it.why
        ));
    }
    for repo in preview.companions.iter().flat_map(|set| &set.repository) {
        output::note(format!("The same command with --companion makes the edit in {repo}."));
    }
    for it in &preview.stale_reasons {
        output::warning(&format!(
            "The reason of {} still speaks of {}: \"{}\". Rewrite it with --reason, or later with `unskip reason`.",
            it.test,
            it.removed,
            it.reason.replace('\n', " ")
        ));
    }
}
