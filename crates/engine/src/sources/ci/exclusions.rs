//! Tests that CI's own command keeps from running, whatever the catalog says.

use regex::Regex;
use unskip_catalog::Patterns;
use unskip_model::{Blocker, Lane, Matching, Target, TestName, Time};
use unskip_triage::{judgement::lane_serves, proof::ProofRules};

use crate::{Project, Result};

/// What the newest job of each lane excluded.
#[derive(Debug, Default)]
pub struct Exclusions {
    lanes: Vec<Excluded>,
    rules: ProofRules,
}

#[derive(Debug)]
struct Excluded {
    lane: Lane,
    expressions: Vec<TestName>,
    patterns: Patterns,
    at: Time,
}

impl Exclusions {
    pub fn load(project: &Project) -> Result<Self> {
        let settings = &project.settings.ci_sync;
        let since = project.now().plus_days(-i64::from(settings.exclusion_days));
        let lanes = project.store.latest_exclusions(since)?.into_iter().map(|found| {
            // What is no regular expression here may be a plain name to CTest.
            let expression = |text: &String| match Regex::new(text) {
                Ok(_) => TestName::from(text.as_str()),
                Err(_) => regex::escape(text).into(),
            };
            let expressions: Vec<_> = found.patterns.iter().map(expression).collect();
            let patterns = Patterns::new(expressions.iter().map(|it| (it, Matching::Substring)));
            Excluded { lane: found.lane, expressions, patterns, at: found.at }
        });
        Ok(Self { lanes: lanes.collect(), rules: project.settings.rules.proof.clone() })
    }

    /// One for each of the target's lanes that excludes the test. Patterns are unanchored.
    pub fn blockers(&self, test: &TestName, matching: Matching, target: &Target) -> Vec<Blocker> {
        // TheRock's and chipStar's entries are themselves handed to ctest.
        let is_the_entry = |pattern: &TestName| {
            matches!(matching, Matching::Substring | Matching::Suffix)
                && pattern.trim_end_matches('$') == test.trim_end_matches('$')
        };
        let blocker = |Excluded { lane, expressions, patterns, at }: &Excluded| {
            let mut excluding = patterns.matching(test).into_iter().map(|at| &expressions[at]);
            let pattern = excluding.find(|it| !is_the_entry(it))?;
            let why = format!(
                "On {lane}, CI's own ctest command excludes `{pattern}` (as of {}). No catalog edit lifts that.",
                at.date()
            );
            Some(Blocker { why, lift: None })
        };
        self.lanes
            .iter()
            .filter(|it| lane_serves(&it.lane, target, &self.rules))
            .filter_map(blocker)
            .collect()
    }
}
