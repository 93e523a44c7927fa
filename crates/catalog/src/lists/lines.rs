//! The dialect `lines`: one test on each line.

use std::ops::Range;

use unskip_model::Entry;

use super::rule::Fit;
use super::settings::{self, CommentRule};
use super::shape::{Added, New, Pair, Pairs, Reading, Wording, pair};
use super::template::{Template, Words};
use crate::edit::inexpressible;
use crate::limits::Budget;
use crate::lint::{entries, rules};
use crate::page::{self, Page};
use crate::text::{self, Splice};
use crate::{EditError, File, Problem};

/// A line of `#` signs that is this long parts sections.
const BANNER_LENGTH: usize = 10;

struct ListFile<'a> {
    page: Page<'a>,
    rows: Vec<Row>,
    /// For each row, the lines of the comment above its run.
    runs: Vec<Range<u32>>,
    /// The lines whose target no run has, and why.
    unknown: Vec<(usize, String)>,
}

/// A line that is neither empty nor a comment.
struct Row {
    /// Without its comment.
    range: Range<usize>,
    section: Section,
    /// Absent if it turns nothing off.
    entry: Option<Entry>,
    /// Where the line itself gives a reason that an edit may change.
    own_reason: Option<Range<usize>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Section {
    number: usize,
    is_permanent: bool,
}

/// What comes before a line's comment.
fn code<'t>(fit: &Fit, line: &'t str) -> &'t str {
    let mut starts = line.match_indices('#').map(|(at, _)| &line[..at]);
    let code = starts.find(|before| match fit.rule.settings.comments {
        Some(CommentRule::LineStart) => before.trim().is_empty(),
        Some(CommentRule::Anywhere) => true,
        _ => before.is_empty() || before.ends_with([' ', '\t']),
    });
    code.unwrap_or(line)
}

/// What a rule reads from a line, and where the reason stands in it.
fn words_in(fit: &Fit, code: &str) -> Option<(Words, Option<Range<usize>>)> {
    let Some(pattern) = fit.rule.pattern() else {
        return Some((Words::from([("test".into(), code.into())]), None));
    };
    let found = pattern.captures(code)?;
    let group = |name: &str| Some((name.to_owned(), found.name(name)?.as_str().trim().to_owned()));
    let groups = pattern.capture_names().flatten().filter_map(group);
    let words: Words = groups.filter(|(_, value)| !value.is_empty()).collect();
    words.contains_key("test").then(|| (words, found.name("reason").map(|it| it.range())))
}

fn forms(fit: &Fit) -> Vec<Template> {
    match fit.rule.pattern() {
        Some(_) => {
            settings::all(&fit.rule.settings.write).iter().map(|it| Template::text(it)).collect()
        }
        None => vec![Template::text("{test}")],
    }
}

/// A comment that was an entry explains nothing.
fn was_entry(fits: &[Fit], words: &str) -> bool {
    let is_id = words.split_once(".py::").is_some_and(|(file, rest)| {
        !file.contains(' ') && (rest.ends_with(']') || !rest.contains(' '))
    });
    let fits_pattern = |fit: &Fit| {
        let found = fit.rule.pattern().and_then(|_| words_in(fit, code(fit, words).trim()));
        // A loose pattern takes any sentence for a test.
        found.is_some_and(|(found, _)| found["test"] != words && found["test"].contains([':', '/']))
    };
    is_id || fits.iter().any(fits_pattern)
}

