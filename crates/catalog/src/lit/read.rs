//! Turns a suite's directives and gates into entries.

use std::{ops::RangeInclusive, sync::Arc};

use itertools::Itertools;
use unskip_model::{Blocker, Entry, Kind, Matching, TestName};

use super::NOTHING;
use super::config::Config;
use super::features::{always_holds, can_hold};
use super::gate::{Basis, Gate};
use super::source::{Directive, Source, keyword};
use super::suite::{self, Governed, Suite};
use crate::file::LONE_CR;
use crate::limits::{Budget, LABELS};
use crate::references::cites_ticket;
use crate::text::{self, Lines};
use crate::{EVERYWHERE, Evaluation, File, Part, Problem};

pub(super) fn evaluate(files: &[&File]) -> Evaluation {
    let suite = Suite::new(files);
    let part = |&file: &&File| {
        let configs = suite.configs_of(file)?;
        Some(if suite::is_config(file) {
            Arc::new(of_config(file, &suite.governed_by(&configs)))
        } else {
            file.memo(&configs, || {
                of_test(file, &suite.governed_by(&configs)).unwrap_or_else(Part::from)
            })
        })
    };
    files.iter().filter_map(part).collect()
}

fn of_test(file: &File, governed: &Governed) -> Result<Part, Problem> {
    let tests = vec![TestName::from(governed.name(file))];
    if !Source::may_have_directives(file) {
        return Ok(Part { tests, ..Part::default() });
    }
    // lit reads bytes, and some tests are not UTF-8 on purpose.
    let text = String::from_utf8_lossy(file.bytes());
    let source = Source::scan(text.trim_start_matches('\u{feff}'));
    let (mut listed, mut budget) = (Vec::new(), Budget::of(file));
    for directive in &source.directives {
        if listed.len() + directive.items.len() > LABELS {
            return Err(file.problem(directive.line, format!("more than {LABELS} features")));
        }
        if directive.items.iter().any(|(item, _)| item.contains('\r')) {
            return Err(file.problem(directive.line, LONE_CR));
        }
        for item in 0..directive.items.len() {
            listed.push(budget.admit(of_item(file, &source, directive, item, governed))?);
        }
    }
    // A test that does not run cannot fail as expected.
    listed.sort_by_key(|entry| entry.kind == Kind::Xfail);
    let gates: Vec<_> = governed.configs().flat_map(|(by, it)| gates(by, it, governed)).collect();
    let with_blockers = |entry: &Entry| {
        let blockers = listed.iter().chain(&gates).filter_map(|other| blocker(entry, other));
        Entry { blockers: blockers.collect(), ..entry.clone() }
    };
    let entries = listed.iter().unique_by(|entry| &entry.target).map(with_blockers).collect();
    Ok(Part { entries, tests, problems: Vec::new() })
}

fn of_item(
    file: &File,
    source: &Source,
    directive: &Directive,
    item: usize,
    governed: &Governed,
) -> Entry {
    let around = source.reason_lines(directive);
    let first_line = around.first().map_or(directive.line, |&it| it.min(directive.line));
    let last_line = around.last().map_or(directive.line, |&it| it.max(directive.line));
    let entry = Entry {
        line: directive.line,
        reason: source.reason(directive),
        source: source.lines.excerpt(first_line, last_line),
        ..blank(file, governed.name(file), directive.kind, &directive.targets[item])
    };
    let hidden = governed.hides(file).map(|why| format!("lit never finds this file: {why}."));
    let judged = match directive.kind {
        Kind::Unsupported => {
            unsupported(entry, directive.items[item].0, source, directive, governed)
        }
        _ => by_feature(entry, governed),
    };
    Entry { inert: hidden.or(judged.inert), ..judged }
}

/// `UNSUPPORTED:` is debt if it leaves the test nowhere to run or cites a ticket, and else a gate.
fn unsupported(
    entry: Entry,
    item: &str,
    source: &Source,
    directive: &Directive,
    governed: &Governed,
) -> Entry {
    // An older lit has no `*`. Whoever writes `true` has a lit that knows it, whatever the config's name.
    let is_known = entry.target == EVERYWHERE
        && (item != EVERYWHERE || governed.is_newer_lit() || governed.defines(item));
    let judged = if is_known { entry } else { by_feature(entry, governed) };
    let annotations = source.annotations(directive);
    if judged.inert.is_some() {
        return judged;
    } else if annotations.iter().any(|it| it.is_intended) {
        return Entry { by_design: None, ..judged };
    }
    let all = source.directives.iter().filter(|it| it.kind == Kind::Unsupported);
    let all: Vec<_> = all.flat_map(|it| &it.items).map(|(item, _)| *item).collect();
    let is_debt = is_known
        || !annotations.is_empty()
        || cites_ticket(&judged.reason)
        || (all.len() > 1
            && !all.iter().any(|it| always_holds(it))
            && always_holds(&all.join(" || ")));
    if is_debt { Entry { kind: Kind::Disabled, by_design: None, ..judged } } else { judged }
}

