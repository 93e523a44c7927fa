//! A trial's branch and pull request.
//!
//! Each commit is noted before it is pushed, and replaces only a commit that was noted too. So
//! nobody else's work is overwritten, whenever it arrives.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use unskip_git::NewCommit;
use unskip_model::{
    Branch, DisableKey,
    trial::{Revision, Trial, TrialPull, TrialWay},
};
use unskip_remote::github::{NewPull, Pull, PullEdit, PullState};

use super::driver::Driver;
use crate::{
    Error, Result,
    actions::changes::{self, Remotes},
    project::{digest::hex, settings::Settings},
    sources::{history, trial_records},
};

impl Driver<'_> {
    /// A branch that is free. Its name follows from the disables, so that a teammate's trial of the
    /// same is noticed.
    pub(super) fn choose_head(&self) -> Result<Branch> {
        let disables = &self.trial.request.disables;
        let catalog = disables.first().map_or_else(|| "".into(), |key| key.catalog.clone());
        let user = self.task.ask(self.remotes.github.user())?;
        let first =
            changes::head_named(self.project, &catalog, user.short_name(), &branch_name(disables))?;
        let (mut head, mut number) = (first.clone(), 1);
        loop {
            let pulls = self.remotes.pulls_from(&head)?;
            if let Some(open) = pulls.iter().find(|pull| pull.state == PullState::Open) {
                return Err(Error::refused(format!(
                    "these are on trial in {} already",
                    open.html_url
                ))
                .with_hint("Advance that trial where it was started, or close its pull request."));
            }
            if pulls.is_empty() && self.remotes.tip(&head)?.is_none() {
                return Ok(head);
            }
            number += 1;
            head = format!("{first}-{number}").into();
        }
    }

    /// Also the one that was opened just before a crash.
    pub(super) fn find_pull(&mut self) -> Result<Option<Pull>> {
        if let (None, Some(head)) = (&self.trial.pull, &self.trial.head) {
            self.trial.pull = self.remotes.pulls_from(head)?.first().map(reference_to);
        }
        let number = self.trial.pull.as_ref().map(|pull| pull.number);
        number.map(|number| self.remotes.ask(|github, repo| github.pull(repo, number))).transpose()
    }

    /// Git is asked for the branch, since a pull request lags behind a push.
    pub(super) fn takeover(&self, pull: Option<&Pull>) -> Result<Option<String>> {
        let Some(head) = &self.trial.head else { return Ok(None) };
        if let Some(pull) = pull.filter(|pull| pull.base.branch != self.trial.branch) {
            return Ok(Some(format!(
                "Someone has changed the base of its pull request to {}.",
                pull.base.branch
            )));
        }
        let tip = self.remotes.tip(head)?;
        Ok(tip
            .filter(|tip| !self.trial.made(tip))
            .map(|_| format!("Someone has pushed to {head}.")))
    }

    /// Makes the branch's history current, so that disables which have gone are known to have.
    pub(super) fn fetch_base(&self) -> Result<()> {
        self.remotes.fetch_base(&self.trial.branch)?;
        history::refresh_branch(self.project, &self.trial.branch, self.task)
    }

    /// Commits the re-enables on the base as it is now. The caller saves the trial.
    pub(super) fn revise(&mut self, enables: Vec<DisableKey>, preface: &str) -> Result<()> {
        let set = trial_records::enabling(&self.trial, &enables);
        let (commit, preview) =
            changes::commit_on_base(self.project, &set, &self.remotes, self.task)?;
        let body = format!("{preface}\n\n{}", preview.body).trim().to_owned();
        self.trial.revisions.push(Revision { commit, enables, title: preview.title, body });
        Ok(())
    }

    fn newest(&self) -> Result<(Branch, Revision)> {
        let newest = self.trial.head.clone().zip(self.trial.revisions.last().cloned());
        newest.ok_or_else(|| Error::refused(format!("{} has no branch", self.trial.name())))
    }

    pub(super) fn push(&mut self) -> Result<()> {
        let ((head, Revision { commit, .. }), repo) = (self.newest()?, &self.project.repo);
        let tip = self.remotes.tip(&head)?;
        if tip.as_ref().is_some_and(|tip| !self.trial.made(tip)) {
            return Err(Error::refused(format!("{head} has commits that Unskip did not make")));
        }
        if tip.as_ref() != Some(&commit) {
            // It came from a teammate, who has yet to push it or works from another fork.
            let is_elsewhere = tip.is_none() && self.trial.pushed_at.is_some();
            let starter = &self.trial.started_by;
            if repo.resolve(&commit)?.is_none() || (is_elsewhere && *starter != self.project.user())
            {
                return Err(Error::refused(format!("this clone cannot push {head}"))
                    .with_hint(format!("Ask {starter} to advance or finish the trial.")));
            }
            self.task.progress(&format!("Pushing {head}"), 0, None);
            self.remotes.push(&commit, &head, tip.as_ref())?;
        }
        self.trial.pushed_at = Some(self.project.now());
        self.save()
    }

    /// Opens the pull request or brings it up to date, and labels it.
    pub(super) fn publish(&mut self, draft: bool) -> Result<Pull> {
        let (head, Revision { title, body, .. }) = self.newest()?;
        let pull = match self.find_pull()? {
            Some(pull) => self.reword(pull, title, body)?,
            None => {
                self.task.progress("Opening the pull request", 0, None);
                let (fork, base) = (self.remotes.fork.clone(), self.trial.branch.clone());
                let new = NewPull { title, body, head, fork, base, draft };
                self.remotes.ask(|github, repo| github.open_pull(repo, &new))?.pull
            }
        };
        self.trial.pull = Some(reference_to(&pull));
        self.save()?;
        self.label(&pull)?;
        Ok(pull)
    }

    /// A title or a description that someone has rewritten stays theirs.
    fn reword(&self, pull: Pull, title: String, body: String) -> Result<Pull> {
        let present = pull.body.as_deref().unwrap_or_default().replace("\r\n", "\n");
        let is_own_title = self.trial.revisions.iter().any(|it| it.title == pull.title);
        let is_own_body = self.trial.revisions.iter().any(|it| it.body == present.trim());
        if !is_own_title || !is_own_body {
            self.task.warn(format!(
                "Someone has reworded #{}, and their words were kept. Check that they still fit.",
                pull.number
            ));
        }
        let edit = PullEdit {
            title: (is_own_title && title != pull.title).then_some(title),
            body: (is_own_body && body != present.trim()).then_some(body),
            state: None,
        };
        if edit.title.is_none() && edit.body.is_none() {
            return Ok(pull);
        }
        self.remotes.ask(|github, repo| github.edit_pull(repo, pull.number, &edit))
    }

    /// A pull request cannot be opened with labels, and its first run has started without them.
    fn label(&mut self, pull: &Pull) -> Result<()> {
        let mut labels = labels(&self.project.settings, &self.trial);
        labels.retain(|it| pull.draft || !self.project.settings.trials.draft_labels.contains(it));
        if self.trial.is_labelled || labels.is_empty() {
            return Ok(());
        }
        let settings = &self.project.settings.trials;
        let Remotes { github, repo, .. } = &self.remotes;
        let runs_again = match self.task.try_ask(github.add_labels(repo, pull.number, &labels))? {
            Ok(()) => true,
            Err(error) if error.status().is_none() || error.is_transient() => {
                return Err(error.into());
            }
            Err(error) => {
                // Its author may end a draft, though not label it.
                let needs_label = pull.draft && !settings.draft_labels.is_empty();
                if needs_label {
                    self.task.ask(github.mark_ready(pull))?;
                }
                self.task.warn(format!(
                    "#{} could not be labelled, so CI may leave tests out.{} Ask a maintainer to add {} \
                     and to reopen it. {error}",
                    pull.number,
                    if needs_label { " It is no longer a draft, since CI skips those." } else { "" },
                    labels.join(", ")
                ));
                needs_label
            }
        };
        if runs_again && settings.push_after_labels {
            self.add_empty_commit()?;
        }
        self.trial.is_labelled = true;
        self.save()?;
        self.push()
    }

    fn add_empty_commit(&mut self) -> Result<()> {
        let (_, newest) = self.newest()?;
        let commit = self.project.repo.commit(&NewCommit {
            parents: std::slice::from_ref(&newest.commit),
            edits: &[],
            message: "Run CI with the pull request's labels",
            at: Some(self.project.now()),
        })?;
        self.trial.revisions.push(Revision { commit, ..newest });
        Ok(())
    }
}

