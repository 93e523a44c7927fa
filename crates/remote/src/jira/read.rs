//! Reads the tickets that have changed, with all of their comments.

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use unskip_model::TicketKey;

use super::{
    Jira, Result,
    batch::{Fetched, answer_for},
    client::Request,
    wire::{self, items},
};
use crate::ticket::{Answer, Body, Question, Ticket};

/// The most keys that Cloud takes in one request.
pub const BATCH_SIZE: usize = 100;
const MAX_COMMENTS: usize = 20_000;
const CONCURRENT_REQUESTS: usize = 4;

impl Jira {
    /// Answers up to [`BATCH_SIZE`] questions. If no ticket has changed, that takes one request.
    pub async fn look_up(&self, questions: &[Question]) -> Result<Vec<(TicketKey, Answer)>> {
        let (mut answers, mut changed, mut asked_as) = (Vec::new(), Vec::new(), Vec::new());
        let glimpses = self.fetch(&Vec::from_iter(questions), &["updated"]).await?;
        for (question, glimpse) in questions.iter().zip(glimpses) {
            let key = question.key.clone();
            match glimpse {
                Err(answer) => answers.push((key, answer)),
                Ok(issue) if is_unchanged(question, &issue) => {
                    answers.push((key, Answer::Unchanged))
                }
                Ok(issue) => {
                    let present = issue["key"].as_str().unwrap_or(&key).into();
                    changed.push(Question { key: present, version: None, was_missing: false });
                    asked_as.push(key);
                }
            }
        }
        let issues = self.fetch(&Vec::from_iter(&changed), wire::FIELDS).await?;
        let completed: Vec<_> = stream::iter(issues)
            .map(|issue| self.complete(issue))
            .buffered(CONCURRENT_REQUESTS)
            .try_collect()
            .await?;
        answers.extend(asked_as.into_iter().zip(completed));
        Ok(answers)
    }

    async fn complete(&self, issue: Fetched) -> Result<Answer> {
        match issue {
            Ok(issue) => {
                self.ticket(&issue).await.map(Box::new).map(Answer::Found).or_else(answer_for)
            }
            Err(answer) => Ok(answer),
        }
    }

    async fn ticket(&self, issue: &Value) -> Result<Ticket> {
        let facts = wire::facts(issue).ok_or_else(|| self.unexpected("an issue has no key"))?;
        let embedded = &issue["fields"]["comment"];
        let mut comments = items(&embedded["comments"]).to_vec();
        if embedded["total"].as_u64() != Some(comments.len() as u64) {
            comments = self.comments(&facts.key).await?;
        }
        let page = self.page_of(&facts.key);
        let mut comments: Vec<_> =
            comments.iter().filter_map(|it| wire::comment(it, &page)).collect();
        comments.sort_by_key(|comment| comment.at);

        let route = self.api("issue").join(&facts.key).join("remotelink");
        let remote_links = match self.send(Request::get(route)).await {
            // Linking is turned off on this site.
            Err(error) if matches!(error.status(), Some(403 | 404)) => Vec::new(),
            links => items(&links?).iter().filter_map(wire::remote_link).collect(),
        };
        let description = wire::rich_text(&issue["fields"]["description"]);
        Ok(Ticket { facts, body: Body { description, comments, remote_links } })
    }

    pub(super) async fn comments(&self, key: &TicketKey) -> Result<Vec<Value>> {
        let route = self.api("issue").join(key).join("comment").query("maxResults", BATCH_SIZE);
        self.pages("comments", MAX_COMMENTS, |start| {
            Request::get(route.clone().query("startAt", start))
        })
        .await
    }

    pub(super) fn page_of(&self, key: &TicketKey) -> String {
        format!("{}/browse/{key}", self.site.url.as_str().trim_end_matches('/'))
    }
}

fn is_unchanged(question: &Question, issue: &Value) -> bool {
    issue["key"] == question.key.as_str()
        && question.version.as_deref().is_some_and(|version| issue["fields"]["updated"] == version)
}
