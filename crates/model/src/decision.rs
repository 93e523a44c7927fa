//! What triagers chose. Decisions are only ever added: an undo is one more.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{DisableKey, JobKey, TicketKey, Time};

text_type! {
    /// Unique across machines, and in order of time on each.
    DecisionId
}

/// It applies to the stretch of its disable that contains its time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Decision {
    pub id: DecisionId,
    pub at: Time,
    pub author: String,
    pub disable: DisableKey,
    pub action: Action,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export)]
pub enum Action {
    /// It is off on purpose.
    Keep,
    Snooze {
        until: Time,
    },
    Link {
        ticket: TicketKey,
    },
    Unlink {
        ticket: TicketKey,
    },
    Note,
    Assign {
        owner: String,
    },
    /// It is debt, whatever was guessed from the wording of its reason.
    Debt,
    /// It used to fail every time, so fewer passes prove it mended.
    CertainFailure,
    /// A fix has landed, so earlier failed trials stop raising the bar.
    FixLanded,
    /// Its failure in this job was not its own, and resets no proof.
    Excuse {
        job: JobKey,
    },
    Undo {
        decision: DecisionId,
    },
}
