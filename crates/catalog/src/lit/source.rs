//! The directives of a test, found as lit finds them, and the comments beside them.

use std::{collections::HashSet, ops::Range};

use itertools::Itertools;
use regex::{bytes, regex};
use unskip_model::{Kind, Target};

use super::{NOTHING, features};
use crate::{File, limits::LABELS, text::Lines};

/// A longer run of comment describes the test, and only its nearest lines can be a reason.
const MAX_REASON_LINES: usize = 8;

pub(super) struct Source<'a> {
    pub text: &'a str,
    pub lines: Lines<'a>,
    pub directives: Vec<Directive<'a>>,
    /// The last of the `RUN:` lines that open the test, and what stands before its keyword.
    pub run: Option<(u32, &'a str)>,
    /// The line of `END.`, past which lit reads nothing.
    pub end: Option<u32>,
}

pub(super) struct Directive<'a> {
    pub kind: Kind,
    pub line: u32,
    /// What stands before the keyword, such as `// `.
    pub marker: &'a str,
    /// Each item with its bytes.
    pub items: Vec<(&'a str, Range<usize>)>,
    /// One for each item.
    pub targets: Vec<Target>,
}

/// A line such as `XFAIL-TRACKER: URL`, which intel/llvm writes below a directive. lit ignores it.
pub(super) struct Annotation<'a> {
    pub line: u32,
    /// `UNSUPPORTED-INTENDED:`, which says that no fix is planned.
    pub is_intended: bool,
    words: &'a str,
}

pub(super) fn keyword(kind: Kind) -> &'static str {
    match kind {
        Kind::Requires => "REQUIRES",
        Kind::Xfail => "XFAIL",
        Kind::Unsupported | Kind::Disabled => "UNSUPPORTED",
    }
}

impl<'a> Source<'a> {
    pub fn may_have_directives(file: &File) -> bool {
        bytes::regex!("XFAIL:|REQUIRES:|UNSUPPORTED:").is_match(file.bytes())
    }

    pub fn scan(text: &'a str) -> Self {
        let lines = Lines::new(text);
        let mut source = Self { text, lines, directives: Vec::new(), run: None, end: None };
        let mut commands = Vec::new();
        for found in regex!(r"(RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|END\.).*").find_iter(text) {
            let line = source.lines.number_at(found.start());
            let marker = source.lines.before(found.start());
            let (word, rest) = found.as_str().split_once([':', '.']).unwrap_or_default();
            let kind = match word {
                "REQUIRES" => Kind::Requires,
                "UNSUPPORTED" => Kind::Unsupported,
                "XFAIL" => Kind::Xfail,
                "RUN" => {
                    if source.run.is_none_or(|(last, _)| last + 1 == line) {
                        source.run = Some((line, marker));
                    }
                    commands.push(rest);
                    continue;
                }
                _ if rest.trim().is_empty() => {
                    source.end = Some(line);
                    break;
                }
                _ => continue,
            };
            let items = items(rest, found.end() - rest.len());
            let target = |&(item, _): &(&str, _)| match kind {
                _ if item == NOTHING => item.into(),
                Kind::Requires => Target::from(item).in_order(),
                _ => features::target(item),
            };
            let targets = items.iter().map(target).collect();
            source.directives.push(Directive { kind, line, marker, items, targets });
        }
        let prefixes = check_prefixes(&commands);
        source.directives.retain(|it| !prefixes.contains(keyword(it.kind)));
        source
    }

    /// The lines of comment that speak for a directive, from top to bottom.
    ///
    /// One above a run of like directives speaks for them all. One between two belongs to the lower.
    pub fn reason_lines(&self, directive: &Directive) -> Vec<u32> {
        let is_prose = |line: &u32| prose(self.lines.get(*line), directive.marker).is_some();
        let is_alike = |line: &u32| self.at(*line).is_some_and(|it| it.kind == directive.kind);
        let above = (1..directive.line).rev().skip_while(is_alike).take_while(is_prose);
        let annotated = Vec::from_iter(self.annotations(directive).iter().map(|it| it.line));
        // Prose between a directive and its annotation is that directive's.
        let is_below = |line: &u32| is_prose(line) || annotated.contains(line);
        let run: Vec<u32> = (directive.line + 1..).take_while(is_below).collect();
        let is_followed = self.at(directive.line + 1 + run.len() as u32).is_some();
        let is_own = |line: &u32| !is_followed || annotated.last().is_some_and(|last| line < last);
        let below = run.into_iter().filter(is_own).take(MAX_REASON_LINES);
        let lines = above.take(MAX_REASON_LINES).chain(below).chain(annotated.clone());
        lines.sorted_unstable().dedup().collect()
    }