impl<'a> ListFile<'a> {
    fn parse(file: &'a File, fits: &[Fit]) -> Result<Self, Problem> {
        let text = file.text_in_lines()?;
        let title = fits[0].rule.settings.permanent_section.as_deref();
        let (mut rows, mut comments, mut start) = (Vec::new(), Vec::new(), 0);
        let (mut section, mut is_under_title) = (Section::default(), false);
        for whole in text.split_inclusive('\n') {
            let line = whole.trim_end();
            let (code, remark) = line.split_at(code(&fits[0], line).len());
            let (is_code, words) = (!code.trim().is_empty(), page::words_of(remark));
            is_under_title &= !is_code && !remark.is_empty();
            if is_code {
                let range =
                    start + code.len() - code.trim_start().len()..start + code.trim_end().len();
                rows.push(Row { range, section, entry: None, own_reason: None });
            } else if title.is_some_and(|title| words.contains(title)) {
                (section.is_permanent, is_under_title) = (true, true);
            }
            if !is_code && words.is_empty() && remark.len() >= BANNER_LENGTH {
                section = Section { number: section.number + 1, is_permanent: is_under_title };
            } else if !remark.is_empty() && (is_code || !was_entry(fits, words)) {
                comments.push(start + code.len()..start + line.len());
            }
            start += whole.len();
        }
        let page = Page::new(text, comments);
        let runs = page.runs(rows.iter().map(|row| &row.range));
        let mut list = Self { page, rows, runs, unknown: Vec::new() };
        list.read_rows(file, fits)?;
        Ok(list)
    }

    fn read_rows(&mut self, file: &File, fits: &[Fit]) -> Result<(), Problem> {
        let (page, mut budget) = (&self.page, Budget::of(file));
        let has_reason = |form: &Template| form.words().any(|word| word == "reason");
        let writes_reason: Vec<_> =
            fits.iter().map(|it| forms(it).iter().any(has_reason)).collect();
        for (at, (row, run)) in self.rows.iter_mut().zip(&self.runs).enumerate() {
            let code = &page.text[row.range.clone()];
            let read = |(fit, writes)| Some((fit, writes, words_in(fit, code)?));
            let Some((fit, writes, (mut words, reason))) =
                fits.iter().zip(&writes_reason).find_map(read)
            else {
                continue;
            };
            words.extend(fit.words.clone());
            let mut entry = fit.entry(file, page, &row.range, &words);
            let own = words.get("reason").map_or("", String::as_str);
            entry.reason = page::together([own, &page.words(run.clone().chain([entry.line]))]);
            let title = fits[0].rule.settings.permanent_section.as_ref();
            let title = title.filter(|_| row.section.is_permanent);
            entry.by_design = title.map(|title| format!("It is in the section \"{title}\"."));
            self.unknown.extend(fit.rule.unknown_value(&words).map(|why| (at, why)));
            let start = row.range.start;
            row.own_reason = reason.filter(|_| *writes).map(|it| start + it.start..start + it.end);
            row.entry = Some(budget.admit(entry)?);
        }
        Ok(())
    }

    fn line(&self, at: usize) -> u32 {
        self.page.line_at(self.rows[at].range.start)
    }

    /// The line above which an entry is added: at the end, but not among those that are by design
    /// or in a later section, which may be a bot's.
    fn free_line(&self) -> u32 {
        let open = self.rows.iter().find(|row| !row.section.is_permanent);
        let open = open.filter(|_| self.rows.iter().any(|row| row.section.is_permanent));
        let last =
            open.and_then(|first| self.rows.iter().rposition(|it| it.section == first.section));
        last.map_or(self.page.end(), |at| self.line(at) + 1)
    }
}

/// Whether a line reads back with these values.
fn says(fit: &Fit, line: &str, words: &Words) -> bool {
    let Some((read, _)) = words_in(fit, code(fit, line).trim()) else { return false };
    words.iter().all(|(word, value)| fit.words.contains_key(word) || read.get(word) == Some(value))
}

pub(super) fn read(file: &File, fits: &[Fit]) -> Result<Reading, Problem> {
    let ListFile { rows, unknown, .. } = ListFile::parse(file, fits)?;
    let finding = |(at, why): (usize, String)| {
        Some(entries::finding(&rules::INERT_LABEL, rows[at].entry.as_ref()?, why))
    };
    let findings = unknown.into_iter().filter_map(finding).collect();
    Ok(Reading { entries: rows.into_iter().filter_map(|row| row.entry).collect(), findings })
}

