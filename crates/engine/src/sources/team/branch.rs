//! The team's branch as files.

use unskip_git::{FileEdit, Lease, NewCommit, Repository};
use unskip_model::{Branch, CommitId};

use super::kind::Outgoing;
use crate::{Error, Result, project::digest::sha256};

/// Every release tells the team's branch from a branch of code by a file in this folder.
const MARK: &str = "decisions";
/// A file with more than one line stays below this.
const FILE_BYTES: usize = 8 << 20;

pub(super) struct TeamBranch<'a> {
    repo: &'a Repository,
    remote: &'a str,
    pub name: &'a Branch,
    /// Absent until the first push.
    head: Option<CommitId>,
}

impl<'a> TeamBranch<'a> {
    pub fn fetch(repo: &'a Repository, remote: &'a str, name: &'a Branch) -> Result<Self> {
        let head = repo.fetch(remote, name)?;
        if let Some(head) = &head
            && repo.list_files(head, &[MARK])?.is_empty()
        {
            let why = format!("the branch {name} holds something other than decisions");
            return Err(
                Error::input(why).with_hint("Set `sharing.branch` to a name that is not in use.")
            );
        }
        Ok(Self { repo, remote, name, head })
    }

    /// Each with its path, one at a time.
    pub fn files(
        &self,
        folder: &str,
    ) -> Result<impl Iterator<Item = Result<(String, Vec<u8>)>> + use<>> {
        let files = self.head.as_ref().map(|head| self.repo.list_files(head, &[folder]));
        let files = files.transpose()?.unwrap_or_default();
        let (paths, blobs): (Vec<_>, Vec<_>) =
            files.into_iter().map(|it| (it.path, it.blob)).unzip();
        let contents = (!blobs.is_empty()).then(|| self.repo.read_blobs(&blobs)).transpose()?;
        let file = |(path, content): (String, unskip_git::Result<Option<_>>)| match content? {
            Some(content) => Ok((path, content)),
            None => Err(unskip_git::Error::TooLarge(path).into()),
        };
        Ok(paths.into_iter().zip(contents.into_iter().flatten()).map(file))
    }

    /// Pushes one commit, unless the branch has moved since it was fetched.
    pub fn add(&self, outgoing: &[Outgoing], message: &str) -> unskip_git::Result<()> {
        let mark = self.head.is_none().then(|| FileEdit::write(format!("{MARK}/.keep"), ""));
        let edits = Vec::from_iter(mark.into_iter().chain(outgoing.iter().flat_map(files_of)));
        let parents = self.head.as_slice();
        let commit = self.repo.commit(&NewCommit { parents, edits: &edits, message, at: None })?;
        self.repo.push(self.remote, &commit, self.name, Lease::FastForward)
    }
}

fn files_of(Outgoing { folder, lines, .. }: &Outgoing) -> impl Iterator<Item = FileEdit> {
    let mut texts = Vec::<String>::new();
    for line in lines {
        match texts.last_mut().filter(|text| text.len() + line.len() <= FILE_BYTES) {
            Some(text) => text.push_str(line),
            None => texts.push(line.clone()),
        }
    }
    texts.into_iter().map(move |text| {
        let name = sha256(&text, 12);
        FileEdit::write(format!("{folder}/{name}.jsonl"), text)
    })
}