    /// One below a run of like directives speaks for them all.
    pub fn annotations(&self, directive: &Directive) -> Vec<Annotation<'a>> {
        let is_alike = |line: &u32| self.at(*line).is_some_and(|it| it.kind == directive.kind);
        let mut found = Vec::new();
        for line in (directive.line + 1..).skip_while(is_alike).take(MAX_REASON_LINES) {
            match self.annotation(line, directive.kind) {
                Some(annotation) => found.push(annotation),
                None if prose(self.lines.get(line), directive.marker).is_none() => break,
                None => {}
            }
        }
        found
    }

    fn annotation(&self, line: u32, kind: Kind) -> Option<Annotation<'a>> {
        let found =
            regex!(r"^(\W*)([A-Z]+)-(TRACKER|INTENDED):(.*)").captures(self.lines.get(line))?;
        let (_, [marker, word, what, words]) = found.extract();
        let is_own = is_comment_marker(marker) && word == keyword(kind) && self.at(line).is_none();
        is_own.then(|| Annotation { line, is_intended: what == "INTENDED", words: words.trim() })
    }

    fn at(&self, line: u32) -> Option<&Directive<'a>> {
        let index = self.directives.binary_search_by_key(&line, |it| it.line).ok()?;
        self.directives.get(index)
    }

    pub fn reason(&self, directive: &Directive) -> String {
        let lines = self.reason_lines(directive).into_iter();
        let annotated = |line| self.annotation(line, directive.kind).map(|it| it.words);
        let words = lines.filter_map(|line| {
            annotated(line).or_else(|| prose(self.lines.get(line), directive.marker))
        });
        words.collect::<Vec<_>>().join("\n")
    }

    /// Whether a check may count on what line something is, so that no line should move.
    pub fn counts_lines(&self) -> bool {
        let absolute = regex!(
            r"(?:[A-Z]{2}[\w-]*|\bCHECK\w*):.*(?::\d+:|(?i:\bline)\W{1,3}\d)|expected-[\w-]+ *@|@LINE|%\(line"
        );
        absolute.is_match(self.text)
    }

    /// The lines that make the test what it is: all but directives, and prose with these markers.
    pub fn test_proper(&self, markers: &[&str]) -> impl Iterator<Item = &'a str> {
        let is_aside = move |number: u32, line: &str| {
            let is_bare = |marker: &&str| is_comment_marker(marker) && line.trim() == marker.trim();
            self.directives.iter().any(|it| it.line == number && is_comment_marker(it.marker))
                || [Kind::Xfail, Kind::Unsupported]
                    .iter()
                    .any(|&it| self.annotation(number, it).is_some())
                || markers.iter().any(|it| is_bare(it) || prose(line, it).is_some())
        };
        (1..).zip(self.text.lines()).filter(move |&(at, it)| !is_aside(at, it)).map(|(_, it)| it)
    }
}

fn items(list: &str, mut offset: usize) -> Vec<(&str, Range<usize>)> {
    let mut items = Vec::new();
    for piece in list.splitn(LABELS + 1, ',') {
        let start = offset + piece.len() - piece.trim_start().len();
        let item = piece.trim();
        items.push((if item.is_empty() { NOTHING } else { item }, start..start + item.len()));
        offset += piece.len() + 1;
    }
    items
}

/// A test may give FileCheck a prefix that is also one of lit's keywords.
fn check_prefixes<'a>(commands: &[&'a str]) -> HashSet<&'a str> {
    let option = regex!(r#"-check-prefix(?:es)?[= ]+["']?([\w,-]+)"#);
    let lists = commands.iter().flat_map(|command| option.captures_iter(command));
    lists.filter_map(|list| list.get(1)).flat_map(|list| list.as_str().split(',')).collect()
}

/// Whether nothing but the start of a line comment, if that, stands before a keyword.
pub(super) fn is_comment_marker(marker: &str) -> bool {
    marker.trim().chars().all(|sign| "/;#!@*-".contains(sign)) && !marker.contains("/*")
}

/// The words of a comment that neither lit nor a checker acts on.
fn prose<'t>(line: &'t str, marker: &str) -> Option<&'t str> {
    let sign = marker.trim().chars().next().filter(|_| is_comment_marker(marker))?;
    let words = line.trim_start().strip_prefix(marker.trim())?.trim_start_matches(sign).trim();
    (!words.is_empty() && !is_instruction(words)).then_some(words)
}

pub(super) fn is_instruction(words: &str) -> bool {
    let acted_on = regex!(
        r"RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|END\.|CHECK[\w-]*:|expected-(?:error|warning|note|remark|no)|\\$"
    );
    let label = regex!(r"^(?:[A-Z][A-Z0-9_-]*|[a-z][\w-]*):(?:[^/]|$)");
    let remark = regex!(r"^(?i:TODO|FIXME|NOTE|BUG|XXX|[A-Z]{2,}-\d+):");
    acted_on.is_match(words) || (label.is_match(words) && !remark.is_match(words))
}
