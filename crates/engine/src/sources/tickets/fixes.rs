//! The pull requests and commits that a ticket's comments and remote links name, and where they are.

use std::cell::Cell;

use regex::regex;
use serde::Serialize;
use ts_rs::TS;
use unskip_catalog::references::{Linker, ReferenceKind};
use unskip_model::{RepoName, TicketKey, TicketStatus, Time};
use unskip_remote::{
    rich_text::Block,
    ticket::{Body, Comment},
};

use super::TicketBook;
use crate::{
    Project, Result,
    project::{ticket_keys::linker, upstream},
    sources::commit_index::CommitIndex,
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(rename = "TicketFix")]
pub struct Fix {
    /// A pull request's key, or a commit's hash.
    pub name: String,
    pub url: Option<String>,
    /// The time of the comment that first named it. A remote link has none.
    pub named_at: Option<Time>,
    /// Its words call it a fix, rather than only naming it.
    pub called_a_fix: bool,
    pub merged: Option<bool>,
    /// Whether the catalog's branch contains it.
    pub in_branch: Option<bool>,
    pub why: String,
}

/// A change as some text names it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Candidate {
    pub change: Change,
    named_at: Option<Time>,
    called_a_fix: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    Pull(TicketKey),
    /// A number that counts only if it turns out to be a pull request.
    Number(TicketKey),
    Commit {
        hash: String,
        address: Option<(RepoName, String)>,
    },
}

pub(crate) struct FixFinder<'a> {
    project: &'a Project,
    linker: Linker,
    repo: Option<RepoName>,
    is_indexed: Cell<bool>,
}

impl<'a> FixFinder<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            linker: linker(project),
            repo: upstream::repo(project),
            is_indexed: Cell::new(false),
        }
    }

    pub fn fixes(&self, book: &TicketBook, ticket: &TicketKey, body: &Body) -> Result<Vec<Fix>> {
        let candidates = self.candidates(ticket, body);
        candidates.iter().filter_map(|candidate| self.locate(book, candidate).transpose()).collect()
    }

    pub fn candidates(&self, ticket: &TicketKey, body: &Body) -> Vec<Candidate> {
        let repo = ticket.on_github().map(|(repo, _)| repo).or_else(|| self.repo.clone());
        let linker = self.linker.within(repo);
        let comments = body.comments.iter().flat_map(|comment| {
            sentences(comment).into_iter().map(|sentence| (sentence, Some(comment.at)))
        });
        let links =
            body.remote_links.iter().map(|link| (format!("{} {}", link.title, link.url), None));
        let mut found: Vec<Candidate> = Vec::new();
        for (text, named_at) in comments.chain(links) {
            let called_a_fix = self.speaks_of_a_fix(&text);
            for change in changes(&linker, &text, called_a_fix) {
                match found.iter_mut().find(|known| known.change.is_same(&change)) {
                    Some(known) => known.called_a_fix |= called_a_fix,
                    None => found.push(Candidate { change, named_at, called_a_fix }),
                }
            }
        }
        found
    }

    fn speaks_of_a_fix(&self, text: &str) -> bool {
        let fix_words = &self.project.settings.tickets.fix_words;
        text.split(|letter: char| !letter.is_alphanumeric())
            .any(|word| fix_words.iter().any(|fix_word| fix_word.eq_ignore_ascii_case(word)))
    }

    fn locate(&self, book: &TicketBook, candidate: &Candidate) -> Result<Option<Fix>> {
        let (name, url, place) = match &candidate.change {
            Change::Number(key) if !book.is_pull(key) => return Ok(None),
            Change::Pull(key) | Change::Number(key) => {
                (key.to_string(), book.url(key), self.place_of_pull(book, key)?)
            }
            Change::Commit { hash, address } => {
                let (repo, url) = address.clone().unzip();
                (hash.clone(), url, self.place_of_commit(Some(hash), repo, None)?)
            }
        };
        let Place { merged, in_branch, why } = place;
        let Candidate { named_at, called_a_fix, .. } = *candidate;
        let why = format!("{name} {why}.");
        Ok(Some(Fix { name, url, named_at, called_a_fix, merged, in_branch, why }))
    }

    fn place_of_pull(&self, book: &TicketBook, key: &TicketKey) -> Result<Place> {
        let (has_merged, why) = match book.status(key) {
            TicketStatus::Unknown => (None, "has not been read, so it may or may not have merged"),
            TicketStatus::Open => (Some(false), "has not merged yet"),
            TicketStatus::Closed => (Some(false), "was closed without merging"),
            TicketStatus::Fixed => {
                let commit = book.facts(key).and_then(|facts| facts.merge_commit.as_deref());
                let repo = book.present_key(key).on_github().map(|(repo, _)| repo);
                return self.place_of_commit(commit, repo, Some(true));
            }
        };
        Ok(Place { merged: has_merged, in_branch: has_merged, why: why.to_owned() })
    }

    /// `merged` is what its pull request says, if it has one.
    fn place_of_commit(
        &self,
        hash: Option<&str>,
        repo: Option<RepoName>,
        merged: Option<bool>,
    ) -> Result<Place> {
        let in_branch = hash.map(|hash| self.branch_contains(hash)).transpose()?.flatten();
        let repos = self.repo.as_ref().zip(repo);
        let is_foreign = repos.is_some_and(|(own, its)| !own.eq_ignore_ascii_case(&its));
        let (branch, but) =
            (&self.project.branch, if merged == Some(true) { "has merged, but " } else { "" });
        let (merged, why) = match in_branch {
            Some(true) => (Some(true), format!("has merged, and is in {branch}")),
            Some(false) => (merged, format!("{but}is not in {branch}")),
            None if is_foreign => {
                (merged, format!("{but}is in another repository, so {branch} may not have it yet"))
            }
            None => (merged, format!("{but}is not in this clone of {branch}")),
        };
        Ok(Place { merged, in_branch, why })
    }

    /// Nothing, if this clone does not have the commit.
    fn branch_contains(&self, hash: &str) -> Result<Option<bool>> {
        let Project { store, repo, branch, .. } = self.project;
        let Some(commit) = repo.resolve(hash)? else { return Ok(None) };
        let commits = match self.is_indexed.replace(true) {
            true => CommitIndex::stored(store, branch),
            false => CommitIndex::refreshed(store, repo, branch)?,
        };
        commits.has(&commit).map(Some)
    }
}

