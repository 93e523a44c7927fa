use clap::{ArgGroup, Args};
use serde_json::json;
use unskip_engine::{
    Result,
    actions::decide::{self, Overruling},
};
use unskip_model::{JobKey, TestName, wording::count};

use crate::{output, session::Session};

/// Say whether a job's failures count against their tests
///
/// The latest ruling holds, so the opposite one undoes it.
#[derive(Args)]
#[command(group(ArgGroup::new("ruling").required(true)))]
pub struct Overrule {
    /// The job's key, as `set-aside` and `grid` show it
    job: JobKey,
    /// Only these tests' failures
    #[arg(value_name = "TEST")]
    tests: Vec<TestName>,
    /// They were the tests' own
    #[arg(long, group = "ruling")]
    count: bool,
    /// They were not the tests' fault
    #[arg(long, group = "ruling")]
    set_aside: bool,
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Overrule {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { job, tests, set_aside, reason, count: _ } = self;
        let overruling = Overruling { job, tests, set_aside, reason: reason.unwrap_or_default() };
        let failures = decide::overrule(&session.project()?, &overruling)?;
        let ruled = json!({ "job": overruling.job, "set_aside": set_aside, "failures": failures });
        let verb = if set_aside { "Set aside" } else { "Counted" };
        session.report_one(&ruled, |_| {
            output::line(format_args!("{verb} {}.", count(failures, "failure")))
        });
        Ok(())
    }
}
