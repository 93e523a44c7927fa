//! Reading issues: one, in bulk, and by the two forms of JQL that Unskip sends.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::{Kind, Request, State, server::Answer};

/// Sites choose page sizes of their own, whatever is asked for.
const COMMENTS_PER_PAGE: usize = 50;
const MAX_BULK_KEYS: usize = 100;

impl State {
    pub(super) fn show(&self, key: &str, request: &Request) -> Value {
        let fields: Vec<_> = request.query["fields"].split(',').map(str::to_owned).collect();
        self.issues[key].render(key, self.kind, &fields)
    }

    pub(super) fn comments(&self, key: &str, request: &Request) -> Value {
        let all = self.issues[key].render_comments(self.kind);
        let start = request.query.get("startAt").map_or(0, |start| start.parse().unwrap());
        let page: Vec<_> = all.iter().skip(start).take(COMMENTS_PER_PAGE).collect();
        json!({ "startAt": start, "total": all.len(), "comments": page })
    }

    /// Missing and forbidden issues are left out without a word.
    pub(super) fn bulk_fetch(&self, body: &Value) -> Answer {
        let keys = texts(&body["issueIdsOrKeys"]);
        if keys.len() > MAX_BULK_KEYS {
            return Err((400, "Too many issues".into()));
        }
        let found: BTreeSet<_> = keys.iter().filter_map(|key| self.resolve(key)).collect();
        Ok(json!({ "issues": self.render(found, body), "issueErrors": [] }))
    }

    pub(super) fn search(&mut self, body: &Value) -> Answer {
        let jql = body["jql"].as_str().unwrap_or_default();
        let quoted = Regex::new(r#""([^"]*)""#).unwrap();
        let values: Vec<_> = quoted.captures_iter(jql).map(|found| found[1].to_owned()).collect();
        let found = match &values[..] {
            keys if jql.starts_with("key in (") => {
                self.with_keys(keys, body["validateQuery"] != false)?
            }
            [project, word] if jql.contains(" AND description ~ ") => self.described(project, word),
            _ => return Err((400, "Error in the JQL Query".into())),
        };
        let (start, total) = (body["startAt"].as_u64().unwrap_or(0), found.len());
        let size = body["maxResults"].as_u64().unwrap_or(50);
        let issues = self.render(found.into_iter().skip(start as usize).take(size as usize), body);
        Ok(match self.kind {
            Kind::Cloud => json!({ "issues": issues, "isLast": true }),
            Kind::DataCenter => json!({ "issues": issues, "startAt": start, "total": total }),
        })
    }

    fn with_keys(
        &self,
        keys: &[String],
        validate: bool,
    ) -> Result<BTreeSet<String>, (u16, String)> {
        let unknown = keys.iter().filter(|key| self.resolve(key).is_none());
        let complaints: Vec<_> = unknown
            .map(|key| format!("An issue with key '{key}' does not exist for field 'key'."))
            .collect();
        if (validate || self.always_validates) && !complaints.is_empty() {
            return Err((400, complaints.join("\n")));
        }
        Ok(keys.iter().filter_map(|key| self.resolve(key)).collect())
    }

    fn described(&mut self, project: &str, word: &str) -> BTreeSet<String> {
        if self.search_lag > 0 {
            self.search_lag -= 1;
            return BTreeSet::new();
        }
        let in_project =
            self.issues.iter().filter(|(key, _)| key.starts_with(&format!("{project}-")));
        let matching = in_project.filter(|(_, issue)| issue.description.to_string().contains(word));
        matching.map(|(key, _)| key.clone()).collect()
    }

    fn render(&self, keys: impl IntoIterator<Item = String>, body: &Value) -> Vec<Value> {
        let fields = texts(&body["fields"]);
        keys.into_iter().map(|key| self.issues[&key].render(&key, self.kind, &fields)).collect()
    }

    pub(super) fn permissions(&self, request: &Request) -> Answer {
        let prefix = format!("{}-", request.query["projectKey"]);
        if !self.issues.keys().any(|key| key.starts_with(&prefix)) {
            return Err((404, "No project could be found".into()));
        }
        let asked = request.query["permissions"].split(',');
        let permissions: Map<_, _> = asked
            .map(|name| {
                (name.to_owned(), json!({ "havePermission": !self.denied.contains(&name) }))
            })
            .collect();
        Ok(json!({ "permissions": permissions }))
    }
}

fn texts(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap_or_default()
}
