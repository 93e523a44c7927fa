//! The job that a report stands for: what it tested, where and when.

use std::collections::BTreeSet;

use unskip_model::{
    Branch, Code, CommitId, Job, JobKey, JobOrigin, TestOrder, Time, wording::list,
};
use unskip_reports::{Format, Report, System};
use unskip_runner::{Demands, Platform, Vendor};

use super::ImportOptions;
use crate::{
    Error, Project, Result, Task,
    project::digest::sha256,
    sources::{ingest, jobs},
};

/// Makes the jobs of one import.
pub(super) struct Jobs<'a> {
    project: &'a Project,
    options: &'a ImportOptions,
    task: &'a Task,
    branch: Branch,
    /// What `options.commit` names.
    given: Option<CommitId>,
}

struct Tested {
    commit: Option<CommitId>,
    code: Code,
    base_commit: Option<CommitId>,
}

impl<'a> Jobs<'a> {
    pub fn new(project: &'a Project, options: &'a ImportOptions, task: &'a Task) -> Result<Self> {
        let branch = options.branch.clone().unwrap_or_else(|| project.branch.clone());
        let mut jobs = Self { project, options, task, branch, given: None };
        jobs.given = options.commit.as_deref().map(|name| jobs.named(name.trim())).transpose()?;
        Ok(jobs)
    }

    /// `file_time` stands in where neither the options nor the report give a time that has passed.
    pub fn job(&self, name: &str, report: &Report, file_time: Time) -> Result<Job> {
        let tested = self.tested(report)?;
        let time = self.options.at.or(report.started_at);
        let key = self.key(report, tested.commit.as_ref(), time)?;
        let started_at = self.start(name, time, file_time);
        let job = Job {
            name: name.to_owned(),
            lane: Some(self.options.target.clone().into()),
            commit: tested.commit,
            code: tested.code,
            base_commit: tested.base_commit,
            runner: self.options.runner.clone(),
            order: order_of(report),
            disqualified: contradiction(&self.options.target, report),
            ..Job::new(key, JobOrigin::Import, self.branch.clone(), started_at)
        };
        Ok(ingest::with_report(job, report))
    }

    /// Passes that are dated ahead would outlive the failures that follow them.
    fn start(&self, name: &str, said: Option<Time>, file_time: Time) -> Time {
        let (said, now) = (said.unwrap_or(file_time), self.project.now());
        if said <= now {
            return said;
        }
        let taken = if self.options.at.is_some() { now } else { file_time };
        self.task.warn(dated_ahead(name, said, taken));
        taken
    }

    /// A report is the same job with its commit and without. Only another commit makes it another.
    fn key(
        &self,
        report: &Report,
        commit: Option<&CommitId>,
        time: Option<Time>,
    ) -> Result<JobKey> {
        // It may have been imported before its branch was renamed.
        for former in self.project.store.former_names(&self.branch)? {
            let key = self.key_on(&former, report, commit, time)?;
            if self.project.store.job_id(&key)?.is_some() {
                return Ok(key);
            }
        }
        self.key_on(&self.branch, report, commit, time)
    }

    fn key_on(
        &self,
        branch: &Branch,
        report: &Report,
        commit: Option<&CommitId>,
        time: Option<Time>,
    ) -> Result<JobKey> {
        let [plain, full] = [None, commit].map(|commit| self.hash(branch, report, commit, time));
        let stored = jobs::job(&self.project.store, &plain)?.and_then(|job| job.commit);
        let is_taken =
            stored.as_ref().zip(commit).is_some_and(|(one, other)| one.differs_from(other));
        Ok(if is_taken || self.project.store.job_id(&full)?.is_some() { full } else { plain })
    }

    /// A file's name and its own time change when it is copied, so neither is part of it.
    fn hash(
        &self,
        branch: &Branch,
        report: &Report,
        commit: Option<&CommitId>,
        time: Option<Time>,
    ) -> JobKey {
        let commit = commit.map_or("", CommitId::as_str);
        let time = time.map(String::from).unwrap_or_default();
        let mut facts = format!("{}\n{branch}\n{commit}\n{time}", self.options.target);
        facts.extend(self.options.catalog.as_deref());
        format!("import:{}", sha256([&report.digest, facts.as_bytes()].concat(), 16)).into()
    }

    fn named(&self, name: &str) -> Result<CommitId> {
        if let Some(commit) = self.project.repo.resolve(name)? {
            return Ok(commit);
        }
        if !(1..=64).contains(&name.len()) || !name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::input(format!("`{name}` is not a commit"))
                .with_hint("Give the hash of the commit that was tested."));
        }
        Ok(name.to_ascii_lowercase().into())
    }

    /// An Actions log says what it checked out, of this repository and of others. No option makes
    /// a pull request's code the branch's.
    fn tested(&self, report: &Report) -> Result<Tested> {
        if let Some(merge) = report.checkouts.iter().find_map(|checkout| checkout.merge.clone()) {
            let (commit, base_commit) = (Some(merge.head), Some(merge.base));
            return Ok(Tested { commit, code: Code::Other, base_commit });
        }
        let mut commit = self.given.clone();
        for checkout in &report.checkouts {
            if commit.is_none() {
                commit = self.project.repo.resolve(&checkout.commit)?;
            }
        }
        Ok(Tested { commit, code: Code::Branch, base_commit: None })
    }
}

/// CTest also picks each test by name, but so it does in CI.
pub(super) fn order_of(report: &Report) -> TestOrder {
    let is_programs_own = matches!(report.format, Some(Format::GtestLog | Format::Catch2Log));
    if is_programs_own && report.picked_by_name { TestOrder::Alone } else { TestOrder::InSuite }
}

pub(super) fn dated_ahead(name: &str, said: Time, taken: Time) -> String {
    format!("{name}: {} is in the future, so {} was taken", said.minute(), taken.minute())
}

/// Why the system or the AMD devices that a report shows cannot speak for `target`.
pub(crate) fn contradiction(target: &str, report: &Report) -> Option<String> {
    let demands = Demands::of(target);
    let other_system = report.system.zip(demands.platform).and_then(|pair| match pair {
        (System::Windows, Platform::Windows)
        | (System::Linux | System::Unix, Platform::Linux)
        | (System::Wsl | System::Unix, Platform::Wsl) => None,
        (System::Windows, _) => Some("Windows"),
        (System::Linux, _) => Some("Linux"),
        (System::Wsl, _) => Some("WSL"),
        (System::Unix, _) => Some("Linux or macOS"),
    });
    let gpus: BTreeSet<_> = report.gpus.iter().collect();
    let has_other_gpus =
        !gpus.is_empty() && !gpus.iter().any(|gpu| demands.accepts(Vendor::Amd, gpu));
    let other = other_system.map(str::to_owned).or_else(|| has_other_gpus.then(|| list(gpus)))?;
    Some(format!("it ran on {other}, not on {target}"))
}
