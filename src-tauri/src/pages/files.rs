//! Reports and logs that the user picks, or drops on the window.

use std::{collections::HashMap, path::PathBuf};

use serde::Serialize;
use tauri::{DragDropEvent, WebviewWindow, WindowEvent, ipc::Channel};
use unskip_engine::{
    Notice, Result,
    actions::import::{self, ImportOptions, ImportedFile, InspectedAttempt},
};
use unskip_model::{Attempt, Outcome};

use crate::session::Open;

/// A log may hold millions. Each outcome has its own share, so that passes crowd out no failure.
const ATTEMPTS_SHOWN_PER_OUTCOME: usize = 10_000;

#[derive(Default, Serialize)]
pub struct Inspection {
    totals: HashMap<Outcome, usize>,
    attempts: Vec<Attempt>,
}

#[tauri::command]
pub async fn inspect_file(
    session: Open<'_>,
    notices: Channel<Notice>,
    path: PathBuf,
) -> Result<Inspection> {
    let own = session.with_observer(|project| Ok(project.settings().clone())).await;
    let settings = own.or_else(|_| unskip_engine::project::settings::without_checkout(None))?;
    session
        .run_without_project(notices, move |_, task| {
            let mut inspection = Inspection::default();
            import::inspect(&path, &settings, task, |InspectedAttempt { attempt, .. }| {
                let total = inspection.totals.entry(attempt.outcome).or_default();
                *total += 1;
                if *total <= ATTEMPTS_SHOWN_PER_OUTCOME {
                    inspection.attempts.push(attempt.clone());
                }
            })?;
            Ok(inspection)
        })
        .await
}

#[tauri::command]
pub async fn import_files(
    session: Open<'_>,
    notices: Channel<Notice>,
    paths: Vec<PathBuf>,
    options: ImportOptions,
) -> Result<Vec<ImportedFile>> {
    session.run(notices, move |project, task| import::import(project, &paths, &options, task)).await
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Drag {
    Entered,
    Left,
    Dropped { paths: Vec<PathBuf> },
}

/// The web view may not listen to the window's events, and its own would not give it paths.
#[tauri::command]
pub fn follow_drags(window: WebviewWindow, events: Channel<Drag>) {
    window.on_window_event(move |event| {
        let WindowEvent::DragDrop(event) = event else { return };
        let drag = match event {
            DragDropEvent::Enter { .. } => Drag::Entered,
            DragDropEvent::Leave => Drag::Left,
            DragDropEvent::Drop { paths, .. } => Drag::Dropped { paths: paths.clone() },
            _ => return,
        };
        if let Err(error) = events.send(drag) {
            tracing::debug!(%error, "the window no longer listens");
        }
    });
}
