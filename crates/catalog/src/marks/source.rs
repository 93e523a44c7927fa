//! A test's source, with the comments that give the reason for a mark.

use std::ops::Range;

use tree_sitter::Node;
use unskip_model::{Entry, Kind, Matching, TestName};

use crate::{
    EVERYWHERE, File,
    references::cites_ticket,
    text::{self, Lines, Splice},
};

/// A longer run of comment describes the test, and only its nearest lines can be a reason.
const MAX_COMMENTS: usize = 12;

pub(super) struct Source<'a> {
    pub text: &'a str,
    pub lines: Lines<'a>,
    root: Node<'a>,
}

/// What a mark says, in either framework.
pub(super) struct Said {
    pub test: TestName,
    pub kind: Kind,
    pub condition: Option<String>,
    /// It is off under its condition, and runs otherwise.
    pub is_gate: bool,
    /// The reason that is part of the mark.
    pub reason: Option<String>,
    pub bytes: Range<usize>,
}

impl Said {
    pub fn target(&self) -> &str {
        self.condition.as_deref().unwrap_or(EVERYWHERE)
    }
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, root: Node<'a>) -> Self {
        Self { text, lines: Lines::new(text), root }
    }

    fn comment_that_ends(&self, line: u32) -> Option<Range<usize>> {
        let written = self.lines.get(line).trim_end();
        let last = self.lines.start(line) + written.len().checked_sub(1)?;
        let node = self.root.descendant_for_byte_range(last, last + 1)?;
        (node.kind() == "comment").then(|| node.start_byte()..last + 1)
    }

    pub fn of(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    /// The whole lines that some bytes are on.
    pub fn span(&self, bytes: &Range<usize>) -> Range<usize> {
        self.lines.span(self.lines.number_at(bytes.start), self.lines.number_at(bytes.end))
    }

    /// Those that have their lines to themselves, from top to bottom.
    pub fn comments_above(&self, offset: usize) -> Vec<Range<usize>> {
        let above = |offset| {
            let comment = self.comment_that_ends(self.lines.number_at(offset) - 1);
            comment.filter(|it| self.lines.before(it.start).trim().is_empty())
        };
        let run = std::iter::successors(above(offset), |below: &Range<usize>| above(below.start));
        let mut run: Vec<_> = run.take(MAX_COMMENTS).collect();
        run.reverse();
        run
    }

    /// A line of comment above the line of `offset`, and as far in.
    pub fn comment_above(&self, offset: usize, sign: &str, words: &str) -> Splice {
        let before = self.lines.before(offset);
        let indent = &before[..before.len() - before.trim_start().len()];
        // In C++, a last backslash would take the next line into the comment.
        let (words, end) = (text::one_line(words), text::line_end(self.text));
        let words = words.trim_end_matches(['\\', ' ']);
        Splice::insert(offset - before.len(), format!("{indent}{sign} {words}{end}"))
    }

    pub fn delete_comments_above(&self, offset: usize) -> Vec<Splice> {
        self.comments_above(offset).into_iter().map(|it| Splice::delete(self.span(&it))).collect()
    }

    /// A comment may be about the test and not the mark, so an edit leaves it.
    pub fn note_on_comment(&self, file: &File, said: &Said) -> Option<String> {
        let comment = self.comments_above(said.bytes.start).into_iter().next()?;
        let (path, comment) = (file.path(), self.text[comment].lines().next()?.trim());
        Some(format!("{path} still has the comment `{comment}`. Delete it if it is out of date."))
    }

    pub fn entry(&self, file: &File, said: &Said, matching: Matching) -> Entry {
        let [line, last] = [said.bytes.start, said.bytes.end].map(|at| self.lines.number_at(at));
        let above = self.comments_above(said.bytes.start);
        let first_line = above.first().map_or(line, |it| self.lines.number_at(it.start));
        let comments =
            above.into_iter().chain((line..=last).filter_map(|it| self.comment_that_ends(it)));
        let words = comments.flat_map(|it| self.text[it].lines()).map(without_signs);
        let words = said.reason.as_deref().into_iter().chain(words).filter(|it| !it.is_empty());
        let reason = words.collect::<Vec<_>>().join("\n");
        let gate = said.condition.as_ref().filter(|_| said.is_gate && !cites_ticket(&reason));
        Entry {
            matching,
            kind: said.kind,
            by_design: gate
                .map(|it| format!("It is a capability gate: the test runs unless `{it}` holds.")),
            reason,
            source: self.lines.excerpt(first_line, last),
            ..file.entry(said.test.clone(), said.target().into(), line)
        }
    }
}

/// The `#` of `#12` is no comment sign.
fn without_signs(line: &str) -> &str {
    let line = line.trim().trim_end_matches("*/");
    let words = line.trim_start_matches(['/', '*', '#']);
    if words.starts_with(|it: char| it.is_ascii_digit()) { line } else { words }.trim()
}
