//! The lowest layer: a git repository, its settings and its database, as seen from one checkout.

pub(crate) mod adopt;
pub mod backups;
mod branches;
pub(crate) mod digest;
pub(crate) mod environment;
pub(crate) mod error;
pub(crate) mod grouping;
pub(crate) mod home;
pub mod log;
pub(crate) mod marks;
pub(crate) mod news;
pub mod privacy;
pub(crate) mod reported;
pub mod settings;
pub(crate) mod shell;
mod stamp;
pub(crate) mod task;
pub mod ticket_keys;
pub mod upstream;
pub(crate) mod workflow_file;

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use unskip_catalog::Dialects;
use unskip_git::Repository;
use unskip_model::{Branch, RepoName, Time};
use unskip_store::{
    Store,
    records::{Marks, News},
};
use unskip_triage::states::Excuser;

use self::{
    branches::{Branches, DefaultBranch},
    home::Home,
    reported::Reported,
    settings::{Settings, SettingsFile},
    stamp::Stamp,
};
use crate::{Environment, Error, Result};

const DATABASE: &str = "unskip.db";

#[derive(Debug, Clone, Default)]
pub struct OpenOptions {
    /// Any folder of the checkout.
    pub dir: PathBuf,
    pub database: Option<PathBuf>,
    /// A settings file that replaces the checkout's own, and is trusted.
    pub config: Option<PathBuf>,
    pub offline: bool,
    /// The command is over in a moment, so it need not see a branch move meanwhile.
    pub brief: bool,
}

/// It holds one database connection, so each thread opens its own.
pub struct Project {
    pub(crate) repo: Repository,
    pub(crate) store: Store,
    pub(crate) settings: Settings,
    pub(crate) settings_file: SettingsFile,
    pub(crate) dialects: Dialects,
    pub(crate) env: Environment,
    /// The catalog's branch.
    pub(crate) branch: Branch,
    pub(crate) default_branch: DefaultBranch,
    /// The repository's folder in the user's data folder. All its clones and work trees share it.
    pub(crate) data_dir: PathBuf,
    /// What those clones are recognised by.
    pub(crate) marks: BTreeSet<String>,
    pub(crate) own_marks: Marks,
    /// Asking git for it takes two processes.
    pub(crate) origin: OnceCell<Option<RepoName>>,
    pub(crate) reported: RefCell<Arc<Reported>>,
    excuser: OnceCell<Result<Excuser>>,
    options: OpenOptions,
    stamp: Stamp,
}

impl Project {
    pub(crate) fn open(options: &OpenOptions, env: Environment) -> Result<Self> {
        settings::preload_presets();
        let repo = Repository::discover(&options.dir)?;
        let repo = if options.offline { repo.offline() } else { repo };
        let repo = if options.brief { repo.remembering() } else { repo };
        let Home { dir: data_dir, marks, own_marks, is_new_origin } =
            Home::find(&repo, &env, options.database.is_none())?;
        let mut settings_file =
            SettingsFile::find(repo.root(), options.config.as_deref(), &data_dir)?;
        let database = database_in(&data_dir, options);
        let store = Store::open(&database).map_err(|error| {
            let error = Error::from(error);
            Error { message: format!("{}: {error}", database.display()), ..error }
        })?;
        let stamp = Stamp::of(&repo, &store, &data_dir, options.config.as_ref())?;
        let dialects = settings_file.settings()?.dialects();
        settings_file.choose_presets(&repo, &store, &dialects)?;
        let settings = settings_file.settings()?;
        let branches =
            Branches { repo: &repo, store: &store, settings: &settings, may_ask_origin: false };
        // A guess that was noted now would compete with the default branch that comes back.
        let is_lost = backups::needs_recovery(&store)?;
        let default_branch = if is_lost { branches.default(&[])? } else { branches.settle()? };
        let project = Self {
            branch: settings.branch.clone().unwrap_or_else(|| default_branch.name.clone()),
            default_branch,
            repo,
            store,
            settings,
            settings_file,
            dialects,
            env,
            data_dir,
            marks,
            own_marks,
            origin: OnceCell::new(),
            reported: RefCell::default(),
            excuser: OnceCell::new(),
            options: options.clone(),
            stamp,
        };
        if is_new_origin && !project.has_named_database() {
            project.note_new_origin()?;
        }
        if is_lost {
            backups::recover(&project)?;
            return project.reopened();
        }
        crate::project::privacy::scrub_stored(&project);
        Ok(project)
    }

