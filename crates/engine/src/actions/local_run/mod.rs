//! Trials on this machine, in a project or on a lab machine that has none.

mod bypass;
mod error;
mod forecast;
mod live;
mod neighbours;
mod planned;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_catalog::Patterns;
use unskip_git::Repository;
use unskip_model::{Attempt, Branch, CatalogId, CommitId, Disable, JobKey, Outcome};
use unskip_runner::Update;
pub use unskip_runner::{Circumstances, Clues, Request, RunSettings, Source, Stop};

pub(crate) use self::{
    bypass::Bypass,
    live::show,
    neighbours::{KeptOff, Neighbours, multi_gpu_cases},
    planned::{Machine, Planned},
};
use crate::{
    Environment, Error, ErrorKind, OpenOptions, Project, Result, Task,
    evidence::{self, ProofDetail},
    project::{
        database_in,
        home::Home,
        settings::{self, Settings, SettingsFile},
    },
    sources::{
        evidence_file::{EvidenceFile, JobSaver, Place, Waiting, record_evidence},
        history::{self, refresh_history},
        suites::{Program, Suites},
        summaries,
    },
};

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct RunOptions {
    #[serde(flatten)]
    pub request: Request,
    /// The followed branch that the binaries were built from. By default, the catalog's.
    pub branch: Option<Branch>,
    /// The commit that they were built from. By default, the one that their build recorded.
    pub commit: Option<String>,
    /// That of the test program, where each program has its own.
    #[ts(optional = nullable)]
    pub catalog: Option<CatalogId>,
    /// Where to write an evidence file. With no project, one is always written.
    pub evidence_file: Option<PathBuf>,
    /// Shows neither the tests' output nor each attempt.
    #[serde(default)]
    pub quiet: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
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
    #[serde(skip)]
    pub clues: Vec<Clues>,
}

impl RunReport {
    /// Of a job that is not stored yet.
    pub(crate) fn of(file: EvidenceFile, stop: Option<Stop>) -> Self {
        let EvidenceFile { attempts, circumstances, clues, .. } = file;
        let passed = stop.is_none() && attempts.iter().all(|it| it.outcome == Outcome::Pass);
        let (job, evidence_file, proofs) = (None, None, Vec::new());
        Self { attempts, circumstances, stop, passed, job, evidence_file, proofs, clues }
    }

    /// For a probe. One that its lab ended early has no clues, and has kept only its failures.
    pub(crate) fn whole(self, task: &Task) -> Result<Self> {
        task.check()?;
        match &self.stop {
            Some(Stop::Infrastructure { why }) if self.clues.is_empty() => {
                Err(Error::unavailable(why))
            }
            _ => Ok(self),
        }
    }
}

/// Runs in the project that `open` names, or if that folder is no checkout, as on a lab machine.
pub fn run_anywhere(
    open: &OpenOptions,
    env: &Environment,
    options: &RunOptions,
    task: &Task,
) -> Result<RunReport> {
    if has_no_project(&open.dir) {
        let settings = settings::without_checkout(open.config.as_deref())?;
        return run_in_lab(&settings, &open.dir, None, env, options, task);
    }
    match crate::open(open, env.clone()) {
        Err(error) if error.kind == ErrorKind::Source && options.evidence_file.is_some() => {
            run_without_database(error, open, env, options, task)
        }
        project => run(&project?, options, task),
    }
}

/// The folder is no checkout, or this machine has no git.
pub(crate) fn has_no_project(dir: &Path) -> bool {
    use unskip_git::Error::{NotARepository, Start};
    matches!(Repository::discover(dir), Err(NotARepository(_) | Start(_))) && dir.is_dir()
}

/// The evidence file is written even so. It ends with the database's fault.
fn run_without_database(
    fault: Error,
    open: &OpenOptions,
    env: &Environment,
    options: &RunOptions,
    task: &Task,
) -> Result<RunReport> {
    let repo = Repository::discover(&open.dir)?;
    let data_dir = Home::find(&repo, env, false)?.dir;
    let settings =
        SettingsFile::find(repo.root(), open.config.as_deref(), &data_dir)?.settings()?;
    let commit = options.commit.as_deref().map(|it| repo.resolve(it)).transpose()?.flatten();
    let commit = commit.map(|it| it.to_string()).or_else(|| options.commit.clone());
    let waiting = Waiting::new(&database_in(&data_dir, open), options.catalog.clone()).ok();
    task.warn(format!(
        "the database cannot be used, so the job goes to its evidence file: {fault}"
    ));
    let options = RunOptions { commit, ..options.clone() };
    let report = run_in_lab(&settings, repo.root(), waiting, env, &options, task)?;
    Err(not_stored(fault, false, &Ok(report.evidence_file)))
}