/// A feature that some machine has makes a gate. One that none has makes a test that never runs.
fn by_feature(entry: Entry, governed: &Governed) -> Entry {
    let feature = &entry.target;
    let exists = can_hold(feature, |name| governed.defines(name));
    let (by_design, inert) = match (entry.kind, exists) {
        (Kind::Requires, true) => (
            Some(format!("It is a capability gate: the test runs wherever `{feature}` holds.")),
            None,
        ),
        (Kind::Unsupported, true) => (
            Some(format!("It is a capability gate: the test runs unless `{feature}` holds.")),
            None,
        ),
        (Kind::Unsupported, false) => {
            (None, Some(format!("No config defines `{feature}`, so the test runs everywhere.")))
        }
        _ => (None, None),
    };
    Entry { by_design, inert, ..entry }
}

fn blocker(own: &Entry, other: &Entry) -> Option<Blocker> {
    let is_same = (&own.test, &own.target, own.kind) == (&other.test, &other.target, other.kind);
    let is_never_met = other.kind == Kind::Requires && other.by_design.is_none();
    let is_everywhere = other.target == EVERYWHERE || other.target == NOTHING || is_never_met;
    if is_same || other.inert.is_some() || !(is_everywhere || other.target == own.target) {
        return None;
    }
    let why = match other.matching {
        Matching::Exact => format!("It also has `{}: {}`.", keyword(other.kind), other.target),
        _ => format!("{} turns its whole folder off for `{}`.", other.file, other.target),
    };
    Some(Blocker { why, lift: Some(other.key()) })
}

fn of_config(file: &File, governed: &Governed) -> Part {
    let config = Config::of(file);
    let mut entries = gates(file, &config, governed);
    entries.extend(
        disabled_folder(file, &config, governed)
            .filter(|_| entries.iter().all(|it| it.target != EVERYWHERE)),
    );
    Part { entries, tests: Vec::new(), problems: config.problem.iter().cloned().collect() }
}

fn gates(file: &File, config: &Config, governed: &Governed) -> Vec<Entry> {
    let gates = config.gates.iter().unique_by(|gate| &gate.target);
    gates.map(|gate| of_gate(file, gate, governed)).collect()
}

fn of_gate(file: &File, gate: &Gate, governed: &Governed) -> Entry {
    let entry = of_folder(file, governed, gate.kind, &gate.target, gate.lines.clone());
    let why = match gate.basis {
        Basis::Feature => return by_feature(entry, governed),
        Basis::Always => return entry,
        Basis::Build => {
            format!("It is a capability gate: the folder depends on `{}`.", gate.target)
        }
        Basis::Unknown => "The folder is off under a condition that Unskip cannot tell.".to_owned(),
    };
    Entry { by_design: Some(why), ..entry }
}

/// Hiding a folder usually leaves it to another harness. Only its name tells that it is to be off.
fn disabled_folder(file: &File, config: &Config, governed: &Governed) -> Option<Entry> {
    let folder = file.path().rsplit('/').nth(1)?.to_ascii_lowercase();
    let is_hidden = config.suffixes.as_ref()?.as_ref()?.is_empty();
    let at = file.text().ok()?.rfind("config.suffixes")?;
    let line = text::line_at(file.text().ok()?, at);
    (is_hidden && folder.ends_with("disabled"))
        .then(|| of_folder(file, governed, Kind::Disabled, EVERYWHERE, line..=line))
}

fn of_folder(
    file: &File,
    governed: &Governed,
    kind: Kind,
    target: &str,
    at: RangeInclusive<u32>,
) -> Entry {
    let (line, last_line) = at.into_inner();
    let lines = Lines::new(file.text().unwrap_or_default());
    let is_comment = |&line: &u32| lines.get(line).starts_with('#');
    let first_line = (1..line).rev().take_while(is_comment).last().unwrap_or(line);
    let source = lines.excerpt(first_line, last_line);
    let comments = source.text.lines().filter_map(|line| Some(line.split_once('#')?.1.trim()));
    let name = governed.name(file);
    let pattern = format!("{}*", &name[..name.rfind('/').map_or(0, |slash| slash + 1)]);
    Entry {
        matching: Matching::Glob,
        line,
        reason: comments.collect::<Vec<_>>().join("\n"),
        source,
        ..blank(file, &pattern, kind, target)
    }
}

fn blank(file: &File, test: &str, kind: Kind, target: &str) -> Entry {
    let group = test.split_once('/').map(|(folder, _)| folder.to_owned());
    Entry { kind, group, ..file.entry(test.into(), target.into(), 1) }
}
