//! Files issues.

use serde_json::json;
use unskip_model::{RepoName, TicketKey};

use super::wire::{Issue, issues};
use crate::{
    github::{GitHub, Result},
    rich_text::markdown,
    ticket::NewTicket,
};

pub async fn file(client: &GitHub, repo: &RepoName, ticket: &NewTicket) -> Result<TicketKey> {
    let NewTicket { title, body, labels } = ticket;
    let request = json!({ "title": title, "body": markdown::write(body), "labels": labels });
    Ok(client.post::<Issue>(issues(repo), request).await?.key(repo))
}

/// This user's open issue whose body holds the marker. Unlike search, the list does not lag.
pub async fn find_open(
    client: &GitHub,
    repo: &RepoName,
    marker: &str,
) -> Result<Option<TicketKey>> {
    let route = issues(repo).query("state", "open").query("creator", client.user().await?.login);
    let mut open = client.get_all::<Issue>(route).await?.into_iter();
    let is_marked = |issue: &Issue| issue.body.as_ref().is_some_and(|body| body.contains(marker));
    Ok(open
        .find(|issue| issue.pull_request.is_none() && is_marked(issue))
        .map(|issue| issue.key(repo)))
}
