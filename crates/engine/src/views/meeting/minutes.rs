//! The minutes, for those who were not there. They hold reasons and tickets' keys, but no tracker's text.

use std::collections::BTreeSet;

use unskip_model::{
    Action, Flag, Promise, Queue, Time,
    markdown::{code, text},
    meeting::{AgendaItem, CauseKind, Meeting, Milestone, Minutes, PastMeeting, Subject, Totals},
    wording::{count, list, some_of},
};

use super::{
    ItemState, Progress, actions,
    cases::{Case, Cases},
};
use crate::{
    Project,
    project::{grouping::group_by, upstream},
    sources::decisions,
    views::board::OwnerSource,
};

/// Tests' names are long, and `unskip list --owner` has them all.
const MAX_TESTS: usize = 1;
const MAX_TICKETS: usize = 6;

pub(super) fn take(
    project: &Project,
    meeting: &Meeting,
    cases: &Cases,
    last: Option<&Minutes>,
) -> Minutes {
    let (progress, totals) = (Progress::of(meeting, cases), totals(cases));
    let actions = actions::open(cases, &meeting.agenda.items);
    let writer = Writer { project, cases };
    let in_state =
        |state| progress.items.iter().filter(move |it| it.state == state).map(|it| &it.item);
    let undecided = progress.items.iter().filter(|it| !it.undecided.is_empty());

    let parts = [
        format!(
            "# Triage of {}, {}\n\nChaired by {}, on {}.\n",
            text(&project.name()),
            progress.started_at.date(),
            text(&project.user()),
            code(&cases.branch),
        ),
        section("## Summary", summary(&progress, &actions, totals, last, cases.now)),
        writer.by_owner(&actions),
        section("## Trials, pull requests and tickets", meeting.milestones.iter().map(milestone)),
        totals_table(totals, last),
        section(
            "## Done since the last meeting",
            in_state(ItemState::Done).map(|it| writer.done(it)),
        ),
        section("## Other decisions", other_decisions(cases, progress.started_at)),
        section("## Not decided", undecided.map(|it| writer.about(&it.item, &it.undecided))),
    ];
    let failing = cases.all.iter().filter(|case| case.is_failing());
    Minutes {
        meeting: PastMeeting {
            id: uuid::Uuid::new_v4().simple().to_string().into(),
            branch: meeting.agenda.branch.clone(),
            ended_at: cases.now,
            chair: Some(project.user()),
        },
        text: parts.concat(),
        failing: failing.map(|case| case.subject.clone()).collect(),
        totals: Some(totals),
        actions,
    }
}

/// Nothing, if it has no items.
fn section(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!("- {item}\n")).collect();
    if items.is_empty() { items } else { format!("\n{heading}\n\n{items}") }
}

fn summary(
    progress: &Progress,
    actions: &[AgendaItem],
    totals: Totals,
    last: Option<&Minutes>,
    now: Time,
) -> Vec<String> {
    let mut lines =
        vec![format!("Agenda: {} of {} decided.", progress.decided, progress.decisions)];
    if let Some(since) = progress.since {
        let number =
            |states: &[_]| progress.items.iter().filter(|it| states.contains(&it.state)).count();
        lines.push(format!(
            "Actions since {}: {} done, {} overdue, {} open.",
            since.date(),
            number(&[ItemState::Done]),
            number(&[ItemState::Overdue]),
            number(&[ItemState::Open, ItemState::Changed]),
        ));
    }
    let promises = || actions.iter().filter_map(|action| action.promise.as_ref());
    let owners = BTreeSet::from_iter(promises().map(|promise| &promise.owner)).len();
    let next = promises().filter_map(|promise| promise.due).filter(|&due| due > now).min();
    let next = next.map(|due| format!(" The next is due on {}.", due.date())).unwrap_or_default();
    lines.push(format!(
        "Open now: {} with {}.{next}",
        count(actions.len(), "action"),
        count(owners, "owner")
    ));

    let before =
        last.and_then(|last| last.totals).map(|it| format!(" (last time: {})", it.disables));
    lines.push(format!(
        "{}{}: {} with an owner, {} in a trial, {} off on purpose.",
        count(totals.disables, "disable"),
        before.unwrap_or_default(),
        totals.with_owner,
        totals.in_trial,
        totals.by_design,
    ));
    lines
}

struct Writer<'a> {
    project: &'a Project,
    cases: &'a Cases,
}

