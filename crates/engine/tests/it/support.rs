//! Opens projects that see nothing of the user's.

use std::{fs, path::Path};

use tempfile::TempDir;
use unskip_engine::{Environment, OpenOptions, Project};

pub const NOW: &str = "2026-12-01T12:00:00Z";

/// A data folder, a stopped clock and settings, which can open a checkout again and again.
pub struct Setup {
    pub home: TempDir,
    pub env: Environment,
}

impl Setup {
    pub fn new() -> Self {
        Self::with_settings("")
    }

    pub fn with_settings(yaml: &str) -> Self {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("unskip.yaml"), yaml).unwrap();
        let env = Environment::isolated(home.path()).at(NOW.parse().unwrap());
        Self { home, env }
    }

    pub fn with_variable(self, name: &str, value: &str) -> Self {
        Self { env: self.env.with_variable(name, value), ..self }
    }

    pub fn set_time(&mut self, time: &str) {
        self.env = self.env.clone().at(time.parse().unwrap());
    }

    pub fn open(&self, checkout: &Path) -> Project {
        let config = Some(self.home.path().join("unskip.yaml"));
        let options = OpenOptions { dir: checkout.to_owned(), config, ..Default::default() };
        unskip_engine::open(&options, self.env.clone()).unwrap()
    }
}
