//! What a GitHub token can do, as far as reads can tell.

use serde::de::IgnoredAny;
use unskip_model::RepoName;
use unskip_remote::github::{self, GitHub, Route};

use super::{Ability, Allowed, Connection};
use crate::Result;

pub(crate) const READ_LOGS: &str = "read logs";
/// A list that each kind of reading needs, and the permission that it takes.
const READS: [(&str, &str); 3] = [
    ("actions/runs", "Actions: read"),
    ("issues", "Issues: read"),
    ("pulls", "Pull requests: read"),
];
/// How many runs are searched for a log.
const RUNS: usize = 5;

pub(super) async fn check(
    client: &GitHub,
    repo: Option<RepoName>,
    has_fork: bool,
) -> Result<Connection> {
    let account = client.user().await?.login;
    let mut found = Connection { account: Some(account.clone()), ..Connection::default() };
    let Some(repo) = repo else { return Ok(found) };
    let Some(repository) = unless_refused(client.repository(&repo).await)? else {
        found.missing.push(format!("Any access to {repo}"));
        found.abilities.push(Ability::new(READ_LOGS, Allowed::No, &format!("access to {repo}")));
        return Ok(found);
    };
    for (path, permission) in READS {
        let route = path.split('/').fold(Route::repo(&repo), Route::join).query("per_page", 1);
        if unless_refused(client.get::<IgnoredAny>(route).await)?.is_none() {
            found.missing.push(format!("{permission} in {repo}"));
        }
    }
    if !repository.may_push {
        found.missing.push(format!("Contents: write in {repo}, so pull requests need a fork"));
    }
    found.abilities.push(match unless_refused(finds_a_log(client, &repo).await)? {
        Some(true) => Ability::new(READ_LOGS, Allowed::Yes, ""),
        Some(false) => {
            Ability::new(READ_LOGS, Allowed::Maybe, "Actions: read; there is no log to try")
        }
        None => Ability::new(READ_LOGS, Allowed::No, "Actions: read"),
    });

    // A write takes both a role of the user's and a permission of the token's. An app has no role.
    let scopes = client.token_scopes(&repo).await?;
    let is_app = account.ends_with("[bot]");
    let usual: &[&str] =
        if repository.is_private == Some(false) { &["repo", "public_repo"] } else { &["repo"] };
    let writes = [
        (
            "open pull requests",
            repository.may_push || has_fork,
            "write access, or `pull_request.fork`",
            usual,
            "Contents and Pull requests: write",
        ),
        ("label", repository.may_label, "triage access", usual, "Pull requests: write"),
        (
            "dispatch workflows",
            repository.may_push,
            "write access",
            &["repo"][..],
            "Actions: write",
        ),
        ("comment", true, "", usual, "Issues and Pull requests: write"),
    ];
    found.abilities.extend(writes.map(
        |(action, has_role, role, enough, permission)| match &scopes {
            _ if !has_role && !is_app => Ability::new(action, Allowed::No, role),
            Some(scopes) if scopes.iter().any(|it| enough.contains(&it.as_str())) => {
                Ability::new(action, Allowed::Yes, "")
            }
            Some(_) => Ability::new(action, Allowed::No, "the `repo` scope"),
            None => Ability::new(action, Allowed::Maybe, permission),
        },
    ));
    Ok(found)
}

/// Anyone can list a public repository's runs, and only a token that is good enough gets their logs.
async fn finds_a_log(client: &GitHub, repo: &RepoName) -> github::Result<bool> {
    for run in client.latest_runs(repo, RUNS).await? {
        let jobs = client.jobs(repo, run.id).await?;
        if let Some(job) = jobs.iter().find(|job| job.ran())
            && client.has_log(repo, job.id).await?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn unless_refused<T>(reply: github::Result<T>) -> github::Result<Option<T>> {
    match reply {
        Err(error) if matches!(error.status(), Some(403 | 404)) => Ok(None),
        reply => reply.map(Some),
    }
}
