//! Puts each disable in its queue.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct QueueRules {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum NextStep {
    CorrectLabel,
    WeighMinutes,
    Reenable,
    Wait,
    TellTicket,
    StartTrial,
    /// The target has no lane, so the trial must be on a lab machine.
    LabTrial,
    LinkTicket,
    None,
}
