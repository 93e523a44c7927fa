//! Which of the tests that have results an entry covers.

use std::{collections::HashMap, sync::Arc};

use roaring::RoaringBitmap;
use unskip_catalog::Pattern;
use unskip_model::{CatalogId, Disable, Matching, TestName};
use unskip_store::results::TestId;

use crate::{
    Project, Result,
    suites::{Suites, is_catch_all},
};

pub(crate) struct Names {
    suites: Suites,
    reported: Arc<Reported>,
}

/// Every test that has results. A project keeps it, since one answer may need it many times.
#[derive(Default)]
pub(crate) struct Reported {
    /// No test ever stops being one of them, so their number tells whether there are new ones.
    count: usize,
    /// Those whose results name no suite.
    unnamed: Index,
    by_suite: HashMap<String, Index>,
}

/// Tests by their case.
#[derive(Default)]
struct Index(HashMap<String, Vec<(TestId, TestName)>>);

impl Names {
    pub fn load(project: &Project) -> Result<Self> {
        let mut reported = project.reported.borrow_mut();
        if reported.count != project.store.reported_test_count()? {
            *reported = Arc::new(Reported::among(project.store.reported_tests()?));
        }
        Ok(Self { suites: Suites::load(project)?, reported: reported.clone() })
    }

    /// Under any of the names that it has had.
    pub fn of_disable(&self, Disable { catalog, entry, aliases, .. }: &Disable) -> RoaringBitmap {
        let spellings = aliases.iter().chain([&entry.test]);
        spellings.flat_map(|name| self.covered(catalog, name, entry.matching)).collect()
    }

    pub fn covered(
        &self,
        catalog: &CatalogId,
        test: &TestName,
        matching: Matching,
    ) -> RoaringBitmap {
        if is_catch_all(test) {
            return RoaringBitmap::new();
        }
        let Reported { unnamed, by_suite, .. } = &*self.reported;
        let own = self.suites.name_of(catalog).and_then(|suite| by_suite.get(suite));
        let unnamed = self.suites.takes_unnamed(catalog, test).then_some(unnamed);
        own.into_iter().chain(unnamed).flat_map(|index| index.covered(test, matching)).collect()
    }

    /// A test and its template instances: in the suite that it names, or else in any.
    pub fn instances(&self, test: &TestName) -> RoaringBitmap {
        let (suite, test) = test.split_suite();
        let Reported { unnamed, by_suite, .. } = &*self.reported;
        let named = by_suite.iter().filter(|(name, _)| suite.is_none_or(|it| it == *name));
        let indexes = named.map(|(_, index)| index).chain(suite.is_none().then_some(unnamed));
        indexes.flat_map(|index| index.covered(&test, Matching::Case)).collect()
    }

    /// For a name whose entry is gone: the first way of matching that finds anything.
    pub fn likely_matching(&self, catalog: &CatalogId, test: &TestName) -> Matching {
        [Matching::Case, Matching::Glob, Matching::Regex, Matching::Substring]
            .into_iter()
            .find(|&matching| test.is_plain() || !self.covered(catalog, test, matching).is_empty())
            .unwrap_or(Matching::Case)
    }
}

impl Reported {
    fn among(tests: HashMap<TestId, TestName>) -> Self {
        let mut reported = Self { count: tests.len(), ..Self::default() };
        for (id, name) in tests {
            match name.split_suite() {
                (Some(suite), test) => {
                    reported.by_suite.entry(suite.into()).or_default().add(id, test)
                }
                (None, test) => reported.unnamed.add(id, test),
            }
        }
        reported
    }
}

impl Index {
    fn add(&mut self, id: TestId, name: TestName) {
        self.0.entry(name.case().to_owned()).or_default().push((id, name));
    }

    fn covered(&self, test: &TestName, matching: Matching) -> RoaringBitmap {
        let candidates: Vec<_> = match matching {
            Matching::Exact | Matching::Case => self.0.get(test.case()).into_iter().collect(),
            _ => self.0.values().collect(),
        };
        if candidates.is_empty() {
            return RoaringBitmap::new();
        }
        let pattern = Pattern::new(test, matching);
        let matching = candidates.into_iter().flatten().filter(|(_, name)| pattern.matches(name));
        matching.map(|(id, _)| *id).collect()
    }
}
