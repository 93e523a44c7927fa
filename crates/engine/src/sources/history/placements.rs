//! Which stretch of a disable a decision was made on.
//!
//! Dates cannot say: a rewrite changes them, and clocks differ. So a decision names the commit
//! that began its stretch, and what a history showed is noted before it is read again.

use std::collections::{BTreeSet, HashMap, HashSet, hash_map::Entry};

use unskip_catalog::{Dialects, history::sequels, in_source::present_key};
use unskip_model::{
    Branch, Commit, Decision, DecisionId, DisableKey, Landmark, Since, history::StretchRecord,
};
use unskip_store::{Placement, Renames, Store};

use crate::{Result, project::digest::sha256};

#[derive(Default)]
pub(crate) struct Placements {
    noted: HashMap<DecisionId, Vec<Placement>>,
    /// Oldest first.
    ended: HashMap<DisableKey, Vec<StretchRecord>>,
    /// Those whose test has taken another name, so that a new test may have this one.
    vacated: HashSet<DisableKey>,
    renamed_branches: Renames,
    /// For decisions that an earlier release stored under a key which is now spelled otherwise.
    respelled: HashMap<DecisionId, Vec<DisableKey>>,
    /// The stretches that a decision went on to after its own, oldest first.
    sequels: HashMap<DecisionId, Vec<StretchRecord>>,
}

pub(crate) fn landmark(commit: &Commit) -> Landmark {
    Landmark { commit: commit.id.clone(), subject: sha256(&commit.subject, 8) }
}

impl Placements {
    pub fn load(store: &Store, dialects: &Dialects, decisions: &[Decision]) -> Result<Self> {
        let mut all = Self { renamed_branches: store.renames()?, ..Self::default() };
        for placement in store.placements()? {
            all.noted.entry(placement.decision.clone()).or_default().push(placement);
        }
        let branches = decisions.iter().map(|it| all.branch_now(&it.disable.branch).clone());
        for branch in BTreeSet::from_iter(branches) {
            for stretch in store.ended_stretches(&branch)? {
                all.ended.entry(stretch.key(&branch)).or_default().push(stretch);
            }
            all.vacated.extend(store.former_keys(&branch)?);
        }
        let catalogs = store.all_catalogs()?;
        for Decision { id, disable, .. } in decisions {
            let mut keys = split_off(store, all.branch_now(&disable.branch), disable)?;
            keys.extend(present_key(disable, &catalogs));
            all.respelled.extend((!keys.is_empty()).then(|| (id.clone(), keys)));
        }
        all.sequels = all.find_sequels(store, dialects, decisions)?;
        Ok(all)
    }

    fn find_sequels(
        &self,
        store: &Store,
        dialects: &Dialects,
        decisions: &[Decision],
    ) -> Result<HashMap<DecisionId, Vec<StretchRecord>>> {
        let (mut found, mut of_test) = (HashMap::new(), HashMap::new());
        for decision in decisions {
            let Some(own) = self.ended_stretch(decision) else { continue };
            let branch = self.branch_now(&decision.disable.branch);
            let stretches = match of_test.entry((branch, &own.test)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(store.stretches_of_test(branch, &own.test)?),
            };
            let key = own.key(branch);
            let mut present = stretches.iter().filter(|it| it.end().is_none());
            if !present.any(|it| it.key(branch) == key && self.is_on(decision, &key, &it.since)) {
                let later = sequels(dialects, own, stretches).into_iter().cloned();
                found.insert(decision.id.clone(), later.collect());
            }
        }
        Ok(found)
    }

    fn sequels(&self, decision: &Decision) -> &[StretchRecord] {
        self.sequels.get(&decision.id).map_or(&[], Vec::as_slice)
    }

    pub fn branch_now<'a>(&'a self, branch: &'a Branch) -> &'a Branch {
        self.renamed_branches.present_name(branch)
    }

