//! A test's history as events.

use unskip_catalog::history::bounces::{self, Bounce};
use unskip_model::{
    Branch, Commit, EndCause, Event, EventKind, Kind, TestName, history::StretchRecord,
};

use crate::{Project, Result, project::upstream};

pub fn timeline(project: &Project, branch: &Branch, test: &TestName) -> Result<Vec<Event>> {
    let records = super::records_of(&project.store, branch, test)?;
    let bounces = bounces::among(&records);
    let mut events = Vec::<Event>::new();
    for record in &records {
        for (commit, kind, title) in happenings(record, test, &bounces) {
            let detail = Some(format!("{} {}", commit.id.short(), commit.subject));
            let same = |event: &&mut Event| event.title == title && event.detail == detail;
            match events.iter_mut().find(same) {
                Some(event) if event.targets.contains(&record.target) => {}
                Some(event) => event.targets.push(record.target.clone()),
                None => events.push(Event {
                    at: commit.at,
                    kind,
                    targets: vec![record.target.clone()],
                    title,
                    detail,
                    author: Some(commit.author.clone()),
                    url: upstream::page(project, &format!("commit/{}", commit.id)),
                }),
            }
        }
    }
    events.sort_by_key(|event| event.at);
    events.reverse();
    Ok(events)
}

fn happenings<'a>(
    record: &'a StretchRecord,
    asked_for: &TestName,
    bounces: &[Bounce],
) -> Vec<(&'a Commit, EventKind, String)> {
    // An instance's events stand among those of its case, so they say whose they are.
    let is_instance = record.test != *asked_for && record.test.case() == asked_for.as_str();
    let titled = |title: &str| match is_instance {
        true => format!("{title} ({})", record.test),
        false => title.to_owned(),
    };
    let began = titled(&beginning(record, bounces));
    let mut happenings = vec![(&record.since.commit, EventKind::Disabled, began)];
    for rename in record.renames.iter().filter(|rename| record.test != rename.from.case()) {
        happenings.push((
            &rename.commit,
            EventKind::Renamed,
            format!("Renamed from {}", rename.from),
        ));
    }
    happenings.extend(record.end().map(|end| match end.cause {
        EndCause::Reenabled => (&end.commit, EventKind::Reenabled, titled("Re-enabled")),
        EndCause::TestRemoved if record.wiped.as_ref().is_some_and(|it| it.is_file_emptied) => {
            (&end.commit, EventKind::Removed, titled("Catalog file emptied"))
        }
        EndCause::TestRemoved => (&end.commit, EventKind::Removed, titled("Test removed")),
    }));
    happenings
}

fn beginning(record: &StretchRecord, bounces: &[Bounce]) -> String {
    let verb = match record.kind {
        Kind::Disabled | Kind::Unsupported => "Disabled",
        Kind::Requires => "Gated",
        Kind::Xfail => "Expected to fail",
    };
    let is_this = |b: &&Bounce| b.target == record.target && b.off_again == record.since.commit;
    match bounces.iter().rfind(is_this) {
        Some(bounce) => format!("{verb}: {bounce}"),
        None if record.since.at_least => format!("{verb} by now, perhaps earlier"),
        None => verb.to_owned(),
    }
}
