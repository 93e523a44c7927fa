//! The JSON lists that came before the YAML catalog: one file for each platform and system.

mod builds;
mod directive;
mod edit;
mod lint;
mod list;
mod preprocess;
mod shape;
#[cfg(test)]
mod tests;
mod write;

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use unskip_model::{Blocker, Entry, Matching, SourceLines, Target, TestName};

pub(super) use self::edit::{refuse_exceptions, rewrite};
pub(super) use self::lint::findings;
use self::list::{List, Listing};
use super::labels;
use crate::limits::Budget;
use crate::{Evaluation, File, Part, Problem};

const FOLDER: &str = "hipTestMain/config";
const TARGETS: [&str; 5] =
    ["amd_linux", "amd_windows", "amd_wsl", "nvidia_linux", "nvidia_windows"];

/// What follows the target in a file's name, newest first. Upstream never loaded `_MI2xx.json`.
const ENDINGS: [&str; 3] = ["", ".json", "_common.json"];

pub fn owns(path: &str) -> bool {
    target_and_ending(path).is_some()
}

fn target_and_ending(path: &str) -> Option<(&'static str, usize)> {
    let (folder, name) = path.rsplit_once('/')?;
    folder.strip_suffix(FOLDER).filter(|above| above.is_empty() || above.ends_with('/'))?;
    let name = name.strip_prefix("config_")?;
    let target = TARGETS.into_iter().find(|target| name.starts_with(target))?;
    Some((target, ENDINGS.iter().position(|&ending| ending == &name[target.len()..])?))
}

/// The platform whose list holds a target's entries.
fn platform_of(target: &str) -> Option<&'static str> {
    let is_architecture = labels::architecture(target) == Some(target);
    TARGETS.into_iter().find(|&name| name == if is_architecture { "amd_linux" } else { target })
}

pub(super) fn evaluate(files: &[&File]) -> Evaluation {
    let part = |(target, file): (&str, &File)| {
        file.memo(&[], || {
            let entries =
                List::read(file, target).and_then(|list| entries(file, &list, target.into()));
            entries.map_or_else(Part::from, |entries| Part { entries, ..Part::default() })
        })
    };
    loaded(files).into_iter().map(part).collect()
}

/// The one file that upstream loads for each target.
fn loaded<'a>(files: &[&'a File]) -> BTreeMap<&'static str, &'a File> {
    let named = files.iter().filter_map(|&file| Some((target_and_ending(file.path())?, file)));
    let ranked = named.sorted_by_key(|&(rank, _)| rank).map(|((target, _), file)| (target, file));
    ranked.dedup_by_key(|&(target, _)| target).collect()
}

/// A name that is listed twice for a target has one entry, at its first listing.
fn entries(file: &File, list: &List, platform: Target) -> Result<Vec<Entry>, Problem> {
    let mut budget = Budget::of(file);
    let architectures: Vec<Target> = list.architectures.iter().map(|a| a.as_str().into()).collect();
    let mut seen = HashSet::with_capacity(list.listings.len());
    let mut entries = Vec::with_capacity(list.listings.len());
    let (general, particular): (Vec<_>, Vec<_>) =
        list.listings.iter().partition(|listing| listing.builds.has_unnamed());
    for listing in general {
        if seen.insert((&listing.name, &platform)) {
            let reason = exceptions(list, listing);
            entries.push(budget.admit(Entry { reason, ..entry(file, list, listing, &platform) })?);
        }
    }
    for listing in particular {
        for target in listing.builds.among(&architectures) {
            if seen.insert((&listing.name, target)) {
                let covered = seen.contains(&(&listing.name, &platform));
                let blockers = covered.then(|| blocker(&listing.name, &platform));
                let blockers = blockers.into_iter().collect();
                let entry = Entry { blockers, ..entry(file, list, listing, target) };
                entries.push(budget.admit(entry)?);
            }
        }
    }
    Ok(entries)
}

fn entry(file: &File, list: &List, listing: &Listing, target: &Target) -> Entry {
    Entry {
        matching: if listing.name.contains('*') { Matching::Glob } else { Matching::Exact },
        heading: listing.heading.as_deref().map(str::to_owned),
        inert: (listing.name.contains(" – "))
            .then(|| "It matches no test: an en dash stands where a hyphen belongs.".to_owned()),
        source: SourceLines {
            first_line: listing.line,
            text: list.excerpt(&list.pieces[listing.piece]).to_owned(),
        },
        ..file.entry(listing.name.clone(), target.clone(), listing.line)
    }
}

/// No label means "every architecture but these", so the reason says it.
fn exceptions(list: &List, listing: &Listing) -> String {
    if (!listing.builds).among(&list.architectures).next().is_none() {
        return String::new();
    }
    let same_name = list.listings.iter().filter(|other| other.name == listing.name);
    let off = same_name.fold(listing.builds, |builds, other| builds | other.builds);
    match (!off).among(&list.architectures).map(String::as_str).collect::<Vec<_>>().as_slice() {
        [] => String::new(),
        spared => format!("Off on every architecture but {}.", spared.join(", ")),
    }
}

fn blocker(test: &TestName, platform: &Target) -> Blocker {
    Blocker {
        why: format!("It is also listed for every architecture, as {platform}."),
        lift: Some((test.clone(), platform.clone())),
    }
}
