//! What tickets' comments say to someone who decides about a test.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Target, TestName, TicketKey, TicketLink, TicketRole, Time, wording};
use unskip_store::{Store, tickets::Passage};
use unskip_triage::comments::{names_target, says_unfixed, warns};

use crate::{
    Result,
    sources::{
        meetings,
        tickets::{self, TicketBook},
    },
};

/// A comment that has to be read is never cut.
const MAX_CHARS: usize = 2000;
/// A ticket about a platform names it in most of its comments.
const MAX_NAMING_ONLY_THE_TARGET: usize = 5;

/// A comment, as it bears on one test on one target.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CommentCell {
    /// It may be the one that the cited ticket duplicates.
    pub ticket: TicketKey,
    pub author: Option<String>,
    /// `YYYY-MM-DD`, in UTC.
    pub date: String,
    pub at: Time,
    pub text: String,
    pub url: Option<String>,
    /// It was written since the last meeting.
    pub is_new: bool,
    pub names_test: bool,
    pub names_target: bool,
    /// Why it has to be read before the test is re-enabled.
    pub caution: Option<Caution>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CommentCaution")]
pub enum Caution {
    AfterClosing,
    Warns,
}

impl CommentCell {
    /// As `GPU-1, dev-1, 2026-11-20 (new, names the test)`.
    pub fn heading(&self) -> String {
        let marks = [
            (self.is_new, "new"),
            (self.caution == Some(Caution::Warns), "warns against re-enabling"),
            (self.caution == Some(Caution::AfterClosing), "after the ticket closed"),
            (self.names_test, "names the test"),
            (self.names_target, "names the target"),
        ];
        let marks = Vec::from_iter(marks.into_iter().filter_map(|(is, mark)| is.then_some(mark)));
        let marks =
            if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
        let author = self.author.as_ref().map(|name| format!(" {name},")).unwrap_or_default();
        format!("{},{author} {}{marks}", self.ticket, self.date)
    }
}

/// The comments of one cited ticket that bear on a test.
#[derive(Default)]
pub(crate) struct RelevantComments {
    pub latest: Option<CommentCell>,
    /// Newest first.
    pub others: Vec<CommentCell>,
}

/// The comments of some tickets, each read once. The default has none, for those who may read none.
#[derive(Default)]
pub(crate) struct Comments {
    /// By the cited key, newest first.
    by_ticket: HashMap<TicketKey, Vec<Comment>>,
    last_meeting: Option<Time>,
}

struct Comment {
    passage: Passage,
    at: Time,
    is_unskip_s: bool,
    is_after_closing: bool,
    warns: bool,
}

impl Comments {
    pub fn load<'a>(
        store: &Store,
        book: &TicketBook,
        cited: impl IntoIterator<Item = &'a TicketKey>,
    ) -> Result<Self> {
        let mut by_ticket = HashMap::new();
        for key in HashSet::<_>::from_iter(cited).into_iter().filter(|it| book.facts(it).is_some())
        {
            let mut all = Vec::new();
            for ticket in book.duplicate_chain(key) {
                let comments = store.ticket_comments(ticket)?.into_iter();
                all.extend(comments.filter_map(|it| Comment::new(it, book.closed_at(ticket))));
            }
            all.sort_by_key(|comment| comment.at);
            all.reverse();
            if let Some(last_word) = all.iter_mut().find(|comment| !comment.is_unskip_s) {
                last_word.warns |= says_unfixed(&last_word.passage.text);
            }
            by_ticket.insert(key.clone(), all);
        }
        let has_any = by_ticket.values().any(|all| !all.is_empty());
        let meetings = if has_any { meetings::list(store)? } else { Vec::new() };
        Ok(Self { by_ticket, last_meeting: meetings.first().map(|meeting| meeting.ended_at) })
    }

    pub fn relevant_to(
        &self,
        link: &TicketLink,
        test: &TestName,
        target: &Target,
    ) -> RelevantComments {
        // A placeholder's key belongs to some ticket about something else.
        let all = self.by_ticket.get(&link.key).filter(|_| link.role != TicketRole::Placeholder);
        let all = all.map_or(&[][..], Vec::as_slice);
        let last_word = all.iter().position(|comment| !comment.is_unskip_s);
        let is_about_it = matches!(link.role, TicketRole::Tracker | TicketRole::AwaitedPull);
        let (mut cells, mut room) = (Vec::new(), MAX_NAMING_ONLY_THE_TARGET);
        for (place, comment) in all.iter().enumerate() {
            let Passage { ticket, author, url, text, .. } = &comment.passage;
            let names_test = wording::names(text, test.case());
            let names_target = (place == 0 || room > 0 || names_test || comment.needs_reading())
                && names_target(text, target);
            let caution = if comment.warns && (is_about_it || names_test || names_target) {
                Some(Caution::Warns)
            } else {
                let is_own = link.decides_queue() || names_test;
                (comment.is_after_closing && is_own).then_some(Caution::AfterClosing)
            };
            if place > 0 && Some(place) != last_word && !names_test && caution.is_none() {
                if !names_target || room == 0 {
                    continue;
                }
                room -= 1;
            }
            cells.push(CommentCell {
                ticket: ticket.clone(),
                author: author.clone(),
                date: comment.at.date(),
                at: comment.at,
                text: tickets::cut(text, caution.map_or(MAX_CHARS, |_| usize::MAX)),
                url: url.clone(),
                is_new: self.last_meeting.is_some_and(|ended| comment.at > ended),
                names_test,
                names_target,
                caution,
            });
        }
        let mut cells = cells.into_iter();
        RelevantComments { latest: cells.next(), others: cells.collect() }
    }
}

impl Comment {
    fn new(passage: Passage, closed_at: Option<Time>) -> Option<Self> {
        let (at, is_unskip_s) = (passage.at?, passage.text.contains(tickets::SIGNATURE));
        let is_after_closing = !is_unskip_s && closed_at.is_some_and(|closed| at > closed);
        Some(Self { at, is_unskip_s, is_after_closing, warns: warns(&passage.text), passage })
    }

    fn needs_reading(&self) -> bool {
        self.warns || self.is_after_closing
    }
}
