//! Loads the first board while the web view is still starting, which takes about as long.

use std::{
    sync::Mutex,
    thread::{self, JoinHandle},
};

use unskip_engine::{Environment, OpenOptions, Project, Result, views::board};

use crate::packed::PackedBoard;

pub struct Preload(Mutex<Option<JoinHandle<Result<Loaded>>>>);

struct Loaded {
    project: Project,
    revision: i64,
    board: PackedBoard,
}

impl Preload {
    pub fn begin(options: Option<OpenOptions>, env: Environment) -> Self {
        Self(Mutex::new(options.map(|options| thread::spawn(move || load(&options, env)))))
    }

    /// The board, once, if it is this project's and is still current.
    /// A failure is dropped: loading again meets it too, and reports it.
    pub fn take(&self, wanted: &Project) -> Option<PackedBoard> {
        let loading = self.0.lock().ok()?.take()?;
        let Loaded { project, revision, board } = loading.join().ok()?.ok()?;
        let current = project.root() == wanted.root() && project.revision() == Ok(revision);
        current.then_some(board)
    }
}

fn load(options: &OpenOptions, env: Environment) -> Result<Loaded> {
    let project = unskip_engine::open(options, env)?;
    let revision = project.revision()?;
    Ok(Loaded { revision, board: PackedBoard::of(board::load(&project, None)?)?, project })
}
