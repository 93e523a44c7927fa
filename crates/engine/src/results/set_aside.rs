//! Failures that states leave out, and a triager's say in that.

use std::collections::HashMap;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{JobKey, TestName};
use unskip_store::results::{JobId, SetAsideRecord, StoredRuling, TestId};
use unskip_triage::states::Cause;

use super::{JobLink, settle::settle_if_behind, summaries::instances};
use crate::{Error, Project, Result};

/// The failures of one job that share a cause.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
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

/// A triager's word on whether failures were the tests' own. The opposite word undoes it.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[ts(export)]
pub struct Overruling {
    pub job: JobKey,
    /// Empty for every failure of the job.
    pub tests: Vec<TestName>,
    /// Whether to set them aside, or to count them.
    pub set_aside: bool,
    pub reason: String,
}

const TESTS_SHOWN: usize = 100;

/// Newest first.
pub fn set_aside(project: &Project, limit: u32) -> Result<Vec<SetAsideRow>> {
    settle_if_behind(project)?;
    let names = project.store.reported_tests()?;
    let row = |record: SetAsideRecord<Cause>| {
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
    let mut names: Vec<&TestName> = tests.iter().filter_map(|test| names.get(&test)).collect();
    if names.len() > TESTS_SHOWN {
        names.select_nth_unstable(TESTS_SHOWN);
        names.truncate(TESTS_SHOWN);
    }
    names.sort_unstable();
    names.into_iter().cloned().collect()
}

/// Records a ruling, updates the states, and says how many failures it covers.
pub fn overrule(project: &Project, overruling: &Overruling) -> Result<u32> {
    let Overruling { job: key, tests, set_aside, reason } = overruling;
    let job = project.store.job_id(key)?.ok_or_else(|| {
        Error::input(format!("no job has the key `{key}`"))
            .with_hint("`unskip set-aside` and `unskip grid TEST` show jobs' keys.")
    })?;
    let covered = failures_named(project, job, tests)?;
    let scopes: Vec<Option<TestId>> =
        if tests.is_empty() { vec![None] } else { covered.iter().map(Some).collect() };
    let (at, author, set_aside) = (project.now(), project.user(), *set_aside);
    project.store.transaction(|| {
        scopes.into_iter().try_for_each(|test| {
            let (author, reason) = (author.clone(), reason.clone());
            project.store.add_ruling(&StoredRuling { job, test, set_aside, at, author, reason })
        })
    })?;
    settle_if_behind(project)?;
    Ok(covered.len() as u32)
}

fn failures_named(project: &Project, job: JobId, tests: &[TestName]) -> Result<RoaringBitmap> {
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
