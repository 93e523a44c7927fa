//! Jobs on labs: this machine, a host over ssh or a Slurm cluster, each perhaps in a container.
//!
//! A job is a folder on the lab, and nothing here remembers it. So whoever comes next collects it,
//! after a kill, a lost connection or a lost disk. Unskip's own program does the work there, as the
//! [`agent`], and gets its orders as JSON: no shell ever sees a test's name.

pub mod agent;
mod cache;
mod collect;
mod fit;
mod lab;
mod protocol;
mod run;
mod venue;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{CommitId, DisableKey, Target, wording};

pub use self::lab::Lab;
pub(crate) use self::{
    cache::{Cache, Known},
    collect::Collected,
    fit::{Fit, fits},
    lab::{Activity, pause},
    protocol::Run,
};
use crate::{
    Error, ErrorKind, Project, Result, Task,
    project::settings::LabSettings,
    sources::history,
    views::board::{self, Selector},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LabStatus {
    pub name: String,
    pub target: Target,
    pub reachable: bool,
    /// The model of each that its tests get.
    pub gpus: Vec<String>,
    /// Of its build.
    pub commit: Option<CommitId>,
    /// The disables for which its passes would count.
    pub could_try: Vec<DisableKey>,
    /// What keeps it from running jobs, or its jobs from counting.
    pub problem: Option<String>,
}

pub fn named<'a>(project: &'a Project, name: &str) -> Result<&'a LabSettings> {
    let labs = &project.settings.labs;
    labs.iter().find(|lab| lab.name == name).ok_or_else(|| {
        Error::input(format!("there is no lab named {name}")).with_hint(match labs.len() {
            0 => "Add one under `labs` in the settings. See docs/labs.md.".to_owned(),
            _ => format!("The settings have {}.", wording::list(labs.iter().map(|it| &it.name))),
        })
    })
}

/// Tests every lab of the settings.
pub fn list(project: &Project, task: &Task) -> Result<Vec<LabStatus>> {
    project.settings.labs.iter().map(|lab| test(project, lab, task)).collect()
}

/// Runs the lab's `setup` and looks at its GPUs and its build. It runs no test.
pub fn test(project: &Project, settings: &LabSettings, task: &Task) -> Result<LabStatus> {
    history::refresh(project, task)?;
    let mut status = LabStatus {
        name: settings.name.clone(),
        target: settings.target.clone(),
        reachable: false,
        gpus: Vec::new(),
        commit: None,
        could_try: Vec::new(),
        problem: None,
    };
    let surveyed = Lab::open(project, settings, task).and_then(|mut lab| {
        status.reachable = true;
        lab.survey(false).map(drop)
    });
    match surveyed {
        Err(error) if error.kind == ErrorKind::Source => {
            return Ok(LabStatus { problem: Some(error.message), ..status });
        }
        surveyed => surveyed?,
    }
    let known = Cache::of(project).known(settings);
    if let Some(survey) = &known.survey {
        let job = survey.job(project, &project.branch)?;
        status.problem = survey.obstacle(project, &job)?;
        (status.gpus, status.commit) = (job.gpus, job.commit);
    }
    if !history::catalogs(project, &project.branch)?.is_empty() {
        let rows = board::selected(project, &Selector::default())?;
        let keys: Vec<_> = rows.iter().map(|row| row.key()).collect();
        let fits = fits(project, settings, &known, &board::disables_named(project, &keys)?)?;
        let could_count = |fit: &Fit| matches!(fit, Fit::Tests { has_failed: false, .. });
        let fitting = keys.into_iter().zip(fits).filter(|(_, fit)| could_count(fit));
        status.could_try = fitting.map(|(key, _)| key).collect();
    }
    Ok(status)
}
