//! Jira's JSON as tickets. Sites hide and add fields, so almost any may be absent.

use serde_json::Value;
use unskip_model::Time;

use crate::{
    rich_text::{RichText, adf, printable, web_address, wiki},
    ticket::{Comment, Facts, Progress, Relation, RemoteLink},
};

pub(super) const FIELDS: &[&str] = &[
    "summary",
    "description",
    "status",
    "resolution",
    "resolutiondate",
    "assignee",
    "fixVersions",
    "created",
    "updated",
    "issuelinks",
    "comment",
];

pub(super) fn facts(issue: &Value) -> Option<Facts> {
    let fields = &issue["fields"];
    // The category decides: a reopened ticket often keeps its old resolution.
    let progress = match fields["status"]["statusCategory"]["key"].as_str() {
        Some("new" | "indeterminate") => Progress::Open,
        Some("done") => Progress::Done,
        _ => Progress::Unknown,
    };
    Some(Facts {
        key: text(&issue["key"])?.into(),
        summary: text(&fields["summary"]).unwrap_or_default(),
        progress,
        status: text(&fields["status"]["name"]).unwrap_or_default(),
        resolution: text(&fields["resolution"]["name"]),
        assignee: person(&fields["assignee"]),
        fix_versions: items(&fields["fixVersions"])
            .iter()
            .filter_map(|it| text(&it["name"]))
            .collect(),
        created_at: time(&fields["created"]),
        updated_at: time(&fields["updated"]),
        resolved_at: time(&fields["resolutiondate"]),
        relations: items(&fields["issuelinks"]).iter().filter_map(relation).collect(),
        is_pull: false,
        merge_commit: None,
        version: text(&fields["updated"]),
    })
}

fn relation(link: &Value) -> Option<Relation> {
    let outward = link["outwardIssue"].is_object();
    let (other, label) =
        if outward { ("outwardIssue", "outward") } else { ("inwardIssue", "inward") };
    let kind = text(&link["type"]["name"])?;
    let label = text(&link["type"][label]).unwrap_or_else(|| kind.clone());
    Some(Relation { kind, outward, label, key: text(&link[other]["key"])?.into() })
}

pub(super) fn comment(comment: &Value, ticket_page: &str) -> Option<Comment> {
    let id = text(&comment["id"])?;
    Some(Comment {
        at: time(&comment["created"])?,
        author: person(&comment["author"]),
        url: web_address(&format!("{ticket_page}?focusedCommentId={id}")),
        text: rich_text(&comment["body"]),
        id,
    })
}

pub(super) fn remote_link(link: &Value) -> Option<RemoteLink> {
    let url = web_address(link["object"]["url"].as_str()?)?;
    Some(RemoteLink { title: text(&link["object"]["title"]).unwrap_or_default(), url })
}

pub(super) fn rich_text(value: &Value) -> RichText {
    value.as_str().map_or_else(|| adf::read(value), wiki::read)
}

pub(super) fn person(user: &Value) -> Option<String> {
    text(&user["displayName"]).or_else(|| text(&user["name"]))
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(printable)
}

fn time(value: &Value) -> Option<Time> {
    value.as_str()?.parse().ok()
}
