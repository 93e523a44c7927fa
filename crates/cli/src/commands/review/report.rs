//! `unskip review`.

use std::path::PathBuf;

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use unskip_engine::{
    Error, Project, Result,
    actions::{publish, review_workflow},
    project::backups,
    sources::history,
    views::review::{self, Grouping, ReleaseRequest, ReviewRequest},
};
use unskip_model::{Branch, Time};
use unskip_render::{Document, Format};

use super::{check, minutes::Minutes};
use crate::{
    commands::{Answer, workflow::Destination},
    output,
    session::Session,
};

/// Say what to do this week, or with --release, what a release leaves untested
///
/// It reads local git and the database, so sync first.
#[derive(Args)]
pub struct Review {
    #[command(subcommand)]
    instead: Option<Instead>,
    /// Markdown that fits a GitHub issue, one HTML file, a row per disable, or data [default: that
    /// of --output's extension, else md]
    #[arg(long, ignore_case = true, value_parser = one_of::<Format>(&["md", "html", "csv", "json"]))]
    format: Option<Format>,
    /// Write it to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What makes several disables one decision. Those that lack it are grouped by commit
    #[arg(long, value_name = "WHAT", default_value = "ticket", ignore_case = true)]
    #[arg(value_parser = one_of::<Grouping>(&["ticket", "commit", "owner"]))]
    group_by: Grouping,
    /// List the changes since this day, instead of since the last review
    #[arg(long, value_name = "DATE")]
    since: Option<Time>,
    /// A branch other than the catalog's own
    #[arg(long)]
    branch: Option<Branch>,
    /// Only the work of this person or team. `me` is you
    ///
    /// `me` matches git's `user.name`, `user.email` or `github.user`.
    #[arg(long, value_name = "NAME", conflicts_with_all = ["publish", "record", "check", "release"])]
    owner: Option<String>,
    /// Keep what is private: tickets' summaries and assignees, notes, and decisions' reasons
    ///
    /// It cannot be combined with --publish.
    #[arg(long, conflicts_with = "publish")]
    with_jira_text: bool,
    /// Keep one GitHub issue up to date with the review
    #[arg(long, conflicts_with = "output")]
    publish: bool,
    /// Show the issue without sending it
    #[arg(long, requires = "publish")]
    dry_run: bool,
    /// Note that the review was held, so that the next one starts here. --publish does so too
    #[arg(long, conflicts_with = "publish")]
    record: bool,
    /// Exit with 1 if the settings' `policy` is breached. Alone, it lists the breaches
    ///
    /// With --publish, --record, --output or a --format other than `json`, the review is made too.
    #[arg(long)]
    check: bool,
    /// Report on this release branch or tag
    #[arg(long, value_name = "REF", requires = "against")]
    #[arg(conflicts_with_all = ["branch", "group_by", "since", "publish", "record"])]
    release: Option<Branch>,
    /// The release before it
    #[arg(long, value_name = "REF", requires = "release")]
    against: Option<Branch>,
}

#[derive(Subcommand)]
enum Instead {
    /// Print the scheduled workflow, which syncs, advances trials and publishes the review
    Workflow(Destination),
    /// Print the minutes of a past triage meeting, yours or a teammate's
    Minutes(Minutes),
}

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>,
    T: Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.iter().copied()).try_map(|name| name.parse::<T>())
}

impl Review {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let format = self.format(session)?;
        let project = session.brief_project()?;
        match &self.instead {
            Some(Instead::Workflow(destination)) => {
                return destination.deliver(
                    &project,
                    review_workflow::text,
                    review_workflow::write,
                );
            }
            Some(Instead::Minutes(minutes)) => {
                return minutes.run(&project, session).map(|()| Answer::Yes);
            }
            None => {}
        }
        let branch = self.release.as_ref().or(self.branch.as_ref()).unwrap_or(project.branch());
        history::refresh_branch(&project, branch, &session.task)?;

        let wants_document = self.output.is_some() || format.is_some_and(|it| it != Format::Json);
        if self.publish {
            self.publish(&project, format, session)?;
        } else if self.check && !wants_document && !self.record {
            return check::run(&project, branch, format.is_some());
        } else {
            self.deliver(&self.document(&project, format.unwrap_or(Format::Md), session)?)?;
        }
        if self.record {
            review::record(&project, Some(branch))?;
        }
        if self.check {
            return Ok(check::conclude(&review::check(&project, Some(branch))?));
        }
        Ok(Answer::Yes)
    }

    fn format(&self, session: &Session) -> Result<Option<Format>> {
        let of_file =
            self.output.as_ref().and_then(|path| path.extension()?.to_str()?.parse().ok());
        match (self.format, session.json) {
            (None | Some(Format::Json), true) => Ok(Some(Format::Json)),
            (Some(_), true) => Err(Error::input("--json and --format ask for different things")),
            (Some(Format::Html | Format::Csv), _) if self.publish => {
                Err(Error::input("an issue is Markdown, so --publish takes no other --format"))
            }
            (format, false) => Ok(format.or(of_file)),
        }
    }

    fn request(&self) -> ReviewRequest {
        ReviewRequest {
            branch: self.branch.clone(),
            group_by: self.group_by,
            owner: self.owner.clone(),
            since: self.since,
            with_jira_text: self.with_jira_text,
        }
    }

    fn document(&self, project: &Project, format: Format, session: &Session) -> Result<String> {
        match self.release.clone().zip(self.against.clone()) {
            Some((release, against)) => {
                let request =
                    ReleaseRequest { release, against, with_jira_text: self.with_jira_text };
                review::release(project, &request, &session.task)?.render(format)
            }
            None => review::weekly(project, &self.request())?.render(format),
        }
    }

    fn deliver(&self, document: &str) -> Result<()> {
        match &self.output {
            Some(path) => {
                backups::write_file(path, document)?;
                output::note(format_args!("Wrote {}.", path.display()));
            }
            None => output::raw(document),
        }
        Ok(())
    }

    fn publish(&self, project: &Project, format: Option<Format>, session: &Session) -> Result<()> {
        let as_json = format == Some(Format::Json);
        if self.dry_run {
            let draft = publish::preview_issue(project, &self.request(), unskip_render::issue)?;
            if as_json {
                output::json(&[&draft])
            } else {
                output::raw(&draft.body)
            }
            output::note(format_args!("Nothing was sent. This would go to {}.", draft.repo));
            return Ok(());
        }
        let issue =
            publish::publish(project, &self.request(), unskip_render::issue, &session.task)?;
        let verb = if issue.created { "Opened" } else { "Updated" };
        if as_json {
            output::json(&[issue])
        } else {
            output::line(format!("{verb} {}", issue.url))
        }
        Ok(())
    }
}
