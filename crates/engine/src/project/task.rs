//! How long work reports progress and learns that it should stop.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use serde::Serialize;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use unskip_secrets::scrub;

use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
pub struct Task {
    listener: Arc<dyn Fn(Notice) + Send + Sync>,
    cancellation: CancellationToken,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    Progress {
        stage: String,
        done: u64,
        total: Option<u64>,
    },
    Warning {
        message: String,
    },
    /// What one lab is doing now.
    Lab {
        lab: String,
        doing: String,
        done: u64,
        total: Option<u64>,
    },
    /// A line of a running test's output.
    Output {
        line: String,
    },
}

impl Task {
    pub fn new(listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), cancellation: CancellationToken::new() }
    }

    /// One that nobody watches.
    pub fn silent() -> Self {
        Self::new(|_| {})
    }

    /// The same task, which tells someone else.
    pub(crate) fn heard_by(&self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), cancellation: self.cancellation.clone() }
    }

    pub(crate) fn lab(&self, lab: &str, doing: &str, done: u64, total: Option<u64>) {
        (self.listener)(Notice::Lab { lab: lab.to_owned(), doing: doing.to_owned(), done, total });
    }

    pub fn progress(&self, stage: &str, done: u64, total: Option<u64>) {
        (self.listener)(Notice::Progress { stage: stage.to_owned(), done, total });
    }

    pub fn warn(&self, message: impl Into<String>) {
        let message = scrub(&message.into()).into_owned();
        tracing::warn!("{message}");
        (self.listener)(Notice::Warning { message });
    }

    pub fn output(&self, line: impl Into<String>) {
        (self.listener)(Notice::Output { line: scrub(&line.into()).into_owned() });
    }

    pub fn cancel(&self) {
        self.cancellation.cancel();
    }

    /// Fails once the task has been cancelled. Call it wherever stopping loses nothing.
    pub fn check(&self) -> Result<()> {
        if self.cancellation.is_cancelled() { Err(cancelled()) } else { Ok(()) }
    }

    pub(crate) fn cancellation(&self) -> &CancellationToken {
        &self.cancellation
    }

    /// Fails as soon as the task is cancelled.
    pub(crate) fn sleep(&self, time: Duration) -> Result<()> {
        self.wait_for(async {
            tokio::time::sleep(time).await;
            Ok(())
        })
    }

    /// Waits for network work, and drops it if the task is cancelled.
    pub(crate) fn wait_for<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        runtime()?
            .block_on(self.cancellation.run_until_cancelled(work))
            .unwrap_or_else(|| Err(cancelled()))
    }

    /// Waits for one request to GitHub or Jira.
    pub(crate) fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, impl Into<Error>>>,
    ) -> Result<T> {
        self.try_ask(request)?.map_err(Into::into)
    }

    /// For a request whose own failure the caller deals with.
    pub(crate) fn try_ask<T>(&self, request: impl Future<Output = T>) -> Result<T> {
        self.wait_for(async { Ok(request.await) })
    }
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled")
}

/// Started on first use, so that commands which stay offline never pay for it.
pub(crate) fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<Result<Runtime>> = OnceLock::new();
    RUNTIME
        .get_or_init(|| Runtime::new().map_err(|error| Error::caused_by(ErrorKind::Source, &error)))
        .as_ref()
        .map_err(Clone::clone)
}
