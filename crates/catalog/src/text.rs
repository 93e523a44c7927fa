//! Lines, byte offsets and splices.

use std::ops::Range;

use itertools::Itertools;
use unskip_model::SourceLines;

/// A text, and where each of its lines starts. Lines are numbered from 1.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start(&self, number: u32) -> usize {
        self.boundary(number).min(self.text.len())
    }

    /// Where a splice above a line goes. Below the last line it is one more than the length, which
    /// [`apply`] takes to mean "after the line end", even where there is none.
    pub fn boundary(&self, number: u32) -> usize {
        self.starts.get(number.saturating_sub(1) as usize).copied().unwrap_or(self.text.len() + 1)
    }

    /// The bytes of the lines from `first` to `last`, with their line ends.
    pub fn span(&self, first: u32, last: u32) -> Range<usize> {
        self.start(first)..self.start(last + 1)
    }

    /// The lines from `first` to `last`, without the last line end.
    pub fn slice(&self, first: u32, last: u32) -> &'a str {
        self.text[self.span(first, last)].trim_end_matches(['\r', '\n'])
    }

    pub fn get(&self, number: u32) -> &'a str {
        self.slice(number, number)
    }

    pub fn excerpt(&self, first_line: u32, last: u32) -> SourceLines {
        SourceLines { first_line, text: self.slice(first_line, last).replace("\r\n", "\n") }
    }

    /// What stands on a line before an offset.
    pub fn before(&self, offset: usize) -> &'a str {
        &self.text[self.start(self.number_at(offset))..offset]
    }

    pub fn column_at(&self, offset: usize) -> usize {
        offset - self.start(self.number_at(offset))
    }
}

/// The number of the line that an offset is in, where only one is wanted.
pub(crate) fn line_at(text: impl AsRef<[u8]>, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', text.as_ref()).take_while(|&at| at < offset).count() as u32 + 1
}

/// Replaces some bytes of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }
}

/// Applies splices, whose deletions may overlap. They may treat every line as ended: a text with
/// no final line end is lent one, which is taken back afterwards.
pub(crate) fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    let lent = if text.ends_with('\n') { "" } else { line_end(text) };
    let source = [text, lent].concat();
    let past_end = |at: usize| if at > text.len() { source.len() } else { at };
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut result = String::with_capacity(source.len());
    let mut copied = 0;
    for Splice { range, text } in splices {
        result.push_str(&source[copied..past_end(range.start).max(copied)]);
        result.push_str(&text);
        copied = past_end(range.end).max(copied);
    }
    result.push_str(&source[copied..]);
    if !lent.is_empty() {
        result.truncate(
            result
                .strip_suffix('\n')
                .map_or(result.len(), |rest| rest.strip_suffix('\r').unwrap_or(rest).len()),
        );
    }
    result
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The line end of a text's last whole line.
pub(crate) fn line_end(text: &str) -> &'static str {
    if text.rfind('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// Text that fits in a comment: whatever could end a line, or cannot be printed, becomes a space.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || is_unprintable(letter));
    words.filter(|word| !word.is_empty()).join(" ")
}

/// Whether a key stands in a text whole, so that `GPU-1` is not found in `GPU-12`.
pub(crate) fn has_word(text: &str, word: &str) -> bool {
    text.split(word).skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric))
}

pub(crate) fn is_unprintable(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Up to three names that `typed` may be a misspelling or a part of, the nearest first.
pub(crate) fn near<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let squash = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let typed = squash(typed);
    let close = |name: &'a str| {
        let squashed = squash(name);
        let distance = strsim::osa_distance(&typed, &squashed);
        let is_part = typed.len() > 2 && squashed.contains(&typed);
        (distance <= 1 + typed.len() / 5 || is_part).then_some((distance, name))
    };
    let scored = names.into_iter().filter(|name| typed.len() <= name.len() * 2).filter_map(close);
    scored.sorted_unstable().dedup().take(3).map(|(_, name)| name.to_owned()).collect()
}
