//! What each section of a description says.

use std::collections::{BTreeMap, BTreeSet};

use unskip_catalog::EditAction;
use unskip_model::{
    Target, TestName,
    markdown::{self, code, code_in_cell},
    wording,
};

use super::title::{by_verb, capital, count_tests};
use crate::{
    Project, Result,
    actions::changes::{
        background::Background,
        draft::{Draft, Item},
    },
    sources::{jobs, tickets::cut},
};

/// These keep a description of thousands of changes within GitHub's limit.
const MAX_TABLE_BYTES: usize = 22_000;
const MAX_LIST_BYTES: usize = 5_000;
const MAX_REASON_CHARS: usize = 200;

pub(super) fn motivation(draft: &Draft) -> String {
    let sentence = |(verb, items): &(&str, Vec<&Item>)| {
        let targets: BTreeSet<_> = items.iter().map(|item| code(&item.edit.target)).collect();
        format!("{} {} on {}.", capital(verb), count_tests(items), wording::list(targets))
    };
    by_verb(&draft.items).iter().map(sentence).collect::<Vec<_>>().join(" ")
}

pub(super) fn details(draft: &Draft, background: &Background) -> String {
    let rows = draft.items.iter().map(|item| {
        let reason = item.edit.action.text().or(item.before.as_ref().map(|entry| &*entry.reason));
        let since = background.of(item).map(|known| &known.disable.since).map(|since| {
            format!("{}{}", since.commit.at.date(), if since.at_least { " or before" } else { "" })
        });
        let reason = markdown::text(&cut(reason.unwrap_or_default(), MAX_REASON_CHARS));
        (item, [change(item).to_owned(), since.unwrap_or_default(), reason])
    });
    let bounces = background.bounces.iter().map(|it| bullet(&it.test, &it.target, &it.sentence));
    let blockers = background.blockers.iter().map(|it| bullet(&it.test, &it.target, &it.why));
    paragraphs([
        table(["Change", "Off since", "Reason"], rows),
        list("Earlier re-enables that did not last:", bounces),
        list("These will still not run:", blockers),
    ])
}

fn change(item: &Item) -> &'static str {
    match item.edit.action {
        EditAction::Enable | EditAction::Lift => "re-enabled",
        EditAction::Disable { .. } => "disabled",
        EditAction::Require { .. } => "runs only with this feature",
        EditAction::SetReason { .. } => "new reason",
        EditAction::AddTicket { .. } => "ticket added",
        EditAction::MarkUnsupported { .. } => "now unsupported",
    }
}

pub(super) fn plan(project: &Project, draft: &Draft) -> Result<String> {
    let mut by_target: BTreeMap<&Target, BTreeSet<&str>> = BTreeMap::new();
    for item in draft.enabled() {
        by_target.entry(&item.edit.target).or_default().insert(&item.edit.test);
    }
    if by_target.is_empty() {
        return Ok("Only the test catalog changes. The build reads it again.".to_owned());
    }
    let mut costs = Vec::new();
    for (target, tests) in by_target {
        let mut durations = jobs::mean_durations(project, target)?;
        durations.retain(|test, _| tests.contains(test.case()));
        let timed = durations.keys().map(TestName::case).collect::<BTreeSet<_>>().len();
        if timed > 0 {
            let seconds = durations.values().copied().map(u64::from).sum::<u64>().div_ceil(1000);
            let of = wording::count(tests.len(), "test");
            costs.push(format!("- {}: about {seconds} s, from {timed} of {of}", code(target)));
        }
    }
    Ok(paragraphs([
        "Check in this pull request's CI that each test ran and passed on its target. \
         A green job alone does not show that it ran."
            .to_owned(),
        list("Time that this adds to a run:", costs),
    ]))
}

/// A row for each test, with the targets of which the same is said.
pub(super) fn table<'a, const N: usize>(
    header: [&str; N],
    cells: impl Iterator<Item = (&'a Item, [String; N])>,
) -> String {
    let mut rows: BTreeMap<(&TestName, [String; N]), BTreeSet<String>> = BTreeMap::new();
    for (item, cells) in cells {
        rows.entry((&item.edit.test, cells)).or_default().insert(code_in_cell(&item.edit.target));
    }
    let rows = rows.into_iter().map(|((test, cells), targets)| {
        let targets = Vec::from_iter(targets).join(", ");
        format!("| {} | {targets} | {} |", code_in_cell(test), cells.join(" | "))
    });
    let rule = "|---".repeat(N + 2);
    format!(
        "| Test | Target | {} |\n{rule}|\n{}",
        header.join(" | "),
        within(MAX_TABLE_BYTES, rows)
    )
}

fn bullet(test: &str, target: &str, sentence: &str) -> String {
    format!("- {} on {}: {}", code(test), code(target), markdown::text(&sentence.replace('`', "")))
}

fn list(lead: &str, items: impl IntoIterator<Item = String>) -> String {
    let items = within(MAX_LIST_BYTES, items);
    if items.is_empty() { items } else { format!("{lead}\n\n{items}") }
}

pub(crate) fn within(mut room: usize, lines: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = lines.into_iter().collect();
    let fits = |line: &&String| room.checked_sub(line.len() + 1).map(|left| room = left).is_some();
    let left_out = lines.split_off(lines.iter().take_while(fits).count()).len();
    if left_out > 0 {
        lines.push(format!("\nAnd {left_out} more."));
    }
    lines.join("\n")
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
