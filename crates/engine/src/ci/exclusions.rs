//! Tests that CI's own command keeps from running, whatever the catalog says.

use regex::Regex;
use unskip_model::{Blocker, Lane, Target, TestName, Time};

use super::lanes::targets_of;
use crate::{Project, Result};

/// What the newest job of each lane excluded.
#[derive(Debug, Default)]
pub struct Exclusions {
    lanes: Vec<Excluded>,
}

#[derive(Debug)]
struct Excluded {
    lane: Lane,
    targets: Vec<Target>,
    patterns: Vec<Regex>,
    at: Time,
}

impl Exclusions {
    pub fn load(project: &Project) -> Result<Self> {
        let settings = &project.settings.ci_sync;
        let since = project.now().plus_days(-i64::from(settings.exclusion_days));
        let lanes = project.store.latest_exclusions(since)?.into_iter().map(|found| {
            let targets = targets_of(project, &found.lane);
            // What is no regular expression here may be a plain name to CTest.
            let compile =
                |text: &String| Regex::new(text).or_else(|_| Regex::new(&regex::escape(text))).ok();
            let patterns = found.patterns.iter().filter_map(compile).collect();
            Excluded { lane: found.lane, targets, patterns, at: found.at }
        });
        Ok(Self { lanes: lanes.collect() })
    }

    /// One for each of the target's lanes that excludes the test. Patterns are unanchored.
    pub fn blockers(&self, test: &TestName, target: &Target) -> Vec<Blocker> {
        let blocker = |Excluded { lane, patterns, at, .. }: &Excluded| {
            let pattern = patterns.iter().find(|pattern| pattern.is_match(test))?;
            let why = format!(
                "On {lane}, CI's own ctest command excludes `{pattern}` (as of {}). No catalog edit lifts that.",
                at.date()
            );
            Some(Blocker { why, lift: None })
        };
        self.lanes.iter().filter(|it| it.targets.contains(target)).filter_map(blocker).collect()
    }
}