impl Writer<'_> {
    fn by_owner(&self, actions: &[AgendaItem]) -> String {
        let promised = actions.iter().filter_map(|action| Some((action.promise.as_ref()?, action)));
        let owners = group_by(promised, |&(promise, _)| &promise.owner).into_iter();
        let owners = owners.map(|(owner, actions)| {
            let lines = actions.into_iter().map(|(promise, action)| self.action(promise, action));
            section(&format!("### {}", text(owner)), lines)
        });
        let owners: String = owners.collect();
        format!("\n## Actions by owner\n{}", if owners.is_empty() { "\nNone.\n" } else { &owners })
    }

    fn action(&self, promise: &Promise, action: &AgendaItem) -> String {
        let due = match promise.due {
            Some(due) if promise.is_overdue(self.cases.now) => {
                format!("Overdue since {}", due.date())
            }
            Some(due) => format!("By {}", due.date()),
            None => "No date".to_owned(),
        };
        format!("**{due}:** {}{}", self.about(action, &action.subjects), because(&promise.reason))
    }

    fn done(&self, action: &AgendaItem) -> String {
        let owner = action.promise.as_ref().map(|it| text(&it.owner)).unwrap_or_default();
        format!("**{owner}:** {}", self.about(action, &action.finished))
    }

    /// Its title links to its ticket, or else to its first entry in the catalog.
    fn about(&self, AgendaItem { cause, .. }: &AgendaItem, subjects: &[Subject]) -> String {
        let cases = Vec::from_iter(self.cases.among(subjects));
        let mut tickets = BTreeSet::from_iter(
            cases.iter().flat_map(|it| it.own_tickets()).map(|it| it.key.clone()),
        );
        let url = match cause.kind {
            CauseKind::Ticket => {
                tickets.remove(cause.title.as_str());
                self.cases.tickets.url(&cause.title.as_str().into())
            }
            _ => cases.iter().find_map(|case| self.entry_url(case)),
        };
        let links = tickets.iter().map(|key| link(key, self.cases.tickets.url(key).as_deref()));
        let links = match tickets.len() {
            0 => String::new(),
            all => format!(" See {}.", some_of(links, MAX_TICKETS, all)),
        };
        format!(
            "{}: {}.{links}",
            link(&cause.title, url.as_deref()),
            tests_on_targets(subjects.iter())
        )
    }

    fn entry_url(&self, case: &Case) -> Option<String> {
        let row = case.row()?;
        upstream::page(self.project, &format!("blob/{}/{}#L{}", row.branch, row.file, row.line))
    }
}

fn link(title: &str, url: Option<&str>) -> String {
    match url.and_then(|url| url::Url::parse(url).ok()) {
        Some(url) => format!("[{}](<{url}>)", text(title)),
        None => text(title),
    }
}

fn because(reason: &str) -> String {
    if reason.is_empty() { String::new() } else { format!(" Why: {}", text(reason)) }
}

fn tests_on_targets<'a>(subjects: impl Iterator<Item = &'a Subject>) -> String {
    let (tests, targets): (BTreeSet<_>, BTreeSet<_>) =
        subjects.map(|it| (&it.test, &it.target)).unzip();
    let names = some_of(tests.iter().map(|it| code(it)), MAX_TESTS, tests.len());
    format!("{names} on {}", list(targets.iter().map(|it| code(it))))
}

fn milestone(Milestone { text, url, .. }: &Milestone) -> String {
    link(text, url.as_deref())
}

/// Those that name no owner: one line for all that got the same decision for the same reason.
fn other_decisions(cases: &Cases, since: Time) -> Vec<String> {
    let made = cases.all.iter().flat_map(|case| {
        let is_action = move |action: &Action| {
            action.owner().is_some()
                || (matches!(action, Action::Snooze { .. }) && case.promise.is_some())
        };
        let others =
            case.decisions.iter().filter(move |it| it.at >= since && !is_action(&it.action));
        others.map(move |decision| (decision, &case.subject))
    });
    let alike = group_by(made, |(it, _)| (decisions::describe(&it.action), it.reason.clone()));
    let line = |((what, reason), all): ((String, String), Vec<(_, &Subject)>)| {
        let tests = tests_on_targets(all.into_iter().map(|(_, subject)| subject));
        format!("{tests}: **{}**.{}", text(&what), because(&reason))
    };
    alike.into_iter().map(line).collect()
}

fn totals(cases: &Cases) -> Totals {
    let rows = || cases.all.iter().filter_map(Case::row);
    let in_queue = |queue| rows().filter(|row| row.queue == queue).count();
    let to_fix = || rows().filter(|row| row.queue != Queue::ByDesign);
    let owners = rows().filter_map(|row| row.owner.as_ref());
    Totals {
        disables: rows().count(),
        by_design: in_queue(Queue::ByDesign),
        with_owner: owners.filter(|owner| owner.source != OwnerSource::Codeowners).count(),
        overdue: rows().filter(|row| row.flags.contains(&Flag::Overdue)).count(),
        without_ticket: to_fix().filter(|row| row.flags.contains(&Flag::NoTicket)).count(),
        in_trial: in_queue(Queue::InTrial),
        ready: in_queue(Queue::Ready),
        failing: cases.all.iter().filter(|case| case.is_failing()).count(),
    }
}

fn totals_table(now: Totals, last: Option<&Minutes>) -> String {
    let named = |it: Totals| {
        [
            ("All disables", it.disables),
            ("Off on purpose", it.by_design),
            ("With an owner", it.with_owner),
            ("Overdue", it.overdue),
            ("With no ticket", it.without_ticket),
            ("In a trial", it.in_trial),
            ("Ready to re-enable", it.ready),
            ("Running tests that fail", it.failing),
        ]
    };
    let Some((date, before)) = last.and_then(|it| Some((it.meeting.ended_at.date(), it.totals?)))
    else {
        let rows = named(now).map(|(name, now)| format!("| {name} | {now} |\n"));
        return format!("\n## Totals\n\n| What | Now |\n|---|--:|\n{}", rows.concat());
    };
    let rows = named(now).into_iter().zip(named(before)).map(|((name, now), (_, before))| {
        let change = match now as i64 - before as i64 {
            0 => "0".to_owned(),
            change => format!("{change:+}"),
        };
        format!("| {name} | {now} | {before} | {change} |\n")
    });
    format!(
        "\n## Totals\n\n| What | Now | {date} | Change |\n|---|--:|--:|--:|\n{}",
        String::from_iter(rows)
    )
}
