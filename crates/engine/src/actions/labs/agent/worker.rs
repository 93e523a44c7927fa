//! Runs one part of a job, as `unskip run` would, and writes its files.

use std::{fs::File, io::Write, path::Path, process::Stdio, thread, time::Instant};

use unskip_model::CommitId;
use unskip_runner::{Request, Stop, Update};

use super::{
    container,
    folder::{
        COMMIT, ENDING, EVIDENCE, ExecutionFolder, LOG, PROGRESS, SURVEY, Stored, read_json,
        write_json,
    },
    supervisor::TICK,
};
use crate::{
    Environment, Error, ErrorKind, Notice, Result, Task,
    actions::{
        labs::protocol::{Ending, Order, Run, Survey},
        local_run::{self, Machine, Planned},
    },
    project::settings::{Rules, Settings},
    sources::evidence_file::{EvidenceFile, JobSaver, Place},
};

/// `is_inside` says that this is the lab's container already.
pub fn work(
    execution: &Path,
    part: usize,
    is_inside: bool,
    env: &Environment,
    task: &Task,
) -> Result<()> {
    let execution = ExecutionFolder(execution.to_owned());
    let stored = execution.job().stored()?;
    let task = logged(task, &execution)?;
    let worker = Worker { request: stored.request(part)?, stored, execution, env, task };
    let ending = match worker.work(part, is_inside) {
        Ok(()) => return Ok(()),
        Err(error) if error.kind == ErrorKind::Cancelled || worker.task.check().is_err() => {
            Ending { stop: Some(Stop::Cancelled), ..Ending::default() }
        }
        Err(error) => Ending { problem: Some(error.into()), ..Ending::default() },
    };
    write_json(&worker.execution.file(ENDING), &ending)
}

struct Worker<'a> {
    stored: Stored,
    request: Request,
    execution: ExecutionFolder,
    env: &'a Environment,
    task: Task,
}

impl Worker<'_> {
    fn work(&self, part: usize, is_inside: bool) -> Result<()> {
        let Self { stored, request, execution, .. } = self;
        let (lab, run) = (&stored.order.lab, stored.order.tests.as_ref());
        let image = lab.container.as_ref().filter(|_| !is_inside);
        let mut mounts = request.source.clone().paths_mut().to_vec();
        mounts.retain(|path| path.exists());
        // The command speaks of the lab's own build, and runs where that is.
        let command = lab.commit.as_ref().filter(|_| {
            request.source == stored.source
                && run.is_none_or(|run| run.commit.is_none())
                && !execution.has(COMMIT)
                && (image.is_none() || !mounts.is_empty())
        });
        let before = command.map(|command| commit_from(command)).transpose()?;
        before.iter().try_for_each(|commit| write_json(&execution.file(COMMIT), commit))?;
        let done = match image {
            Some(image) => container::work(image, execution, part, &mounts, self.env),
            None => self.here(),
        };
        if command.is_some_and(|command| commit_from(command).ok() != before) {
            self.forget_commit()?;
        }
        done
    }

    fn here(&self) -> Result<()> {
        let Order { run, rules, tests, .. } = self.stored.order.clone();
        let rules = Rules { proof: rules, ..Rules::default() };
        let settings = Settings { run, rules, ..Settings::default() };
        let listener = |update: Update| local_run::show(update, false, &self.task);
        let (env, task, dir) = (self.env, &self.task, Path::new("."));
        let machine = Machine { settings: &settings, env, dir, task, listener: &listener };
        let commit = read_json(&self.execution.file(COMMIT));
        let ending = match tests {
            Some(run) => self.run(machine, run, commit)?,
            None => {
                let (file, listing) = machine.survey(&self.request, commit)?;
                let unlisted = listing.problem.map(|problem| Error::from(problem).message);
                let survey = Survey { file, tests: listing.tests, unlisted };
                write_json(&self.execution.file(SURVEY), &survey)?;
                Ending::default()
            }
        };
        write_json(&self.execution.file(ENDING), &ending)
    }

    fn run(&self, machine: Machine, run: Run, commit: Option<CommitId>) -> Result<Ending> {
        let (request, rules) = (&self.request, &machine.settings.rules.proof);
        let commit = run.commit.or(commit);
        let planned =
            Planned::new(machine, request, commit, run.multi_gpu_cases, Some(run.bypass))?;
        let fault = planned.file.circumstances.device(&request.target).cause;
        if let Some(cause) = fault.filter(|_| run.requires_gpu && rules.needs_gpu(&request.target))
        {
            return Err(Error::unavailable(format!("its GPU is gone: {cause}")));
        }
        let neighbours = run.kept_off.in_job(&planned.file.job_on(run.branch), rules);
        let place = Place::for_evidence(&self.execution.file(EVIDENCE))?;
        let (mut saver, started) =
            (JobSaver::new(&planned.file, Some(place), None), Instant::now());
        let (report, file) = planned.run(&neighbours, &mut saver)?;
        saver.write_evidence(&file)?;
        // Tests on several GPUs take more than the clock shows, and one in suite more than its own time.
        let own: f64 = file.attempts.iter().filter_map(|it| it.duration_ms).map(f64::from).sum();
        let gpu_seconds = started.elapsed().as_secs_f64().max(own / 1000.0);
        Ok(Ending { stop: report.stop, problem: None, gpu_seconds })
    }

    /// Some attempts may have run on another build.
    fn forget_commit(&self) -> Result<()> {
        let path = self.execution.file(EVIDENCE);
        let Some(mut file) = read_json::<EvidenceFile>(&path) else { return Ok(()) };
        self.task.warn("the build changed while the tests ran, so their commit is unknown");
        (file.commit, file.build) = (None, None);
        write_json(&path, &file)
    }
}

/// The same task, which writes to the execution's files, and ends when a file says so.
fn logged(task: &Task, execution: &ExecutionFolder) -> Result<Task> {
    let (path, progress) = (execution.file(LOG), execution.file(PROGRESS));
    let log = File::options().create(true).append(true).open(&path);
    let log = log.map_err(|error| Error::writing(&path, &error))?;
    // A full disk must cost the log before it costs the evidence.
    let task = task.heard_by(move |notice| match notice {
        Notice::Progress { done, total, .. } => drop(write_json(&progress, &(done, total))),
        Notice::Warning { message: line } | Notice::Output { line } => {
            drop((&log).write_all(format!("{line}\n").as_bytes()));
        }
        Notice::Lab { .. } => {}
    });
    let (watcher, execution) = (task.clone(), ExecutionFolder(execution.0.clone()));
    thread::spawn(move || {
        while !execution.must_stop() {
            thread::sleep(5 * TICK);
        }
        watcher.cancel();
    });
    Ok(task)
}

fn commit_from(command: &str) -> Result<CommitId> {
    let fault = |why: &str| Error::unavailable(format!("its `commit` command {why}"));
    let output = unskip_process::command("sh").args(["-c", command]).stdin(Stdio::null()).output();
    let output = output.map_err(|error| fault(&format!("cannot start: {error}")))?;
    let [said, complaint] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let hash = said.trim_start_matches('\u{feff}').trim();
    if !output.status.success() {
        return Err(fault(&format!("failed ({}): {}", output.status, complaint.trim())));
    }
    if !(7..=64).contains(&hash.len()) || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let start: String = hash.chars().take(80).collect();
        return Err(fault(&format!("must print only a hash, and printed {start:?}")));
    }
    Ok(hash.to_lowercase().into())
}
