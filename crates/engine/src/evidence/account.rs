//! What has been read about one subject, and what more could still matter to it: every failure
//! since the disable, recent passes, and the last jobs before the disable.

use std::ops::Range;

use unskip_model::{Attempt, Code, Job, Time};
use unskip_triage::proof::ProofRules;

use super::Subject;

/// For this long after a disable lands, jobs may well be testing older code.
const STRAGGLER_DAYS: i64 = 7;

/// It is filled from the newest job back.
pub(super) struct Account {
    pub before: Vec<Seen>,
    pub since: Vec<Seen>,
    /// Where the disable stands in the order of the branch's commits.
    position: Option<u32>,
    history_jobs: usize,
}

pub(super) struct Seen {
    /// A position among the ledger's jobs.
    pub job: usize,
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Before,
    Since,
}

/// What one job's sets say of one test.
pub(super) struct Sign<'a> {
    pub job: &'a Job,
    /// Of the job's commit.
    pub position: Option<u32>,
    /// It did anything but pass or skip.
    pub eventful: bool,
    /// It failed for a cause not its own, which would inflate the rate before the disable.
    pub set_aside: bool,
}

impl Account {
    pub fn new(position: Option<u32>, rules: &ProofRules) -> Self {
        let history_jobs = rules.history_jobs as usize;
        Self { before: Vec::new(), since: Vec::new(), position, history_jobs }
    }

    /// Whether [`Self::wants`] could want any job of a span of time.
    pub fn may_want(&self, subject: &Subject, span: &Range<Time>, eventful: bool) -> bool {
        let since = || span.end > subject.since.at && (eventful || span.end > subject.passes_from);
        subject.until.is_none_or(|until| span.start < until)
            && (since() || self.lacks_history(subject, span))
    }

    pub fn wants(&self, subject: &Subject, sign: &Sign) -> Option<Side> {
        let (at, own_code) = (sign.job.started_at, sign.job.code != Code::Other);
        if subject.until.is_some_and(|until| at >= until) {
            return None;
        }
        let older_code = sign.position.zip(self.position).is_some_and(|(own, since)| own < since);
        if at < subject.since.at || older_code {
            let lacked = self.lacks_history(subject, &(at..at.plus_seconds(1)));
            (lacked && own_code && !sign.set_aside).then_some(Side::Before)
        } else {
            (at >= subject.passes_from || (sign.eventful && own_code)).then_some(Side::Since)
        }
    }

    pub fn add(&mut self, side: Side, seen: Seen) {
        match side {
            Side::Before => self.before.push(seen),
            Side::Since => self.since.push(seen),
        }
    }

    /// Where passes go unread, failures of older code are left out too, so that the rate is fair.
    fn lacks_history(&self, subject: &Subject, span: &Range<Time>) -> bool {
        let stragglers_end = subject.since.at.plus_days(STRAGGLER_DAYS);
        self.before.len() < self.history_jobs
            && subject.history_from.is_none_or(|from| span.end > from)
            && (span.start < stragglers_end || span.end > subject.passes_from)
    }
}
