//! Edits the lists by byte range. An entry that changes its builds or its comment is moved.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use unskip_model::{Target, TestName};

use super::builds::Builds;
use super::list::{List, Listing};
use super::shape::{self, Shape};
use super::{loaded, owns, platform_of};
use crate::edit::inexpressible;
use crate::hip_tests::labels;
use crate::{Edit, EditAction, EditError, Evaluation, File, Rewrite, text};

/// The names to list, by their architectures (none for all) and their comment.
type Additions = BTreeMap<(Vec<String>, Option<String>), Vec<TestName>>;

/// `#if !defined` would say it, but these lists have never used it, and no target could show it.
pub(crate) fn refuse_exceptions(catalog: &Evaluation, edits: &[Edit]) -> Result<(), EditError> {
    let (entries, linux) = (catalog.by_pair(), Target::from("amd_linux"));
    let is_exception = |Edit { test, target, action }: &&Edit| {
        action.enables()
            && labels::covers(&linux, target)
            && !entries.contains_key(&(test, target))
            && entries.get(&(test, &linux)).is_some_and(|entry| owns(&entry.file))
    };
    let Some(Edit { test, target, .. }) = edits.iter().find(is_exception) else { return Ok(()) };
    inexpressible(format!(
        "{test} is listed for every architecture, and sparing {target} alone would take an \
         `#if !defined`, which these lists do not use; enable it on {linux}, and disable it on \
         the architectures where it still fails"
    ))
}

pub(crate) fn rewrite(files: &[&File], edits: &[Edit]) -> Result<Rewrite, EditError> {
    let lists = loaded(files);
    let mut by_platform: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for edit in edits {
        check(edit)?;
        let platform = platform_of(&edit.target).filter(|platform| lists.contains_key(platform));
        let unknown = || EditError::UnknownTarget {
            near: text::near(&edit.target, lists.keys().copied()),
            target: edit.target.clone(),
        };
        by_platform.entry(platform.ok_or_else(unknown)?).or_default().push(edit);
    }
    let mut rewrite = Rewrite::default();
    for (platform, edits) in by_platform {
        let edited = carry_out(lists[platform], platform, &edits)?;
        rewrite.notes.extend(instances_left(&super::evaluate(&[&edited]), &edits));
        rewrite.files.extend((edited.bytes() != lists[platform].bytes()).then_some(edited));
    }
    Ok(rewrite)
}

fn check(Edit { test, action, .. }: &Edit) -> Result<(), EditError> {
    let why = match action {
        EditAction::MarkUnsupported { .. } => {
            "the JSON lists cannot mark an entry as permanent; keep it instead".to_owned()
        }
        EditAction::Disable { .. }
            if test.contains(|letter| shape::is_special(letter) && letter != '*') =>
        {
            format!("{test} would be read as a regular expression, which does not match it")
        }
        EditAction::Disable { .. }
            if shape::of(test) != Shape::Name || test.contains(text::is_unprintable) =>
        {
            format!("{test} would be taken for a comment in the JSON lists")
        }
        _ => return Ok(()),
    };
    inexpressible(why)
}

fn carry_out(file: &File, platform: &str, edits: &[&Edit]) -> Result<File, EditError> {
    let list = List::read(file, platform)?;
    let mut additions = Additions::new();
    let mut add = |architectures, comment, test: &TestName| {
        additions.entry((architectures, comment)).or_default().push(test.clone());
    };

    let mut by_test: BTreeMap<&TestName, Vec<&Edit>> = BTreeMap::new();
    edits.iter().for_each(|edit| by_test.entry(&edit.test).or_default().push(edit));
    let mut leaving = BTreeSet::new();
    for listing in &list.listings {
        let own = by_test.get(&listing.name).into_iter().flatten();
        let own = own.filter(|edit| !matches!(edit.action, EditAction::Disable { .. }));
        let targets: Vec<&str> = own.map(|edit| edit.target.as_str()).collect();
        let mut rest = targets_of(&list, listing, platform);
        if rest.iter().any(|target| targets.contains(target)) {
            leaving.insert(listing.piece);
            rest.retain(|target| !targets.contains(target));
            if !rest.is_empty() {
                add(owned(&rest), listing.heading.as_deref().map(str::to_owned), &listing.name);
            }
        }
    }

    for (test, edits) in by_test {
        let mut by_comment: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for target in edits.iter().filter(|it| !it.action.enables()).map(|it| &it.target) {
            let comment = comment(&list, platform, &edits, target)?;
            by_comment.entry(comment).or_default().insert(target);
        }
        for (comment, mut targets) in by_comment {
            if targets.remove(platform) {
                add(Vec::new(), Some(comment.clone()), test);
            }
            if !targets.is_empty() {
                add(owned(&Vec::from_iter(targets)), Some(comment), test);
            }
        }
    }

    let mut file = file.spliced(list.remove(&leaving))?;
    for ((architectures, comment), names) in additions {
        if !architectures.is_empty() && file.path().ends_with(".json") {
            let why = format!("{} is plain JSON, which cannot name an architecture", file.path());
            return inexpressible(why);
        }
        let broken = |problem| EditError::Unverified(format!("it would break {problem}"));
        let list = List::read(&file, platform).map_err(broken)?;
        let splice = list.add(&architectures, comment.as_deref(), &names);
        file = file.spliced(vec![splice])?;
    }
    Ok(file)
}

fn targets_of<'a>(list: &'a List, listing: &Listing, platform: &'a str) -> Vec<&'a str> {
    match listing.builds.has_unnamed() {
        true => vec![platform],
        false => listing.builds.among(&list.architectures).map(String::as_str).collect(),
    }
}

/// What one test's edits make of its comment on one target.
fn comment(
    list: &List,
    platform: &str,
    edits: &[&Edit],
    target: &Target,
) -> Result<String, EditError> {
    let test = &edits[0].test;
    let mut same_name = list.listings.iter().filter(|listing| listing.name == *test);
    let present = same_name.find(|it| targets_of(list, it, platform).contains(&target.as_str()));
    if present.is_some_and(|it| it.builds.has_unnamed() && it.builds != Builds::ALL) {
        let why = format!("{test} stands under a negated condition; edit its comment by hand");
        return inexpressible(why);
    }
    let mut comment = present.and_then(|it| it.heading.as_deref()).unwrap_or_default().to_owned();
    for action in edits.iter().filter(|it| it.target == *target).map(|it| &it.action).sorted() {
        let words = text::one_line(action.text().unwrap_or_default());
        comment = match action {
            EditAction::AddTicket { .. } if text::has_word(&comment, &words) => comment,
            EditAction::AddTicket { .. } if !comment.is_empty() => format!("{words}: {comment}"),
            _ => words,
        };
    }
    Ok(comment)
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// A name covers no instance of its template here, so each has an entry of its own.
fn instances_left(after: &Evaluation, edits: &[&Edit]) -> Vec<String> {
    let left: BTreeSet<_> = after.entries().map(|it| (it.test.case(), &it.target)).collect();
    let is_partial = |it: &&&Edit| it.action.enables() && left.contains(&(&*it.test, &it.target));
    let note = |Edit { test, target, .. }: &&Edit| {
        format!("Instances of {test} have entries of their own, and stay off on {target}.")
    };
    edits.iter().filter(is_partial).map(note).collect()
}
