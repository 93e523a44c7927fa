//! Turns listings into entries, with whatever else keeps their tests from running.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use unskip_model::{Blocker, Entry, Matching, Target, wording};

use super::keys::LABEL;
use super::layout::{GPU_LABEL, Layout, Listing, gpu_target, texts, with_layout};
use super::scope::Scope;
use super::selection::Selection;
use crate::limits::Budget;
use crate::overlap::{self, Index};
use crate::yaml::Pair;
use crate::yaml::remarks::Remark;
use crate::{File, Part, Problem};

/// By category. One that something besides its patterns may bring tests into has none.
type Selections<'a> = HashMap<&'a str, Selection>;

pub(super) fn part(file: &File) -> Arc<Part> {
    file.memo(&[], || {
        let entries = with_layout(file, |layout| layout.entries());
        entries.map_or_else(Part::from, |entries| Part { entries, ..Part::default() })
    })
}

impl Layout<'_> {
    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        let everything = self.flavour.everything();
        let idle = self.idle();
        let is_idle = |entry: &Entry| {
            entry.test == everything && idle.iter().any(|idle| entry.target == idle.name)
        };
        let whole = idle.iter().map(|idle| self.entry(everything, idle.name.into(), &idle.remark));
        let mut budget = Budget::of(self.file);
        let entries = whole.chain(self.listings.iter().map(|it| self.listed(it)));
        let mut entries = entries.map(|it| budget.admit(it)).collect::<Result<Vec<_>, _>>()?;
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(entry.key()));
        overlap::check_size(self.file, entries.len(), overlap::count_patterns(&entries))?;

        let index = Index::new(entries.iter().filter(|entry| !is_idle(entry)));
        let selections = self.categories.iter().filter_map(|category| {
            Some((category.name(), Selection::new(self.flavour, &self.selectors(category)?)))
        });
        let selections = selections.collect();
        let blockers = |entry: &Entry| match is_idle(entry)
            || entry.inert.is_some()
            || entry.test.starts_with(LABEL)
        {
            true => Vec::new(),
            false => self.blockers(entry, &index, &selections),
        };
        let blockers: Vec<_> = entries.iter().map(blockers).collect();
        entries.iter_mut().zip(blockers).for_each(|(entry, blockers)| entry.blockers = blockers);
        Ok(entries)
    }

    fn listed(&self, listing: &Listing) -> Entry {
        Entry {
            test: listing.test.clone(),
            matching: listing.key.matching(listing.pattern, self.flavour),
            group: self.anchor_of(listing.list).map(|anchor| format!("&{anchor}")),
            inert: self.inert(listing),
            by_design: self.flavour.policy(&listing.test).map(str::to_owned),
            ..self.entry(listing.pattern, listing.target.clone(), &listing.remark)
        }
    }

    fn entry(&self, pattern: &str, target: Target, remark: &Remark) -> Entry {
        let matching = self.flavour.matching(pattern);
        Entry { matching, ..remark.entry(self.file, pattern.into(), target) }
    }

    fn inert(&self, Listing { owner, target, .. }: &Listing) -> Option<String> {
        let is_among = |owners: &[&Pair]| owners.iter().any(|it| std::ptr::eq(*it, *owner));
        let name = owner.name();
        if is_among(&self.sections) {
            let has_no_label = texts(owner.value.get("labels")).is_empty();
            return has_no_label.then(|| format!("`{name}` has no label to exclude by."));
        }
        if !is_among(&self.gpus) {
            return None;
        }
        if gpu_target(owner).is_none() {
            return Some(format!("`{name}` is not read: it must be `exclude_gpu_gfx…`."));
        }
        let scope = Scope::of(target);
        let gpu = scope.gpu.unwrap_or_default();
        (self.suites(scope).is_empty())
            .then(|| format!("`{name}` needs the labels `{GPU_LABEL}{gpu}` and a category."))
    }

    fn blockers(&self, entry: &Entry, index: &Index, selections: &Selections) -> Vec<Blocker> {
        let scope = Scope::of(&entry.target);
        let categories = match scope.category {
            Some(name) => Vec::from_iter(self.category(name)),
            None => self.suites(scope),
        };
        let selects = |category: &&&Pair| {
            entry.matching == Matching::Substring
                || selections.get(category.name()).is_none_or(|it| it.may_meet(&entry.test))
        };
        let selecting: Vec<_> = categories.iter().filter(selects).collect();
        let unselected = (selecting.is_empty() && !categories.is_empty()).then(|| {
            let names = wording::list(categories.iter().map(|category| category.name()));
            Blocker { why: format!("The test_patterns of {names} do not select it."), lift: None }
        });
        let mut runs: Vec<_> = (selecting.iter())
            .flat_map(|category| Scope { category: Some(category.name()), ..scope }.by_system())
            .collect();
        if runs.is_empty() {
            runs.extend(scope.by_system());
        }
        let applies = |target: &Target, run: &Scope| Scope::of(target).includes(*run);
        let mut blockers = overlap::blockers(entry, index.covering(&entry.test), &runs, applies);
        blockers.extend(unselected);
        blockers
    }
}
