//! Says before a job runs that it is going to earn nothing.

use unskip_catalog::Patterns;
use unskip_model::{Branch, Disable, Job};
use unskip_triage::{judgement::speaks_for, proof::ProofRules};

use super::{RunOptions, planned::Planned};
use crate::{
    ErrorKind, Project, Result, Task,
    evidence::{self, Missing},
    project::shell,
    sources::{evidence_file::WhyNoCommit, suites::is_of_scripts},
};

const MAX_COMMANDS: usize = 3;

pub(super) fn in_project(project: &Project, planned: &Planned, task: &Task) -> Result<()> {
    let tests: Vec<_> = planned.passes().into_iter().map(|attempt| attempt.test).collect();
    let reasons = match evidence::why_no_credit(project, &planned.file.job(project)?, &tests) {
        // Tests can be tried while the database takes nothing.
        Err(error) if error.kind == ErrorKind::Source => {
            task.warn(format!("cannot tell whether this job will count as proof: {error}"));
            return Ok(());
        }
        reasons => reasons?,
    };
    let doubt =
        planned.file.commit_in(&project.repo)?.err().map(|it| planned.doubt.clone().unwrap_or(it));
    tell(&reasons, doubt, planned, &project.settings.rules.proof, task);
    Ok(())
}

/// A mark's target is its condition, which nobody would think of giving as a machine's.
pub(super) fn of_other_targets(
    tried: &[Disable],
    job: &Job,
    options: &RunOptions,
    rules: &ProofRules,
    task: &Task,
) {
    let is_debt = |it: &&Disable| it.entry.inert.is_none() && it.entry.by_design.is_none();
    let debts = tried.iter().filter(|it| is_of_scripts(it)).filter(is_debt).map(|it| &it.entry);
    let (served, others): (Vec<_>, Vec<_>) =
        debts.partition(|it| speaks_for(job, &it.target, rules));
    let (served, mut source) = (Patterns::of(served), options.request.source.clone());
    let paths: Vec<_> = source.paths_mut().iter().map(|it| it.display().to_string()).collect();
    let repeat = options.request.repeat.to_string();
    for entry in others.iter().filter(|it| !served.any_matches(&it.test)).take(MAX_COMMANDS) {
        let (test, target) = (&entry.test, &entry.target);
        let mut words = vec!["unskip", "run", test.as_str(), "--target", target.as_str()];
        words.extend(paths.iter().flat_map(|path| ["--bin", path.as_str()]));
        words.extend(["--repeat", &repeat, "--commit"]);
        words.push(options.commit.as_deref().unwrap_or("COMMIT"));
        words.extend(options.branch.iter().flat_map(|branch| ["--branch", branch.as_str()]));
        task.warn(format!(
            "this job will not count for {test}, which is off on `{target}`. If that is true of \
             this machine, run: {}",
            shell::join(words)
        ));
    }
}

pub(super) fn in_lab(planned: &Planned, rules: &ProofRules, task: &Task) {
    let job = planned.file.job_on(Branch::from(""));
    let doubt = planned.doubt.clone().filter(|_| job.commit.is_none());
    tell(
        &evidence::why_no_credit_anywhere(&job, doubt.is_none(), rules),
        doubt,
        planned,
        rules,
        task,
    );
}

/// The judgement names one reason for each disable. What was found here follows it, so that all can
/// be mended at once.
fn tell(
    reasons: &[Missing],
    doubt: Option<WhyNoCommit>,
    planned: &Planned,
    rules: &ProofRules,
    task: &Task,
) {
    if reasons.is_empty() {
        return;
    }
    reasons.iter().for_each(|why| task.warn(format!("this job will not count as proof: {why}")));
    let (target, circumstances) = (&planned.file.target, &planned.file.circumstances);
    if let Some(doubt) = doubt {
        task.warn(format!("no commit found: {doubt}"));
    }
    if let Some(cause) = circumstances.device(target).cause.filter(|_| rules.needs_gpu(target)) {
        task.warn(format!("no real GPU found for {target}: {cause}"));
    }
}
