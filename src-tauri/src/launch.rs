//! What the window was started with.

use std::path::PathBuf;

use clap::Parser;
use unskip_engine::OpenOptions;

/// Gets disabled tests running again.
#[derive(Clone, Parser)]
#[command(name = "unskip-desktop", version)]
pub struct Launch {
    /// Open the checkout that holds this folder
    pub dir: Option<PathBuf>,
    /// Open an invented project
    #[arg(long, conflicts_with = "dir")]
    pub demo: bool,
    /// Use this database instead of the one in your data folder
    #[arg(long, value_name = "FILE", requires = "dir")]
    db: Option<PathBuf>,
    /// Read settings from this file instead of the checkout's unskip.yaml
    #[arg(long, value_name = "FILE", requires = "dir")]
    config: Option<PathBuf>,
    /// Reach no host: read local git and the database only
    #[arg(long)]
    pub offline: bool,
}

impl Launch {
    /// `--db` and `--config` belong to the folder that they came with, not to one chosen later.
    pub fn options_for(&self, dir: PathBuf) -> OpenOptions {
        let given = self.dir.as_ref() == Some(&dir);
        OpenOptions {
            dir,
            database: self.db.clone().filter(|_| given),
            config: self.config.clone().filter(|_| given),
            offline: self.offline,
            brief: false,
        }
    }
}
