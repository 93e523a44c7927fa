//! Catch2 wraps what it prints, and so puts the halves of a long secret on two lines.

use std::ops::Range;

/// It breaks after one of these, and else in mid-word with a hyphen at the full width.
const BREAKS: [char; 9] = ['.', ',', ':', ';', '+', '-', '=', '&', '/'];
const FULL_WIDTH: usize = 79;

/// A text with its wrapped lines put together again.
pub(crate) struct Joined {
    pub text: String,
    /// Where each line starts here, and in the original.
    starts: Vec<(usize, usize)>,
}

impl Joined {
    /// None if no line looks wrapped.
    pub fn of(original: &str) -> Option<Self> {
        original.find("\n  ")?;
        let mut joined = Self { text: String::new(), starts: Vec::new() };
        let (mut start, mut continues) = (0, false);
        for line in original.split_inclusive('\n') {
            let indent =
                if continues { line.len() - line.trim_start_matches(' ').len() } else { 0 };
            joined.starts.push((joined.text.len(), start + indent));
            start += line.len();
            let words = line.trim_end_matches(['\r', '\n']);
            let rest = original[start..].strip_prefix("  ").unwrap_or_default();
            // A line is wrapped only where its next word would not have fitted.
            let next_word = rest.trim_start_matches(' ').split(char::is_whitespace).next();
            let overflows = words.len() + next_word.map_or(0, str::len) >= FULL_WIDTH - 1;
            continues = line.starts_with("  ") && words.ends_with(BREAKS) && overflows;
            continues &= !rest.is_empty();
            let kept = match words.strip_suffix('-') {
                Some(words) if continues && words.len() + 1 == FULL_WIDTH => words,
                _ if continues => words,
                _ => line,
            };
            joined.text += &kept[indent..];
        }
        (joined.text.len() < original.len()).then_some(joined)
    }

    /// Where a part of the joined text is in the original.
    pub fn origin(&self, part: Range<usize>) -> Range<usize> {
        let of_byte = |at: usize| {
            let (here, there) = self.starts[self.starts.partition_point(|it| it.0 <= at) - 1];
            there + at - here
        };
        of_byte(part.start)..of_byte(part.end - 1) + 1
    }
}