impl Change {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Commit { hash: one, .. }, Self::Commit { hash: other, .. }) => {
                one.starts_with(other) || other.starts_with(one)
            }
            _ => self.key() == other.key(),
        }
    }

    pub fn key(&self) -> Option<&TicketKey> {
        match self {
            Self::Pull(key) | Self::Number(key) => Some(key),
            Self::Commit { .. } => None,
        }
    }
}

/// Where a change is. `why` follows its name.
struct Place {
    merged: Option<bool>,
    in_branch: Option<bool>,
    why: String,
}

/// Its prose. Pasted logs and quoted replies name changes that nobody is proposing.
fn sentences(comment: &Comment) -> Vec<String> {
    let blocks = comment.text.blocks.iter();
    let prose = blocks.filter(|block| !matches!(block, Block::Code { .. } | Block::Quote { .. }));
    prose
        .flat_map(|block| block.plain().split(". ").map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

/// A bare number or hash counts only where the text speaks of a fix.
fn changes(linker: &Linker, text: &str, called_a_fix: bool) -> Vec<Change> {
    let commit = regex!(
        r"(?x-u) https?://[\w.:-]+/([\w-]+/[\w.-]+)/(?:pull/\d+/)?commits?/([0-9a-f]{7,40})\b
        | (?:^|[\s(@])([0-9a-f]{7,40})(?:$|[\s).,;:])"
    );
    let pulls = linker.references(text).into_iter().filter_map(|found| match found.kind {
        ReferenceKind::Pull => Some(Change::Pull(found.key)),
        ReferenceKind::Number if called_a_fix => Some(Change::Number(found.key)),
        _ => None,
    });
    let commits = commit.captures_iter(text).filter_map(|found| match found.get(3) {
        Some(bare) => (called_a_fix && looks_like_a_hash(bare.as_str()))
            .then(|| Change::Commit { hash: bare.as_str().to_owned(), address: None }),
        None => Some(Change::Commit {
            hash: found[2].to_owned(),
            address: Some((found[1].into(), found[0].to_owned())),
        }),
    });
    pulls.chain(commits).collect()
}

/// Rules out build numbers, and words such as `effaced`.
fn looks_like_a_hash(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
        && word.contains(|letter: char| letter.is_ascii_alphabetic())
}
