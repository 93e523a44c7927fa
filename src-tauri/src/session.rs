//! The open project, and how commands get their work off the window's thread.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tauri::{State, async_runtime::spawn_blocking, ipc::Channel};
use unskip_engine::{
    Environment, Error, ErrorKind, Notice, OpenOptions, Project, Result, Task,
    actions::window_state,
};

/// Nobody reads a counter faster than this, and each message costs the window a script call.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

/// How a command asks for the session.
pub type Open<'a> = State<'a, Session>;

pub struct Session {
    env: Environment,
    options: Mutex<Option<OpenOptions>>,
    /// Kept open, since SQLite tells of others' writes only by comparison on one connection.
    observer: Arc<Mutex<Option<Project>>>,
    /// Running tasks, by the id of the channel that they report on.
    tasks: Mutex<HashMap<u32, Task>>,
}

impl Session {
    pub fn new(env: Environment) -> Self {
        Self { env, options: Mutex::default(), observer: Arc::default(), tasks: Mutex::default() }
    }

    /// Makes this the project that later commands work on, and returns its root.
    pub async fn open(&self, options: OpenOptions) -> Result<PathBuf> {
        let (observer, wanted) = (self.observer.clone(), options.clone());
        let root = self
            .with_environment(move |env| {
                let project = unskip_engine::open(&wanted, env)?;
                window_state::remember(&project)?;
                Ok(lock(&observer).insert(project).root().to_owned())
            })
            .await?;
        *lock(&self.options) = Some(options);
        Ok(root)
    }

    pub fn options(&self) -> Result<OpenOptions> {
        lock(&self.options).clone().ok_or_else(no_project)
    }

    /// For work that replaces the database's file, which nothing may hold open meanwhile.
    pub async fn while_closed<T: Send + 'static>(
        &self,
        notices: Channel<Notice>,
        work: impl FnOnce(&OpenOptions, &Environment, &Task) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if !lock(&self.tasks).is_empty() {
            return Err(Error::refused("other work is under way")
                .with_hint("Wait for it, or cancel it in the status bar."));
        }
        let (observer, options) = (self.observer.clone(), self.options()?);
        self.run_without_project(notices, move |env, task| {
            let mut observer = lock(&observer);
            *observer = None;
            let result = work(&options, &env, task);
            *observer = Some(unskip_engine::open(&options, env)?);
            result
        })
        .await
    }

    /// Uses the connection that watches the database. It does not count its own writes as changes.
    pub async fn with_observer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Project) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let observer = self.observer.clone();
        blocking(move || work(lock(&observer).as_ref().ok_or_else(no_project)?)).await
    }

    /// Does short work on the open project.
    pub async fn with_project<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Project) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let options = self.options()?;
        self.with_environment(move |env| work(&unskip_engine::open(&options, env)?)).await
    }

    /// Does short work that needs no project.
    pub async fn with_environment<T: Send + 'static>(
        &self,
        work: impl FnOnce(Environment) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let env = self.env.clone();
        blocking(move || work(env)).await
    }

    /// Does long work on the open project. It reports on `notices`, and can be cancelled.
    pub async fn run<T: Send + 'static>(
        &self,
        notices: Channel<Notice>,
        work: impl FnOnce(&Project, &Task) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let options = self.options()?;
        self.run_without_project(notices, move |env, task| {
            work(&unskip_engine::open(&options, env)?, task)
        })
        .await
    }

    pub async fn run_without_project<T: Send + 'static>(
        &self,
        notices: Channel<Notice>,
        work: impl FnOnce(Environment, &Task) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (id, task) = (notices.id(), Task::new(forward_to(notices)));
        lock(&self.tasks).insert(id, task.clone());
        let result = self.with_environment(move |env| work(env, &task)).await;
        lock(&self.tasks).remove(&id);
        result
    }

    pub fn cancel(&self, id: u32) {
        if let Some(task) = lock(&self.tasks).get(&id) {
            task.cancel();
        }
    }
}

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    spawn_blocking(work).await.map_err(|panic| Error::caused_by(ErrorKind::Source, &panic))?
}

fn forward_to(notices: Channel<Notice>) -> impl Fn(Notice) + Send + Sync {
    let latest: Mutex<Option<(String, Instant)>> = Mutex::default();
    move |notice| {
        if let Notice::Progress { stage, .. } = &notice {
            let mut latest = lock(&latest);
            if latest
                .as_ref()
                .is_some_and(|(was, at)| was == stage && at.elapsed() < PROGRESS_INTERVAL)
            {
                return;
            }
            *latest = Some((stage.clone(), Instant::now()));
        }
        if let Err(error) = notices.send(notice) {
            tracing::debug!(%error, "the window no longer listens");
        }
    }
}

/// Every value guarded here is replaced whole, so a panic elsewhere cannot leave one half-changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn no_project() -> Error {
    Error::input("no project is open")
}
