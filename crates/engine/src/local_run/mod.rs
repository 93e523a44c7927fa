//! Trials on this machine, in a project or on a lab machine that has none.

mod error;
mod file;
mod live;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_git::Repository;
use unskip_model::{Attempt, Branch, CatalogId, CommitId, Disable, JobKey, Outcome};
pub use unskip_runner::{Circumstances, Request, RunSettings, Source, Stop};
use unskip_runner::{Context, Trial, Variables};

use self::file::Reservation;
pub(crate) use self::file::record_evidence;
pub use self::file::{EvidenceFile, is_evidence, read_evidence};
use crate::{
    Environment, Error, ErrorKind, OpenOptions, Project, Result, Task,
    evidence::{self, ProofDetail},
    history, results,
    settings::{self, Settings},
    suites::Suites,
    task::runtime,
};

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[ts(export)]
pub struct RunOptions {
    #[serde(flatten)]
    pub request: Request,
    /// The followed branch that the binaries were built from. By default, the catalog's.
    pub branch: Option<Branch>,
    /// The commit that they were built from, if that is known.
    pub commit: Option<String>,
    /// That of the test program, where each program has its own.
    #[ts(optional = nullable)]
    pub catalog: Option<CatalogId>,
    /// Where to write an evidence file. With no project, one is always written.
    pub evidence_file: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct RunReport {
    pub attempts: Vec<Attempt>,
    pub circumstances: Circumstances,
    pub stop: Option<Stop>,
    /// Every attempt was made, and passed.
    pub passed: bool,
    /// Absent if nothing was stored.
    pub job: Option<JobKey>,
    pub evidence_file: Option<PathBuf>,
    /// Where the proofs of the disables that it tried stand now.
    pub proofs: Vec<ProofDetail>,
}

/// Runs in the project that `open` names, or if that folder is no checkout, as on a lab machine.
pub fn run_anywhere(
    open: &OpenOptions,
    env: &Environment,
    options: &RunOptions,
    task: &Task,
) -> Result<RunReport> {
    use unskip_git::Error::{NotARepository, Start};
    match Repository::discover(&open.dir) {
        Err(NotARepository(_) | Start(_)) if open.dir.is_dir() => {
            run_in_lab(open.config.as_deref(), env, options, task)
        }
        _ => run(&Project::open(open, env.clone())?, options, task),
    }
}

/// A cancelled trial still reports, and keeps what it had found.
pub fn run(project: &Project, options: &RunOptions, task: &Task) -> Result<RunReport> {
    let branch = options.branch.as_ref().unwrap_or(&project.branch);
    let commit = options.commit.as_deref().map(|it| commit_in(project, it)).transpose()?;
    let reservation =
        options.evidence_file.as_deref().map(Some).map(Reservation::new).transpose()?;
    refresh_history(project, branch, task)?;
    let catalog = options.catalog.as_ref();
    catalog.map(|it| Suites::load(project)?.require_program(it)).transpose()?;
    let disables = history::disables(project, branch)?;
    let rules = &project.settings.rules.proof;
    let multi_gpu = disables.iter().filter(|it| rules.needs_several_gpus(&it.entry.tags));
    let multi_gpu = multi_gpu.map(|disable| disable.entry.test.to_string()).collect();

    let (mut report, file) = try_tests(&project.settings, &project.env, options, multi_gpu, task)?;
    let Some(mut file) = file else { return Ok(report) };
    (file.branch, file.commit) = (Some(branch.clone()), commit);
    report.job = Some(record_evidence(project, &file, catalog, task)?.0.key);
    if let Some((reservation, path)) = reservation.zip(options.evidence_file.clone()) {
        reservation.fill(&path, &file)?;
        report.evidence_file = Some(path);
    }
    results::settle(project, &Task::silent())?;
    report.proofs = proofs_after(project, disables, &file, report.job.as_ref())?;
    if report.proofs.is_empty() {
        task.warn(format!("no known disable on {} covers these tests", file.target));
    }
    Ok(report)
}

/// Tests can be tried while git cannot give the catalog, but not for a branch that does not exist.
pub(crate) fn refresh_history(project: &Project, branch: &Branch, task: &Task) -> Result<()> {
    match history::refresh_branch(project, branch, task) {
        Err(error) if error.kind == ErrorKind::Source => {
            task.warn(format!("the catalog may be out of date: {error}"));
            Ok(())
        }
        refreshed => refreshed,
    }
}

fn run_in_lab(
    config: Option<&Path>,
    env: &Environment,
    options: &RunOptions,
    task: &Task,
) -> Result<RunReport> {
    if options.catalog.is_some() {
        task.warn("an evidence file names no catalog, so give --catalog to `unskip import`");
    }
    let settings = settings::without_checkout(config)?;
    let commit = options.commit.as_deref().map(full_hash).transpose()?;
    let reservation = Reservation::new(options.evidence_file.as_deref())?;
    let (mut report, file) = try_tests(&settings, env, options, BTreeSet::new(), task)?;
    if let Some(mut file) = file {
        (file.branch, file.commit) = (options.branch.clone(), commit);
        let path = options.evidence_file.clone().unwrap_or_else(|| file.default_name().into());
        reservation.fill(&path, &file)?;
        report.evidence_file = Some(path);
    }
    Ok(report)
}

/// There is no evidence if no test started.
fn try_tests(
    settings: &Settings,
    env: &Environment,
    options: &RunOptions,
    multi_gpu_cases: BTreeSet<String>,
    task: &Task,
) -> Result<(RunReport, Option<EvidenceFile>)> {
    let of_jira =
        settings.jira.iter().flat_map(|site| [&site.token_env, &site.email_env]).flatten();
    let hidden: Vec<_> = of_jira.chain(&settings.run.hidden_variables).cloned().collect();
    let context = Context {
        settings: &settings.run,
        variables: Variables::for_tests(env.variables(), &hidden),
        multi_gpu_tags: &settings.rules.proof.multi_gpu_tags,
        multi_gpu_cases,
        cancellation: task.cancellation().clone(),
        listener: &|update| live::show(update, task),
    };
    let started_at = env.now();
    let trial = runtime()?.block_on(unskip_runner::run(&options.request, &context))?;

    let kept = worth_keeping(&trial);
    let file = kept.iter().any(|attempt| attempt.outcome != Outcome::NotRun).then(|| {
        EvidenceFile::new(
            options.request.target.clone(),
            started_at,
            trial.circumstances.clone(),
            kept,
        )
    });
    let Trial { circumstances, attempts, stop, .. } = trial;
    let passed = stop.is_none() && attempts.iter().all(|it| it.outcome == Outcome::Pass);
    let (job, evidence_file, proofs) = (None, None, Vec::new());
    Ok((RunReport { attempts, circumstances, stop, passed, job, evidence_file, proofs }, file))
}

/// Ctrl-C is what people do about a hang. So the passes of an interrupted test earn nothing, and
/// its failures still count.
fn worth_keeping(trial: &Trial) -> Vec<Attempt> {
    let doubtful = |attempt: &Attempt| {
        attempt.outcome == Outcome::Pass && trial.interrupted.contains(&attempt.test)
    };
    trial.attempts.iter().filter(|attempt| !doubtful(attempt)).cloned().collect()
}

fn proofs_after(
    project: &Project,
    mut disables: Vec<Disable>,
    file: &EvidenceFile,
    job: Option<&JobKey>,
) -> Result<Vec<ProofDetail>> {
    let tests: BTreeSet<_> = file.attempts.iter().map(|attempt| &attempt.test).collect();
    disables.retain(|disable| {
        let pattern = unskip_catalog::Pattern::new(&disable.entry.test, disable.entry.matching);
        tests.iter().any(|test| pattern.matches(test))
    });
    let mut proofs = evidence::explain(project, &disables)?;
    proofs.retain(|it| it.assessment.credits.iter().any(|credit| Some(&credit.job) == job));
    Ok(proofs)
}

pub(crate) fn commit_in(project: &Project, revision: &str) -> Result<CommitId> {
    project.repo.resolve(revision)?.map_or_else(|| full_hash(revision), Ok)
}

fn full_hash(text: &str) -> Result<CommitId> {
    if matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(text.to_lowercase().into());
    }
    Err(Error::input(format!("`{text}` names no commit here")).with_hint("Give its full hash."))
}
