//! Prefixes of no known form, such as the name of a stage or a container.
//!
//! Whatever stands before the line that opens a run, and before later lines too, is a label.

use regex::{Captures, Regex};
use unskip_model::pattern;

use super::{ctest_line, line::Line};
use crate::output::without_colour;

const MAX_BYTES: usize = 300;
/// A counter, a date, a time of day, or a span such as `13ms` or `1m2.5s`.
const NUMBER: &str = r" *[0-9]+(?:[-/.:,Thm][0-9]+)*(?:[mun]?s(?-u:\b))?";

pub(super) struct Label(Regex);

impl Label {
    /// What stands before the opening of a run in this line, if anything does.
    pub fn candidate(text: &str) -> Option<&str> {
        let opening = pattern!(concat!(
            r"(?:Test|Memory check) project (?:/|[A-Za-z]:)|\[==========\] Running [0-9]|",
            r"-- Testing: [0-9]|=+ test session starts =|Start testing: |Randomness seeded to: |~{79}"
        ));
        let prefix = &text[..opening.find(text)?.start()];
        (prefix.len() <= MAX_BYTES && prefix.ends_with([' ', '\t', '|', ':', '>', ']']))
            .then_some(prefix)
    }

    /// The label that `prefix` is, if the text that follows its line bears that out.
    pub fn learn(prefix: &str, following: &str) -> Option<Self> {
        let following = without_colour(following);
        let mut following = following.lines().map(|line| Line::parse(line).text);
        // `ctest --verbose` numbers its tests from 1, and `srun --label` its ranks from 0.
        let is_time = |rest: &str| pattern!("^[0-9]{2}").is_match(rest) && !prefix.contains(": ");
        let is_rank_zero = |text: &str| text.trim_start().starts_with("0: ");
        if ctest_line::verbose(prefix.trim_start()).is_some_and(|(_, rest)| !is_time(rest))
            && !is_rank_zero(prefix)
            && !following.clone().any(is_rank_zero)
        {
            return None;
        }
        let (whole, trimmed) = (shape(prefix), shape(prefix.trim_end()));
        let label = Self(Regex::new(&format!("^(?:{whole}|{trimmed}$)")).ok()?);
        following
            .any(|text| label.strip(text).is_some_and(|rest| !rest.is_empty()))
            .then_some(label)
    }

    pub fn strip<'a>(&self, text: &'a str) -> Option<&'a str> {
        Some(&text[self.0.find(text)?.end()..])
    }
}

/// Times and counters change from line to line. Digits in a name, as in `gfx942`, tell labels apart.
fn shape(prefix: &str) -> String {
    let has_words = prefix.contains(char::is_alphabetic);
    let piece = pattern!(&format!("(?<number>{NUMBER})|."));
    let shape = piece.replace_all(prefix, |found: &Captures| {
        let text = found[0].trim_start_matches(' ');
        let is_time = text.len() > 5 || text.contains(|c: char| !c.is_ascii_digit());
        if found.name("number").is_some() && (is_time || !has_words) {
            NUMBER.to_owned()
        } else {
            regex::escape(&found[0])
        }
    });
    shape.into_owned()
}
