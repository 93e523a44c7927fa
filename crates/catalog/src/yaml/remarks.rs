//! Which comments speak for which member of a list or map.
//!
//! A comment above a member is that member's reason, and a heading for the run of members below it.
//! A run ends at the next comment or blank line.

use std::ops::Range;

use unskip_model::{Entry, SourceLines, Target, TestName};

use crate::File;
use crate::page::{Comment, MAX_COMMENT_BYTES, MAX_EXCERPT_BYTES, Page};
use crate::text::Splice;

/// What the comments say about one member.
#[derive(Clone)]
pub(crate) struct Remark {
    pub reason: String,
    pub heading: Option<String>,
    pub line: u32,
    pub source: SourceLines,
}

impl Remark {
    pub fn entry(&self, file: &File, test: TestName, target: Target) -> Entry {
        let Self { reason, heading, line, source } = self.clone();
        Entry { reason, heading, source, ..file.entry(test, target, line) }
    }
}

impl Page<'_> {
    /// The comments directly above a line, without the file's header or items that are commented out.
    pub fn remarks_above(&self, line: u32) -> Vec<&Comment> {
        let lines = Some(self.above(line)).filter(|lines| lines.start > 1).unwrap_or_default();
        self.comments_on(lines).iter().filter(|it| !it.text.starts_with("- \"")).collect()
    }

    /// What stands above a line and at its end.
    pub fn remarks_around(&self, line: u32) -> String {
        joined(self.remarks_above(line).into_iter().chain(self.comment_after(line)))
    }

    /// The nearest line above that is neither blank nor a comment.
    pub fn code_above(&self, line: u32) -> u32 {
        let is_code =
            |&line: &u32| !matches!(self.lines.get(line).trim().get(..1), Some("#") | None);
        (1..line).rev().find(is_code).unwrap_or(line)
    }

    pub fn remarks_of(&self, members: &[Range<usize>]) -> Vec<Remark> {
        let mut remarks = Vec::with_capacity(members.len());
        for run in members.chunk_by(|left, right| self.adjoin(left, right)) {
            let above = self.remarks_above(self.line_at(run[0].start));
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
        let source = match self.lines.slice(first_line, last).len() <= MAX_EXCERPT_BYTES {
            true => self.lines.excerpt(first_line, last),
            false => SourceLines { first_line: line, text: self.text[member.clone()].to_owned() },
        };
        let reason = joined(above.iter().copied().chain(self.comment_after(last)));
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
            let above = self.remarks_above(self.line_at(first.start));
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
        let mut bare = runs.filter(|run| self.remarks_above(self.line_at(run[0].start)).is_empty());
        let after = bare.next_back().and_then(<[_]>::last).map(|last| self.line_at(last.end) + 1);
        after.or_else(|| Some(self.above(self.line_at(members.first()?.start)).start))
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
