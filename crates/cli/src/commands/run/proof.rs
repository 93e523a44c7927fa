use clap::Args;
use unskip_engine::{
    Error, Result,
    evidence::{self, JobCredit, Missing, ProofDetail},
    sources::{history, names},
};
use unskip_model::{Branch, DisableKey, Target, TestName};

use crate::{
    output::{self, BOLD},
    session::Session,
};

/// Show how far a disabled test's proof has come, job by job
#[derive(Args)]
pub struct Proof {
    /// The test's name
    test: TestName,
    /// Only this target
    #[arg(long)]
    target: Option<Target>,
    /// A followed branch [default: the catalog's]
    #[arg(long)]
    branch: Option<Branch>,
}

impl Proof {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = session.fresh_project()?;
        let branch = self.branch.as_ref().unwrap_or(project.branch());
        let test = names::full_name(&project, branch, &self.test)?;
        let mut disables = history::disables_of(&project, branch, &test)?;
        if disables.is_empty() {
            disables = names::patterns_over(&project, branch, &test)?;
        }
        disables.retain(|it| self.target.as_ref().is_none_or(|target| target.is(&it.entry.target)));
        if disables.is_empty() {
            let place = self.target.map(|target| format!(" on {target}")).unwrap_or_default();
            return Err(Error::input(format!("{} is not disabled{place}", self.test))
                .with_hint("`unskip list` shows the tests that are."));
        }
        let details = evidence::explain(&project, &disables)?;
        let in_several = disables.iter().any(|it| it.catalog != disables[0].catalog);
        session.report(&details, |details| details.iter().for_each(|it| print(it, in_several)));
        Ok(())
    }
}

fn print(ProofDetail { disable, assessment, missing }: &ProofDetail, with_catalog: bool) {
    let DisableKey { test, target, catalog, .. } = disable;
    let place = if with_catalog { format!(" in {catalog}") } else { String::new() };
    let summary = Some(&assessment.proof.summary).filter(|summary| !summary.is_empty());
    let summary = summary.map_or("no evidence", String::as_str);
    output::line(format_args!("{BOLD}{test} on {target}{place}{BOLD:#}: {summary}"));
    assessment.explanation.iter().for_each(output::line);
    if !missing.is_empty() {
        output::line("Still missing:");
    }
    for Missing { what, command } in missing {
        output::line(format_args!("- {what}"));
        command.iter().for_each(|command| output::line(format_args!("    {command}")));
    }
    if !assessment.credits.is_empty() {
        let header = ["date", "job", "machine", "commit", "passes", "failures", "effect"];
        output::table(header, assessment.credits.iter().map(row));
    }
    output::line("");
}

fn row(credit: &JobCredit) -> [String; 7] {
    let effect = match &credit.set_aside {
        Some(why) => format!("none: {why}"),
        None if credit.reset => "reset the proof".to_owned(),
        None => "counts".to_owned(),
    };
    [
        credit.at.date(),
        credit.job.to_string(),
        credit.runner.clone().unwrap_or_else(|| "unknown".to_owned()),
        credit.commit.as_ref().map_or("unknown", |commit| commit.short()).to_owned(),
        credit.passes.to_string(),
        credit.failures.to_string(),
        effect,
    ]
}
