//! Stores what a lab's job left behind. Only its evidence files say anything about a test.

use std::path::PathBuf;

use unskip_git::ORIGIN;
use unskip_model::{JobKey, wording};
use unskip_runner::Stop;

use super::{
    Cache,
    protocol::{Ending, Execution, Fetched, Order, Problem},
};
use crate::{
    Error, ErrorKind, Project, Result, Task,
    actions::local_run::any_started,
    sources::{
        evidence_file::{EvidenceFile, read_evidence, record_evidence},
        history, summaries,
    },
};

/// A job that is over.
#[derive(Default)]
pub(crate) struct Collected {
    pub id: String,
    /// Each with its key, if it is stored.
    pub files: Vec<(EvidenceFile, Option<JobKey>)>,
    pub gpu_seconds: f64,
    /// Why a part stopped by itself before its last attempt.
    pub stop: Option<Stop>,
    /// Why a part did not run to its end. This is never a test's fault.
    pub problem: Option<Error>,
    pub logs: Vec<PathBuf>,
}

/// Storing it again changes nothing. `cause` is what the venue knows of a bad end.
pub(super) fn store(
    project: &Project,
    Fetched { order, executions, complaints }: Fetched,
    cause: Option<&str>,
    task: &Task,
) -> Result<Collected> {
    let (cache, lab) = (Cache::of(project), &order.lab);
    let mut job = Collected { id: order.id.clone(), ..Collected::default() };
    let (started, mut whole) = (executions.len(), 0);
    for Execution { name, evidence, survey, ending, log } in executions {
        if !log.is_empty() {
            job.logs.push(cache.keep_log(&format!("{}-{name}", lab.name), &log)?);
        }
        if let Some(mut survey) = survey {
            localize(project, &order, &mut survey.file, task)?;
            cache.learn(lab, |known| known.survey = Some(survey))?;
        }
        match evidence.map(|text| read_evidence(text.as_bytes())).transpose() {
            Ok(file) => job.files.extend(store_file(project, &order, file.flatten(), task)?),
            // It must not keep the lab's other jobs from ever being collected.
            Err(error) => job.problem = Some(Error::unavailable(error.message)),
        }
        let Some(Ending { stop, problem, gpu_seconds }) = ending else { continue };
        job.gpu_seconds += gpu_seconds;
        if stop != Some(Stop::Cancelled) {
            whole += 1;
            job.stop = job.stop.or(stop);
            job.problem = job.problem.or(problem.map(Error::from));
        }
    }
    if whole < order.parts() {
        let cause = match (cause, complaints.lines().rfind(|line| !line.trim().is_empty())) {
            (Some(cause), Some(words)) if started == 0 => format!("{cause} ({words})"),
            (Some(cause), _) => cause.to_owned(),
            (None, _) if started == 0 => "it never started".to_owned(),
            (None, _) => "it was stopped or killed".to_owned(),
        };
        let message = format!("a job did not finish: {cause}. That is no failure of a test");
        job.problem.get_or_insert(Error::unavailable(message));
    } else if started > whole {
        let times = wording::count(started - whole, "time");
        task.warn(format!(
            "{}: Slurm requeued a job {times}. That is no failure of a test",
            lab.name
        ));
    }

    let machines = job.files.iter().filter_map(|(file, _)| file.circumstances.host.name.as_ref());
    let machines: Vec<_> = machines.map(|name| name.to_lowercase()).collect();
    if !cache.known(lab).machines.is_superset(&machines.iter().cloned().collect()) {
        cache.learn(lab, |known| known.machines.extend(machines))?;
    }
    summaries::settle(project, &Task::silent())?;
    Ok(job)
}

fn store_file(
    project: &Project,
    order: &Order,
    file: Option<EvidenceFile>,
    task: &Task,
) -> Result<Option<(EvidenceFile, Option<JobKey>)>> {
    let Some((mut file, run)) = file.zip(order.tests.as_ref()) else { return Ok(None) };
    localize(project, order, &mut file, task)?;
    // A cancelled job with no result would only put off the next sitting.
    if file.attempts.is_empty() || (file.cancelled && !any_started(&file)) {
        return Ok(Some((file, None)));
    }
    let (job, _) = record_evidence(project, &file, run.catalog.as_ref(), task)?;
    Ok(Some((file, Some(job.key))))
}

/// Gives it this machine's time, and its commit's full hash.
fn localize(project: &Project, order: &Order, file: &mut EvidenceFile, task: &Task) -> Result<()> {
    file.started_at = order.clock.at_home(file.started_at);
    file.branch = order.tests.as_ref().map(|run| run.branch.clone());
    let Some(hash) = file.commit.clone() else { return Ok(()) };
    // A branch may be named like a short hash.
    let find = || Ok::<_, Error>(project.repo.resolve(&hash)?.filter(|it| it.starts_with(&*hash)));
    // A nightly build is often newer than the last sync. If the fetch fails, the proof says what it lacks.
    let branch = file.branch.as_ref().unwrap_or(&project.branch);
    if find()?.is_none() && !project.is_offline() && project.repo.fetch(ORIGIN, branch).is_ok() {
        history::refresh_branch(project, branch, task)?;
    }
    // A full hash counts once it is fetched. A short one could never be told from another.
    file.commit = find()?.or(Some(hash.clone()).filter(|hash| hash.len() >= 40));
    Ok(())
}

impl From<Problem> for Error {
    fn from(Problem { message, hint, is_input }: Problem) -> Self {
        let kind = if is_input { ErrorKind::Input } else { ErrorKind::Source };
        Self { hint, ..Self::new(kind, message) }
    }
}

impl From<Error> for Problem {
    fn from(Error { kind, message, hint }: Error) -> Self {
        Self { message, hint, is_input: kind == ErrorKind::Input }
    }
}
