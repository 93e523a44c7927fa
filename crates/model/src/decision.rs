//! What triagers chose. Decisions are only ever added: an undo is one more.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CommitId, DisableKey, JobKey, TicketKey, Time};

text_type! {
    /// Unique across machines. It sorts after that of every decision which its author had seen.
    DecisionId
}

/// It applies to the stretch of its disable in which it was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Decision {
    pub id: DecisionId,
    pub at: Time,
    pub author: String,
    pub disable: DisableKey,
    pub action: Action,
    pub reason: String,
    /// Absent from those that an older Unskip made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub basis: Option<Basis>,
}

impl Decision {
    /// The same on every machine. A decision follows all that its author had seen, whatever the clocks said.
    pub fn order(&self) -> (Time, &DecisionId) {
        let after = self.basis.as_ref().and_then(|basis| basis.after);
        (after.map_or(self.at, |after| after.max(self.at)), &self.id)
    }
}

/// What a decision's author had seen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "DecisionBasis")]
pub struct Basis {
    /// The place in time of the last decision on the same disable.
    pub after: Option<Time>,
    /// The commit that began the disable.
    pub began: Option<Landmark>,
    /// Its branch was the repository's default, which may go by another name later.
    pub on_default_branch: bool,
}

/// A commit, in a form that can still be recognised after history is rewritten.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Landmark {
    pub commit: CommitId,
    /// The first 8 bytes of the subject's SHA-256, in hexadecimal.
    pub subject: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    /// It is off on purpose.
    Keep,
    Snooze {
        until: Time,
        /// Who promises to have dealt with it by then.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        owner: Option<String>,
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
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        due: Option<Time>,
    },
    /// It is debt, whatever was guessed from the wording of its reason.
    Debt,
    /// It used to fail every time, so fewer passes prove it fixed.
    CertainFailure,
    /// A fix has landed, so earlier failed trials stop raising the bar.
    FixLanded,
    /// Logs from before and after a fix show it fixed. Its proof rules out the rate from before.
    FixShown(BeforeAndAfter),
    /// Its failure in this job was not its own, and resets no proof.
    Excuse {
        job: JobKey,
    },
    Undo {
        decision: DecisionId,
    },
}

impl Action {
    /// Whom it makes the owner.
    pub fn owner(&self) -> Option<&str> {
        match self {
            Self::Snooze { owner, .. } => owner.as_deref(),
            Self::Assign { owner, .. } => Some(owner),
            _ => None,
        }
    }
}

/// Work that someone has taken on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "OwnerPromise")]
pub struct Promise {
    pub owner: String,
    pub due: Option<Time>,
    pub reason: String,
}

impl Promise {
    pub fn is_overdue(&self, now: Time) -> bool {
        self.due.is_some_and(|due| due <= now)
    }
}

/// The attempts of a test that failed before a fix, and never after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct BeforeAndAfter {
    pub failures_before: u32,
    pub attempts_before: u32,
    pub attempts_after: u32,
}

impl fmt::Display for BeforeAndAfter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { failures_before, attempts_before, attempts_after } = self;
        write!(
            f,
            "Failed {failures_before} of {attempts_before} before, 0 of {attempts_after} after"
        )
    }
}
