//! Failures that states leave out, and a triager's say in that.

use std::collections::HashMap;

use itertools::Itertools;
use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::TestName;
use unskip_store::results::{JobId, SetAsideRecord, TestId};
use unskip_triage::states::Cause;

use super::JobLink;
use crate::{
    Error, Project, Result,
    sources::summaries::{instances, settle_if_behind},
};

/// The failures of one job that share a cause.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SetAsideRow {
    pub job: JobLink,
    pub cause: Cause,
    /// It follows "set aside because".
    pub why: String,
    pub test_count: u32,
    /// The first hundred by name.
    pub tests: Vec<TestName>,
    /// How many more a triager ruled to count.
    pub overruled: u32,
}

const TESTS_SHOWN: usize = 100;

/// Newest first.
pub fn set_aside(project: &Project, limit: u32) -> Result<Vec<SetAsideRow>> {
    settle_if_behind(project)?;
    let names = project.store.reported_tests()?;
    let row = |record: SetAsideRecord| {
        Ok(SetAsideRow {
            job: project.store.job(record.job)?.into(),
            cause: record.cause,
            why: record.why,
            test_count: record.tests.len() as u32,
            tests: first_names(&record.tests, &names),
            overruled: record.overruled.len() as u32,
        })
    };
    project.store.latest_set_aside(limit)?.into_iter().map(row).collect()
}

fn first_names(tests: &RoaringBitmap, names: &HashMap<TestId, TestName>) -> Vec<TestName> {
    let names = tests.iter().filter_map(|test| names.get(&test));
    names.k_smallest_relaxed(TESTS_SHOWN).cloned().collect()
}

pub(crate) fn failures_named(
    project: &Project,
    job: JobId,
    tests: &[TestName],
) -> Result<RoaringBitmap> {
    let sets = project.store.job_tests(job)?;
    let failures = sets.failed | sets.mixed;
    if failures.is_empty() {
        return Err(Error::input("no test failed in that job"));
    }
    let mut named = RoaringBitmap::new();
    for test in tests {
        let failed = instances(project, test)? & &failures;
        if failed.is_empty() {
            return Err(Error::input(format!("{test} did not fail in that job")));
        }
        named |= failed;
    }
    Ok(if tests.is_empty() { failures } else { named })
}
