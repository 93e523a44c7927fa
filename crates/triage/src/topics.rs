//! Why a disable is up for a decision this week.

use regex::Regex;
use unskip_model::{Flag, Queue, Time, keywords};

keywords! { "kebab-case",
    #[ts(rename = "ReviewTopic")]
    Topic {
        Overdue,
        Ready,
        TicketClosed,
        Relapsed,
        Temporary,
        SnoozeOver,
        NewWithoutTicket,
        Oldest,
        NoTicket,
        Inert,
    }
}

impl Topic {
    /// Its title, and a line of advice.
    pub fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Overdue => {
                ("Overdue", "The promised date has passed. Ask the owner for a new one.")
            }
            Self::Ready => ("Ready to re-enable", "They have passed often enough."),
            Self::TicketClosed => {
                ("Ticket closed, test still off", "A closed ticket proves nothing, so try them.")
            }
            Self::Relapsed => ("Relapsed", "They have failed, or not run, since their re-enable."),
            Self::Temporary => (
                "“Temporary” for too long",
                "They were meant to be re-enabled soon, and are still off.",
            ),
            Self::SnoozeOver => ("Snooze has ended", "It is time to look at them again."),
            Self::NewWithoutTicket => {
                ("New, with no ticket", "Ask now, while whoever disabled them remembers why.")
            }
            Self::Oldest => (
                "Oldest, not run lately",
                "Nobody knows whether they still fail. Try them on CI, or on a lab machine if CI does not run the target.",
            ),
            Self::NoTicket => ("Others with no ticket", "Nobody is tracking a fix."),
            Self::Inert => {
                ("Entries that turn nothing off", "Delete each label, or correct it by hand.")
            }
        }
    }
}

/// What a topic depends on.
pub struct Debt<'a> {
    pub queue: Queue,
    pub flags: &'a [Flag],
    pub age_days: i64,
    /// Its reason, and the subject of the commit that began it.
    pub words: [&'a str; 2],
    pub snoozed_until: Option<Time>,
}

pub struct Sorter {
    pub temporary_words: Regex,
    pub temporary_days: i64,
    pub new_days: i64,
    pub now: Time,
}

impl Sorter {
    /// The first that fits. Relapses come from the watch, since those tests are not off.
    pub fn topic(&self, row: &Debt) -> Option<Topic> {
        let has = |flag| row.flags.contains(&flag);
        let temporary = row.age_days > self.temporary_days
            && row.words.iter().any(|it| self.temporary_words.is_match(it));
        match row.queue {
            Queue::Snoozed | Queue::InTrial => None,
            Queue::Inert => Some(Topic::Inert),
            Queue::Ready => Some(Topic::Ready),
            _ if has(Flag::Overdue) => Some(Topic::Overdue),
            Queue::ByDesign => None,
            Queue::TicketClosed => Some(Topic::TicketClosed),
            _ if temporary => Some(Topic::Temporary),
            _ if self.woke(row) => Some(Topic::SnoozeOver),
            _ if has(Flag::NoTicket) && row.age_days <= self.new_days => {
                Some(Topic::NewWithoutTicket)
            }
            // These are known to pass, so a trial would tell nothing.
            Queue::TimeBudget => None,
            _ if has(Flag::Stale) => Some(Topic::Oldest),
            _ => has(Flag::NoTicket).then_some(Topic::NoTicket),
        }
    }

    /// A snooze stays on record for good, so it is news only for a while, or while nothing is known.
    fn woke(&self, row: &Debt) -> bool {
        row.snoozed_until.is_some_and(|until| {
            self.now.days_since(until) <= self.new_days || row.flags.contains(&Flag::Stale)
        })
    }
}
