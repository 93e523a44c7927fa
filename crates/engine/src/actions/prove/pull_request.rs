//! One pull request, on a branch of a fixed name, that re-enables what is proven and nothing else.

use std::collections::BTreeSet;

use unskip_model::{Branch, CommitId, Disable, DisableKey, LiftedEntry};
use unskip_remote::github::PullState;

use super::{ProveResult, ProveRow};
use crate::{
    Error, Project, Result, Task,
    actions::changes::{self, Destination, OpenedPull, PullOptions, Remotes},
    evidence,
    project::{shell, upstream},
    sources::{
        change_set::{ChangeSet, EditAction, change_of},
        ci, history, ingest,
    },
};

const NAME: &str = "unskip-proven";

/// It keeps what earlier calls put there for as long as that stays proven, and closes once nothing is.
pub(super) fn update(
    project: &Project,
    branch: &Branch,
    rows: &[ProveRow],
    task: &Task,
) -> Result<Option<OpenedPull>> {
    let github = upstream::client(project)?;
    task.progress("Asking GitHub", 0, None);
    let user = task.ask(github.user())?;
    let remotes = Remotes::find(project, github, task)?;
    let base = remotes.fetch_base(branch)?;
    history::refresh_branch(project, branch, task)?;
    let Some(head) = head(project, branch, user.short_name())? else { return Ok(None) };
    let pulls = remotes.pulls_from(&head)?;
    let open = pulls.iter().find(|pull| pull.state == PullState::Open);

    // GitHub keeps the commits of a pull request that has ended.
    let is_spent = |tip: &CommitId| open.is_none() && pulls.iter().any(|it| it.head.sha == *tip);
    let earlier = match remotes.tip(&head)?.filter(|it| !is_spent(it)) {
        Some(tip) => enabled_by(project, &remotes, &tip, &base, branch)?.ok_or_else(|| {
            Error::refused(format!("the branch {head} has commits that Unskip did not make"))
                .with_hint("Merge or close its pull request, and Unskip starts another.")
        })?,
        None => BTreeSet::new(),
    };
    let proven = rows.iter().filter(|row| row.result == ProveResult::Proven);
    // What another pull request re-enables is left to that one.
    ci::read_open_pulls(project, &remotes.github, &remotes.repo, branch, task)?;
    let elsewhere = ci::lifting_pulls(&project.store, &remotes.repo, Some(&head))?;
    let keys = proven.map(|row| &row.disable).chain(&earlier);
    let wanted =
        still_proven(project, branch, &keys.filter(|it| !elsewhere.contains_key(*it)).collect())?;
    let wanted = without_unread_comments(project, branch, wanted, task)?;
    let set = enabling(branch, &wanted);
    match open {
        None if wanted.is_empty() => return Ok(None),
        Some(pull) if wanted.is_empty() => {
            remotes.close(pull)?;
            task.warn(format!(
                "closed {}: none of its tests is ready to be re-enabled now",
                pull.html_url
            ));
            return Ok(None);
        }
        // A push would start its CI again.
        Some(pull) if wanted == earlier => {
            let pull = remotes.ask(|github, repo| github.pull(repo, pull.number))?;
            let description = changes::preview(project, &set, Destination::PullRequest, task)?;
            // An update that was killed after its push left the old title.
            if pull.mergeable != Some(false) && pull.title == description.title {
                return Ok(Some(pull.into()));
            }
        }
        _ => {}
    }
    let options = PullOptions { head: Some(head), rewrite: true, ..PullOptions::default() };
    changes::open_pull_request(project, &set, &options, task).map(Some)
}

fn enabling(branch: &Branch, keys: &BTreeSet<DisableKey>) -> ChangeSet {
    let changes = keys.iter().map(|key| change_of(key, EditAction::Enable));
    ChangeSet { branch: Some(branch.clone()), ..ChangeSet::of(changes) }
}

/// Nobody may be watching this turn, so a comment that has to be read keeps only its own tests out.
fn without_unread_comments(
    project: &Project,
    branch: &Branch,
    mut keys: BTreeSet<DisableKey>,
    task: &Task,
) -> Result<BTreeSet<DisableKey>> {
    if keys.is_empty() {
        return Ok(keys);
    }
    for unread in changes::unread_comments(project, &enabling(branch, &keys), task)? {
        for (test, target) in &unread.holds_up {
            let before = keys.len();
            keys.retain(|key| (&key.test, &key.target) != (test, target));
            if keys.len() < before {
                let (ticket, which) =
                    (&unread.comment.ticket, shell::join([test, "--target", target]));
                task.warn(format!(
                    "{test} on {target} stays out of the pull request until you have read a comment on {ticket}. `unskip enable {which}` shows it."
                ));
            }
        }
    }
    Ok(keys)
}

fn head(project: &Project, branch: &Branch, login: &str) -> Result<Option<Branch>> {
    let name = match branch.replace('/', "-") {
        _ if *branch == project.branch => NAME.to_owned(),
        other => format!("{NAME}-{other}"),
    };
    let catalog = history::catalogs(project, branch)?.into_iter();
    let catalog = catalog.min_by_key(|it| (unskip_catalog::marks::is_catalog(it), it.clone()));
    catalog.map(|it| changes::head_named(project, &it, login, &name)).transpose()
}

/// Absent unless `tip` is one commit on the branch that only edits entries.
fn enabled_by(
    project: &Project,
    remotes: &Remotes,
    tip: &CommitId,
    base: &CommitId,
    branch: &Branch,
) -> Result<Option<BTreeSet<DisableKey>>> {
    let Some(parent) = remotes.parent_of_edit(tip, base)? else { return Ok(None) };
    let key = |LiftedEntry { catalog, test, target }| DisableKey {
        branch: branch.clone(),
        catalog,
        test,
        target,
    };
    let lifted = ingest::lifted(&project.repo, &project.dialects, &parent, tip)?;
    Ok(Some(lifted.into_iter().map(key).collect()))
}

fn still_proven(
    project: &Project,
    branch: &Branch,
    keys: &BTreeSet<&DisableKey>,
) -> Result<BTreeSet<DisableKey>> {
    let mut disables = history::disables(project, branch)?;
    disables.retain(|it: &Disable| keys.contains(&it.key()));
    let details = evidence::explain(project, &disables)?.into_iter();
    Ok(details.filter(|it| it.assessment.proof.complete).map(|it| it.disable).collect())
}