pub(crate) fn labels(settings: &Settings, trial: &Trial) -> Vec<String> {
    let keys = trial.request.disables.iter().flat_map(|key| [&*key.catalog, &*key.target]);
    let own = keys.filter_map(|key| settings.trials.labels.get(key)).flatten();
    let is_draft = settings.trials.draft && trial.request.way == TrialWay::PullRequest;
    let of_draft = settings.trials.draft_labels.iter().filter(|_| is_draft);
    let all: BTreeSet<_> =
        own.chain(of_draft).chain(&settings.pull_request.labels).cloned().collect();
    all.into_iter().collect()
}

fn reference_to(pull: &Pull) -> TrialPull {
    TrialPull { number: pull.number, url: pull.html_url.clone() }
}

/// Teammates on other releases must arrive at the same name, so the hashed text never changes.
fn branch_name(disables: &[DisableKey]) -> String {
    let spell = |DisableKey { branch, catalog, test, target }: &DisableKey| {
        let [branch, catalog, test, target] =
            [branch.as_str(), catalog, test, target].map(serde_json::Value::from);
        format!(
            "DisableKey {{ branch: {branch}, catalog: {catalog}, test: {test}, target: {target} }}"
        )
    };
    let text = format!("[{}]", Vec::from_iter(disables.iter().map(spell)).join(", "));
    format!("unskip-trial-{}", hex(&Sha256::digest(text)[..4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_keeps_the_name_that_the_first_release_gave_it() {
        let key = |test: &str| DisableKey {
            branch: "main".into(),
            catalog: "hip-tests".into(),
            test: test.into(),
            target: "amd_linux".into(),
        };
        let keys = [key("Unit_Add - int"), key(r#"a\.b "é's""#)];
        assert_eq!(branch_name(&keys), "unskip-trial-6db4bb96");
    }
}