    /// It may be the same repository at a new address, or a fork that belongs to other people.
    fn note_new_origin(&self) -> Result<()> {
        if !self.store.decisions()?.is_empty() {
            privacy::remote::ask_from_now_on(self)?;
        }
        let text = format!(
            "this clone has a new `origin`, but the same commits as the project in {}, so they share decisions and results. To keep a fork apart, give it `--db FILE`",
            self.data_dir.display()
        );
        news::keep(&self.store, News { text, is_loss: false })
    }

    pub(crate) fn reopened(&self) -> Result<Self> {
        Self::open(&self.options, self.env.clone())
    }

    /// Itself, or if anything that it was opened from has changed, the project as it is now.
    pub(crate) fn current(self) -> Result<Self> {
        let Self { repo, store, data_dir, options, env, .. } = &self;
        if store.is_current()
            && Stamp::of(repo, store, data_dir, options.config.as_ref())
                .is_ok_and(|it| it == self.stamp)
            && backups::needs_recovery(store) == Ok(false)
            && store.is_scrubbed().unwrap_or(false)
        {
            return Ok(self);
        }
        // The old connection must not share a journal with a database that has taken its place.
        let (options, env) = (options.clone(), env.clone());
        drop(self);
        Self::open(&options, env)
    }

    /// Whether its database has been deleted, replaced or upgraded under it.
    pub fn has_lost_database(&self) -> bool {
        !self.store.is_current()
    }

    /// Follows renames again, after a fetch.
    pub(crate) fn settle_branches(&self, may_ask_origin: bool) -> Result<()> {
        let Self { repo, store, settings, .. } = self;
        Branches { repo, store, settings, may_ask_origin }.settle().map(drop)
    }

    /// Gives, once, what was repaired as the project opened: a merged database, a renamed branch.
    pub fn take_news(&self) -> Result<Vec<String>> {
        Ok(news::take(&self.store)?.into_iter().map(|news| news.text).collect())
    }

    /// Whether `--db` named it.
    pub(crate) fn has_named_database(&self) -> bool {
        self.options.database.is_some()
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

    /// The patterns of `results.infrastructure`, compiled on first use.
    pub(crate) fn excuser(&self) -> Result<&Excuser> {
        let compile = || Ok(Excuser::new(&self.settings.results.infrastructure)?);
        self.excuser.get_or_init(compile).as_ref().map_err(Clone::clone)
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
        self.options.offline
    }

    /// The gate before anything that reaches a host, or runs a command, that settings may name.
    pub(crate) fn allow_network(&self) -> Result<()> {
        if self.is_offline() {
            return Err(Error::input("this needs the network, and Unskip is working offline"));
        }
        self.settings_file.require_trust()
    }
}

/// Whether the folder is inside a git checkout.
pub fn is_checkout(dir: &Path) -> Result<bool> {
    match Repository::discover(dir) {
        Err(unskip_git::Error::NotARepository(_)) if dir.is_dir() => Ok(false),
        found => Ok(found.map(|_| true)?),
    }
}

/// Where the project's database is, found without opening it.
pub fn database_path(options: &OpenOptions, env: &Environment) -> Result<PathBuf> {
    Ok(database_in(&Home::find(&Repository::discover(&options.dir)?, env, false)?.dir, options))
}

pub(crate) fn database_in(data_dir: &Path, options: &OpenOptions) -> PathBuf {
    options.database.clone().unwrap_or_else(|| data_dir.join(DATABASE))
}

pub(crate) fn waiting_folder(database: &Path) -> PathBuf {
    unskip_store::beside(database, "-runs")
}
