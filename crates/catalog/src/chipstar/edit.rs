//! Adds and deletes keys, and rewrites their reasons.

use std::collections::HashSet;

use unskip_model::{Entry, Matching, Target, TestName, wording};

use super::{
    ChipStar, Dialect,
    place::{ALL, ANY, BACKENDS, Place},
    read::{self, Failures, List, with_failures},
};
use crate::{
    Edit, EditAction, EditError, Evaluation, File, Pattern, Restated, Rewrite,
    edit::inexpressible,
    overlap,
    text::{self, Splice},
    yaml::{Node, Pair, write::single_quote},
};

/// The format has no negation, so a test leaves one backend of `ALL` by moving to the others.
pub(super) fn restate(catalog: &Evaluation, edits: &[Edit]) -> Result<Restated, EditError> {
    let spelled = |edit: &Edit| Edit { target: Place::of(&edit.target).target(), ..edit.clone() };
    let asked: Vec<Edit> = edits.iter().map(spelled).collect();
    let entries = catalog.by_pair();
    let listed = |test: &TestName, place: Place| {
        let target = place.target();
        entries.get(&(test, &target)).map(|&entry| entry.clone())
    };
    let (mut edits, mut notes) = (Vec::new(), Vec::new());
    for edit @ Edit { test, target, action } in &asked {
        let place = Place::of(target);
        if !action.enables() || !place.is_live() || listed(test, place).is_some() {
            edits.push(edit.clone());
        } else if let Some(all) = listed(test, Place { backend: ALL, ..place }) {
            let is_asked = |run: Place| {
                let mut same = asked.iter().filter(|it| it.test == *test && it.action.enables());
                same.any(|it| Place::of(&it.target).includes(run))
            };
            let mut others = Place::of(&all.target).runs();
            others.retain(|&run| !is_asked(run) && listed(test, run).is_none());
            notes.push(format!("{test} leaves {}, and stays on its other backends.", all.target));
            edits.push(Edit { target: all.target.clone(), ..edit.clone() });
            edits.extend(others.into_iter().map(|run| moved(&all, run)));
        } else if let Some(wide) = [ALL, place.backend]
            .into_iter()
            .find_map(|backend| listed(test, Place { section: ANY, backend }))
        {
            return inexpressible(format!(
                "{test} is listed for {}, and the format cannot take one host out of {ANY}; \
                 enable it there, and disable it for the hosts where it fails",
                wide.target
            ));
        } else {
            edits.push(edit.clone());
        }
    }
    notes.dedup();
    Ok((edits, notes))
}

fn moved(entry: &Entry, to: Place) -> Edit {
    let reason = match text::one_line(&entry.reason) {
        none if none.is_empty() => format!("Moved from {ALL}"),
        reason => reason,
    };
    Edit { test: entry.test.clone(), target: to.target(), action: EditAction::Disable { reason } }
}

pub(super) fn rewrite(original: &File, edits: &[Edit]) -> Result<Rewrite, EditError> {
    let mut notes = Vec::new();
    let mut file =
        with_failures(original, |failures| original.spliced(remove(failures, edits, &mut notes)))?;
    for edit in edits.iter().filter(|edit| !edit.action.enables()) {
        let splices = with_failures(&file, |failures| change(failures, edit, &mut notes))?;
        file = file.spliced(splices)?;
    }

    let (before, after) = (read::part(original), read::part(&file));
    let fills_all = |entry: &Entry| Place::of(&entry.target) == Place::EVERYWHERE;
    if before.entries.iter().any(fills_all)
        && after.problems.is_empty()
        && !after.entries.iter().any(fills_all)
    {
        return inexpressible(format!(
            "it would leave {ANY}/{ALL} empty, and CTest would then exclude every test; \
             keep one entry there, if only a name that no test has"
        ));
    }
    let meet = |one: &Target, other: &Target| Place::of(one).meets(Place::of(other));
    let covers = |wide: &Target, narrow: &Target| ChipStar.covers(wide, narrow);
    notes.extend(overlap::still_off(&before.entries, &after.entries, edits, meet, covers));
    let known = unanchored(original)?;
    notes.extend(unanchored(&file)?.into_iter().filter(|note| !known.contains(note)));
    let files = Vec::from_iter((file.bytes() != original.bytes()).then_some(file));
    Ok(Rewrite { files, notes, ..Rewrite::default() })
}

fn unanchored(file: &File) -> Result<Vec<String>, EditError> {
    let note = |(key, place): (&Pair, Place)| {
        format!(
            "`{}` is now the last key of {ANY}/{}, so on {} it excludes every name that contains it.",
            key.name(),
            place.backend,
            place.section
        )
    };
    with_failures(file, |failures| Ok(failures.unanchored().into_iter().map(note).collect()))
}

