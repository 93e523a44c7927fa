//! Which targets CI can speak for.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::Target;
use unskip_triage::judgement::lane_serves;

use super::{KnownLanes, remap};
use crate::{
    Project, Result, Task,
    sources::{
        history,
        jobs::{self, LaneRow},
    },
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TargetLanes {
    pub target: Target,
    pub disables: u32,
    /// Whether the settings know of a CI lane for it.
    pub has_lane: bool,
    /// The label matches no build, so there is nothing to prove.
    pub inert: bool,
    /// Those of its lanes that have jobs, imported and local ones included.
    pub lanes: Vec<LaneRow>,
}

/// Every target that has disables or results, the one with the most disables first.
pub fn coverage(project: &Project, task: &Task) -> Result<Vec<TargetLanes>> {
    history::refresh(project, task)?;
    remap(project)?;
    let (known, lanes) = (KnownLanes::of(project)?, jobs::lanes(project)?);
    let mut counts: BTreeMap<_, _> = lanes.iter().map(|row| (row.lane.target.clone(), 0)).collect();
    let mut in_effect: BTreeSet<_> = counts.keys().cloned().collect();
    for disable in history::disables(project, project.branch())? {
        in_effect.extend(disable.entry.inert.is_none().then(|| disable.entry.target.clone()));
        *counts.entry(disable.entry.target).or_default() += 1;
    }
    let rules = &project.settings.rules.proof;
    let row = |(target, disables)| {
        let own = lanes.iter().filter(|row| lane_serves(&row.lane, &target, rules));
        TargetLanes {
            has_lane: known.serve(&target),
            inert: !in_effect.contains(&target),
            lanes: own.cloned().collect(),
            target,
            disables,
        }
    };
    Ok(counts.into_iter().map(row).sorted_by_key(|row| Reverse(row.disables)).collect())
}