/// A cancelled trial still reports, and keeps what it had found.
pub fn run(project: &Project, options: &RunOptions, task: &Task) -> Result<RunReport> {
    let branch = options.branch.as_ref().unwrap_or(&project.branch);
    let commit = options.commit.as_deref().map(|it| commit_in(&project.repo, it)).transpose()?;
    let evidence = options.evidence_file.as_deref().map(Place::for_evidence).transpose()?;
    refresh_history(project, branch, task)?;
    let (suites, catalog) = (Suites::load(project)?, options.catalog.as_ref());
    catalog.map(|it| suites.require_program(it)).transpose()?;
    let disables = history::disables(project, branch)?;
    let rules = &project.settings.rules.proof;
    let multi_gpu_cases = multi_gpu_cases(&disables, rules);

    let listener = |update: Update| live::show(update, options.quiet, task);
    let (settings, env, dir) = (&project.settings, &project.env, project.root());
    let machine = Machine { settings, env, dir, task, listener: &listener };
    let bypass = Some(Bypass::of(&disables, &suites, &options.request.target, rules));
    let mut planned = Planned::new(machine, &options.request, commit, multi_gpu_cases, bypass)?;
    planned.file.branch = Some(branch.clone());
    let passes = planned.passes();
    let program = suites.programs(&disables).of(catalog, &passes);
    // The failures so far would not show whose program it is.
    let known = if let Program::Known(own) = &program { Some(own.clone()) } else { None };
    let neighbours = if options.request.needs_neighbours() {
        KeptOff::of(&disables, &suites, known.as_ref()).in_job(&planned.file.job(project)?, rules)
    } else {
        Neighbours::default()
    };
    // A diagnosis is many jobs, and none is run for proof.
    let is_for_proof = options.request.probe.is_none();
    if is_for_proof {
        forecast::in_project(project, &planned, task)?;
        if matches!(options.request.source, Source::Binaries { .. }) {
            let (tried, job) = (covering(&disables, &passes), planned.file.job(project)?);
            forecast::of_other_targets(&tried, &job, options, rules, task);
        }
    }

    let waiting = Waiting::new(project.database(), known.clone());
    let waiting = if evidence.is_some() { waiting.ok() } else { Some(waiting?) };
    let mut saver = JobSaver::new(&planned.file, evidence, waiting);
    let (mut report, file) = planned.run(&neighbours, &mut saver)?;
    let tried = covering(&disables, &file.attempts);
    // A name that no program has listed may be a typo.
    if !any_started(&file) && tried.is_empty() {
        return Ok(report);
    }

    let written = saver.write_evidence(&file);
    let stored = record_evidence(project, &file, known.as_ref(), task);
    let (job, _) = stored.map_err(|error| not_stored(error, saver.postpone(&file), &written))?;
    saver.done();
    summaries::settle(project, &Task::silent())?;
    report.evidence_file = written?;
    report.proofs = evidence::explain(project, &tried)?;
    report.proofs.retain(|it| it.assessment.credits.iter().any(|credit| credit.job == job.key));
    report.job = Some(job.key);
    if is_for_proof && report.proofs.is_empty() && any_started(&file) {
        task.warn(format!("no known disable on {} covers these tests", file.target));
    }
    Ok(report)
}

fn not_stored(error: Error, is_waiting: bool, written: &Result<Option<PathBuf>>) -> Error {
    let hint = match written {
        _ if is_waiting => "The job is kept, and the next command stores it.".to_owned(),
        Ok(Some(path)) => {
            format!("The job is in {}. Store it with `unskip import`.", path.display())
        }
        _ => "Run the tests again.".to_owned(),
    };
    let message = format!("the job could not be stored: {error}");
    Error { message, ..error }.with_hint(format!("Free some space, if the disk is full. {hint}"))
}

fn run_in_lab(
    settings: &Settings,
    dir: &Path,
    waiting: Option<Waiting>,
    env: &Environment,
    options: &RunOptions,
    task: &Task,
) -> Result<RunReport> {
    if options.catalog.is_some() {
        task.warn("an evidence file names no catalog, so give --catalog to `unskip import`");
    }
    let commit = options.commit.as_deref().map(full_hash).transpose()?;
    let evidence = options.evidence_file.as_deref().map(Place::for_evidence).transpose()?;
    let listener = |update: Update| live::show(update, options.quiet, task);
    let machine = Machine { settings, env, dir, task, listener: &listener };
    let mut planned = Planned::new(machine, &options.request, commit, BTreeSet::new(), None)?;
    planned.file.branch.clone_from(&options.branch);
    if options.request.probe.is_none() {
        forecast::in_lab(&planned, &settings.rules.proof, task);
    }

    let by_default = || Place::for_evidence(planned.file.default_name().as_ref());
    let mut saver =
        JobSaver::new(&planned.file, Some(evidence.map_or_else(by_default, Ok)?), waiting);
    let (mut report, file) = planned.run(&Neighbours::default(), &mut saver)?;
    if any_started(&file) || !file.clues.is_empty() {
        report.evidence_file = saver.write_evidence(&file)?;
    }
    Ok(report)
}

pub(crate) fn any_started(file: &EvidenceFile) -> bool {
    file.attempts.iter().any(|attempt| attempt.outcome != Outcome::NotRun)
}

/// The disables, on any target, whose entries match one of these tests.
pub(crate) fn covering(disables: &[Disable], attempts: &[Attempt]) -> Vec<Disable> {
    let tests: BTreeSet<_> = attempts.iter().map(|it| it.test.without_suite()).collect();
    let covering = Patterns::of(disables.iter().map(|it| &it.entry)).matching_any(&tests);
    covering.into_iter().map(|at| disables[at].clone()).collect()
}

pub(crate) fn commit_in(repo: &Repository, revision: &str) -> Result<CommitId> {
    repo.resolve(revision)?.map_or_else(|| full_hash(revision), Ok)
}

fn full_hash(text: &str) -> Result<CommitId> {
    if matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(text.to_lowercase().into());
    }
    Err(Error::input(format!("`{text}` names no commit here")).with_hint("Give its full hash."))
}
