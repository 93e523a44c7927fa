//! An issue, and its JSON.

use serde_json::{Map, Value, json};

use super::Kind;

const LONG_AGO: &str = "2026-01-02T03:04:05.678+0000";
/// Comments that come inside an issue stop here.
const EMBEDDED_COMMENTS: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Issue {
    pub summary: String,
    /// ADF or wiki markup. On Cloud a string is served as a paragraph of ADF.
    pub description: Value,
    pub status: String,
    pub category: String,
    pub resolution: Option<String>,
    pub resolved: Option<String>,
    pub assignee: Option<String>,
    pub fix_versions: Vec<String>,
    pub updated: String,
    pub duplicates: Option<String>,
    pub comments: Vec<Comment>,
    /// As they are posted: `globalId` and `object`.
    pub remote_links: Vec<Value>,
    pub former_keys: Vec<String>,
    pub forbidden: bool,
}

#[derive(Debug, Clone)]
pub struct Comment {
    pub author: String,
    pub body: Value,
    pub created: String,
}

impl Issue {
    pub fn open(summary: &str) -> Self {
        Self {
            summary: summary.to_owned(),
            status: "In Progress".to_owned(),
            category: "indeterminate".to_owned(),
            updated: LONG_AGO.to_owned(),
            ..Self::default()
        }
    }

    #[must_use]
    pub fn closed(self, resolution: &str) -> Self {
        let resolution = Some(resolution.to_owned());
        Self { status: "Closed".to_owned(), category: "done".to_owned(), resolution, ..self }
    }

    /// It keeps its old resolution, as on many sites.
    #[must_use]
    pub fn reopened(self) -> Self {
        Self { status: "Reopened".to_owned(), category: "new".to_owned(), ..self }
    }

    #[must_use]
    pub fn duplicate_of(self, original: &str) -> Self {
        Self { duplicates: Some(original.to_owned()), ..self.closed("Duplicate") }
    }

    #[must_use]
    pub fn with_comment(mut self, author: &str, body: impl Into<Value>) -> Self {
        let created = LONG_AGO.to_owned();
        self.comments.push(Comment { author: author.to_owned(), body: body.into(), created });
        self
    }

    #[must_use]
    pub fn with_remote_link(mut self, title: &str, url: &str) -> Self {
        self.remote_links.push(json!({ "object": { "title": title, "url": url } }));
        self
    }

    /// Only the fields that were asked for.
    pub(super) fn render(&self, key: &str, kind: Kind, fields: &[String]) -> Value {
        let named = |name: &String| json!({ "name": name });
        let duplicate =
            json!({ "name": "Duplicate", "inward": "is duplicated by", "outward": "duplicates" });
        let links = self
            .duplicates
            .iter()
            .map(|key| json!({ "type": duplicate, "outwardIssue": { "key": key } }));
        let comments = self.render_comments(kind).into_iter().take(EMBEDDED_COMMENTS);
        let all = json!({
            "summary": self.summary,
            "description": rich(&self.description, kind),
            "status": { "name": self.status, "statusCategory": { "key": self.category } },
            "resolution": self.resolution.as_ref().map(named),
            "resolutiondate": self.resolution.as_ref().map(|_| self.resolved.as_deref().unwrap_or(LONG_AGO)),
            "assignee": self.assignee.as_ref().map(|name| user(name, kind)),
            "fixVersions": Vec::from_iter(self.fix_versions.iter().map(named)),
            "created": LONG_AGO,
            "updated": self.updated,
            "issuelinks": Vec::from_iter(links),
            "comment": { "comments": Vec::from_iter(comments), "total": self.comments.len() },
        });
        let fields: Map<_, _> =
            fields.iter().map(|name| (name.clone(), all[name].clone())).collect();
        json!({ "key": key, "fields": fields })
    }

    /// A comment's id is its position.
    pub(super) fn render_comments(&self, kind: Kind) -> Vec<Value> {
        let render = |(id, Comment { author, body, created }): (usize, &Comment)| {
            let (author, body) = (user(author, kind), rich(body, kind));
            json!({ "id": id.to_string(), "author": author, "body": body, "created": created })
        };
        self.comments.iter().enumerate().map(render).collect()
    }
}

pub(super) fn user(name: &str, kind: Kind) -> Value {
    let id_field = if kind == Kind::Cloud { "accountId" } else { "name" };
    json!({ id_field: format!("id-{name}"), "displayName": name })
}

fn rich(text: &Value, kind: Kind) -> Value {
    if kind == Kind::DataCenter || !text.is_string() {
        return text.clone();
    }
    let paragraph = json!({ "type": "paragraph", "content": [{ "type": "text", "text": text }] });
    json!({ "type": "doc", "version": 1, "content": [paragraph] })
}
