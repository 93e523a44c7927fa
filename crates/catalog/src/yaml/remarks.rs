//! Which comments speak for which member of a list or map.
//!
//! A comment above a member is that member's reason, and a heading for the run of members below it.
//! A run ends at the next comment or blank line.

use std::collections::HashMap;
use std::ops::Range;

use unskip_model::SourceLines;

use super::write::Writer;
use super::{Comment, Document};
use crate::text::{Lines, Splice};

/// A longer line holds a whole list, and would be copied for each of its members.
const MAX_EXCERPT_BYTES: usize = 2_000;

/// A comment is copied for each member below it, so only the start of a longer one is kept.
const MAX_COMMENT_BYTES: usize = 8 << 10;

pub(crate) struct Remarks<'a> {
    pub text: &'a str,
    pub lines: Lines,
    by_line: HashMap<u32, &'a Comment>,
}

/// What the comments say about one member.
#[derive(Clone)]
pub(crate) struct Remark {
    pub reason: String,
    pub heading: Option<String>,
    pub line: u32,
    pub source: SourceLines,
}

impl<'a> Remarks<'a> {
    pub fn new(text: &'a str, document: &'a Document) -> Self {
        let by_line = document.comments.iter().map(|comment| (comment.line, comment)).collect();
        Self { text, lines: Lines::new(text.as_bytes()), by_line }
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { text: self.text, lines: &self.lines }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.number_at(offset)
    }

    pub fn written(&self, line: u32) -> &'a str {
        self.lines.slice(self.text, line, line)
    }

    pub fn indent(&self, line: u32) -> usize {
        self.written(line).len() - self.written(line).trim_start().len()
    }

    pub fn trailing(&self, line: u32) -> Option<&'a Comment> {
        self.by_line.get(&line).copied().filter(|comment| !comment.alone)
    }

    /// The first of the comment lines directly above a line, or else that line.
    pub fn top(&self, line: u32) -> u32 {
        let is_comment = |line: &u32| self.by_line.get(line).is_some_and(|comment| comment.alone);
        (1..line).rev().take_while(is_comment).last().unwrap_or(line)
    }

    /// The comments directly above a line, without the file's header or items that are commented out.
    pub fn above(&self, line: u32) -> Vec<&'a Comment> {
        let lines = Some(self.top(line)).filter(|&top| top > 1).unwrap_or(line)..line;
        let comments = lines.filter_map(|line| self.by_line.get(&line).copied());
        comments.filter(|comment| !comment.text.starts_with("- \"")).collect()
    }

    /// What stands above a line and at its end.
    pub fn around(&self, line: u32) -> String {
        joined(self.above(line).into_iter().chain(self.trailing(line)))
    }

    /// The nearest line above that is neither blank nor a comment.
    pub fn code_above(&self, line: u32) -> u32 {
        let is_code = |&line: &u32| !matches!(self.written(line).trim().get(..1), Some("#") | None);
        (1..line).rev().find(is_code).unwrap_or(line)
    }

    pub fn of_members(&self, members: &[Range<usize>]) -> Vec<Remark> {
        let mut remarks = Vec::with_capacity(members.len());
        for run in members.chunk_by(|left, right| self.adjoin(left, right)) {
            let above = self.above(self.line_at(run[0].start));
            remarks.push(self.remark(&run[0], &above));
            let heading = Some(joined(above)).filter(|heading| !heading.is_empty());
            let below = |member| Remark { heading: heading.clone(), ..self.remark(member, &[]) };
            remarks.extend(run[1..].iter().map(below));
        }
        remarks
    }

    fn remark(&self, member: &Range<usize>, above: &[&Comment]) -> Remark {
        let (line, last) = (self.line_at(member.start), self.line_at(member.end));
        let first_line = above.first().map_or(line, |comment| comment.line);
        let text = self.lines.slice(self.text, first_line, last);
        let source = match text.len() <= MAX_EXCERPT_BYTES {
            true => SourceLines { first_line, text: text.to_owned() },
            false => SourceLines { first_line: line, text: self.text[member.clone()].to_owned() },
        };
        let reason = joined(above.iter().copied().chain(self.trailing(last)));
        Remark { reason, heading: None, line, source }
    }

    /// Deletes the comments above each run whose members all go, and notes those that lose their first.
    pub fn remove_headings(
        &self,
        members: &[(Range<usize>, bool)],
        notes: &mut Vec<String>,
    ) -> Vec<Splice> {
        let mut splices = Vec::new();
        for run in members.chunk_by(|(left, _), (right, _)| self.adjoin(left, right)) {
            let [(first, true), rest @ ..] = run else { continue };
            let above = self.above(self.line_at(first.start));
            if rest.iter().all(|(_, goes)| *goes) {
                splices.extend(above.iter().map(|comment| self.writer().delete_comment(comment)));
            } else if let Some(Comment { text, line, .. }) = above.first() {
                notes.push(format!(
                    "The comment at line {line} stays, since other entries follow it: {text}"
                ));
            }
        }
        splices
    }

    /// The line above which a new member comes under no heading, as late as that can be.
    pub fn free_line(&self, members: &[Range<usize>]) -> Option<u32> {
        let runs = members.chunk_by(|left, right| self.adjoin(left, right));
        let mut bare = runs.filter(|run| self.above(self.line_at(run[0].start)).is_empty());
        let after = bare.next_back().and_then(<[_]>::last).map(|last| self.line_at(last.end) + 1);
        after.or_else(|| Some(self.top(self.line_at(members.first()?.start))))
    }

    fn adjoin(&self, left: &Range<usize>, right: &Range<usize>) -> bool {
        self.line_at(right.start) <= self.line_at(left.end) + 1
    }
}

fn joined<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> String {
    let texts = comments.into_iter().map(|comment| comment.text.as_str());
    let mut text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
    text.truncate(text.floor_char_boundary(MAX_COMMENT_BYTES));
    text.shrink_to_fit();
    text
}
