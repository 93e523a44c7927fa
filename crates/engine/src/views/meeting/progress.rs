//! The agenda as it stands now: what has been decided, and what is left.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Action, Branch, Time,
    meeting::{AgendaItem, AgendaPart, CauseKind, Meeting, Subject},
};
use unskip_triage::queues::NextStep;

use super::cases::{Case, Cases};
use crate::{project::grouping::by_frequency, sources::decisions};

#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "MeetingProgress")]
pub struct Progress {
    pub started_at: Time,
    /// When the last meeting ended, if there was one.
    pub since: Option<Time>,
    pub branch: Branch,
    pub items: Vec<ItemProgress>,
    /// How many items needed a decision when it began.
    pub decisions: usize,
    pub decided: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ItemProgress {
    #[serde(flatten)]
    pub item: AgendaItem,
    pub state: ItemState,
    pub undecided: Vec<Subject>,
    /// What was decided in this meeting, the commonest first.
    pub outcomes: Vec<String>,
    /// What most of its tests call for.
    pub next_step: Option<NextStep>,
    /// For the screen alone: the minutes never have it.
    pub ticket_summary: Option<String>,
}

/// How an item stood when the meeting began, in the order of the agenda.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AgendaItemState")]
pub enum ItemState {
    Overdue,
    /// An open action to which something has happened.
    Changed,
    Done,
    Open,
    /// It is no action yet.
    Unowned,
}

impl ItemState {
    pub(super) fn of(item: &AgendaItem, now: Time) -> Self {
        match &item.promise {
            None if item.part == AgendaPart::Actions => Self::Open,
            None => Self::Unowned,
            Some(_) if item.subjects.is_empty() => Self::Done,
            Some(promise) if promise.is_overdue(now) => Self::Overdue,
            Some(_) if item.news.is_empty() => Self::Open,
            Some(_) => Self::Changed,
        }
    }

    pub fn needs_decision(self) -> bool {
        !matches!(self, Self::Done | Self::Open)
    }
}

impl Progress {
    pub(super) fn of(Meeting { agenda, milestones }: &Meeting, cases: &Cases) -> Self {
        let mut sent = HashMap::new();
        for milestone in milestones {
            sent.extend(milestone.subjects.iter().map(|subject| (subject, &milestone.text)));
        }
        let outcome = |case: &Case| {
            let sent = sent.get(&case.subject).map(|&text| text.clone());
            case.under_way().or(sent).or_else(|| decided_since(case, agenda.started_at))
        };
        let progress = |item: &AgendaItem| {
            let state = ItemState::of(item, agenda.started_at);
            let present = Vec::from_iter(cases.among(&item.subjects));
            let undecided =
                present.iter().filter(|it| state.needs_decision() && outcome(it).is_none());
            let steps = present.iter().map(|case| case.next_step());
            let ticket =
                (item.cause.kind == CauseKind::Ticket).then(|| item.cause.title.as_str().into());
            ItemProgress {
                item: item.clone(),
                state,
                undecided: undecided.map(|case| case.subject.clone()).collect(),
                outcomes: by_frequency(present.iter().filter_map(|case| outcome(case))),
                next_step: by_frequency(steps.filter(|&it| it != NextStep::None)).first().copied(),
                ticket_summary: ticket
                    .and_then(|key| cases.tickets.summary(&key).map(str::to_owned)),
            }
        };
        let items = Vec::from_iter(agenda.items.iter().map(progress));
        let decisions = Vec::from_iter(items.iter().filter(|it| it.state.needs_decision()));
        Self {
            started_at: agenda.started_at,
            since: agenda.since,
            branch: cases.branch.clone(),
            decided: decisions.iter().filter(|it| it.undecided.is_empty()).count(),
            decisions: decisions.len(),
            items,
        }
    }
}

/// A note or a link gives nobody anything to do, so it settles nothing.
fn decided_since(case: &Case, start: Time) -> Option<String> {
    let mut made = case.decisions.iter().filter(|it| it.at >= start).map(|it| &it.action);
    let settles =
        |it: &&Action| matches!(it, Action::Keep | Action::Snooze { .. } | Action::Assign { .. });
    made.rfind(settles).map(decisions::describe)
}
