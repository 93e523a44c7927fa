//! A history that is read again can have other commits, dates and names. Decisions and failures
//! stay with their disables all the same.

use std::collections::HashMap;

use unskip_model::{Branch, Decision, DisableKey};
use unskip_store::{
    Placement, Store,
    history::{Checkpoint, StretchRecord},
};

use super::placements::{Placements, key_of, landmark};
use crate::Result;

/// What a branch's stored history shows, taken before it is replaced.
pub(super) struct Memory<'a> {
    store: &'a Store,
    branch: &'a Branch,
    /// Otherwise the commits are the same, and only the reader or the clone's depth is not.
    is_rewritten: bool,
    present: Vec<StretchRecord>,
    in_force: Vec<(Decision, DisableKey)>,
}

impl<'a> Memory<'a> {
    pub fn of(store: &'a Store, branch: &'a Branch, goal: &Checkpoint) -> Result<Self> {
        let is_rewritten =
            store.history_checkpoint(branch)?.is_some_and(|it| it.reading == goal.reading);
        let (decisions, present) = (store.decisions()?, store.present_stretches(branch)?);
        let (placements, named) =
            (Placements::load(store, &decisions)?, by_any_name(branch, &present));
        let mut in_force = Vec::new();
        for decision in
            decisions.into_iter().filter(|it| placements.branch_now(&it.disable.branch) == branch)
        {
            let keys = placements.keys(&decision);
            let mut candidates = keys.iter().filter_map(|key| named.get(key)).flatten();
            let is_on =
                |it: &&&StretchRecord| placements.is_on(&decision, &key_of(branch, it), &it.since);
            if let Some(stretch) = candidates.find(is_on) {
                let is_placed = placements.landmarks(&decision).next().is_some();
                if !is_placed || stretch.test != decision.disable.test {
                    note(store, &decision, stretch)?;
                }
                in_force.push((decision, key_of(branch, stretch)));
            } else if let Some(stretch) =
                placements.ended_stretch(&decision).filter(|it| it.wiped.is_none())
            {
                note(store, &decision, stretch)?;
            }
        }
        Ok(Self { store, branch, is_rewritten, present, in_force })
    }

    /// Call it once the new history is stored.
    pub fn carry_over(self) -> Result<()> {
        let Self { store, branch, is_rewritten, present, in_force } = self;
        let (now, ended) = (store.present_stretches(branch)?, store.ended_stretches(branch)?);
        let (now, ended) = (by_any_name(branch, &now), by_any_name(branch, &ended));

        for old in &present {
            let key = key_of(branch, old);
            let is_old = |it: &&StretchRecord| it.since.commit.id == old.since.commit.id;
            if ended.get(&key).is_some_and(|stretches| stretches.iter().any(is_old)) {
                continue;
            }
            for new in
                now.get(&key).into_iter().flatten().filter(|new| new.off_since() > old.off_since())
            {
                store.add_earlier_start(new, old.off_since())?;
            }
        }

        let placements = Placements::load(store, &store.decisions()?)?;
        for (decision, key) in in_force.iter().filter(|_| is_rewritten) {
            for new in now.get(key).into_iter().flatten() {
                let (key, since) = (key_of(branch, new), &new.since);
                let only_dates_deny_it = !placements.is_on(decision, &key, since)
                    && placements.is_known_to_be_on(decision, &key, since).is_none();
                if only_dates_deny_it {
                    note(store, decision, new)?;
                }
            }
        }
        Ok(())
    }
}

fn note(store: &Store, decision: &Decision, stretch: &StretchRecord) -> Result<()> {
    Ok(store.add_placement(&Placement {
        decision: decision.id.clone(),
        test: stretch.test.clone(),
        began: landmark(&stretch.since.commit),
        has_ended: stretch.end().is_some(),
    })?)
}

fn by_any_name<'a>(
    branch: &Branch,
    stretches: &'a [StretchRecord],
) -> HashMap<DisableKey, Vec<&'a StretchRecord>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for stretch in stretches {
        for test in stretch.renames.iter().map(|rename| &rename.from).chain([&stretch.test]) {
            let key = DisableKey { test: test.clone(), ..key_of(branch, stretch) };
            found.entry(key).or_default().push(stretch);
        }
    }
    found
}