pub(super) fn remove(file: &File, fits: &[Fit], pairs: &Pairs) -> Result<File, EditError> {
    let list = ListFile::parse(file, fits)?;
    let goes = |at: usize| list.rows[at].entry.as_ref().is_some_and(|it| pairs.contains(&pair(it)));
    let lines = (0..list.rows.len()).filter(|&at| goes(at)).map(|at| list.line(at));
    let mut splices = list.page.delete_comments(&list.runs, goes);
    splices.extend(lines.map(|line| list.page.delete_lines(&(line..line + 1))));
    Ok(file.spliced(splices)?)
}

pub(super) fn add(file: &File, fits: &[Fit], new: &New) -> Result<Option<Added>, EditError> {
    let (list, forms) = (ListFile::parse(file, fits)?, forms(new.fit));
    if forms.is_empty() {
        let path = file.path();
        return inexpressible(format!("the settings for {path} have no `write` for a new line"));
    }
    let written = |words: &Words| {
        forms.iter().filter_map(|form| form.filled(words)).find(|it| says(new.fit, it, words))
    };
    let mut with_reason = new.words.clone();
    with_reason.insert("reason".into(), text::one_line(new.reason));
    let above = list.free_line();
    let (mut lines, is_inline) = match (written(&with_reason), written(new.words)) {
        (Some(line), _) => (vec![line], true),
        (_, Some(line)) => ([page::comment("#", new.reason), vec![line]].concat(), false),
        _ => return Ok(None),
    };
    // No comment that is there may come to speak for it.
    let last = (0..list.rows.len()).rfind(|&at| list.line(at) + 1 == above);
    let joins_run = is_inline && last.is_some_and(|at| !list.runs[at].is_empty());
    if joins_run || !list.page.above(above).is_empty() {
        lines.insert(0, String::new());
    }
    let file = file.spliced(vec![list.page.insert_lines(above, "", &lines)])?;
    Ok(Some(Added { file, notes: Vec::new() }))
}

pub(super) fn reword(
    file: &File,
    fits: &[Fit],
    of: Pair,
    wording: Wording,
) -> Result<File, EditError> {
    let list = ListFile::parse(file, fits)?;
    let (page, is_it) = (&list.page, |row: &Row| row.entry.as_ref().map(pair) == Some(of));
    let Some(at) = list.rows.iter().position(is_it) else { return Ok(file.clone()) };
    let (row, run, line) = (&list.rows[at], &list.runs[at], list.line(at));
    let mut code = page.text[row.range.clone()].to_owned();
    let mut words = wording.after(&page.words(run.clone().chain([line])));
    if let Some(own) = &row.own_reason {
        let with = |it: &str| {
            [&page.text[row.range.start..own.start], it, &page.text[own.end..row.range.end]]
                .concat()
        };
        let reason = text::one_line(&wording.after(&page.text[own.clone()]));
        let read = Words::from([("reason".into(), reason.clone())]);
        if fits.iter().any(|fit| says(fit, &with(&reason), &read)) {
            if !wording.replaces() {
                return Ok(file.spliced(vec![Splice::replace(own.clone(), reason)])?);
            }
            (code, words) = (with(&reason), String::new());
        } else if wording.replaces() {
            code = with("see the comment above");
        }
    }
    let lines = [page::comment("#", &words), vec![code]].concat();
    let is_shared = list.runs.iter().filter(|it| *it == run).count() > 1;
    let last = list.runs.iter().rposition(|it| it == run).unwrap_or(at);
    let indent = page.indent(line);
    // A comment speaks for the lines below it too, so one that is in a run moves to its end.
    Ok(file.spliced(match (is_shared, words.is_empty()) {
        (false, _) => vec![page.replace_lines(&(run.start..line + 1), indent, &lines)],
        (true, true) if run.is_empty() => {
            vec![page.replace_lines(&(line..line + 1), indent, &lines)]
        }
        (true, has_no_comment) => {
            let gap = Vec::from_iter(has_no_comment.then(String::new));
            let moved = page.insert_lines(list.line(last) + 1, indent, &[gap, lines].concat());
            vec![page.delete_lines(&(line..line + 1)), moved]
        }
    })?)
}