/// Every duplicate of a key goes with it. The backend's key stays, since a section must have one.
fn remove(failures: &Failures, edits: &[Edit], notes: &mut Vec<String>) -> Vec<Splice> {
    let enabling = edits.iter().filter(|edit| edit.action.enables());
    let lifted: HashSet<_> = enabling.map(|it| (it.test.as_str(), Place::of(&it.target))).collect();
    let mut splices = Vec::new();
    for list in &failures.lists {
        let goes = |pair: &Pair| lifted.contains(&(pair.name(), list.place));
        let members: Vec<_> = list.written().iter().map(|it| (it.range(), goes(it))).collect();
        splices.extend(failures.page.writer().remove_pairs(list.backend.value.resolved(), goes));
        splices.extend(failures.page.remove_headings(&members, notes));
    }
    splices
}

fn change(
    failures: &Failures,
    edit @ Edit { test, target, action }: &Edit,
    notes: &mut Vec<String>,
) -> Result<Vec<Splice>, EditError> {
    let (writer, words) = (failures.page.writer(), action.text().unwrap_or_default().trim());
    let pair = failures.list(Place::of(target)).and_then(|list| list.backend.value.own(test));
    match (action, pair) {
        (EditAction::Disable { .. }, _) => {
            notes.extend(check_key(test)?);
            add(failures, edit, &format!("{}: {}", single_quote(test), single_quote(words)))
        }
        (EditAction::MarkUnsupported { .. }, _) => inexpressible(
            "known_failures.yaml has no way to mark an entry as permanent; keep it instead",
        ),
        (EditAction::AddTicket { .. }, Some(pair))
            if pair.value.text().is_some_and(|reason| !reason.trim().is_empty()) =>
        {
            let is_new = !text::has_word(pair.value.text().unwrap_or_default(), words);
            Ok(Vec::from_iter(is_new.then(|| writer.extend_string(pair, &format!(" ({words})")))))
        }
        (_, Some(pair)) => Ok(vec![writer.set_string(pair, words)]),
        (_, None) => Err(shared(target)),
    }
}

/// One bad key spoils the whole expression that upstream joins them into.
fn check_key(key: &TestName) -> Result<Option<String>, EditError> {
    let refuse = |why: &str| inexpressible(format!("`{key}` cannot be a key: {why}"));
    if let Some(fault) = overlap::regex_fault(key) {
        return refuse(&format!("keys are regular expressions, and it has this fault: {fault}"));
    }
    if key.contains(text::is_unprintable) {
        return refuse("it holds a control character");
    }
    let pattern = Pattern::new(key, Matching::Suffix);
    if pattern.matches(&"".into()) {
        return refuse("it would exclude every test");
    }
    let note = || format!("`{key}` is read as a regular expression. Escape what is meant as text.");
    Ok((!pattern.matches(key)).then(note))
}

/// A new key goes first: the last one may lose its anchor, and any other may come under a heading.
fn add(failures: &Failures, edit: &Edit, pair: &str) -> Result<Vec<Splice>, EditError> {
    let (place, page) = (Place::of(&edit.target), &failures.page);
    let writer = page.writer();
    let Some(List { backend, .. }) = failures.list(place).filter(|_| place.is_live()) else {
        return add_list(failures, &edit.target, pair).map(|splice| vec![splice]);
    };
    let (map, line) = (&backend.value, page.line_at(backend.key.range.start));
    let lines = [pair.to_owned()];
    Ok(match map.pairs() {
        _ if map.is_alias() => return Err(shared(&edit.target)),
        Some(_) if map.is_flow() => vec![writer.append_pair(map, pair)],
        Some([first, ..]) => {
            let first = page.line_at(first.key.range.start);
            vec![writer.insert_lines(page.above(first).start, page.indent(first).len(), &lines)]
        }
        _ => vec![
            writer.clear_value(backend),
            writer.insert_lines(line + 1, page.indent(line).len() + 2, &lines),
        ],
    })
}

/// A backend may be added to a section. A section may not, since a misspelt one matches no host.
fn add_list(failures: &Failures, target: &Target, pair: &str) -> Result<Splice, EditError> {
    let place = Place::of(target);
    let section = match failures.is_flat {
        true => (place.section == ANY).then_some(failures.root),
        false => failures.root.get(place.section),
    };
    let Some(last) =
        section.filter(|_| place.is_live()).and_then(Node::pairs).and_then(<[_]>::last)
    else {
        let mut sections: Vec<_> = failures.lists.iter().map(|list| list.place.section).collect();
        sections.dedup();
        return inexpressible(format!(
            "there is no target {target}; write SECTION/BACKEND, where the sections are {}, and \
             the backends are {ALL}, {}",
            wording::list(sections),
            wording::list(BACKENDS)
        ));
    };
    let page = &failures.page;
    let indent = page.lines.column_at(last.key.range.start);
    let lines = [format!("{}:", place.backend), format!("  {pair}")];
    Ok(page.writer().insert_lines(page.line_at(last.range().end) + 1, indent, &lines))
}

fn shared(target: &Target) -> EditError {
    EditError::Inexpressible(format!("{target} takes its keys from an anchor; edit that by hand"))
}
