//! A file's lines and comments, and which comment speaks for which line.
//!
//! A comment speaks for the run of lines below it, which ends at the next comment or empty line.

use std::ops::Range;

use unskip_model::SourceLines;

use crate::text::{self, Lines, Splice};

/// A longer line holds a whole list, and would be copied for each of its members.
pub(crate) const MAX_EXCERPT_BYTES: usize = 2_000;
/// A comment is copied for each line below it, so only the start of a longer one is kept.
pub(crate) const MAX_COMMENT_BYTES: usize = 8 << 10;

pub(crate) struct Page<'a> {
    pub text: &'a str,
    pub lines: Lines<'a>,
    /// In the order of the text, and at most one on a line.
    pub comments: Vec<Comment>,
}

#[derive(Debug, Clone)]
pub(crate) struct Comment {
    /// From its marker to the end of the line.
    pub range: Range<usize>,
    /// Without its marker.
    pub text: String,
    pub line: u32,
    /// Whether nothing else stands on its line.
    pub alone: bool,
}

/// A comment without its marker.
pub(crate) fn words_of(comment: &str) -> &str {
    comment.strip_prefix("//").unwrap_or(comment).trim_start_matches('#').trim()
}

impl<'a> Page<'a> {
    /// Each comment runs from its marker to the end of its line.
    pub fn new(text: &'a str, comments: impl IntoIterator<Item = Range<usize>>) -> Self {
        let lines = Lines::new(text);
        let comment = |Range { start, end }| {
            let written = text[start..end].trim_end();
            Comment {
                range: start..start + written.len(),
                text: words_of(written).to_owned(),
                line: lines.number_at(start),
                alone: lines.before(start).trim().is_empty(),
            }
        };
        let comments = comments.into_iter().map(comment).collect();
        Self { text, lines, comments }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.number_at(offset)
    }

    pub fn indent(&self, line: u32) -> &'a str {
        let written = self.lines.get(line);
        &written[..written.len() - written.trim_start().len()]
    }

    pub fn line_end(&self) -> &'static str {
        text::line_end(self.text)
    }

    /// The line before which an addition ends the file.
    pub fn end(&self) -> u32 {
        let last = self.line_at(self.text.len());
        last + u32::from(!self.lines.get(last).is_empty())
    }

    pub fn comments_on(&self, lines: Range<u32>) -> &[Comment] {
        let rest = &self.comments[self.comments.partition_point(|it| it.line < lines.start)..];
        &rest[..rest.partition_point(|it| it.line < lines.end)]
    }

    pub fn comment_on(&self, line: u32) -> Option<&Comment> {
        self.comments_on(line..line + 1).first()
    }

    /// The lines of comment directly above a line.
    pub fn above(&self, line: u32) -> Range<u32> {
        let is_comment = |&line: &u32| self.comment_on(line).is_some_and(|it| it.alone);
        (1..line).rev().take_while(is_comment).last().unwrap_or(line)..line
    }

    /// The comment after the code of a line.
    pub fn comment_after(&self, line: u32) -> Option<&Comment> {
        self.comment_on(line).filter(|it| !it.alone)
    }

    /// The bytes of that comment, with the spaces before it.
    pub fn trailing(&self, line: u32) -> Option<Range<usize>> {
        self.comment_after(line).map(|it| self.code_end(line)..it.range.end)
    }

    /// Where a line ends, before any comment.
    pub fn code_end(&self, line: u32) -> usize {
        let before = self.comment_after(line).map(|it| self.lines.before(it.range.start));
        self.lines.start(line) + before.unwrap_or(self.lines.get(line)).trim_end().len()
    }

    /// What the comments on these lines say. A licence says nothing about a test.
    pub fn words(&self, lines: impl IntoIterator<Item = u32>) -> String {
        let comments = lines.into_iter().filter_map(|line| self.comment_on(line));
        let mut all = String::new();
        for words in comments.map(|it| it.text.as_str()) {
            if all.len() > MAX_COMMENT_BYTES {
                break;
            }
            if !words.is_empty() && !["Copyright", "SPDX-"].iter().any(|it| words.starts_with(it)) {
                all.extend([if all.is_empty() { "" } else { "\n" }, words]);
            }
        }
        all.truncate(all.floor_char_boundary(MAX_COMMENT_BYTES));
        all
    }

    /// For each of these places, in the order of the text, the lines of the comment above its run.
    /// They are empty if there is none, and the same for all of a run.
    pub fn runs<'r>(&self, places: impl Iterator<Item = &'r Range<usize>>) -> Vec<Range<u32>> {
        let (mut runs, mut last_line) = (Vec::<Range<u32>>::new(), 0);
        for place in places {
            let line = self.line_at(place.start);
            runs.push(match runs.last() {
                Some(run) if line <= last_line + 1 => run.clone(),
                _ => self.above(line),
            });
            last_line = self.line_at(place.end);
        }
        runs
    }

    /// Its lines, with the comment directly above.
    pub fn excerpt(&self, place: &Range<usize>) -> SourceLines {
        let (line, last) = (self.line_at(place.start), self.line_at(place.end));
        for first in [self.above(line).start, line] {
            if self.lines.slice(first, last).len() <= MAX_EXCERPT_BYTES {
                return self.lines.excerpt(first, last);
            }
        }
        let text = &self.text[place.clone()];
        let text = text[..text.floor_char_boundary(MAX_EXCERPT_BYTES)].to_owned();
        SourceLines { first_line: line, text }
    }

    pub fn joined(&self, indent: &str, lines: &[String]) -> String {
        let indent = |line: &str| if line.is_empty() { "" } else { indent };
        lines.iter().flat_map(|line| [indent(line), line, self.line_end()]).collect()
    }

    /// Puts lines in place of others, which may be none.
    pub fn replace_lines(&self, old: &Range<u32>, indent: &str, new: &[String]) -> Splice {
        let range = self.lines.boundary(old.start)..self.lines.boundary(old.end);
        Splice::replace(range, self.joined(indent, new))
    }

    pub fn insert_lines(&self, above: u32, indent: &str, lines: &[String]) -> Splice {
        self.replace_lines(&(above..above), indent, lines)
    }

    pub fn delete_lines(&self, lines: &Range<u32>) -> Splice {
        self.replace_lines(lines, "", &[])
    }

    /// Deletes the comment of each run of which nothing stays.
    pub fn delete_comments(
        &self,
        runs: &[Range<u32>],
        goes: impl Fn(usize) -> bool,
    ) -> Vec<Splice> {
        let runs: Vec<_> = runs.iter().enumerate().collect();
        let gone = runs.chunk_by(|one, next| one.1 == next.1);
        let gone = gone.filter(|run| !run[0].1.is_empty() && run.iter().all(|it| goes(it.0)));
        gone.map(|run| self.delete_lines(run[0].1)).collect()
    }
}

/// A text as lines of comment.
pub(crate) fn comment(marker: &str, words: &str) -> Vec<String> {
    let lines = words.lines().map(text::one_line).filter(|line| !line.is_empty());
    lines.map(|line| format!("{marker} {line}")).collect()
}

/// Those that are not empty, each on a line of its own.
pub(crate) fn together<const N: usize>(texts: [&str; N]) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}
