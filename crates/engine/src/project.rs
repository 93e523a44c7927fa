//! A git checkout, its settings and its database.

use std::{
    cell::{OnceCell, RefCell},
    path::{Path, PathBuf},
    sync::Arc,
};

use sha2::{Digest, Sha256};
use unskip_git::Repository;
use unskip_model::{Branch, RepoName, Time};
use unskip_store::Store;

use crate::{
    Environment, Error, Result,
    digest::hex,
    evidence::Reported,
    settings::{Settings, SettingsFile},
};

#[derive(Debug, Clone, Default)]
pub struct OpenOptions {
    /// Any folder of the checkout.
    pub dir: PathBuf,
    pub database: Option<PathBuf>,
    /// A settings file that replaces the checkout's own, and is trusted.
    pub config: Option<PathBuf>,
    pub offline: bool,
}

/// It holds one database connection, so each thread opens its own.
pub struct Project {
    pub(crate) repo: Repository,
    pub(crate) store: Store,
    pub(crate) settings: Settings,
    pub(crate) settings_file: SettingsFile,
    pub(crate) env: Environment,
    /// The catalog's branch.
    pub(crate) branch: Branch,
    /// This checkout's folder in the user's data folder.
    pub(crate) data_dir: PathBuf,
    /// Asking git for it takes two processes.
    pub(crate) origin: OnceCell<Option<RepoName>>,
    pub(crate) reported: RefCell<Arc<Reported>>,
    offline: bool,
}

impl Project {
    pub fn open(options: &OpenOptions, env: Environment) -> Result<Self> {
        let repo = Repository::discover(&options.dir)?;
        let repo = if options.offline { repo.offline() } else { repo };
        let data_dir = data_dir(&repo, &env);
        let settings_file = SettingsFile::find(repo.root(), options.config.as_deref(), &data_dir)?;
        let settings = settings_file.settings()?;
        let branch = settings.branch.clone().unwrap_or_else(|| repo.default_branch());
        let database = database_in(&data_dir, options);
        let store = Store::open(&database).map_err(|error| {
            let error = Error::from(error);
            Error { message: format!("{}: {error}", database.display()), ..error }
        })?;
        let project = Self {
            repo,
            store,
            settings,
            settings_file,
            env,
            branch,
            data_dir,
            origin: OnceCell::new(),
            reported: RefCell::default(),
            offline: options.offline,
        };
        crate::privacy::scrub_stored(&project);
        crate::local_run::store_waiting_jobs(&project)?;
        Ok(project)
    }

    pub fn root(&self) -> &Path {
        self.repo.root()
    }

    /// The checkout's folder name.
    pub fn name(&self) -> String {
        self.root().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether `unskip demo` made it, so that everything in it is invented.
    pub fn is_demo(&self) -> bool {
        self.repo.config("unskip.demo").is_some()
    }

    pub fn branch(&self) -> &Branch {
        &self.branch
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn environment(&self) -> &Environment {
        &self.env
    }

    pub fn database(&self) -> &Path {
        self.store.path()
    }

    pub fn now(&self) -> Time {
        self.env.now()
    }

    /// A number that changes whenever anyone else writes to the database.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.store.revision()?)
    }

    /// Who is triaging, as git knows them.
    pub fn user(&self) -> String {
        self.repo
            .config("user.name")
            .or_else(|| Some(self.env.variable("USER").or(self.env.variable("USERNAME"))?.into()))
            .unwrap_or_else(|| "unknown".to_owned())
    }

    pub fn is_offline(&self) -> bool {
        self.offline
    }

    /// The gate before anything that reaches a host, or runs a command, that settings may name.
    pub(crate) fn allow_network(&self) -> Result<()> {
        if self.offline {
            return Err(Error::input("this needs the network, and Unskip is working offline"));
        }
        self.settings_file.require_trust()
    }
}

/// Where the project's database is, found without opening it.
pub(crate) fn database_path(options: &OpenOptions, env: &Environment) -> Result<PathBuf> {
    Ok(database_in(&data_dir(&Repository::discover(&options.dir)?, env), options))
}

fn database_in(data_dir: &Path, options: &OpenOptions) -> PathBuf {
    options.database.clone().unwrap_or_else(|| data_dir.join("unskip.db"))
}

/// Its name is readable, and differs for two checkouts of the same name.
fn data_dir(repo: &Repository, env: &Environment) -> PathBuf {
    let root = repo.root();
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let hash = Sha256::digest(root.as_os_str().as_encoded_bytes());
    let suffix = hex(&hash[..6]);
    env.data_dir().join("projects").join(format!("{name}-{suffix}"))
}
