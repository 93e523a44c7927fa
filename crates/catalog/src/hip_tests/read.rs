//! Turns the YAML groups into entries.

use std::collections::HashSet;
use std::sync::Arc;

use unskip_model::{Blocker, Entry, Kind, Matching, TestName};

use super::case::{Case, Skip};
use super::group::Group;
use super::labels;
use super::layout::{self, GroupFile};
use crate::limits::Budget;
use crate::{Evaluation, File, Part, Problem};

pub(super) fn evaluate(files: &[&File]) -> Evaluation {
    let broken_definitions = layout::definition_files(files).filter_map(|file| {
        let problem = layout::parse_definitions(file).as_ref().as_ref().err()?.clone();
        Some(Arc::new(problem.into()))
    });
    let groups = layout::group_files(files).into_iter().map(part);
    let mut evaluation: Evaluation = broken_definitions.chain(groups).collect();
    evaluation.drop_repeats();
    evaluation
}

pub(super) fn part(source: GroupFile) -> Arc<Part> {
    let read = || read_group(source).unwrap_or_else(Part::from);
    source.file.memo(source.definitions.as_slice(), read)
}

fn read_group(source: GroupFile) -> Result<Part, Problem> {
    let group = Group::parse(source)?;
    let (mut part, mut budget) = (Part::default(), Budget::of(source.file));
    for case in group.cases()?.iter().filter(|case| !case.replaced) {
        let test = TestName::from(case.name());
        let mut seen = HashSet::new();
        for skip in &case.skips {
            for (item, label) in skip.items().iter().zip(skip.labels()) {
                if seen.insert(label) {
                    let line = if skip.is_own() { group.line(item) } else { case.first_line };
                    let entry = entry(&group, case, skip, &test, label, line);
                    part.entries.push(budget.admit(entry)?);
                }
            }
        }
        part.tests.push(test);
    }
    Ok(part)
}

fn entry(
    group: &Group,
    case: &Case,
    skip: &Skip,
    test: &TestName,
    label: &str,
    line: u32,
) -> Entry {
    let tags = case.pair.value.get("tags").and_then(|tags| tags.items()).unwrap_or_default();
    Entry {
        matching: Matching::Case,
        kind: skip.kind,
        reason: skip.explanation(label),
        heading: heading(group, case),
        group: Some(group.source.name.to_owned()),
        tags: tags.iter().filter_map(|tag| tag.text()).map(str::to_owned).collect(),
        inert: labels::inert(label),
        by_design: by_design(case, skip, label),
        blockers: blockers(case, skip, test, label),
        source: group.page.lines.excerpt(case.first_line, case.last_line),
        ..group.source.file.entry(test.clone(), label.into(), line)
    }
}

/// The comment just above a case's name. It is usually a section's title, so it is not the reason.
fn heading(group: &Group, case: &Case) -> Option<String> {
    let indent = group.indent(case.pair);
    let above = group.page.comments_on(group.page.above(case.first_line)).iter();
    let lines: Vec<&str> = above
        .skip_while(|comment| group.page.lines.column_at(comment.range.start) > indent)
        .map(|comment| comment.text.as_str())
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn by_design(case: &Case, skip: &Skip, label: &str) -> Option<String> {
    if skip.kind == Kind::Disabled && is_unsupported(case, label) {
        return Some(format!("`unsupported:` lists {label} as well."));
    }
    is_helper(case).then(|| "It is a helper that its parent test starts.".to_owned())
}

/// The name alone does not tell: a test of child graphs may end in `_Child` too.
fn is_helper(case: &Case) -> bool {
    let named_so = case.name().ends_with("_Child") || case.name().ends_with("_child");
    let labels = || case.skips.iter().flat_map(Skip::labels).collect::<Vec<_>>();
    named_so && labels::cover_every_platform(&labels())
}

fn is_unsupported(case: &Case, label: &str) -> bool {
    case.skip(Kind::Unsupported).is_some_and(|skip| skip.lists(label))
}

fn blockers(case: &Case, own: &Skip, test: &TestName, label: &str) -> Vec<Blocker> {
    let mut blockers: Vec<Blocker> = Vec::new();
    for skip in &case.skips {
        for other in skip.labels() {
            let why = if labels::blocks(other, label) {
                format!("`{}:` also lists {other}, which keeps it off on {label}.", skip.kind)
            } else if other == label && own.kind == Kind::Disabled && skip.kind != own.kind {
                format!("`unsupported:` lists {label} as well.")
            } else {
                continue;
            };
            let lift = Some((test.clone(), other.into()));
            if blockers.iter().all(|known| known.lift != lift) {
                blockers.push(Blocker { why, lift });
            }
        }
    }
    blockers
}
