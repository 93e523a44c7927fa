//! A workflow with the inputs that a trial gives it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, rename = "TrialLaunch")]
pub struct Launch {
    pub workflow: String,
    pub inputs: BTreeMap<String, String>,
}

impl Launch {
    /// Text that the title of its run holds, and no other run's.
    pub(crate) fn tag(&self) -> Option<&str> {
        self.inputs.get(TAG).map(String::as_str)
    }

    pub(crate) fn account(&self) -> String {
        [self.workflow.as_str()].into_iter().chain(self.tag()).collect::<Vec<_>>().join(" ")
    }
}

/// The input of `re-enable-test` that its run's title repeats.
pub(crate) const TAG: &str = "trial";
