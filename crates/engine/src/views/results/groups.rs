//! The branch's recent failures, grouped by signature across tests.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
};

use itertools::Itertools;
use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Lane, TestName, Time};
use unskip_store::{
    Store,
    results::{StoredJob, TestId},
};
use unskip_triage::states::{MachineBias, Role, counted, machine_bias};

use super::JobLink;
use crate::{
    Project, Result,
    project::grouping::counts,
    sources::{
        jobs::attempts_of,
        summaries::{pool, read_settled},
    },
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FailureGroup {
    pub signature: String,
    /// Each test counts once in each job.
    pub failures: u32,
    /// How many of them states leave out.
    pub set_aside: u32,
    pub jobs: u32,
    pub test_count: u32,
    /// Those that failed most, up to a hundred.
    pub tests: Vec<GroupedTest>,
    pub lanes: Vec<Lane>,
    pub first_seen: Time,
    pub latest: JobLink,
    /// From the latest job.
    pub excerpt: Option<String>,
    pub follows: Option<MachineBias>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct GroupedTest {
    pub test: TestName,
    pub failures: u32,
}

const TESTS_SHOWN: usize = 100;

/// The `limit` largest groups, of the `days` up to the newest job (by default, as in settings).
pub fn failure_groups(
    project: &Project,
    days: Option<u32>,
    limit: usize,
) -> Result<Vec<FailureGroup>> {
    read_settled(project, || largest_groups(project, days, limit))
}

fn largest_groups(project: &Project, days: Option<u32>, limit: usize) -> Result<Vec<FailureGroup>> {
    let Some(newest) = project.store.newest_job_time()? else { return Ok(Vec::new()) };
    let days = days.unwrap_or(project.settings.results.recent_days);
    let mut jobs = project.store.jobs_since(newest.plus_days(-i64::from(days)))?;
    jobs.retain(|StoredJob { job, .. }| {
        let role = counted(job, &project.settings.rules.proof).map(|it| it.role);
        job.branch == project.branch && matches!(role, Some(Role::Branch | Role::Trial))
    });

    let mut groups: Vec<_> = gather(&project.store, &jobs)?.into_iter().collect();
    groups.sort_by(|one, other| (other.1.len(), &one.0).cmp(&(one.1.len(), &other.0)));
    groups.truncate(limit);
    let recent = Recent {
        project,
        pools: jobs.iter().map(|stored| pool(&stored.job.labels)).collect(),
        names: project.store.reported_tests()?,
        jobs,
    };
    groups.into_iter().map(|(signature, members)| recent.describe(signature, &members)).collect()
}

#[derive(PartialEq)]
struct Member {
    /// An index into the recent jobs.
    job: usize,
    test: TestId,
    set_aside: bool,
}

/// Each signature's failures, oldest first.
fn gather(store: &Store, jobs: &[StoredJob]) -> Result<HashMap<String, Vec<Member>>> {
    let mut groups = HashMap::<_, Vec<Member>>::new();
    for (job, stored) in jobs.iter().enumerate() {
        let records = store.set_aside_in(stored.id)?;
        for failure in store.failures(stored.id, None)? {
            let set_aside = records.iter().any(|record| record.tests.contains(failure.test));
            let signature = failure.signature.filter(|signature| !signature.is_empty());
            let signature =
                signature.unwrap_or_else(|| format!("{}, with no output", failure.outcome));
            let (members, member) = (
                groups.entry(signature).or_default(),
                Member { job, test: failure.test, set_aside },
            );
            if members.last() != Some(&member) {
                members.push(member);
            }
        }
    }
    Ok(groups)
}

struct Recent<'a> {
    project: &'a Project,
    jobs: Vec<StoredJob>,
    pools: Vec<Option<String>>,
    names: HashMap<TestId, TestName>,
}

impl Recent<'_> {
    fn describe(&self, signature: String, members: &[Member]) -> Result<FailureGroup> {
        let jobs: BTreeSet<usize> = members.iter().map(|member| member.job).collect();
        let lanes = counts(jobs.iter().filter_map(|&job| self.jobs[job].job.lane.as_ref()));
        let busiest = lanes.iter().max_by_key(|(_, jobs)| **jobs).map(|(lane, _)| *lane);
        let mut tests = self.tests(members);
        let test_count = tests.len() as u32;
        tests.truncate(TESTS_SHOWN);
        let latest = &members[members.len() - 1];
        Ok(FailureGroup {
            excerpt: self.excerpt(latest, &signature)?,
            signature,
            failures: members.len() as u32,
            set_aside: members.iter().filter(|member| member.set_aside).count() as u32,
            jobs: jobs.len() as u32,
            test_count,
            tests,
            first_seen: self.jobs[members[0].job].job.started_at,
            latest: self.jobs[latest.job].job.clone().into(),
            follows: self.follows(busiest, &jobs),
            lanes: lanes.into_keys().cloned().collect(),
        })
    }

    fn tests(&self, members: &[Member]) -> Vec<GroupedTest> {
        let counts = members.iter().counts_by(|member| member.test).into_iter();
        let tests = counts.filter_map(|(test, failures)| {
            Some(GroupedTest { test: self.names.get(&test)?.clone(), failures: failures as u32 })
        });
        tests.sorted_by_key(|it| (Reverse(it.failures), it.test.clone())).collect()
    }

    fn excerpt(&self, member: &Member, signature: &str) -> Result<Option<String>> {
        let tests = RoaringBitmap::from([member.test]);
        let attempts = attempts_of(&self.project.store, self.jobs[member.job].id, &tests)?;
        let mut failures = attempts.into_iter().filter_map(|attempt| attempt.failure);
        Ok(failures.find(|failure| failure.signature == signature).map(|failure| failure.excerpt))
    }

    /// Within one lane, since each lane has its own machines and would otherwise stand for them.
    fn follows(&self, lane: Option<&Lane>, failed: &BTreeSet<usize>) -> Option<MachineBias> {
        let jobs = self.jobs.iter().zip(&self.pools).enumerate();
        let jobs: Vec<_> = jobs
            .filter(|(_, (stored, _))| stored.job.lane.as_ref() == lane)
            .map(|(at, (stored, pool))| {
                (stored.job.runner.as_deref(), pool.as_deref(), failed.contains(&at))
            })
            .collect();
        machine_bias(jobs.into_iter(), &self.project.settings.rules.states)
    }
}
