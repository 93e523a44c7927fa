//! Which of the tests that have results an entry covers.

use std::collections::HashMap;

use roaring::RoaringBitmap;
use unskip_catalog::Pattern;
use unskip_model::{Matching, TestName};
use unskip_store::results::TestId;

use crate::{Project, Result};

pub(crate) struct Names {
    by_case: HashMap<String, Vec<(TestId, TestName)>>,
}

impl Names {
    pub fn load(project: &Project) -> Result<Self> {
        let mut by_case = HashMap::<_, Vec<_>>::new();
        for (id, name) in project.store.reported_tests()? {
            by_case.entry(name.case().to_owned()).or_default().push((id, name));
        }
        Ok(Self { by_case })
    }

    pub fn covered(&self, test: &TestName, matching: Matching) -> RoaringBitmap {
        let candidates: Vec<_> = match matching {
            Matching::Exact | Matching::Case => self.by_case.get(test.case()).into_iter().collect(),
            _ => self.by_case.values().collect(),
        };
        if candidates.is_empty() {
            return RoaringBitmap::new();
        }
        let pattern = Pattern::new(test, matching);
        let matching = candidates.into_iter().flatten().filter(|(_, name)| pattern.matches(name));
        matching.map(|(id, _)| *id).collect()
    }

    /// For a name whose entry is gone: the first way of matching that finds anything.
    pub fn likely_matching(&self, test: &TestName) -> Matching {
        let is_plain = !test.contains(['*', '?', '|', '^', '$', '[', '\\']);
        [Matching::Case, Matching::Glob, Matching::Regex, Matching::Substring]
            .into_iter()
            .find(|&matching| is_plain || !self.covered(test, matching).is_empty())
            .unwrap_or(Matching::Case)
    }
}
