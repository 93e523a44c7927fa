//! A title that says as much as fits.

use std::collections::BTreeSet;

use unskip_catalog::EditAction;
use unskip_model::wording;

use crate::{actions::changes::draft::Item, project::settings::Convention};

pub(super) fn title(convention: &Convention, items: &[Item]) -> String {
    let limit = convention.max_title_chars as usize;
    let titles: Vec<String> = summaries(items)
        .iter()
        .map(|it| convention.title.replace("{summary}", it).replace("{Summary}", &capital(it)))
        .collect();
    let fitting = titles.iter().find(|title| title.chars().count() <= limit);
    fitting.or(titles.last()).map(|title| title.chars().take(limit).collect()).unwrap_or_default()
}

/// From the fullest to the shortest.
fn summaries(items: &[Item]) -> Vec<String> {
    let mut groups = by_verb(items);
    // Rewording comes into a title only where no test is turned on or off.
    if groups.len() > 1 {
        groups.retain(|(verb, _)| *verb != REWORD);
    }
    let counted = |(verb, items): &(&str, Vec<&Item>)| format!("{verb} {}", count_tests(items));
    let [only @ (verb, items)] = groups.as_slice() else {
        let all: Vec<&Item> = items.iter().collect();
        return vec![
            wording::list(groups.iter().map(counted)),
            format!("triage {}", count_tests(&all)),
        ];
    };
    let targets = wording::list(items.iter().map(|it| &it.edit.target).collect::<BTreeSet<_>>());
    let test = &items[0].edit.test;
    let named = items.iter().all(|item| item.edit.test == *test).then(|| format!("{verb} {test}"));
    let subjects = named.into_iter().chain([counted(only)]);
    subjects.flat_map(|subject| [format!("{subject} on {targets}"), subject]).collect()
}

const REWORD: &str = "update the reason of";

pub(super) fn by_verb(items: &[Item]) -> Vec<(&'static str, Vec<&Item>)> {
    let verb = |item: &Item| match item.edit.action {
        EditAction::Enable | EditAction::Lift => 0,
        EditAction::Disable { .. } => 1,
        EditAction::MarkUnsupported { .. } => 2,
        EditAction::Require { .. } => 3,
        EditAction::SetReason { .. } | EditAction::AddTicket { .. } => 4,
    };
    let mut groups =
        ["re-enable", "disable", "mark as unsupported", "gate", REWORD].map(|it| (it, Vec::new()));
    for item in items {
        groups[verb(item)].1.push(item);
    }
    groups.into_iter().filter(|(_, items)| !items.is_empty()).collect()
}

pub(super) fn count_tests(items: &[&Item]) -> String {
    wording::count(items.iter().map(|it| &it.edit.test).collect::<BTreeSet<_>>().len(), "test")
}

pub(super) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
