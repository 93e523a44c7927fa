//! Runs the jobs that `unskip_triage::diagnosis` proposes, until it knows how a test fails.

mod command;
mod jobs;

use std::{fs, path::PathBuf, time::Duration};

use unskip_model::diagnosis::Diagnosed;
use unskip_store::records;

use self::jobs::Diagnoser;
use super::{
    labs::Lab,
    local_run::{self, RunOptions, RunReport},
};
use crate::{
    Environment, Error, OpenOptions, Project, Result, Task, project::settings::LabSettings,
};

#[derive(Debug, Clone)]
pub struct DiagnoseOptions {
    /// What every job has in common.
    pub job: RunOptions,
    pub budget: Duration,
}

#[derive(Debug, Clone)]
pub struct DiagnoseReport {
    /// One for each test that the name stands for.
    pub tests: Vec<Diagnosed>,
    /// Where the jobs went, if there is no project to store them in.
    pub evidence_folder: Option<PathBuf>,
}

/// In the project that `open` names, or if that folder is no checkout, as on a lab machine.
pub fn diagnose_anywhere(
    open: &OpenOptions,
    env: &Environment,
    options: &DiagnoseOptions,
    task: &Task,
) -> Result<DiagnoseReport> {
    if local_run::has_no_project(&open.dir) {
        return without_project(open, env, options, task);
    }
    let project = &crate::open(open, env.clone())?;
    in_project(project, options, task, &mut |job| local_run::run(project, job, task))
}

pub fn diagnose_on(
    project: &Project,
    lab: &LabSettings,
    options: &DiagnoseOptions,
    task: &Task,
) -> Result<DiagnoseReport> {
    let mut lab = Lab::open(project, lab, task)?;
    in_project(project, options, task, &mut |job| lab.run(job))
}

fn in_project(
    project: &Project,
    options: &DiagnoseOptions,
    task: &Task,
    run: &mut dyn FnMut(&RunOptions) -> Result<RunReport>,
) -> Result<DiagnoseReport> {
    let tests = Diagnoser { options, env: &project.env, task, run }.diagnose()?;
    tests.iter().try_for_each(|test| {
        project.store.put(records::diagnosis(&test.target, &test.test), test)
    })?;
    Ok(DiagnoseReport { tests, evidence_folder: None })
}

fn without_project(
    open: &OpenOptions,
    env: &Environment,
    options: &DiagnoseOptions,
    task: &Task,
) -> Result<DiagnoseReport> {
    let id = uuid::Uuid::new_v4().simple().to_string();
    let folder = PathBuf::from(format!("unskip-evidence-{}-{}", env.now().date(), &id[..8]));
    fs::create_dir(&folder).map_err(|error| Error::writing(&folder, &error))?;
    let mut jobs = 0;
    let run = &mut |job: &RunOptions| {
        jobs += 1;
        let evidence_file = Some(folder.join(format!("{jobs:03}.json")));
        local_run::run_anywhere(open, env, &RunOptions { evidence_file, ..job.clone() }, task)
    };
    let tests = Diagnoser { options, env, task, run }.diagnose();
    // Only an empty folder can be removed.
    let evidence_folder = fs::remove_dir(&folder).is_err().then_some(folder);
    Ok(DiagnoseReport { tests: tests?, evidence_folder })
}
