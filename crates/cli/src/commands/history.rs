//! `unskip history`

use clap::Args;
use serde::Serialize;
use unskip_engine::{
    Result,
    sources::history::{self, Fault},
};
use unskip_model::{
    Branch, CatalogId, Commit, CommitId, EndCause, Kind, Stretch, Target, TestName,
};

use crate::{output, session::Session};

#[derive(Args)]
pub struct History {
    /// Only this test and its template instances, by its present name or a former one
    test: Option<TestName>,
    /// Only this target
    #[arg(long)]
    target: Option<Target>,
    /// A branch, tag or commit other than the catalog's branch
    #[arg(long)]
    branch: Option<Branch>,
    /// Only stretches that have ended
    #[arg(long)]
    ended: bool,
    /// List the versions of catalog files that did not parse instead
    #[arg(long, conflicts_with_all = ["test", "target", "ended"])]
    unreadable: bool,
}

#[derive(Serialize)]
struct Row {
    test: TestName,
    target: Target,
    branch: Branch,
    catalog: CatalogId,
    kind: Kind,
    since: Since,
    end: Option<End>,
}

#[derive(Serialize)]
struct Since {
    #[serde(flatten)]
    landing: Landing,
    at_least: bool,
}

#[derive(Serialize)]
struct End {
    #[serde(flatten)]
    landing: Landing,
    cause: EndCause,
}

#[derive(Serialize)]
struct Landing {
    date: String,
    commit: CommitId,
    subject: String,
}

impl From<Commit> for Landing {
    fn from(commit: Commit) -> Self {
        Self { date: commit.at.date(), commit: commit.id, subject: commit.subject }
    }
}

impl From<Stretch> for Row {
    fn from(Stretch { key, kind, since, end }: Stretch) -> Self {
        Self {
            test: key.test,
            target: key.target,
            branch: key.branch,
            catalog: key.catalog,
            kind,
            since: Since { landing: since.commit.into(), at_least: since.at_least },
            end: end.map(|end| End { landing: end.commit.into(), cause: end.cause }),
        }
    }
}

impl History {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = session.project()?;
        let branch = self.branch.as_ref().unwrap_or(project.branch());
        history::refresh_branch(&project, branch, &session.task)?;
        if self.unreadable {
            session.report(history::faults(&project, branch)?.as_slice(), print_faults);
            return Ok(());
        }
        history::problems(&project, branch)?.iter().for_each(|problem| output::warning(problem));

        let mut stretches = match &self.test {
            Some(test) => history::stretches_of(&project, branch, test)?,
            None => history::stretches(&project, branch)?,
        };
        stretches.retain(|stretch| {
            self.target.as_ref().is_none_or(|target| stretch.key.target == *target)
                && (!self.ended || stretch.end.is_some())
        });
        let rows: Vec<Row> = stretches.into_iter().map(Row::from).collect();
        session.report(rows.as_slice(), |rows| match rows {
            [] => output::note(format_args!("The history of {branch} has no such disable.")),
            rows => output::table(
                ["test", "target", "since", "commit", "until"],
                rows.iter().map(cells),
            ),
        });
        Ok(())
    }
}

fn cells(row: &Row) -> [String; 5] {
    let Since { landing, at_least } = &row.since;
    let since = format!("{}{}", landing.date, if *at_least { " or earlier" } else { "" });
    let until = match &row.end {
        None => "still off".to_owned(),
        Some(End { landing, cause: EndCause::Reenabled }) => {
            format!("{}, re-enabled", landing.date)
        }
        Some(End { landing, cause: EndCause::TestRemoved }) => format!("{}, removed", landing.date),
    };
    [row.test.to_string(), row.target.to_string(), since, landing.commit.short().into(), until]
}

fn print_faults(faults: &[Fault]) {
    if faults.is_empty() {
        return output::note("Every version of the catalog parses.");
    }
    let cells = |Fault { commit, file, line, cause }: &Fault| {
        [commit.at.date(), commit.id.short().into(), format!("{file}:{line}"), cause.clone()]
    };
    output::table(["date", "commit", "place", "cause"], faults.iter().map(cells));
}
