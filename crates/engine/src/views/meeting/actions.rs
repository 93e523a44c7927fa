//! Promises as actions: one for each cause, owner and date.

use std::collections::HashMap;

use unskip_model::meeting::{AgendaItem, AgendaPart, Cause, CauseKind};

use super::{
    cases::{Case, Cases, subjects_of},
    causes,
};
use crate::project::grouping::group_by;

/// Every promise in force. Tests keep the title under which `earlier` has them.
pub(super) fn open(cases: &Cases, earlier: &[AgendaItem]) -> Vec<AgendaItem> {
    let mut titles = HashMap::new();
    for item in earlier.iter().filter(|it| it.part != AgendaPart::Actions || it.promise.is_some()) {
        titles.extend(cases.among(&item.subjects).map(|case| (&case.subject, &item.cause)));
    }
    let promised = cases.all.iter().filter(|case| case.promise.is_some());
    let (titled, others): (Vec<_>, Vec<_>) =
        promised.partition(|case| titles.contains_key(&case.subject));
    let others = causes::group(others, usize::MAX);
    for group in &others {
        titles.extend(group.cases.iter().map(|case| (&case.subject, &group.cause)));
    }

    let all = titled.into_iter().chain(others.iter().flat_map(|it| it.cases.iter().copied()));
    let by_promise = group_by(all, |case| {
        let promise = case.promise.as_ref().map(|it| (it.due.is_none(), it.due, it.owner.clone()));
        (promise, titles[&case.subject])
    });
    by_promise.into_iter().map(|((_, cause), cases)| action(cause, &cases)).collect()
}

/// Trials and pull requests with no owner. They need no decision, but must not be forgotten.
pub(super) fn under_way(cases: &Cases) -> impl Iterator<Item = AgendaItem> {
    let unowned = cases.all.iter().filter(|case| case.promise.is_none());
    group_by(unowned, |case| case.under_way()).into_iter().filter_map(|(title, cases)| {
        Some(action(&Cause { kind: CauseKind::Queue, title: title? }, &cases))
    })
}

/// Notes what has been finished of the `earlier` actions. One with nothing left is listed as done.
pub(super) fn add_finished(actions: &mut Vec<AgendaItem>, cases: &Cases, earlier: &[AgendaItem]) {
    for before in earlier {
        let mut finished = before.subjects.clone();
        finished.retain(|subject| cases.is_done(subject));
        if finished.is_empty() {
            continue;
        }
        let left = cases.among(&before.subjects).find(|case| case.promise.is_some());
        match left
            .and_then(|left| actions.iter_mut().find(|it| it.subjects.contains(&left.subject)))
        {
            Some(rest) => rest.finished.append(&mut finished),
            None => actions.push(AgendaItem { subjects: Vec::new(), finished, ..before.clone() }),
        }
    }
}

fn action(cause: &Cause, cases: &[&Case]) -> AgendaItem {
    AgendaItem {
        part: AgendaPart::Actions,
        cause: cause.clone(),
        subjects: subjects_of(cases),
        promise: cases[0].promise.clone(),
        finished: Vec::new(),
        news: Vec::new(),
    }
}
