//! Jira keys.

use std::{cell::LazyCell, ops::Range};

use regex::{Regex, regex};
use unskip_model::{TicketKey, pattern};

use super::{Reference, ReferenceKind};

fn any_key() -> &'static Regex {
    regex!(r"([A-Za-z][A-Za-z0-9_]*)-([0-9]+)")
}

/// `rocm-1016` is a ticket, and `rocm-7` is a release.
const FEWEST_DIGITS_IN_LOWER_CASE: usize = 4;

pub(super) fn references(text: &str, projects: &[String]) -> Vec<Reference> {
    let mut found = Vec::new();
    let declared = LazyCell::new(|| declarations(text));
    for captures in any_key().captures_iter(text) {
        let (whole, [word, number]) = captures.extract();
        let end = captures.get_match().end();
        let (before, after) = (&text[..end - whole.len()], &text[end..]);
        if continues_a_word_or_version(after) {
            continue;
        }
        let vouched_for = || {
            before.ends_with("/browse/") || declared.iter().any(|line| line.contains(&(end - 1)))
        };
        let project = listed_project(before, word, number, projects)
            .or_else(|| (is_upper_case(word) && vouched_for()).then_some(word));
        let Some(project) = project else { continue };
        let start = end - number.len() - 1 - project.len();
        found.push(reference(project, number, start..end));
        found.extend(abbreviated(project, number.len(), text, end));
    }
    found
}

/// A key of any project, in any letter case, and nothing else.
pub(super) fn whole_key(text: &str) -> Option<TicketKey> {
    any_key().find(text).filter(|key| key.len() == text.len()).map(|_| text.to_uppercase().into())
}

pub(super) fn unfilled<'a>(text: &'a str, projects: &[String]) -> Option<&'a str> {
    let unfilled = regex!(r"([A-Z][A-Z0-9_]*)-(?:(?i-u:X+|N{2,}|TBD|TODO)(?-u:\b)|\?+)");
    unfilled
        .captures_iter(text)
        .find(|captures| projects.iter().any(|project| project.eq_ignore_ascii_case(&captures[1])))
        .map(|captures| captures.get_match().as_str())
}

fn listed_project<'a>(
    before: &str,
    word: &'a str,
    number: &str,
    projects: &[String],
) -> Option<&'a str> {
    // A branch name joins its words with underscores: `fix_SWDEV-12`.
    let spelled = [word, word.rsplit('_').next()?]
        .into_iter()
        .find(|spelled| projects.iter().any(|project| project.eq_ignore_ascii_case(spelled)))?;
    let in_a_path = before.ends_with('/');
    (is_upper_case(spelled) || (number.len() >= FEWEST_DIGITS_IN_LOWER_CASE && !in_a_path))
        .then_some(spelled)
}

/// The keys after `JIRA ID:`, on its line or below it, which may be of any project.
fn declarations(text: &str) -> Vec<Range<usize>> {
    let declaration = pattern!(concat!(
        r"(?m)^[ \t#*_>-]*(?i-u:(?:JIRA|ISSUE)[ _-]?IDs?|JIRA(?: tickets?)?)[ \t*_]*(?::|\r?$)",
        r"(?:(?:[ \t\r\n*_`,;&/\[\]()-]|and)*[A-Z][A-Z0-9_]+-[0-9]+)+",
    ));
    declaration.find_iter(text).map(|found| found.range()).collect()
}

/// The rest of `AIRUNTIME-2335/2336/2337`. Numbers of another length are dates or counts.
fn abbreviated(project: &str, digits: usize, text: &str, mut end: usize) -> Vec<Reference> {
    let mut found = Vec::new();
    while let Some(rest) = text[end..].strip_prefix('/') {
        let length = rest.bytes().take_while(u8::is_ascii_digit).count();
        if length != digits || continues_a_word_or_version(&rest[length..]) {
            break;
        }
        let start = end + 1;
        end = start + length;
        found.push(reference(project, &rest[..length], start..end));
    }
    found
}

fn reference(project: &str, number: &str, range: Range<usize>) -> Reference {
    let key = format!("{}-{number}", project.to_ascii_uppercase()).into();
    Reference { key, range, kind: ReferenceKind::Issue }
}

/// `ROCM-7x` and `ROCM-6.4` are releases.
fn continues_a_word_or_version(after: &str) -> bool {
    match after.as_bytes() {
        [b'.', b'x'] | [b'.', b'x', b' ', ..] => true,
        [b'.', next, ..] => next.is_ascii_digit(),
        [next, ..] => next.is_ascii_alphabetic(),
        [] => false,
    }
}

fn is_upper_case(word: &str) -> bool {
    !word.bytes().any(|byte| byte.is_ascii_lowercase())
}
