//! `unskip trial start`.

use clap::Args;
use unskip_engine::{Project, Result, actions::trials};
use unskip_model::{
    Branch, Target,
    trial::{TrialRequest, TrialWay},
};

use super::print;
use crate::{
    commands::{
        assignment, keyword,
        selector::{Among, at_least_one},
    },
    session::Session,
};

/// Show what a trial can prove and what it costs, and start it
///
/// Asked again for the same disables, it carries on with the same trial.
#[derive(Args)]
pub struct Start {
    /// The tests to try [default: those that --queue, --top and --target select]
    #[arg(value_name = "TEST", required_unless_present_any = ["queue", "top", "target"])]
    tests: Vec<String>,
    #[command(flatten)]
    among: Among,
    /// Try them on this target. May be repeated [default: every target that each test is off on]
    #[arg(long, value_delimiter = ',')]
    target: Vec<Target>,
    /// A draft pull request; the project's workflow on a branch; or `re-enable-test` on built binaries
    #[arg(long, value_name = "WAY", default_value = "pull-request", value_parser = keyword(TrialWay::ALL))]
    by: TrialWay,
    /// The most jobs of each shard [default: trials.budget]
    ///
    /// From 1 to 1,000. Given again for an open trial, it replaces that trial's budget.
    #[arg(long, value_name = "JOBS")]
    budget: Option<u32>,
    /// Show the plan and the diff, and start nothing
    #[arg(long)]
    dry_run: bool,
    /// Also lift other labels that would keep the tests off on these targets
    #[arg(long)]
    lift_blockers: bool,
    /// A ticket for the pull request to cite
    #[arg(long, value_name = "KEY")]
    ticket: Option<String>,
    /// Keep one comment on this ticket up to date with the outcome
    #[arg(long, value_name = "KEY")]
    report_to: Option<String>,
    /// An input of the dispatched workflow, in place of that of the settings. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    input: Vec<(String, String)>,
    /// A followed branch [default: the catalog's]
    #[arg(long)]
    branch: Option<Branch>,
}

impl Start {
    pub fn run(self, session: &Session, project: &Project) -> Result<()> {
        let selector = self.among.selector(&self.tests, &self.target, self.branch.as_ref());
        let request = TrialRequest {
            disables: at_least_one(session, project, &selector)?,
            way: self.by,
            budget: self.budget,
            lift_blockers: self.lift_blockers,
            ticket: self.ticket,
            report_to: self.report_to,
            inputs: self.input.into_iter().collect(),
            by_prove: false,
        };
        let plan = trials::plan(project, &request, &session.task)?;
        if self.dry_run {
            session.report_one(&plan, print::plan_and_diff);
        } else {
            print::plan_as_notes(&plan);
            session.report_one(&trials::start(project, &request, &session.task)?, print::trial);
        }
        Ok(())
    }
}