    /// Its key on the branch's present name, and with each later name or target that it was seen to have.
    pub fn keys(&self, decision: &Decision) -> BTreeSet<DisableKey> {
        let DisableKey { branch, test, .. } = &decision.disable;
        let tests = self.noted(decision).iter().map(|noted| &noted.test).chain([test]);
        let key = |test| DisableKey {
            branch: self.branch_now(branch).clone(),
            test,
            ..decision.disable.clone()
        };
        let later = self.sequels(decision).iter().map(|it| it.key(self.branch_now(branch)));
        let respelled = self.respelled.get(&decision.id).into_iter().flatten().cloned();
        let respelled =
            respelled.map(|it| DisableKey { branch: self.branch_now(branch).clone(), ..it });
        tests.cloned().map(key).chain(later).chain(respelled).collect()
    }

    /// Whether it is on the present stretch of `key`, which began at `since`. It is unless something
    /// shows that its own stretch has ended.
    pub fn is_on(&self, decision: &Decision, key: &DisableKey, since: &Since) -> bool {
        let has_id =
            |since: &Since| self.landmarks(decision).any(|it| it.commit == since.commit.id);
        let has_subject = |since: &Since| {
            let subject = landmark(&since.commit).subject;
            self.landmarks(decision).any(|it| it.subject == subject)
        };
        let earlier = || self.ended.get(key).into_iter().flatten().map(|stretch| &stretch.since);
        let is_sequel =
            |it: &StretchRecord| it.target == key.target && it.since.commit.id == since.commit.id;
        if self.sequels(decision).iter().any(is_sequel) {
            return true;
        }
        let mut own =
            self.respelled.get(&decision.id).into_iter().flatten().chain([&decision.disable]);
        if own.all(|own| own.target != key.target) {
            return false;
        }
        if has_id(since) {
            return true;
        }
        if earlier().any(has_id) || self.noted(decision).iter().any(|it| it.has_ended) {
            return false;
        }
        decision.at >= since.commit.at
            || (has_subject(since) && !earlier().any(has_subject))
            || !(self.ended.contains_key(key) || self.vacated.contains(key))
    }

    /// For a decision that is on no present stretch, the one that it was on.
    pub fn ended_stretch(&self, decision: &Decision) -> Option<&StretchRecord> {
        if let Some(last) = self.sequels(decision).iter().rfind(|it| it.end().is_some()) {
            return Some(last);
        }
        let keys = self.keys(decision);
        let ended: Vec<_> = keys.iter().filter_map(|key| self.ended.get(key)).flatten().collect();
        let is_named = |it: &StretchRecord| {
            self.landmarks(decision).any(|began| began.commit == it.since.commit.id)
        };
        (ended.iter().find(|stretch| is_named(stretch)))
            .or_else(|| ended.iter().rfind(|stretch| stretch.since.commit.at <= decision.at))
            .or(ended.first())
            .copied()
    }

    /// For a decision that is on no present stretch, what shows that its own has ended for good.
    pub fn ending(&self, decision: &Decision) -> Option<Placement> {
        let seen = self.ended_stretch(decision).filter(|stretch| stretch.wiped.is_none());
        seen.map(|stretch| placement(decision, stretch))
            .or_else(|| self.noted(decision).iter().find(|noted| noted.has_ended).cloned())
    }

    fn noted(&self, decision: &Decision) -> &[Placement] {
        self.noted.get(&decision.id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn landmarks<'a>(
        &'a self,
        decision: &'a Decision,
    ) -> impl Iterator<Item = &'a Landmark> {
        let own = decision.basis.iter().flat_map(|basis| &basis.began);
        own.chain(self.noted(decision).iter().map(|noted| &noted.began))
    }
}

/// All of TheRock's scripts were once one catalog. These are an entry's keys in those that left it.
fn split_off(store: &Store, branch: &Branch, stored: &DisableKey) -> Result<Vec<DisableKey>> {
    if stored.catalog.as_str() != "therock" {
        return Ok(Vec::new());
    }
    let mut stretches = store.stretches_of_test(branch, &stored.test)?;
    stretches.retain(|it| it.target == stored.target);
    let has_stayed = stretches.iter().any(|it| it.catalog == stored.catalog);
    stretches.retain(|it| !has_stayed && it.catalog.starts_with("therock/test_"));
    Ok(stretches.iter().map(|it| it.key(branch)).collect())
}

pub(super) fn placement(decision: &Decision, stretch: &StretchRecord) -> Placement {
    Placement {
        decision: decision.id.clone(),
        test: stretch.test.clone(),
        began: landmark(&stretch.since.commit),
        has_ended: stretch.end().is_some(),
    }
}
