//! Finds re-enables in the history.

use std::collections::HashMap;

use unskip_model::{Branch, Commit, EndCause, TestName, Time};
use unskip_store::history::StretchRecord;

use crate::evidence::{Names, Subject};

pub(super) struct Landed {
    pub stretch: StretchRecord,
    aliases: Vec<TestName>,
    pub reenabled: Commit,
    /// When it was disabled again, if it was.
    pub until: Option<Time>,
}

impl Landed {
    /// `stretches` are in order of test, target and age.
    pub fn among(stretches: Vec<StretchRecord>) -> Vec<Self> {
        let mut next_disable = HashMap::new();
        let mut landed = Vec::new();
        for stretch in stretches.into_iter().rev() {
            let key = (stretch.catalog.clone(), stretch.test.clone(), stretch.target.clone());
            let until = next_disable.insert(key, stretch.since.commit.at);
            if let Some(end) = stretch.end().filter(|end| end.cause == EndCause::Reenabled) {
                let aliases = stretch.renames.iter().map(|rename| rename.from.clone()).collect();
                landed.push(Self { reenabled: end.commit.clone(), stretch, aliases, until });
            }
        }
        landed.reverse();
        landed
    }

    pub fn subject<'a>(&'a self, branch: &'a Branch, names: &Names) -> Subject<'a> {
        let StretchRecord { catalog, test, target, since, .. } = &self.stretch;
        let matching = names.likely_matching(catalog, test);
        let spellings = self.aliases.iter().chain([test]);
        Subject {
            branch,
            target,
            test,
            matching,
            aliases: &self.aliases,
            ids: spellings.flat_map(|name| names.covered(catalog, name, matching)).collect(),
            since: &since.commit,
            history_from: None,
            since_at_least: since.at_least,
            reenabled_at: Some(self.reenabled.at),
            until: self.until,
        }
    }
}
