//! What every command starts from: the global options, the environment and a task.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    process,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};
use unskip_engine::{
    Environment, Notice, OpenOptions, Project, Result, Task,
    project::{log, privacy::plain},
    sources::history,
};

use crate::output;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalOptions {
    /// Work on the checkout that holds this folder
    #[arg(short = 'C', value_name = "DIR", global = true, default_value = ".")]
    dir: PathBuf,
    /// Use this database instead of the one in your data folder
    #[arg(long, value_name = "FILE", global = true)]
    db: Option<PathBuf>,
    /// Read settings from this file instead of the checkout's unskip.yaml
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Reach no host: read local git and the database only
    #[arg(long, global = true)]
    offline: bool,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

pub struct Session {
    pub env: Environment,
    pub task: Task,
    pub open_options: OpenOptions,
    pub json: bool,
}

impl Session {
    pub fn start(options: GlobalOptions) -> Result<Self> {
        let GlobalOptions { dir, db, config, offline, json } = options;
        let task = Task::new(show_notice);
        cancel_on_interrupt(task.clone());
        let open_options = OpenOptions { dir, database: db, config, offline, brief: false };
        let env = Environment::system()?;
        log::start_log(&env);
        Ok(Self { env, task, open_options, json })
    }

    pub fn project(&self) -> Result<Project> {
        self.open(&self.open_options)
    }

    /// For a command that runs no tests and waits for none.
    pub fn brief_project(&self) -> Result<Project> {
        self.open(&OpenOptions { brief: true, ..self.open_options.clone() })
    }

    fn open(&self, options: &OpenOptions) -> Result<Project> {
        let project = unskip_engine::open(options, self.env.clone())?;
        project.take_news()?.into_iter().for_each(|news| self.task.warn(news));
        Ok(project)
    }

    /// A brief one, with its catalog as local git has it now.
    pub fn fresh_project(&self) -> Result<Project> {
        let project = self.brief_project()?;
        history::refresh(&project, &self.task)?;
        Ok(project)
    }

    /// Prints `value` as JSON if that was asked for, and through `for_people` if not.
    pub fn report<T: serde::Serialize + ?Sized>(&self, value: &T, for_people: impl FnOnce(&T)) {
        if self.json { output::json(value) } else { for_people(value) }
    }

    /// The same for a single value. As JSON it is a list of one.
    pub fn report_one<T: serde::Serialize>(&self, value: &T, for_people: impl FnOnce(&T)) {
        self.report(&[value], |[value]| for_people(value));
    }
}

fn show_notice(notice: Notice) {
    match notice {
        Notice::Warning { message } => output::warning(&message),
        Notice::Output { line } => output::note(line),
        Notice::Progress { stage, done, total } => show_progress(&match total {
            Some(total) => format!("{stage}: {done} of {total}"),
            None if done > 0 => format!("{stage}: {done}"),
            None => stage,
        }),
        Notice::Lab { lab, doing, done, total } => {
            static LABS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
            let mut labs = LABS.lock().unwrap_or_else(PoisonError::into_inner);
            let bar = total.map(|total| bar(done, total)).unwrap_or_default();
            labs.insert(lab.clone(), format!("{lab}: {doing}{bar}"));
            show_progress(&labs.values().cloned().collect::<Vec<_>>().join("\n  "));
        }
    }
}

fn show_progress(text: &str) {
    output::spinner().get_or_insert_with(new_spinner).set_message(plain::text(text).into_owned());
}

fn bar(done: u64, total: u64) -> String {
    const WIDTH: usize = 24;
    let filled = "#".repeat((WIDTH as u64 * done.min(total) / total.max(1)) as usize);
    format!(" [{filled:-<WIDTH$}] {done} of {total}")
}

/// It draws on a terminal only.
fn new_spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.set_draw_target(ProgressDrawTarget::stderr());
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

/// The first Ctrl-C stops at the next safe point; a second one stops at once.
fn cancel_on_interrupt(task: Task) {
    let installed = ctrlc::set_handler(move || {
        if task.check().is_err() {
            process::exit(130);
        }
        task.cancel();
    });
    if let Err(error) = installed {
        output::warning(&format!("Ctrl-C will not stop cleanly: {error}"));
    }
}
