//! Real git repositories with scripted histories.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use tempfile::TempDir;

/// A repository in a temporary folder, on the branch `main`.
///
/// ```text
/// let repo = Repo::new();
/// let id = repo.write("a.yaml", "a: 1\n").commit("2026-01-31", "Add a");
/// let origin = repo.publish();
/// ```
pub struct Repo {
    root: PathBuf,
    /// A remote shares its clone's folder, so that it lives as long.
    folder: Arc<TempDir>,
}

impl Repo {
    pub fn new() -> Self {
        let repo = Self::empty_folder();
        repo.git(&["init", "--initial-branch=main"]);
        repo.configured()
    }

    /// A clone of a bundle or of another repository's folder.
    pub fn clone_of(source: &Path) -> Self {
        Self::cloned(&[source.to_str().unwrap()])
    }

    /// A clone of this one, with options such as `--depth=1` or `--filter=blob:none`.
    pub fn clone_with(&self, options: &[&str]) -> Self {
        Self::cloned(&[options, &[&self.url()]].concat())
    }

    fn cloned(args: &[&str]) -> Self {
        let repo = Self::empty_folder();
        repo.git(&[&["clone"], args, &["."]].concat());
        repo.configured()
    }

    fn empty_folder() -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let root = folder.path().join("checkout");
        fs::create_dir(&root).unwrap();
        Self { root, folder }
    }

    fn configured(self) -> Self {
        let path = self.root.join(self.git(&["rev-parse", "--git-path", "config"]));
        let settings = "[user]\nname = triager\nemail = triager@example.com\n\
                        [commit]\ngpgSign = false\n[core]\nautocrlf = false\n[gc]\nauto = 0\n\
                        [uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n";
        fs::write(&path, fs::read_to_string(&path).unwrap() + settings).unwrap();
        self
    }

    /// Makes a bare copy, sets it as `origin` with its default branch, and returns it.
    pub fn publish(&self) -> Self {
        let root = self.folder.path().join("origin.git");
        self.git(&["clone", "--bare", ".", root.to_str().unwrap()]);
        let origin = Self { root, folder: Arc::clone(&self.folder) }.configured();
        if self.git(&["remote"]).lines().any(|remote| remote == "origin") {
            self.git(&["remote", "remove", "origin"]);
        }
        self.git(&["remote", "add", "origin", &origin.url()]);
        self.git(&["fetch", "origin"]);
        self.git(&["remote", "set-head", "origin", "--auto"]);
        origin
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    pub fn url(&self) -> String {
        url::Url::from_file_path(&self.root).unwrap().into()
    }

    /// Writes a file of the work tree, making its folders.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.with_folders(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.root.join(path)).unwrap();
        self
    }

    /// Moves a file or a folder.
    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::rename(self.root.join(from), self.with_folders(to)).unwrap();
        self
    }

    fn with_folders(&self, path: &str) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Commits the whole work tree and returns the hash. A date alone means noon, UTC.
    pub fn commit(&self, date: &str, message: &str) -> String {
        self.git(&["add", "--all"]);
        self.git_at(date, &["commit", "--allow-empty", "--message", message]);
        self.head()
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    /// Pushes the current branch to `origin`.
    pub fn push(&self) {
        self.git(&["push", "origin", "HEAD"]);
    }

    /// What a git command that must succeed prints, less the final line end.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.git_at("2026-01-01", args)
    }

    /// The same, dating whatever it commits.
    #[track_caller]
    pub fn git_at(&self, date: &str, args: &[&str]) -> String {
        let time = if date.contains('T') { date.to_owned() } else { format!("{date}T12:00:00Z") };
        let output = Command::new("git")
            .current_dir(&self.root)
            .args(args)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .envs([("GIT_AUTHOR_DATE", &time), ("GIT_COMMITTER_DATE", &time)])
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "git {args:?} failed: {stderr}");
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }
}

impl Default for Repo {
    fn default() -> Self {
        Self::new()
    }
}
