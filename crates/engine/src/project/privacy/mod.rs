//! The one rule for what may leave this machine.
//!
//! Secrets never do. Whatever else is private goes only to an [`Audience`] that may read it, and
//! each way out names its audience.

mod copy;
pub mod plain;
pub mod remote;
mod stored;

pub use self::copy::prepare_copy;
pub(crate) use self::stored::scrub_stored;

/// What stands for the reason why a source failed. A tracker's complaint may quote a ticket.
pub(crate) const WITHHELD_PROBLEM: &str = "`unskip sync` tells why";

/// Who can read something once it has left. Each may read what those before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Pull requests, tickets, the review, and what a workflow uploads. They get the catalog,
    /// results, what was decided, and tickets' keys and statuses.
    Public,
    /// A backup, and a remote that is private or was accepted. They get the reasons and notes too.
    Team,
    /// The user's own screen, and a file for which they asked for tickets' text.
    User,
}

impl Audience {
    /// That of a document, which is made to be passed on.
    pub fn of_document(with_private_text: bool) -> Self {
        if with_private_text { Self::User } else { Self::Public }
    }

    /// What triagers typed: their notes, and the reasons for their decisions.
    pub fn reads_reasons(self) -> bool {
        self >= Self::Team
    }

    /// What Jira or GitHub said: titles, descriptions, comments and assignees.
    pub fn reads_tickets(self) -> bool {
        self == Self::User
    }
}
