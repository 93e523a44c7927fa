//! Commits along first parents, with the files that each changed.

use std::{io::BufRead, iter};

use unskip_model::{Commit, CommitId, Time};

use crate::{
    Error, FileChange, Repository, Result,
    command::{Git, Stream},
    revisions::range,
    tree::RAW_DIFF,
};

/// No message can hold a NUL, which with `-z` also ends the body and each part of a raw diff.
const FORMAT: &str = "--format=%H%x00%ct%x00%an%x00%s%x00%b";

const AGAINST_FIRST_PARENT: [&str; 3] = ["--first-parent", "-m", "--root"];

#[derive(Debug, Clone, PartialEq)]
pub struct LoggedCommit {
    pub commit: Commit,
    /// The message after its subject.
    pub body: String,
    /// Against the first parent.
    pub changes: Vec<FileChange>,
}

impl Repository {
    /// The first parents of `head` that change a matching path, newest first. With `after`, only
    /// those that `after` does not contain.
    pub fn log(
        &self,
        after: Option<&CommitId>,
        head: &CommitId,
        pathspecs: &[&str],
    ) -> Result<impl Iterator<Item = Result<LoggedCommit>> + use<>> {
        let git = self.git_log().args(AGAINST_FIRST_PARENT).args(RAW_DIFF);
        Log::start(git.operands([range(after, head)]).pathspecs(pathspecs))
    }

    /// Those of these commits that change a matching path.
    pub fn changes_of(&self, ids: &[CommitId], pathspecs: &[&str]) -> Result<Vec<LoggedCommit>> {
        self.log_of(ids, |git| git.args(AGAINST_FIRST_PARENT).args(RAW_DIFF).pathspecs(pathspecs))
    }

    /// The date, author and subject of each of these commits that this clone has.
    pub fn commits(&self, ids: &[CommitId]) -> Result<Vec<Commit>> {
        Ok(self.log_of(ids, |git| git)?.into_iter().map(|logged| logged.commit).collect())
    }

    fn log_of(&self, ids: &[CommitId], more: impl FnOnce(Git) -> Git) -> Result<Vec<LoggedCommit>> {
        let ids: Vec<_> = ids.iter().map(CommitId::as_str).filter(|id| is_hash(id)).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let git = self.git_log().args(["-z", "--no-walk=unsorted", "--ignore-missing", "--stdin"]);
        Log::start(more(git).env("GIT_NO_LAZY_FETCH", "1").input(ids.join("\n"))?)?.collect()
    }

    /// `git log`, without the settings by which users change its output.
    fn git_log(&self) -> Git {
        let settings = ["log.follow=false", "log.showSignature=false", "log.diffMerges=separate"];
        self.git_configured(&settings, "log").args([FORMAT, "--no-color", "--encoding=UTF-8"])
    }
}

fn is_hash(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

struct Log {
    stream: Stream,
    /// The first field that belongs to no commit read so far.
    pending: Option<String>,
}

impl Log {
    fn start(git: Git) -> Result<impl Iterator<Item = Result<LoggedCommit>>> {
        let mut log = Self { stream: git.stream()?, pending: None };
        log.pending = log.field()?;
        Ok(iter::from_fn(move || log.next_commit().transpose()))
    }

    fn next_commit(&mut self) -> Result<Option<LoggedCommit>> {
        let Some(id) = self.pending.take() else { return Ok(None) };
        let time = self.required_field()?;
        let at = Time::from_unix(time.parse().map_err(|_| Error::Unexpected(time))?);
        let (author, subject) = (self.required_field()?, self.required_field()?);
        let body = self.required_field()?;
        let mut changes = Vec::new();
        self.pending = loop {
            match self.field()? {
                Some(raw) if raw.trim_start().starts_with(':') => {
                    changes.push(FileChange::parse(&raw, &self.required_field()?)?);
                }
                next_id => break next_id,
            }
        };
        let commit = Commit { id: id.into(), at, author, subject };
        Ok(Some(LoggedCommit { commit, body, changes }))
    }

    fn field(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        self.stream.stdout.read_until(0, &mut bytes)?;
        if bytes.pop() != Some(0) {
            return self.stream.finish().map(|()| None);
        }
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn required_field(&mut self) -> Result<String> {
        self.field()?.ok_or_else(|| Error::Unexpected("a log that ends inside a commit".into()))
    }
}
