//! A history that is read again can have other commits, dates and names. Decisions stay with
//! their disables all the same.

use std::collections::HashMap;

use unskip_catalog::Dialects;
use unskip_model::{Branch, Commit, Decision, DisableKey, history::StretchRecord};
use unskip_store::{Store, history::Checkpoint};

use super::placements::{Placements, placement};
use crate::Result;

/// What a branch's stored history shows, taken before it is replaced.
pub(super) struct Memory<'a> {
    store: &'a Store,
    dialects: &'a Dialects,
    branch: &'a Branch,
    /// Otherwise the commits are the same, and only the reader or the clone's depth is not.
    is_rewritten: bool,
    /// Each with the commit that began its stretch.
    in_force: Vec<(Decision, DisableKey, Commit)>,
}

impl<'a> Memory<'a> {
    pub fn of(
        store: &'a Store,
        dialects: &'a Dialects,
        branch: &'a Branch,
        goal: &Checkpoint,
    ) -> Result<Self> {
        let is_rewritten =
            store.history_checkpoint(branch)?.is_some_and(|it| it.reading == goal.reading);
        let (decisions, present) = (store.decisions()?, store.present_stretches(branch)?);
        let (placements, named) =
            (Placements::load(store, dialects, &decisions)?, by_any_name(branch, &present));
        let mut in_force = Vec::new();
        for decision in
            decisions.into_iter().filter(|it| placements.branch_now(&it.disable.branch) == branch)
        {
            let keys = placements.keys(&decision);
            let mut candidates = keys.iter().filter_map(|key| named.get(key)).flatten();
            let is_on =
                |it: &&&StretchRecord| placements.is_on(&decision, &it.key(branch), &it.since);
            if let Some(stretch) = candidates.find(is_on) {
                let is_placed = placements.landmarks(&decision).next().is_some();
                if !is_placed || stretch.test != decision.disable.test {
                    store.add_placement(&placement(&decision, stretch))?;
                }
                in_force.push((decision, stretch.key(branch), stretch.since.commit.clone()));
            } else if let Some(ending) = placements.ending(&decision) {
                store.add_placement(&ending)?;
            }
        }
        Ok(Self { store, dialects, branch, is_rewritten, in_force })
    }

    /// Call it once the new history is stored.
    pub fn carry_over(self) -> Result<()> {
        let Self { store, dialects, branch, is_rewritten, in_force } = self;
        let (now, ended) = (store.present_stretches(branch)?, store.ended_stretches(branch)?);
        let (now, ended) = (by_any_name(branch, &now), by_any_name(branch, &ended));
        let placements = Placements::load(store, dialects, &store.decisions()?)?;
        for (decision, key, began) in in_force.iter().filter(|_| is_rewritten) {
            // A commit that was replayed has kept its date.
            let is_its_own = |it: &&StretchRecord| {
                let commit = &it.since.commit;
                commit.id == began.id || (commit.at, &commit.subject) == (began.at, &began.subject)
            };
            if ended.get(key).into_iter().flatten().any(is_its_own) {
                continue;
            }
            for new in now.get(key).into_iter().flatten() {
                if !placements.is_on(decision, &new.key(branch), &new.since) {
                    store.add_placement(&placement(decision, new))?;
                }
            }
        }
        Ok(())
    }
}

fn by_any_name<'a>(
    branch: &Branch,
    stretches: &'a [StretchRecord],
) -> HashMap<DisableKey, Vec<&'a StretchRecord>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for stretch in stretches {
        for test in stretch.renames.iter().map(|rename| &rename.from).chain([&stretch.test]) {
            let key = DisableKey { test: test.clone(), ..stretch.key(branch) };
            found.entry(key).or_default().push(stretch);
        }
    }
    found
}
