//! Finds the decisions that belong to a disable.

use std::collections::{BTreeSet, HashMap};

use unskip_model::{Decision, Disable, DisableKey, TestName};
use unskip_triage::standing::Standing;

use super::is_running;
use crate::{Project, Result, privacy::Audience};

/// All of a project's decisions, by the disable that they name.
pub struct DecisionLog {
    by_disable: HashMap<DisableKey, Vec<Decision>>,
}

impl DecisionLog {
    pub fn load(project: &Project) -> Result<Self> {
        let mut by_disable = HashMap::<_, Vec<_>>::new();
        for decision in project.store.decisions()? {
            by_disable.entry(decision.disable.clone()).or_default().push(decision);
        }
        Ok(Self { by_disable })
    }

    /// As an audience may read it.
    pub fn for_audience(mut self, audience: Audience) -> Self {
        if !audience.reads_reasons() {
            self.by_disable.values_mut().flatten().for_each(|decision| decision.reason.clear());
        }
        self
    }

    /// Those made during its present stretch, under any of its names, oldest first.
    pub fn on(&self, disable: &Disable) -> Vec<&Decision> {
        let names = disable.aliases.iter().chain([&disable.entry.test]);
        // A shallow clone does not know when the stretch began, so it can rule nothing out.
        let in_stretch = |at| disable.since.at_least || at >= disable.since.commit.at;
        let mut decisions: Vec<_> = names
            .map(|test| DisableKey { test: test.clone(), ..disable.key() })
            .filter_map(|key| self.by_disable.get(&key))
            .flatten()
            .filter(|decision| in_stretch(decision.at))
            .collect();
        decisions.sort_by_key(|decision| (decision.at, &decision.id));
        decisions
    }

    /// Those on any disable, past or present, of these tests, oldest first.
    pub(super) fn about(&self, tests: &BTreeSet<&TestName>) -> Vec<&Decision> {
        let own = self.by_disable.iter().filter(|(key, _)| tests.contains(&key.test));
        let mut decisions: Vec<_> = own.flat_map(|(_, decisions)| decisions).collect();
        decisions.sort_by_key(|decision| (decision.at, &decision.id));
        decisions
    }

    /// Those on each running test, oldest first.
    pub(super) fn on_running(&self) -> impl Iterator<Item = (&DisableKey, Vec<&Decision>)> {
        self.by_disable.iter().filter(|(key, _)| is_running(key)).map(|(key, decisions)| {
            let mut decisions: Vec<_> = decisions.iter().collect();
            decisions.sort_by_key(|decision| (decision.at, &decision.id));
            (key, decisions)
        })
    }

    pub fn standing(&self, disable: &Disable) -> Standing {
        Standing::of(&self.on(disable))
    }
}
