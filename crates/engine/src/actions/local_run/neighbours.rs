//! Which of a program's tests the catalog keeps off while another is tried in suite.

use unskip_catalog::Patterns;
use unskip_model::{Disable, Job, Kind, TestName};
use unskip_triage::{judgement::speaks_for, proof::ProofRules};

#[derive(Default)]
pub(super) struct Neighbours(Patterns);

impl Neighbours {
    /// Only entries that surely hold in this job count, since a neighbour that is wrongly left out
    /// could be the one that makes the test fail.
    pub fn of(
        job: &Job,
        disables: &[Disable],
        is_its_program: impl Fn(&Disable) -> bool,
        rules: &ProofRules,
    ) -> Self {
        let lanes = job.lane.iter().flat_map(|lane| rules.lanes_serving(&lane.target));
        let sole_lane = lanes.clone().next().filter(|_| lanes.count() == 1);
        let holds = |disable: &&Disable| {
            let entry = &disable.entry;
            is_its_program(disable)
                && entry.inert.is_none()
                && entry.kind != Kind::Xfail
                && (speaks_for(job, &entry.target, rules) || sole_lane == Some(&entry.target))
        };
        let entries = disables.iter().filter(holds).map(|disable| &disable.entry);
        Self(Patterns::of(entries))
    }

    /// An entry that covers the tried test goes with it, and so frees its other tests too.
    pub fn stays_off(&self, neighbour: &TestName, tried: &TestName) -> bool {
        self.0.matching(neighbour).iter().any(|entry| !self.0.matching(tried).contains(entry))
    }
}
