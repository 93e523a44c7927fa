//! What the stand-in asks of a bare repository.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

#[derive(Clone, Copy)]
pub(super) struct Git<'a>(pub &'a Path);

impl Git<'_> {
    /// Its output, if it succeeds.
    pub fn run(self, args: &[&str]) -> Option<String> {
        output_of(self.command().args(args))
    }

    fn command(self) -> Command {
        let mut git = Command::new("git");
        git.arg("--git-dir")
            .arg(self.0)
            .args(["-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"])
            .args(["-c", "core.quotePath=false"])
            .env("GIT_CONFIG_GLOBAL", self.0.join("no-such-config"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        git
    }

    pub fn commit(self, tree: &str, parent: &str, message: &str, at: &str) -> String {
        let dates = [("GIT_AUTHOR_DATE", at), ("GIT_COMMITTER_DATE", at)];
        let args = ["commit-tree", tree, "-p", parent, "-m", message];
        output_of(self.command().envs(dates).args(args)).unwrap()
    }

    pub fn tip(self, branch: &str) -> Option<String> {
        self.run(&["rev-parse", "--verify", "--quiet", &format!("refs/heads/{branch}")])
    }

    pub fn default_branch(self) -> Option<String> {
        self.run(&["symbolic-ref", "--short", "HEAD"])
    }

    pub fn contains(self, commit: &str, ancestor: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", ancestor, commit]).is_some()
    }

    /// The tree of a merge, or nothing on a conflict.
    pub fn merged_tree(self, base: &str, head: &str) -> Option<String> {
        self.run(&["merge-tree", "--write-tree", base, head])
    }

    /// The files that `head` changed since it left `base`, each with its hunks.
    pub fn changes(self, base: &str, head: &str) -> Option<Vec<(String, String)>> {
        let range = format!("{base}...{head}");
        let hunks = |file: &str| {
            let diff = self.run(&["diff", &range, "--", file]).unwrap();
            diff.find("@@").map(|start| diff[start..].to_owned()).unwrap_or_default()
        };
        let files = self.run(&["diff", "--name-only", "--no-renames", &range])?;
        Some(files.lines().map(|file| (file.to_owned(), hunks(file))).collect())
    }

    pub fn fetch(self, from: Git<'_>, branch: &str, into: &str) {
        let refspec = format!("+refs/heads/{branch}:{into}");
        self.run(&["fetch", "--quiet", from.0.to_str().unwrap(), &refspec]).unwrap();
    }

    pub fn clone_to(self, path: PathBuf) -> PathBuf {
        let (from, to) = (self.0.to_str().unwrap(), path.to_str().unwrap());
        self.run(&["clone", "--quiet", "--bare", from, to]).unwrap();
        path
    }
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
