//! Tickets' comments on what is about to be re-enabled. A pull request waits until its author has
//! been shown those that warn against it, or that came after their ticket closed.
//!
//! They go to the user's screen only: no description is made from them.

use std::{cmp::Reverse, collections::BTreeSet};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Disable, Entry, Target, TestName, TicketRole,
    wording::{count, list},
};
use unskip_store::records::comments_read;

use super::preview::digest;
use crate::{
    Error, Project, Result, Task,
    sources::tickets::{self, TicketBook},
    views::comments::{CommentCell, Comments},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PreviewComment {
    #[serde(flatten)]
    pub comment: CommentCell,
    /// The re-enabled tests that it bears on.
    pub tests: BTreeSet<TestName>,
    /// What to give [`mark_comments_read`] once it has been shown. Empty if it holds nothing up.
    pub unread: Vec<String>,
    /// The disables for which it is unread.
    #[serde(skip)]
    pub(crate) holds_up: Vec<(TestName, Target)>,
}

/// Those that have to be read first, and then the newest first.
pub(super) fn gather(project: &Project, lifted: &[Disable]) -> Result<Vec<PreviewComment>> {
    let book = TicketBook::load(project)?;
    let cited = lifted.iter().flat_map(|it| &it.links).map(|link| &link.key);
    let comments = Comments::load(&project.store, &book, cited)?;
    let read = project.store.get(comments_read())?.unwrap_or_default();
    let mut all = Vec::<PreviewComment>::new();
    for Disable { entry: Entry { test, target, .. }, links, .. } in lifted {
        for link in links {
            let bearing = comments.relevant_to(link, test, target);
            let mut cells = Vec::from_iter(bearing.latest.into_iter().chain(bearing.others));
            // The last word on the pull request that turned a test off is mostly a bot's.
            cells.retain(|it| {
                link.role != TicketRole::CitedPull || it.names_test || it.caution.is_some()
            });
            for cell in cells {
                let mark =
                    digest([&*cell.ticket, &cell.date, &cell.text, test, target])[..16].to_owned();
                let unread = (cell.caution.is_some() && !read.contains(&mark)).then_some(mark);
                let entry = entry_for(&mut all, cell);
                entry.tests.insert(test.clone());
                entry.holds_up.extend(unread.is_some().then(|| (test.clone(), target.clone())));
                entry.unread.extend(unread);
            }
        }
    }
    all.sort_by_key(|it| Reverse((it.comment.caution, it.comment.at)));
    if project.env.logs_are_public() {
        for PreviewComment { comment, .. } in &mut all {
            (comment.author, comment.text) = (None, "Its text is left out of this log.".to_owned());
        }
    }
    Ok(all)
}

/// Adds the comment, or adds to its entry what it says of one more disable.
fn entry_for(all: &mut Vec<PreviewComment>, cell: CommentCell) -> &mut PreviewComment {
    // One copy of a long comment may be cut.
    let start = |it: &CommentCell| String::from_iter(it.text.chars().take(200));
    let is_same = |it: &CommentCell| {
        (it.at, &it.ticket, &it.author) == (cell.at, &cell.ticket, &cell.author)
            && start(it) == start(&cell)
    };
    let place = all.iter().position(|it| is_same(&it.comment)).unwrap_or(all.len());
    if place == all.len() {
        let (tests, unread, holds_up) = Default::default();
        all.push(PreviewComment { comment: cell.clone(), tests, unread, holds_up });
    }
    let known = &mut all[place].comment;
    known.names_test |= cell.names_test;
    known.names_target |= cell.names_target;
    if cell.caution > known.caution {
        (known.caution, known.text) = (cell.caution, cell.text);
    }
    &mut all[place]
}

/// Notes that the user has been shown these comments, for the disables that they were shown with.
pub fn mark_comments_read(
    project: &Project,
    unread: impl IntoIterator<Item = String>,
) -> Result<()> {
    let mut new = unread.into_iter().peekable();
    if new.peek().is_none() || project.env.logs_are_public() {
        return Ok(());
    }
    project.store.transaction(|| {
        let mut read = project.store.get(comments_read())?.unwrap_or_default();
        read.extend(new);
        Ok(project.store.put(comments_read(), &read)?)
    })
}

/// It reads the tickets again first, since the comment that matters may be newer than the last sync.
pub(super) fn unread(
    project: &Project,
    lifted: &[Disable],
    task: &Task,
) -> Result<Vec<PreviewComment>> {
    let book = TicketBook::load(project)?;
    let deciding = lifted.iter().flat_map(|it| &it.links).filter(|link| link.decides_queue());
    let known: BTreeSet<_> =
        deciding.map(|link| link.key.clone()).filter(|key| book.is_visible(key)).collect();
    if !known.is_empty() {
        for outcome in tickets::refresh(project, &Vec::from_iter(known), task)? {
            if let Some(problem) = outcome.problem {
                task.warn(format!("Newer comments could not be looked for: {problem}"));
            }
        }
    }
    let mut comments = gather(project, lifted)?;
    comments.retain(|comment| !comment.unread.is_empty());
    Ok(comments)
}

/// The error quotes none of them, since it may be stored or logged.
pub(super) fn require_none(unread: &[PreviewComment]) -> Result<()> {
    if unread.is_empty() {
        return Ok(());
    }
    let tickets: BTreeSet<_> = unread.iter().map(|it| &it.comment.ticket).collect();
    let comments = count(unread.len(), "comment");
    Err(Error::refused(format!(
        "{comments} on {} must be read before this re-enable",
        list(tickets)
    ))
    .with_hint("Read what the preview shows. If it is still right to re-enable, ask again."))
}
