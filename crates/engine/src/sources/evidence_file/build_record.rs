//! What a build left beside its programs about the commit that it was made from.
//!
//! A wrong commit would give a false proof, so whatever leaves room for doubt gives none.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use unskip_git::Repository;
use unskip_model::CommitId;

use crate::Result;

const CMAKE_CACHE: &str = "CMakeCache.txt";
/// hip-tests writes it when it is configured, and installs it above its programs.
const CATCH_INFO: &str = "catchInfo.txt";
const THEROCK_MANIFEST: &str = "share/therock/therock_manifest.json";
/// The folders of a ROCm installation that hold its own test programs.
const THEROCK_FOLDERS: [&str; 3] = ["bin", "libexec", "share"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct BuildRecord {
    pub file: PathBuf,
    /// A hash for each repository that went into the build. It may be short.
    hashes: Vec<String>,
}

/// Why a build gives no commit.
pub(crate) type WhyNoCommit = String;

impl BuildRecord {
    /// The record that all these programs share. A build folder's checkout is asked only if
    /// `ask_checkout`, since it is weaker than the user's word.
    pub fn of(programs: &[&Path], ask_checkout: bool) -> Result<Self, WhyNoCommit> {
        let programs: Vec<_> = programs.iter().filter_map(|it| it.canonicalize().ok()).collect();
        let mut files: Vec<_> = programs.iter().map(|program| record_file(program)).collect();
        files.dedup();
        let file = match &files[..] {
            [Some(file)] => file.clone(),
            [] | [None] => return Err("the build left no record of it".to_owned()),
            _ => return Err("the programs come from different builds".to_owned()),
        };
        let text = fs::read(&file).map_err(|error| format!("{}: {error}", file.display()))?;
        let text = String::from_utf8_lossy(&text);
        let mut hashes = if file.ends_with(CATCH_INFO) {
            value_in(&text, "HIP_TESTS_GITHASH=").into_iter().map(str::to_owned).collect()
        } else if file.ends_with(THEROCK_MANIFEST) {
            released_pins(&text)?
        } else {
            let source = value_in(&text, "CMAKE_HOME_DIRECTORY:INTERNAL=").filter(|_| ask_checkout);
            let build = file.parent().unwrap_or(&file);
            let head = source.map(|source| built_head(source.as_ref(), build, &programs));
            head.transpose()?.into_iter().collect()
        };
        hashes.retain(|it| it.len() >= 7 && it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        if hashes.is_empty() {
            return Err(format!("{} names no commit", file.display()));
        }
        Ok(Self { file, hashes })
    }

    /// The one of its commits that belongs to this repository.
    pub fn commit_in(&self, repo: &Repository) -> Result<Option<CommitId>> {
        let mut known = Vec::new();
        for hash in &self.hashes {
            // A branch may be named like a short hash.
            known.extend(repo.resolve(hash)?.filter(|commit| commit.starts_with(hash)));
        }
        Ok(known.pop().filter(|_| known.is_empty()))
    }
}

/// In a build folder only the checkout can tell: its files say what was last configured, not built.
fn record_file(program: &Path) -> Option<PathBuf> {
    let nearest = |name: &str| {
        program.ancestors().skip(1).map(|folder| folder.join(name)).find(|file| file.is_file())
    };
    let is_installed_with = |manifest: &PathBuf| {
        let inside = manifest.ancestors().nth(3).and_then(|root| program.strip_prefix(root).ok());
        inside.is_some_and(|path| THEROCK_FOLDERS.iter().any(|folder| path.starts_with(folder)))
    };
    nearest(CMAKE_CACHE)
        .or_else(|| nearest(CATCH_INFO))
        .or_else(|| nearest(THEROCK_MANIFEST).filter(is_installed_with))
}

fn value_in<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim)
}

/// The manifest lists what TheRock pins, and only a nightly or a release is sure to be built from that.
fn released_pins(text: &str) -> Result<Vec<String>, WhyNoCommit> {
    #[derive(Deserialize)]
    struct Manifest {
        the_rock_commit: String,
        rocm_package_version: Option<String>,
        submodules: Vec<Submodule>,
    }
    #[derive(Deserialize)]
    struct Submodule {
        pin_sha: Option<String>,
        #[serde(default)]
        patches: Vec<String>,
    }
    let manifest: Manifest =
        serde_json::from_str(text).map_err(|error| format!("{THEROCK_MANIFEST}: {error}"))?;
    let is_release = |it: &String| it.starts_with(char::is_numeric) && !it.contains("dev");
    if !manifest.rocm_package_version.as_ref().is_some_and(is_release) {
        return Err("this build of TheRock is not a nightly or a release".to_owned());
    }
    let unpatched = manifest.submodules.into_iter().filter(|it| it.patches.is_empty());
    Ok(unpatched.filter_map(|it| it.pin_sha).chain([manifest.the_rock_commit]).collect())
}

/// The checkout's `HEAD`, if it has no changes and none of its files is newer than the programs.
fn built_head(source: &Path, build: &Path, programs: &[PathBuf]) -> Result<String, WhyNoCommit> {
    let doubt = |why: &str| format!("the checkout in {} {why}", source.display());
    let unreadable = |_| doubt("cannot be read");
    if programs.iter().any(|program| unskip_runner::is_script(program)) {
        return Err("the tests are scripts".to_owned());
    }
    let repo = Repository::discover(source).map_err(unreadable)?;
    let within = |paths: Vec<String>| paths.into_iter().map(|path| repo.root().join(path));
    let files: Vec<_> = within(repo.tracked_paths().map_err(unreadable)?).collect();
    let top = source.join("CMakeLists.txt").canonicalize().is_ok_and(|it| files.contains(&it));
    let is_output = |path: &PathBuf| path.starts_with(build) && !files.contains(path);
    if !top || !within(repo.changed_paths().map_err(unreadable)?).all(|path| is_output(&path)) {
        return Err(doubt("has changes that are not committed"));
    }
    let modified = |path: &PathBuf| fs::symlink_metadata(path).and_then(|it| it.modified()).ok();
    let built = programs.iter().map(modified).min().flatten();
    // The log of HEAD shows a commit that only deleted files.
    let head_log = repo.head_log().map_err(unreadable)?;
    if files.iter().chain([&head_log]).any(|file| modified(file) >= built) {
        return Err(doubt("has changed since the tests were built"));
    }
    let head = repo.resolve("HEAD").map_err(unreadable)?;
    head.map(|commit| commit.to_string()).ok_or_else(|| doubt("has no commit"))
}
