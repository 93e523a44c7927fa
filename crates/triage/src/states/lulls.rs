//! Tests that their latest jobs list, but did not run.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use unskip_model::Time;

use super::{Bits, Cause, StateRules, TestId, timeline::Slot};

/// The jobs since a test last passed or failed in which it skipped itself or could not start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lull {
    pub jobs: u32,
    /// What it did in the latest of them.
    pub latest: Idle,
    /// In how many of them it did that.
    pub alike: u32,
    /// The caller's handle of the latest.
    pub job: i64,
    pub first_at: Time,
    pub last_at: Time,
    /// What an infrastructure pattern makes of its output in the latest.
    pub meaning: Option<String>,
    /// What it said there. The caller fills this in for the few that it shows.
    #[serde(skip)]
    pub words: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Idle {
    Skipped,
    CannotStart,
}

/// Tests of one job that could not start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unstarted {
    /// Absent if no infrastructure pattern knows their output.
    pub meaning: Option<String>,
    pub tests: Vec<TestId>,
}

pub(super) fn find(slots: &[Slot], rules: &StateRules) -> HashMap<TestId, Lull> {
    let mut lulls = HashMap::<TestId, Lull>::default();
    let mut closed = Bits::default();
    for slot in slots.iter().rev().filter(|slot| slot.job.pull().is_none()) {
        let job = &slot.job;
        closed.add_all(&job.passed);
        closed.extend(&job.mixed | (&job.failed - &slot.excused));
        for (test, idle, meaning) in idle_in(slot) {
            if closed.contains(test) {
                continue;
            }
            let lull = lulls.entry(test).or_insert_with(|| Lull {
                jobs: 0,
                latest: idle,
                alike: 0,
                job: job.id,
                first_at: job.started_at,
                last_at: job.started_at,
                meaning: meaning.cloned(),
                words: None,
            });
            lull.jobs += 1;
            lull.alike += u32::from(idle == lull.latest);
            lull.first_at = lull.first_at.min(job.started_at);
            lull.last_at = lull.last_at.max(job.started_at);
            if lull.jobs >= rules.window {
                closed.insert(test);
            }
        }
    }
    lulls
}

/// A failure that is set aside for the machine's sake is a test that could not start, too.
fn idle_in(slot: &Slot) -> impl Iterator<Item = (TestId, Idle, Option<&String>)> {
    let skipped = slot.job.skipped.iter().map(|test| (test, Idle::Skipped, None));
    let unstarted = slot.job.unstarted.iter().flat_map(|group| {
        group.tests.iter().map(|&test| (test, Idle::CannotStart, group.meaning.as_ref()))
    });
    let excused = (slot.set_aside.iter())
        .filter(|aside| aside.cause == Cause::Infrastructure)
        .flat_map(|it| it.tests.iter().map(|test| (test, Idle::CannotStart, Some(&it.why))));
    skipped.chain(unstarted).chain(excused)
}
