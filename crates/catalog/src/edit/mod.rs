//! Edits that are checked before a dialect makes them, and verified after.

mod check;
mod everywhere;
mod in_turn;
mod stale;
mod verify;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Target, TestName, TicketKey, wording};

pub(crate) use self::everywhere::without_parts;
pub(crate) use self::in_turn::{in_turn, inexpressible};
pub use self::stale::StaleReason;
pub(crate) use self::verify::verify;
use crate::dialect::dialect_of;
use crate::{Dialect, Evaluation, File, Policy, Problem};

/// One thing to do to one test on one target.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub test: TestName,
    pub target: Target,
    pub action: EditAction,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export)]
pub enum EditAction {
    /// Removes the entry.
    Enable,
    /// Removes the entry, and whatever else lists the same test and target.
    Lift,
    Disable {
        reason: String,
    },
    SetReason {
        reason: String,
    },
    AddTicket {
        ticket: TicketKey,
    },
    /// Makes a temporary entry permanent. With no new reason it keeps the one it has.
    MarkUnsupported {
        reason: Option<String>,
    },
}

impl EditAction {
    pub fn enables(&self) -> bool {
        matches!(self, Self::Enable | Self::Lift)
    }

    /// The words that it writes into the catalog.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Enable | Self::Lift => None,
            Self::Disable { reason } | Self::SetReason { reason } => Some(reason),
            Self::AddTicket { ticket } => Some(ticket),
            Self::MarkUnsupported { reason } => reason.as_deref(),
        }
    }
}

/// What a dialect made of some edits.
#[derive(Debug, Default)]
pub struct Rewrite {
    /// The new version of each file that changed.
    pub files: Vec<File>,
    /// What the triager should know about it.
    pub notes: Vec<String>,
    /// Entries that had to come or go as well, as with a shared anchor. A note should say so.
    pub side_effects: Vec<(TestName, Target)>,
}

/// A verified edit.
#[derive(Debug)]
pub struct Edited {
    /// The edits as they were understood: each once, and under the catalog's own name for the test.
    pub edits: Vec<Edit>,
    /// The new version of each file that changed.
    pub files: Vec<File>,
    pub notes: Vec<String>,
    pub stale_reasons: Vec<StaleReason>,
    pub before: Evaluation,
    pub after: Evaluation,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("the catalog has no test named {test}")]
    UnknownTest { test: TestName, near: Vec<String> },
    #[error("{test} is not disabled on {target}")]
    NotDisabled { test: TestName, target: Target, off_on: Vec<Target> },
    #[error("{test} is already off on {target}")]
    AlreadyOff { test: TestName, target: Target },
    #[error("no build has the label `{target}`, so it would turn nothing off")]
    UnknownTarget { target: Target, near: Vec<String> },
    #[error("{test} on {target} cannot be re-enabled and changed in another way at once")]
    Contradictory { test: TestName, target: Target },
    #[error("the reason for {0} is empty")]
    EmptyReason(TestName),
    #[error("the reason for {0} is longer than {max} characters", max = check::MAX_REASON_CHARS)]
    LongReason(TestName),
    #[error(
        "the reason for {test} names no Jira key, so the build would fail: {file} needs one of {}",
        wording::list(projects)
    )]
    ReasonNeedsKey { test: TestName, file: String, projects: Vec<String> },
    #[error(transparent)]
    Broken(#[from] Problem),
    /// The format has no way to say it.
    #[error("{0}")]
    Inexpressible(String),
    #[error("the edit was not made, since {0}")]
    Unverified(String),
}

/// Edits the files of one catalog. It fails unless the disables changed by exactly what was asked.
pub fn edit<'a>(
    files: impl IntoIterator<Item = &'a File>,
    edits: &[Edit],
    policy: &Policy,
) -> Result<Edited, EditError> {
    let files: Vec<&File> = files.into_iter().collect();
    let dialect = dialect_of(&files)
        .ok_or_else(|| EditError::Inexpressible("there is no catalog to edit".into()))?;
    let before = dialect.evaluate(&files);
    let (edits, mut notes) = dialect.restate(&before, edits)?;
    let (edits, understood) = check::understand(&files, &before, &edits)?;
    notes.extend(understood);
    let rewrite = dialect.edit(&files, &edits, policy)?;
    let after = dialect.evaluate(&replaced(&files, &rewrite.files));
    verify(&before, &after, &edits, &rewrite.side_effects)?;
    notes.extend(rewrite.notes);
    notes.extend(still_off_in_part(dialect, &after, &edits));
    let stale_reasons = stale::reasons(&before, &after, &edits);
    Ok(Edited { edits, files: rewrite.files, notes, stale_reasons, before, after })
}

/// A narrower target is no blocker, since the test does come back elsewhere, but is worth a word.
fn still_off_in_part(dialect: &dyn Dialect, after: &Evaluation, edits: &[Edit]) -> Vec<String> {
    let note = |Edit { test, target, .. }: &Edit| {
        let left = after.entries().filter(|entry| entry.test == *test).map(|entry| &entry.target);
        let is_part =
            |part: &&Target| dialect.covers(target, part) && !dialect.covers(part, target);
        let parts = wording::list(left.filter(is_part));
        (!parts.is_empty()).then(|| format!("Within {target}, {test} stays off on {parts}."))
    };
    edits.iter().filter(|edit| edit.action == EditAction::Enable).filter_map(note).collect()
}

/// The files, with newer versions in place of some.
pub(crate) fn replaced<'a>(files: &[&'a File], newer: &'a [File]) -> Vec<&'a File> {
    let newest =
        |&file: &&'a File| newer.iter().find(|new| new.path() == file.path()).unwrap_or(file);
    files.iter().map(newest).collect()
}
