//! Finding or making a checkout, and what it says about itself.

use std::{
    fs,
    path::{Path, PathBuf},
};

use unskip_model::Branch;

use crate::{
    Error, Result,
    answers::{Answer, Answers},
    command::Git,
};

/// The remote whose branches are followed.
pub const ORIGIN: &str = "origin";

#[derive(Debug, Clone)]
pub struct Repository {
    root: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
    pub(crate) offline: bool,
    answers: Option<Answers>,
}

impl Repository {
    /// The checkout that holds `dir`.
    pub fn discover(dir: &Path) -> Result<Self> {
        let folders =
            ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"];
        match Git::new(dir, "rev-parse").args(folders).text() {
            Ok(text) => {
                let folders = Vec::from_iter(text.lines().map(PathBuf::from)).try_into();
                let [root, git_dir, common_dir] = folders.map_err(|_| Error::Unexpected(text))?;
                Ok(Self { root, git_dir, common_dir, offline: false, answers: None })
            }
            // Git's own message says how to mark another user's checkout as safe.
            Err(Error::Failed { stderr, .. }) if !stderr.contains("dubious ownership") => {
                Err(Error::NotARepository(dir.to_owned()))
            }
            Err(error) => Err(error),
        }
    }

    /// Makes an empty repository in `dir`.
    pub fn init(dir: &Path, branch: &Branch) -> Result<Self> {
        fs::create_dir_all(dir)?;
        Git::new(dir, "init").args([format!("--initial-branch={branch}")]).run()?;
        Self::discover(dir)
    }

    /// Checks out only the root's files, such as its settings. The rest are fetched as they are read.
    /// `dir` must be new, and is taken away again if the clone fails or is cancelled.
    pub fn clone_blobless(
        url: &str,
        dir: &Path,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Option<Self>> {
        dir.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::create_dir(dir)?;
        let options = ["--filter=blob:none", "--sparse", "--no-tags", "--origin", ORIGIN];
        match Git::new(dir, "clone").args(options).operands([url, "."]).run_until(is_cancelled) {
            Ok(true) => Self::discover(dir).map(Some),
            unfinished => {
                // Why the clone ended matters more than what is left of it.
                let _ = fs::remove_dir_all(dir);
                unfinished.map(|_| None)
            }
        }
    }

    /// The same checkout, with git kept from every host. Remotes on this machine still work.
    #[must_use]
    pub fn offline(self) -> Self {
        Self { offline: true, ..self }
    }

    /// The same checkout, for work that is over in a moment. Refs and settings are remembered
    /// until git does other work, so what another program changes meanwhile may go unseen.
    #[must_use]
    pub fn remembering(self) -> Self {
        Self { answers: Some(Answers::default()), ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Git's own folder for this work tree.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The folder that all work trees of this clone share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// `None` on a detached head.
    pub fn current_branch(&self) -> Option<Branch> {
        let full = self.ask("symbolic-ref", &["--quiet", "HEAD"]).ok()??;
        full.strip_prefix("refs/heads/").map(Branch::from)
    }

    /// The key's first and last word are in lower case, as git lists them.
    pub fn config(&self, key: &str) -> Option<String> {
        self.all_config().into_iter().rfind(|(other, _)| other == key).map(|(_, value)| value)
    }

    /// Keys and values. Of two with one key, the later counts.
    pub(crate) fn all_config(&self) -> Vec<(String, String)> {
        let text = self.ask("config", &["--list", "--null"]).ok().flatten().unwrap_or_default();
        let pairs = text.split_terminator('\0').map(|it| it.split_once('\n').unwrap_or((it, "")));
        pairs.map(|(key, value)| (key.to_owned(), value.trim_end().to_owned())).collect()
    }

    /// Sets a key in this repository's own configuration.
    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        self.git("config").args(["--local"]).operands([key, value]).run()
    }

    pub(crate) fn git(&self, name: &'static str) -> Git {
        self.git_configured(&[], name)
    }

    /// It may move a ref or change a setting, so earlier answers no longer hold.
    pub(crate) fn git_configured(&self, settings: &[&str], name: &'static str) -> Git {
        self.answers.iter().for_each(Answers::forget);
        self.reading_git(settings, name)
    }

    /// Runs a command that only reads refs or settings.
    pub(crate) fn ask(&self, name: &'static str, args: &[&str]) -> Result<Answer> {
        // A partial clone would ask its remote for every hash that it does not know.
        let ask = || self.reading_git(&[], name).env("GIT_NO_LAZY_FETCH", "1").args(args).answer();
        let Some(answers) = &self.answers else { return ask() };
        answers.get_or_ask([name].iter().chain(args).map(|word| word.to_string()).collect(), ask)
    }

    fn reading_git(&self, settings: &[&str], name: &'static str) -> Git {
        let git = Git::configured(&self.root, settings, name);
        if self.offline { git.env("GIT_ALLOW_PROTOCOL", "file") } else { git }
    }
}
