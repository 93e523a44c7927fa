//! What evidence is gathered about.

use roaring::RoaringBitmap;
use unskip_model::{Branch, Commit, Disable, Matching, Target, TestName, Time};

use super::Names;

/// A test or pattern that has been off on a target since a commit.
pub(crate) struct Subject<'a> {
    pub branch: &'a Branch,
    pub target: &'a Target,
    pub test: &'a TestName,
    pub matching: Matching,
    pub aliases: &'a [TestName],
    /// The tests with results that it covers, under any of its names.
    pub ids: RoaringBitmap,
    pub since: &'a Commit,
    /// Jobs before this belong to an earlier stretch.
    pub history_from: Option<Time>,
    /// Passes since the disable are of no use if they are older than this.
    pub passes_from: Time,
    /// Jobs from this time on are of no use.
    pub until: Option<Time>,
}

impl<'a> Subject<'a> {
    pub fn of_disable(disable: &'a Disable, names: &Names, now: Time, lapse_days: u32) -> Self {
        let entry = &disable.entry;
        Self {
            branch: &disable.branch,
            target: &entry.target,
            test: &entry.test,
            matching: entry.matching,
            aliases: &disable.aliases,
            ids: names.of_disable(disable),
            since: &disable.since.commit,
            history_from: disable.last_reenabled,
            // Lapsed jobs are kept a while longer, so that it can be said why they do not count.
            passes_from: now.plus_days(-2 * i64::from(lapse_days)),
            until: None,
        }
    }

    /// A result under a former name is a result of the test as it is called now.
    pub(super) fn present_name(&self, name: &TestName) -> TestName {
        let name = name.without_suite();
        let renamed = |alias: &TestName| match name.strip_prefix(alias.as_str())? {
            instance if instance.is_empty() || instance.starts_with(" - ") => {
                Some(format!("{}{instance}", self.test).into())
            }
            _ => None,
        };
        self.aliases.iter().find_map(renamed).unwrap_or(name)
    }
}
