use std::path::PathBuf;

use clap::{ArgGroup, Args};
use unskip_engine::{
    Error, ErrorKind, Result,
    actions::{
        labs::{self, Lab},
        local_run::{self, Request, RunOptions, RunReport, Stop},
    },
    views::board,
};
use unskip_model::{Branch, CatalogId, Target};

use super::ctest::Ctest;
use crate::{
    commands::{
        Answer, assignment,
        selector::{Among, at_least_one},
    },
    output,
    session::Session,
};

/// Run tests on this machine or a lab, disabled or not, as one trial job
///
/// Each attempt is a fresh process, and passes only if the program's own report says so. Outside a
/// checkout, the job is written to an evidence file that `unskip import` reads.
///
/// Exits with 0 if every attempt passed, with 3 if a library or a device was missing, and else with 1.
#[derive(Args)]
#[command(group = ArgGroup::new("source"), group = ArgGroup::new("place").args(["bin", "ctest_dir", "on"]).multiple(true).required(true))]
pub struct Run {
    /// Names, node ids, globs or regular expressions. A template's name stands for all its instances
    /// [default: the target's disables]
    ///
    /// A regular expression must match the whole name. If one name is unknown, nothing runs.
    #[arg(value_name = "TEST")]
    tests: Vec<String>,
    #[command(flatten)]
    among: Among,
    /// The catalog's target that this machine stands for [default: the lab's]
    #[arg(long, required_unless_present = "on")]
    target: Option<Target>,
    /// Run them on this lab of the settings. --bin and --ctest-dir then name paths there
    #[arg(long, value_name = "LAB")]
    on: Option<String>,
    /// A Catch2 or GoogleTest program, a test file of pytest or lit, or a folder of any of these. Or
    /// the pytest, lit or Python to use. May be repeated
    ///
    /// Catch2 may be v2 or v3. Each Catch2 or GoogleTest program runs in its own folder.
    #[arg(long, value_name = "PATH", group = "source")]
    bin: Vec<PathBuf>,
    #[command(flatten)]
    ctest: Ctest,
    /// Attempts of each test, at most 100,000
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeat: u32,
    /// The limit for one attempt [default: CTest's TIMEOUT, else run.timeout_seconds]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// End a test's repeats at its first failure. A timeout always does
    #[arg(long)]
    stop_on_failure: bool,
    /// Use only these GPUs, counted from 0
    #[arg(long, value_name = "N", value_delimiter = ',')]
    gpu: Vec<usize>,
    /// Run each test after those that precede it, in one process. A proof needs one such pass
    #[arg(long)]
    in_suite: bool,
    /// Give the tests this variable. May be repeated
    ///
    /// It is recorded with the job. Variables that shard, filter or shuffle tests are refused.
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    env: Vec<(String, String)>,
    /// Show neither the tests' output nor each attempt
    #[arg(long)]
    quiet: bool,
    /// The followed branch that the binaries were built from [default: the catalog's]
    #[arg(long)]
    branch: Option<Branch>,
    /// The commit that the binaries were built from [default: the one that the build recorded]
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    /// The test program's catalog, where each program has its own
    #[arg(long, value_name = "ID")]
    catalog: Option<CatalogId>,
    /// Write the job to this evidence file, which must not exist yet
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
}

impl Run {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let report = self.report(session)?;
        session.report(report.attempts.as_slice(), |attempts| {
            let tests = attempts.chunk_by(|a, b| a.test == b.test);
            let cut = if report.stop == Some(Stop::Cancelled) { ", then cancelled" } else { "" };
            output::table(
                ["test", "attempts"],
                tests.map(|it| [it[0].test.to_string(), board::tally(it) + cut]),
            );
        });
        describe(&report);
        match report.stop {
            Some(Stop::Cancelled) => Err(Error::new(ErrorKind::Cancelled, "cancelled")),
            Some(Stop::Infrastructure { why }) => {
                Err(Error::unavailable(format!("not every test could start: {why}"))
                    .with_hint("Fix the machine and run it again. This resets no proof."))
            }
            None => Ok(if report.passed { Answer::Yes } else { Answer::No }),
        }
    }

    fn report(self, session: &Session) -> Result<RunReport> {
        let Session { open_options, env, task, .. } = session;
        let is_selected = self.tests.is_empty() || self.among.is_given();
        let project = (is_selected || self.on.is_some()).then(|| session.project()).transpose()?;
        let lab = project.as_ref().zip(self.on.as_ref()).map(|(it, name)| labs::named(it, name));
        let lab = lab.transpose()?;
        let target = self.target.clone().or_else(|| Some(lab?.target.clone())).unwrap_or("".into());
        let tests = match project.as_ref().filter(|_| is_selected) {
            Some(project) => {
                let targets = std::slice::from_ref(&target);
                let selector = self.among.selector(&self.tests, targets, self.branch.as_ref());
                at_least_one(session, project, &selector)?.into_iter().map(|key| key.test).collect()
            }
            None => self.tests.iter().map(|test| test.as_str().into()).collect(),
        };
        let request = Request::new(tests, target, self.ctest.source(&self.bin, lab));
        let options = self.options(Request { skip_unknown: is_selected, ..request });
        match (&project, lab) {
            (Some(project), Some(lab)) => Lab::open(project, lab, task)?.run(&options),
            (Some(project), None) => local_run::run(project, &options, task),
            (None, _) => local_run::run_anywhere(open_options, env, &options, task),
        }
    }

    fn options(self, request: Request) -> RunOptions {
        let request = Request {
            repeat: self.repeat,
            timeout_seconds: self.timeout,
            stop_on_failure: self.stop_on_failure,
            gpus: self.gpu,
            in_suite: self.in_suite,
            variables: self.env.into_iter().collect(),
            ..request
        };
        RunOptions {
            request,
            branch: self.branch,
            commit: self.commit,
            catalog: self.catalog,
            evidence_file: self.evidence,
            quiet: self.quiet,
        }
    }
}

fn describe(report: &RunReport) {
    output::note(&report.circumstances);
    for detail in &report.proofs {
        let (disable, proof) = (&detail.disable, &detail.assessment.proof);
        let summary = if proof.summary.is_empty() { "no evidence" } else { &proof.summary };
        let complete = if proof.complete { ". Its proof is complete" } else { "" };
        output::note(format_args!("{} on {}: {summary}{complete}", disable.test, disable.target));
    }
    if let Some(path) = &report.evidence_file {
        output::note(format_args!("Wrote {}, which `unskip import` reads.", path.display()));
    }
}
