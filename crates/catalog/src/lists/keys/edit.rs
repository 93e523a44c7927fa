//! Takes tests out, and changes their reasons.

use std::collections::{BTreeMap, BTreeSet};

use super::parse;
use super::read::{Listing, Place, Spelling, Survey, reason_field};
use crate::edit::inexpressible;
use crate::lists::rule::Fit;
use crate::lists::shape::{Pair, Pairs, Wording, pair};
use crate::literal::{Item, Literal, Node, Style};
use crate::text::{self, Splice};
use crate::{EditError, File};

pub fn remove(file: &File, fits: &[Fit], pairs: &Pairs) -> Result<File, EditError> {
    let mut file = file.clone();
    loop {
        let literal = parse(&file, fits)?;
        let survey = Survey::of(&literal, fits)?;
        let going: Vec<_> =
            survey.listings.iter().filter(|it| pairs.contains(&pair(&it.entry))).collect();
        // A record turns each of its tests off on each of its targets, and has no word for "but one".
        let Some(crossed) = going.iter().find(|it| it.choices.iter().any(Place::has_siblings))
        else {
            return Ok(file.spliced(take_out(&literal, &going))?);
        };
        let splices = match crossed.shared_places()[..] {
            [only] => literal.remove(only.parent, |at| at == only.at),
            _ => split(&literal, crossed)?,
        };
        let next = file.spliced(splices)?;
        file = next;
    }
}

/// A record goes with the last of its tests.
fn take_out(literal: &Literal, going: &[&Listing]) -> Vec<Splice> {
    let items = by_parent(going.iter().map(|it| &it.item));
    let is_emptied = |it: &Listing| {
        let (parent, positions) = &items[&span(it.item.parent)];
        it.spelling == Spelling::Value || positions.len() == parent.members().len()
    };
    let places =
        going.iter().map(|it| it.record.as_ref().filter(|_| is_emptied(it)).unwrap_or(&it.item));
    let remove = |(parent, positions): (&Node, BTreeSet<usize>)| {
        literal.remove(parent, |at| positions.contains(&at))
    };
    by_parent(places).into_values().flat_map(remove).collect()
}

type Span = (usize, usize);

fn span(node: &Node) -> Span {
    (node.range.start, node.range.end)
}

fn by_parent<'p, 'a: 'p>(
    places: impl Iterator<Item = &'p Place<'a>>,
) -> BTreeMap<Span, (&'a Node, BTreeSet<usize>)> {
    let mut parents = BTreeMap::<_, (_, BTreeSet<_>)>::new();
    for Place { parent, at, .. } in places {
        parents.entry(span(parent)).or_insert((*parent, BTreeSet::new())).1.insert(*at);
    }
    parents
}

/// Moves it to a copy of its record, which it shares with fewer others.
fn split(literal: &Literal, listing: &Listing) -> Result<Vec<Splice>, EditError> {
    let both = listing.record.as_ref().zip(listing.shared_places().first().copied());
    let splice =
        both.and_then(|(it, own)| literal.split(it.parent, it.member(), own.parent, own.at));
    match splice {
        Some(splice) => Ok(vec![splice]),
        None => inexpressible(format!(
            "{} shares a list with other entries through an alias; edit {} by hand",
            listing.entry.test, listing.entry.file
        )),
    }
}

pub fn reword(file: &File, fits: &[Fit], of: Pair, wording: Wording) -> Result<File, EditError> {
    let literal = parse(file, fits)?;
    let survey = Survey::of(&literal, fits)?;
    let Some(listing) = survey.listings.iter().find(|it| pair(&it.entry) == of) else {
        return Ok(file.clone());
    };
    if matches!(listing.item.parent.style, Style::Append { .. }) {
        let (test, path) = (&listing.entry.test, file.path());
        return inexpressible(format!("{path} adds {test} by a call; write its reason by hand"));
    }
    if !listing.shared_places().is_empty() {
        return reword(&file.spliced(split(&literal, listing)?)?, fits, of, wording);
    }
    let (page, holder) = (&literal.page, listing.record.as_ref().unwrap_or(&listing.item));
    let member = holder.member();
    let is_alone = literal.has_own_lines(member)
        && literal.runs(holder.parent).iter().filter(|run| **run == holder.run).count() == 1;
    let trailing = page.trailing(page.line_at(member.range.end)).map(Splice::delete);
    if let Some(mut splices) = reword_field(&literal, listing, wording) {
        if is_alone && wording.replaces() {
            splices.push(page.delete_lines(&holder.run));
            splices.extend(trailing);
        }
        return Ok(file.spliced(splices)?);
    }
    let Some(comment) = literal.comment(&wording.after(&listing.entry.reason)) else {
        let path = file.path();
        return inexpressible(format!("{path} is JSON, which has no comments to hold a reason"));
    };
    if is_alone {
        let lines = page.replace_lines(&holder.run, page.indent(holder.run.end), &comment);
        return Ok(file.spliced(trailing.into_iter().chain([lines]).collect())?);
    }
    // A comment speaks for the members below it too, so one that is in a run moves to the end.
    let twice = file.spliced(literal.add(holder.parent, &[], Item::Copy(member), comment))?;
    let (start, literal) = (holder.parent.range.start, parse(&twice, fits)?);
    let survey = Survey::of(&literal, fits)?;
    let mut old: Vec<_> = survey.listings.iter().filter(|it| pair(&it.entry) == of).collect();
    let is_beside =
        |it: &&Listing| it.record.as_ref().unwrap_or(&it.item).parent.range.start == start;
    if let Some(copy) = old.iter().rposition(is_beside) {
        old.remove(copy);
    }
    Ok(twice.spliced(take_out(&literal, &old))?)
}

/// Absent if its reason belongs in a comment.
fn reword_field(literal: &Literal, listing: &Listing, wording: Wording) -> Option<Vec<Splice>> {
    if let Some(field) = listing.reason_member() {
        let reason = text::one_line(&wording.after(field.node.text().unwrap_or_default()));
        return Some(vec![literal.set(field, &reason)]);
    }
    let is_wanted = listing.fit.rule.settings.reason.is_some() || literal.comment("").is_none();
    let record = listing.record.as_ref().filter(|_| is_wanted)?;
    let reason = wording.after("");
    let field = Item::Pair(reason_field(listing.fit), &reason);
    Some(literal.add(&record.member().node, &[], field, Vec::new()))
}
