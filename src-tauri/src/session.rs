//! The project that the window keeps open, and the tasks that are under way.

use std::{
    collections::HashMap,
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;
use tauri::ipc::Channel;
use unskip_engine::{
    Environment, Error, Notice, OpenOptions, Project, Result, Task, actions::window_state,
};

use crate::{launch::Launch, preload::Preload};

/// Nobody reads a counter faster than this, and each message costs the window a script call.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);
const MAX_IDLE: usize = 4;

pub struct Session {
    pub env: Environment,
    pub launch: Launch,
    pub preload: Preload,
    open: Mutex<Option<Arc<Open>>>,
    /// Running tasks, by the id of the channel that they report on.
    tasks: Mutex<HashMap<u32, Task>>,
}

/// Each command that runs has a `Project` to itself, so a long one holds up no other.
struct Open {
    options: OpenOptions,
    idle: Mutex<Vec<Project>>,
    observer: Mutex<Observer>,
}

/// SQLite tells of others' writes only by comparison on one connection.
#[derive(Default)]
struct Observer {
    project: Option<Project>,
    /// Each connection counts from the start, so this keeps their revisions apart.
    connections: i64,
}

impl Session {
    pub fn new(env: Environment, launch: Launch) -> Self {
        let first = launch.dir.clone().map(|dir| launch.options_for(dir));
        let preload = Preload::begin(first, env.clone());
        Self { env, launch, preload, open: Mutex::default(), tasks: Mutex::default() }
    }

    /// Makes this the project that later commands work on, and returns its root.
    pub fn open(&self, options: OpenOptions) -> Result<PathBuf> {
        let project = unskip_engine::open(&options, self.env.clone())?;
        window_state::remember(&project)?;
        let root = project.root().to_owned();
        let observer = Observer { project: Some(project), connections: 0 }.into();
        *lock(&self.open) = Some(Arc::new(Open { options, idle: Mutex::default(), observer }));
        Ok(root)
    }

    pub fn options(&self) -> Result<OpenOptions> {
        Ok(self.opened()?.options.clone())
    }

    /// The open project, as it would be if it were opened now.
    pub fn project(&self) -> Result<Lease> {
        let open = self.opened()?;
        let idle = lock(&open.idle).pop();
        let project = match idle {
            Some(project) => unskip_engine::resume(project)?,
            None => unskip_engine::open(&open.options, self.env.clone())?,
        };
        Ok(Lease { project: Some(project), open })
    }

    /// A number that changes whenever the database does.
    pub fn revision(&self) -> Result<i64> {
        self.observe(|project, connections| Ok((connections << 32) + project.revision()?))
    }

    /// For short work whose writes are not to change the revision.
    pub fn unnoticed<T>(&self, work: impl FnOnce(&Project) -> Result<T>) -> Result<T> {
        self.observe(|project, _| work(project))
    }

    fn observe<T>(&self, work: impl FnOnce(&Project, i64) -> Result<T>) -> Result<T> {
        let open = self.opened()?;
        let Observer { project, connections } = &mut *lock(&open.observer);
        let current = match project.take().filter(|it| !it.has_lost_database()) {
            Some(current) => current,
            None => {
                *connections += 1;
                lock(&open.idle).clear();
                unskip_engine::open(&open.options, self.env.clone())?
            }
        };
        work(project.insert(current), *connections)
    }

    /// For a task that replaces the database's file, which nothing may hold open meanwhile.
    pub fn while_closed<T>(&self, work: impl FnOnce(&OpenOptions) -> Result<T>) -> Result<T> {
        if lock(&self.tasks).len() > 1 {
            return Err(Error::refused("other work is under way")
                .with_hint("Wait for it, or cancel it in the status bar."));
        }
        let mut slot = lock(&self.open);
        let old = slot.clone().ok_or_else(no_project)?;
        let mut watching = lock(&old.observer);
        watching.project = None;
        lock(&old.idle).clear();
        // What is lent out goes back to the old one, and is dropped with it.
        let observer = Observer { project: None, connections: watching.connections }.into();
        let options = old.options.clone();
        *slot = Some(Arc::new(Open { options, idle: Mutex::default(), observer }));
        work(&old.options)
    }

    fn opened(&self) -> Result<Arc<Open>> {
        lock(&self.open).clone().ok_or_else(no_project)
    }

    /// A task that reports on `notices`, and can be cancelled by its id until it ends.
    pub fn begin(&self, notices: Channel<Notice>) -> Task {
        lock(&self.tasks).entry(notices.id()).or_insert(Task::new(forward_to(notices))).clone()
    }

    pub fn end(&self, id: Option<u32>) {
        lock(&self.tasks).retain(|running, _| Some(*running) != id);
    }

    pub fn cancel(&self, id: u32) {
        if let Some(task) = lock(&self.tasks).get(&id) {
            task.cancel();
        }
    }
}

/// A project that is kept for the next command when this one has done with it.
pub struct Lease {
    project: Option<Project>,
    open: Arc<Open>,
}

impl Deref for Lease {
    type Target = Project;

    fn deref(&self) -> &Project {
        self.project.as_ref().expect("it is taken only when the lease is dropped")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut idle = lock(&self.open.idle);
        if idle.len() < MAX_IDLE && !thread::panicking() {
            idle.extend(self.project.take());
        }
    }
}

pub fn send<T: Serialize>(channel: &Channel<T>, message: T) {
    if let Err(error) = channel.send(message) {
        tracing::debug!(%error, "the window no longer listens");
    }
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
        send(&notices, notice);
    }
}

/// Every value guarded here is replaced whole, so a panic elsewhere cannot leave one half-changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn no_project() -> Error {
    Error::input("no project is open")
}
