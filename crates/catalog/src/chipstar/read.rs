//! The file's lists, and the entries in them.

use std::collections::HashSet;
use std::sync::Arc;

use unskip_model::{Entry, Matching};

use super::place::{ALL, ANY, Place};
use crate::limits::Budget;
use crate::overlap::{self, Index};
use crate::page::Page;
use crate::yaml::remarks::Remark;
use crate::yaml::{self, Document, Node, Outside, Pair};
use crate::{File, Part, Pattern, Problem};

pub(super) const TOTAL: &str = "TOTAL_TESTS";

pub(super) struct Failures<'a> {
    pub file: &'a File,
    pub page: Page<'a>,
    pub root: &'a Node,
    /// The first versions had no sections: their backends stand at the top.
    pub is_flat: bool,
    pub lists: Vec<List<'a>>,
}

/// One backend of one section.
pub(super) struct List<'a> {
    pub place: Place<'a>,
    pub backend: &'a Pair,
}

pub(super) fn part(file: &File) -> Arc<Part> {
    file.memo(&[], || {
        let entries = with_failures(file, |failures| failures.entries());
        entries.map_or_else(Part::from, |entries| Part { entries, ..Part::default() })
    })
}

pub(super) fn with_failures<T, E: From<Problem>>(
    file: &File,
    then: impl FnOnce(&Failures) -> Result<T, E>,
) -> Result<T, E> {
    let document = yaml::parse(file, Outside::None)?;
    then(&Failures::new(file, &document)?)
}

impl<'a> Failures<'a> {
    fn new(file: &'a File, document: &'a Document) -> Result<Self, Problem> {
        let page = document.page(file.text()?);
        let root = document.root.as_deref().filter(|root| root.pairs().is_some());
        let root = root.ok_or_else(|| file.problem(1, "it is not a mapping of sections"))?;
        let mappings = |parent: &'a Node| {
            let mut pairs = parent.members();
            pairs.retain(|pair| pair.name() != TOTAL);
            match pairs.iter().find(|pair| pair.value.pairs().is_none() && !pair.value.is_null()) {
                Some(pair) => Err(file.problem(
                    page.line_at(pair.key.range.start),
                    format!("`{}` must hold a mapping", pair.name()),
                )),
                None => Ok(pairs),
            }
        };
        let is_flat = root.get(ANY).is_none() && root.get(ALL).is_some();
        let sections: Vec<(&str, &Node)> = match is_flat {
            true => vec![(ANY, root)],
            false => mappings(root)?.into_iter().map(|pair| (pair.name(), &*pair.value)).collect(),
        };
        let mut lists = Vec::new();
        for (section, node) in sections {
            let list = |backend: &'a Pair| List {
                place: Place { section, backend: backend.name() },
                backend,
            };
            lists.extend(mappings(node)?.into_iter().map(list));
        }
        Ok(Self { file, page, root, is_flat, lists })
    }

    pub fn list(&self, place: Place) -> Option<&List<'a>> {
        self.lists.iter().find(|list| list.place == place)
    }

    /// The last key of each `ANY` list to which a section appends. Upstream cuts its `$` off there.
    pub fn unanchored(&self) -> Vec<(&'a Pair, Place<'a>)> {
        let appended = self.lists.iter().filter(|list| list.place.section != ANY);
        let last_key = |list: &List<'a>| {
            let general = self.list(Place { section: ANY, ..list.place })?;
            let mut seen = HashSet::new();
            let last = general.written().iter().filter(|pair| seen.insert(pair.name())).last()?;
            (!list.written().is_empty() && !last.name().ends_with(".*"))
                .then_some((last, list.place))
        };
        appended.filter_map(last_key).collect()
    }

    fn entries(&self) -> Result<Vec<Entry>, Problem> {
        let (mut entries, mut budget) = (Vec::new(), Budget::of(self.file));
        for list in &self.lists {
            overlap::check_size(self.file, list.written().len(), 0)?;
            let ranges: Vec<_> = list.written().iter().map(Pair::range).collect();
            let remarks = self.page.remarks_of(&ranges);
            for pair in list.backend.value.members() {
                let own = ranges.binary_search_by_key(&pair.key.range.start, |range| range.start);
                let merged = |_| self.page.remarks_of(&[pair.range()]).remove(0);
                let remark = own.map_or_else(merged, |index| remarks[index].clone());
                entries.push(budget.admit(self.entry(list.place, pair, remark))?);
            }
            overlap::check_size(self.file, entries.len(), 0)?;
        }
        overlap::check_size(self.file, entries.len(), overlap::count_patterns(&entries))?;
        self.add_blockers(&mut entries);
        Ok(entries)
    }

    fn entry(&self, place: Place, pair: &Pair, remark: Remark) -> Entry {
        let value = pair.value.text().unwrap_or_default();
        let inert = || format!("No run reads the backend `{}`.", place.backend);
        Entry {
            matching: Matching::Suffix,
            reason: format!("{}\n{}", value.trim(), remark.reason).trim().to_owned(),
            inert: (!place.is_live()).then(inert),
            ..remark.entry(self.file, pair.name().into(), place.target())
        }
    }

    fn add_blockers(&self, entries: &mut [Entry]) {
        let index = Index::new(&*entries);
        let loosened = |(key, place): (&Pair, Place<'a>)| {
            let general = Place { section: ANY, ..place };
            let is_it = |it: &&Entry| it.test == key.name() && Place::of(&it.target) == general;
            let entry = entries.iter().find(is_it)?;
            Some((entry, place.section, Pattern::new(&entry.test, Matching::Substring)))
        };
        let unanchored: Vec<_> = self.unanchored().into_iter().filter_map(loosened).collect();
        let blockers = |entry: &Entry| {
            let (place, mut covering) = (Place::of(&entry.target), index.covering(&entry.test));
            for (key, section, pattern) in &unanchored {
                if *section == place.section
                    && pattern.matches(&entry.test)
                    && !covering.contains(key)
                {
                    covering.push(key);
                }
            }
            overlap::blockers(entry, covering, &place.runs(), |target, &run| {
                Place::of(target).includes(run)
            })
        };
        let blockers: Vec<_> = entries.iter().map(blockers).collect();
        entries.iter_mut().zip(blockers).for_each(|(entry, blockers)| entry.blockers = blockers);
    }
}

impl<'a> List<'a> {
    /// Its keys as written, duplicates included.
    pub fn written(&self) -> &'a [Pair] {
        self.backend.value.pairs().unwrap_or_default()
    }
}
