//! Finds the list for a new test, and makes what is missing of it.

use super::read::{Survey, reason_field};
use super::{parse, value_of};
use crate::lists::rule::Fit;
use crate::lists::shape::{Added, New};
use crate::lists::template::Template;
use crate::literal::{Field, Format, Item, Literal, Node, Style, Value};
use crate::{EditError, File, text};

/// The name of a new key that says nothing about its tests.
const ANY_KEY: &str = "tests";

/// Where a key's steps lead in a file.
struct Spot<'a> {
    /// The last node that is there.
    parent: &'a Node,
    /// The keys from the root to the list.
    path: Vec<String>,
    /// How many of them are there.
    present: usize,
    /// For a list of records, the field that holds the test.
    field: Option<&'a str>,
}

pub fn add(file: &File, fits: &[Fit], new: &New) -> Result<Option<Added>, EditError> {
    let literal = &parse(file, fits)?;
    let survey = Survey::of(literal, fits)?;
    let spots = new.fit.rule.keys.iter().filter_map(|steps| find(literal, &survey, steps, new));
    let Some(spot) = spots.min_by_key(|spot| spot.path.len() - spot.present) else {
        return Ok(None);
    };
    let (test, reason) = (&new.words["test"], text::one_line(new.reason));
    let (missing, path) = (&spot.path[spot.present..], literal.file.path());
    let mut comment = literal.comment(new.reason);
    let mut notes = Vec::from_iter(missing.first().map(|key| {
        format!(
            "The key `{key}` is new in {path}. It counts only if it is spelled as CI spells it."
        )
    }));
    let item = match (spot.field, &spot.parent.value) {
        (Some(field), _) => {
            let has_field = new.fit.rule.settings.reason.is_some()
                || comment.is_none()
                || spot
                    .parent
                    .members()
                    .iter()
                    .any(|it| it.node.get(reason_field(new.fit)).is_some());
            let mut fields = fields(&spot, field, new);
            if has_field {
                fields.push((reason_field(new.fit).to_owned(), Field::Text(reason.clone())));
                comment = Some(Vec::new());
            }
            Item::Record(&spot.path, fields)
        }
        (None, Value::Map(_)) if missing.is_empty() => {
            comment = Some(Vec::new());
            Item::Pair(test, &reason)
        }
        _ => Item::Text(test),
    };
    if comment.is_none() {
        notes.push(format!("{path} is JSON, which has no comments, so the reason is not in it."));
    }
    let splices = literal.add(spot.parent, missing, item, comment.unwrap_or_default());
    Ok(Some(Added { file: literal.file.spliced(splices)?, notes }))
}

fn find<'a>(
    literal: &'a Literal,
    survey: &Survey,
    steps: &'a [Template],
    new: &New,
) -> Option<Spot<'a>> {
    let mut spot = Spot { parent: &literal.root, path: Vec::new(), present: 0, field: None };
    for (at, step) in steps.iter().enumerate() {
        let is_there = spot.present == spot.path.len();
        let is_map = is_there && matches!(spot.parent.value, Value::Map(_));
        if let ([field], true, false) = (&steps[at + 1..], step.words().eq(["_"]), is_map) {
            spot.field = field.as_plain();
            break;
        }
        let key = step.filled(new.words);
        let is_of_target =
            step.words().any(|it| new.fit.rule.target_words().any(|word| word == it));
        if (key.is_none() && is_of_target)
            || (is_there && matches!(spot.parent.value, Value::List(_)))
        {
            return None;
        }
        let is_it = |name: &str| key.as_deref().map_or(step.read(name).is_some(), |it| it == name);
        let members = spot.parent.members().iter().filter(|it| {
            let is_named = it.key.as_deref().is_some_and(|name| is_it(value_of(name)));
            is_map && is_named && !it.is_replaced && !matches!(it.node.style, Style::Append { .. })
        });
        // The last, and if possible one that always holds.
        match members.max_by_key(|it| it.condition.is_none()) {
            Some(member) => {
                spot.path.extend(member.key.clone());
                (spot.parent, spot.present) = (&member.node, spot.present + 1);
            }
            // Nothing would use a new variable.
            None if at == 0 && literal.format == Format::Python => return None,
            None => spot.path.push(key.unwrap_or_else(|| ANY_KEY.to_owned())),
        }
    }
    let is_in_key = |word: &str| steps.iter().any(|step| step.words().any(|it| it == word));
    let has_place = |word: &String| {
        word == "test"
            || new.fit.words.contains_key(word)
            || is_in_key(word)
            || spot.field.is_some()
    };
    let is_list = survey.lists.has(spot.parent);
    let fits = match (&spot.parent.value, spot.present < spot.path.len()) {
        (Value::Null, _) => true,
        (Value::Map(_), true) => !is_list,
        (Value::List(_), false) => is_list || spot.field.is_some(),
        (Value::Map(_), false) => is_list,
        _ => false,
    };
    (fits && new.words.keys().all(has_place)).then_some(spot)
}

/// Each field is a list or a string as it is in the other records. With none, a plural is a list.
fn fields(spot: &Spot, own: &str, new: &New) -> Vec<(String, Field)> {
    let field = |name: &str, value: &String| {
        let other = spot.parent.members().iter().find_map(|record| record.node.get(name));
        let is_list =
            other.map_or(name.ends_with('s'), |it| matches!(it.node.value, Value::List(_)));
        (
            name.to_owned(),
            if is_list { Field::List(value.clone()) } else { Field::Text(value.clone()) },
        )
    };
    let steps = || new.fit.rule.keys.iter().flatten().flat_map(Template::words);
    let words = new.fit.rule.target_words();
    let words =
        words.filter(|word| !new.fit.words.contains_key(*word) && steps().all(|it| it != *word));
    let of_target = words.filter_map(|word| Some(field(word, new.words.get(word)?)));
    std::iter::once(field(own, &new.words["test"])).chain(of_target).collect()
}
