//! Which branch `origin` calls its default.

use unskip_model::Branch;

use crate::{ORIGIN, Repository, Result};

const HEAD: &str = "refs/remotes/origin/HEAD";
const PREFIX: &str = "refs/remotes/origin/";

impl Repository {
    /// As this clone last heard. Many clones never did, and in some that branch is gone.
    pub fn origin_head(&self) -> Option<Branch> {
        let args = ["--verify", "--quiet", "--symbolic-full-name", HEAD];
        self.ask("rev-parse", &args).ok()??.strip_prefix(PREFIX).map(Branch::from)
    }

    /// That, else the current branch, else `HEAD`.
    pub fn likely_default_branch(&self) -> Branch {
        self.origin_head().or_else(|| self.current_branch()).unwrap_or_else(|| "HEAD".into())
    }

    pub fn set_origin_head(&self, branch: &Branch) -> Result<()> {
        self.git("symbolic-ref").args([HEAD, &format!("{PREFIX}{branch}")]).run()
    }

    /// Asks `origin`.
    pub fn ask_default_branch(&self) -> Result<Option<Branch>> {
        let text = self.git("ls-remote").args(["--symref"]).operands([ORIGIN, "HEAD"]).text()?;
        let named = |line: &str| {
            Some(line.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD")?.into())
        };
        Ok(text.lines().find_map(named))
    }

    /// Whether this clone has fetched a branch of that name from `origin`.
    pub fn has_fetched(&self, branch: &Branch) -> Result<bool> {
        Ok(self.first_fetched(&[branch])?.is_some())
    }

    /// The first of `branches` that it has.
    pub fn first_fetched(&self, branches: &[&str]) -> Result<Option<Branch>> {
        let refs = Vec::from_iter(branches.iter().map(|branch| format!("{PREFIX}{branch}")));
        let args = ["--format=%(refname)"].into_iter().chain(refs.iter().map(String::as_str));
        let found = self.ask("for-each-ref", &Vec::from_iter(args))?.unwrap_or_default();
        let first = refs.iter().position(|name| found.lines().any(|line| line == name));
        Ok(first.map(|at| branches[at].into()))
    }

    /// False for a clone of a single branch, where the lack of a branch says nothing.
    pub fn sees_every_branch(&self) -> bool {
        self.config(&format!("remote.{ORIGIN}.fetch")).is_none_or(|refspec| refspec.contains('*'))
    }
}
