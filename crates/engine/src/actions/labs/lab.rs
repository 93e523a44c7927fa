//! A connection to one lab, through which its jobs are started, followed and collected.

use std::{
    fs::File,
    mem, thread,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use unskip_runner::RunSettings;
use uuid::Uuid;

use super::{
    Cache, Collected, Run, collect,
    protocol::{AGENT, About, Clock, Fetched, Jobs, Listed, Order, Problem, Question, REPLY},
    venue::{self, Accepted, Input, State, Venue},
};
use crate::{
    Error, Project, Result, Task,
    project::{settings::LabSettings, upstream},
};

/// How long a command that does not wait stays for a job that has yet to start.
const QUEUE_WAIT: Duration = Duration::from_secs(60);
/// This many unanswered questions in a row are a lost connection.
const MISSES: u32 = 3;
/// How long a stopped job has to hand in its failures.
const STOP_WAIT: Duration = Duration::from_secs(20);
/// Beyond a job's budget: for `setup`, and for a last attempt that is slow, hangs or is in suite.
const SPARE_MINUTES: u32 = 60;

pub struct Lab<'a> {
    pub(super) project: &'a Project,
    pub(super) task: &'a Task,
    pub(crate) settings: &'a LabSettings,
    /// Whether it has a survey that is as new as can be had.
    pub(crate) is_surveyed: bool,
    /// Whether [`Self::run`] has said if its jobs will earn nothing.
    pub(super) has_warned: bool,
    venue: Box<dyn Venue>,
    program: String,
    /// Holds its jobs of this project.
    folder: String,
    owner: String,
    clock: Clock,
    started: Option<String>,
    misses: u32,
    queued_since: Option<Instant>,
    collected: Vec<Collected>,
    _lock: File,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Activity {
    Idle,
    Busy,
    /// Its jobs have been waiting to start for a while, for this reason.
    Stalled(String),
}

impl<'a> Lab<'a> {
    /// Reaches the lab, and sees to it that Unskip's program is there in this version.
    pub fn open(project: &'a Project, settings: &'a LabSettings, task: &'a Task) -> Result<Self> {
        project.settings_file.require_trust()?;
        if let Some(fault) = settings.fault() {
            return Err(Error::input(fault));
        }
        if settings.ssh.is_some() && project.is_offline() {
            return Err(Error::unavailable("it needs the network, and Unskip is working offline"));
        }
        let (_lock, owner) = Cache::of(project).lock(&settings.name, task)?;
        task.lab(&settings.name, "Connecting", 0, None);
        let venue = venue::of(settings, project);
        let program = venue.install();
        // Ctrl-C ends ssh too.
        task.check()?;
        let mut lab = Self {
            project,
            task,
            settings,
            is_surveyed: false,
            has_warned: false,
            program: program?,
            folder: format!("{}/jobs/{}/{}", venue.folder(), name_of(project), settings.name),
            venue,
            owner,
            clock: Clock::Stopped { at: project.now() },
            started: None,
            misses: 0,
            queued_since: None,
            collected: Vec::new(),
            _lock,
        };
        let there = lab.list()?.now;
        if !project.env.is_clock_stopped() {
            lab.clock = Clock::Ahead { seconds: there.unix() - project.now().unix() };
        }
        Ok(lab)
    }

    pub(crate) fn has_been_surveyed(&self) -> bool {
        Cache::of(self.project).known(self.settings).survey.is_some()
    }

    /// How many parts of a job it can run side by side.
    pub(crate) fn width(&self) -> usize {
        self.venue.width()
    }

    /// Starts these tests, or without them a survey, and gives the job's id.
    pub(crate) fn start(&mut self, tests: Option<Run>) -> Result<String> {
        let (settings, random) = (&self.project.settings, Uuid::new_v4().simple().to_string());
        let id = format!("{}-{}", self.project.now().date(), &random[..8]);
        let mut budgets = tests.iter().flat_map(|it| &it.parts).map(|part| part.budget_seconds);
        let longest = budgets.try_fold(0.0, |most, it| Some(f64::max(most, it?)));
        let minutes = longest.map(|seconds| {
            let seconds = seconds + f64::from(settings.run.timeout_seconds);
            ((seconds / 60.0) as u32).saturating_add(SPARE_MINUTES)
        });
        let order = Order {
            id: id.clone(),
            owner: self.owner.clone(),
            lab: self.settings.clone(),
            clock: self.clock,
            run: RunSettings {
                hidden_variables: settings.hidden_variables(),
                ..settings.run.clone()
            },
            rules: settings.rules.proof.clone(),
            minutes,
            tests,
        };
        let parts = order.parts();
        let folder: String = self.ask(About::Accept(Box::new(order)))?;
        let program = &self.program;
        self.venue.start(&Accepted { id: &id, folder: &folder, program, parts, minutes })?;
        (self.started, self.queued_since) = (Some(id.clone()), None);
        Ok(id)
    }

    /// Looks once. It stores the jobs that are over, which [`Self::take_collected`] then gives.
    pub(crate) fn poll(&mut self, doing: &str) -> Result<Activity> {
        let looked = self.look(doing);
        self.misses = if looked.is_ok() { 0 } else { self.misses + 1 };
        match looked {
            Err(error) if self.misses >= MISSES => {
                let message = format!("{error}. Its jobs go on, and the next call collects them");
                Err(Error { message, ..error })
            }
            Err(_) => {
                self.task.lab(&self.settings.name, "Connecting again", 0, None);
                thread::sleep(Duration::from_millis(500) * self.misses);
                Ok(Activity::Busy)
            }
            activity => activity,
        }
    }

    pub(crate) fn take_collected(&mut self) -> Vec<Collected> {
        mem::take(&mut self.collected)
    }

    /// Ends this database's jobs, and collects the failures that they had found.
    pub(crate) fn stop(&mut self) -> Result<()> {
        let own = |jobs: Jobs| Vec::from_iter(jobs.jobs.into_iter().filter(|job| job.is_own));
        for job in own(self.list()?) {
            self.ask::<()>(About::Stop { job: job.id.clone() })?;
            self.venue.stop(&job.id)?;
        }
        let since = Instant::now();
        while !own(self.list()?).is_empty() && since.elapsed() < STOP_WAIT {
            self.look("Stopping")?;
            thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }

    fn look(&mut self, doing: &str) -> Result<Activity> {
        let (mut running, mut queued) = (None, None);
        for job in self.list()?.jobs {
            match self.venue.state(&job)? {
                State::Over { cause } => self.collect(&job, cause.as_deref())?,
                State::Running => running = Some(job),
                State::Queued { why } => queued = Some(why),
            }
        }
        let name = &self.settings.name;
        let Some(why) = queued.filter(|_| running.is_none()) else {
            self.queued_since = None;
            let Some(job) = running else { return Ok(Activity::Idle) };
            let doing = if job.is_survey { "Looking at its GPUs and its build" } else { doing };
            self.task.lab(name, doing, job.done, Some(job.total).filter(|total| *total > 0));
            return Ok(Activity::Busy);
        };
        self.task.lab(name, &format!("A job {why}"), 0, None);
        let since = *self.queued_since.get_or_insert_with(Instant::now);
        Ok(if since.elapsed() < QUEUE_WAIT { Activity::Busy } else { Activity::Stalled(why) })
    }

    /// Stores the parts that have ended, of jobs whose other parts have yet to start.
    pub(crate) fn collect_parts(&self) -> Result<()> {
        for Listed { id, .. } in self.list()?.jobs {
            let fetched = self.ask(About::Fetch { job: id, is_over: false })?;
            collect::store(self.project, fetched, None, &Task::silent())?;
        }
        Ok(())
    }

    fn collect(&mut self, job: &Listed, cause: Option<&str>) -> Result<()> {
        let fetched: Fetched = self.ask(About::Fetch { job: job.id.clone(), is_over: true })?;
        let ended = fetched.executions.iter().filter(|it| it.ending.is_some()).count();
        let collected = collect::store(self.project, fetched, cause, self.task)?;
        // An earlier call's will do only where a new one might wait as long as it did.
        let is_fresh = self.started.as_ref() == Some(&job.id) || self.settings.slurm.is_some();
        self.is_surveyed |= job.is_survey && is_fresh && collected.problem.is_none();
        // If the release is lost, the job comes again.
        self.collected.retain(|earlier| earlier.id != collected.id);
        self.collected.push(collected);
        self.ask(About::Release { job: job.id.clone(), ended })
    }

    fn list(&self) -> Result<Jobs> {
        self.ask(About::List(Box::new(self.settings.clone())))
    }

    fn ask<T: DeserializeOwned>(&self, about: About) -> Result<T> {
        let question = Question { folder: self.folder.clone(), asker: self.owner.clone(), about };
        let question = serde_json::to_vec(&question).map_err(garbled)?;
        let printed = self.venue.run(&[&self.program, AGENT, "answer"], Input::Bytes(&question))?;
        let reply = printed.lines().rev().find_map(|line| line.strip_prefix(REPLY));
        let reply = serde_json::from_str::<std::result::Result<T, Problem>>(reply.unwrap_or(""));
        reply.map_err(garbled)?.map_err(|problem| Error::unavailable(problem.message))
    }
}

/// Between two looks: briefly at first, and longer once the jobs have shown that they take long.
pub(crate) fn pause(since: Instant, task: &Task) -> Result<()> {
    task.sleep((since.elapsed() / 10).clamp(Duration::from_millis(30), Duration::from_secs(5)))
}

/// The same in every clone, where the repository has a name.
fn name_of(project: &Project) -> String {
    let of_folder = || project.data_dir.file_name().unwrap_or_default().display().to_string();
    upstream::repo(project).map_or_else(of_folder, |repo| repo.to_lowercase().replace('/', "+"))
}

fn garbled(error: serde_json::Error) -> Error {
    Error::unavailable(format!("the lab's answer cannot be read: {error}"))
}
