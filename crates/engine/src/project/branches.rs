//! Which branch is the default, and what became of the branches that decisions and jobs name.

use unskip_git::{ORIGIN, Repository};
use unskip_model::{Branch, CommitId};
use unskip_store::{BranchRecord, Store, records::News};

use super::{news, settings::Settings};
use crate::Result;

const USUAL_DEFAULTS: [&str; 4] = ["main", "develop", "master", "trunk"];
/// The name under which a checkout that is on no branch is read.
const DETACHED: &str = "HEAD";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DefaultBranch {
    pub name: Branch,
    /// False on a detached head, and in a clone of just one branch that need not be the default.
    pub is_known: bool,
}

pub(crate) struct Branches<'a> {
    pub repo: &'a Repository,
    pub store: &'a Store,
    pub settings: &'a Settings,
    /// Whether `origin` is asked which branches it has. A clone keeps its copy of a deleted one.
    pub may_ask_origin: bool,
}

impl Branches<'_> {
    /// Finds the default branch, and follows each rename. It writes only if something has changed.
    pub fn settle(&self) -> Result<DefaultBranch> {
        let records = self.store.branches()?;
        let default = self.default(&records)?;
        let branch = self.settings.branch.as_ref().unwrap_or(&default.name);
        let is_in_use = |name: &Branch| {
            name == branch || *name == default.name || self.settings.follow.contains(name)
        };
        let present =
            BranchRecord { name: default.name.clone(), was_default: true, renamed_to: None };
        if default.is_known && !records.contains(&present) {
            self.store.save_branch(&default.name, true)?;
        }
        for record in
            records.iter().filter(|record| !default.is_known || record.name != present.name)
        {
            match (is_in_use(&record.name), &record.renamed_to) {
                (true, Some(_)) => self.store.save_branch(&record.name, record.was_default)?,
                (false, None) if default.is_known => {
                    if let Some(heir) = self.heir(record, &default.name, branch)? {
                        self.rename(&record.name, heir)?;
                    }
                }
                _ => {}
            }
        }
        Ok(default)
    }

    /// That of `origin`; else the one that it has been, so that a new branch changes nothing; else
    /// the checkout's.
    pub fn default(&self, records: &[BranchRecord]) -> Result<DefaultBranch> {
        let known = |name: &Branch| Ok(DefaultBranch { name: name.clone(), is_known: true });
        if let Some(name) = self.repo.origin_head() {
            // Another clone of the project may have heard of a rename first.
            let record = records.iter().find(|record| record.name == name);
            return match record.and_then(|record| record.renamed_to.as_ref()) {
                Some(now) if !self.may_ask_origin && self.is_later_name(now, &name)? => known(now),
                _ => known(&name),
            };
        }
        let current = self.repo.current_branch();
        let mut earlier: Vec<_> = records.iter().filter(|it| it.renamed_to.is_none()).collect();
        earlier.retain(|record| record.was_default || is_usual(&record.name));
        // A merge can bring a second one, which was guessed on a branch of someone's own work.
        earlier.sort_by_cached_key(|BranchRecord { name, was_default, .. }| {
            (!was_default, !self.repo.has_fetched(name).unwrap_or(false), !is_usual(name))
        });
        for BranchRecord { name, was_default, .. } in earlier {
            // An older Unskip did not note the default branch, but has read it.
            let was_read = *was_default || self.store.history_checkpoint(name)?.is_some();
            if was_read && self.repo.branch_head(name)?.is_some() {
                // The first guess may have been made on a branch of someone's own work.
                let is_better = |current: &&Branch| {
                    is_usual(current) && !is_usual(name) && self.repo.remote_url(ORIGIN).is_none()
                };
                return known(current.as_ref().filter(is_better).unwrap_or(name));
            }
        }
        let Some(current) = current else {
            return Ok(DefaultBranch { name: DETACHED.into(), is_known: false });
        };
        let fetched = self.repo.first_fetched(&[&[&*current], &USUAL_DEFAULTS[..]].concat())?;
        if let Some(usual) = fetched.filter(|it| *it != current) {
            return known(&usual);
        }
        Ok(DefaultBranch { name: current, is_known: self.repo.sees_every_branch() })
    }

    /// The branch that goes on in place of one that is not followed, if it was renamed.
    fn heir<'b>(
        &self,
        BranchRecord { name, was_default, .. }: &BranchRecord,
        default: &'b Branch,
        catalogs: &'b Branch,
    ) -> Result<Option<&'b Branch>> {
        let is_renamed_default = if *was_default {
            let tip = self.repo.branch_head(name)?;
            !self.is_alive(name, default)? || self.leads_to(tip.as_ref(), default)?
        } else {
            *name == DETACHED
                || (self.looks_like_default(name)? && !self.is_alive(name, default)?)
        };
        if is_renamed_default {
            return Ok(Some(default));
        }
        let last_read = self.store.history_checkpoint(name)?.map(|checkpoint| checkpoint.head);
        let is_gone = || -> Result<bool> {
            Ok(match self.repo.has_fetched(name)? {
                true => !self.is_alive(name, default)?,
                false => self.repo.sees_every_branch() && self.repo.branch_head(name)?.is_none(),
            })
        };
        let goes_on =
            last_read.is_some() && is_gone()? && self.leads_to(last_read.as_ref(), catalogs)?;
        Ok(goes_on.then_some(catalogs))
    }

    /// A clone that has not heard of a rename renames the branch back, so the record alone cannot say.
    fn is_later_name(&self, recorded: &Branch, name: &Branch) -> Result<bool> {
        let tip = self.repo.branch_head(recorded)?;
        let is_behind = tip != self.repo.branch_head(name)? && self.leads_to(tip.as_ref(), name)?;
        Ok(!is_behind && self.repo.has_fetched(recorded)?)
    }

    /// For what an older Unskip stored or shared, which does not say.
    fn looks_like_default(&self, name: &Branch) -> Result<bool> {
        Ok(*name == "master"
            || (is_usual(name)
                && self.repo.sees_every_branch()
                && self.store.decisions()?.iter().any(|it| it.disable.branch == *name)))
    }

    /// Where the default branch is `origin`'s, a local branch does not keep a name alive.
    fn is_alive(&self, name: &Branch, default: &Branch) -> Result<bool> {
        Ok(if self.may_ask_origin {
            self.repo.remote_head(ORIGIN, name)?.is_some()
        } else if self.repo.has_fetched(default)? {
            self.repo.has_fetched(name)?
        } else {
            self.repo.branch_head(name)?.is_some()
        })
    }

    fn leads_to(&self, commit: Option<&CommitId>, branch: &Branch) -> Result<bool> {
        let Some((commit, head)) = commit.zip(self.repo.branch_head(branch)?) else {
            return Ok(false);
        };
        Ok(self.repo.is_first_parent(commit, &head)?)
    }

    fn rename(&self, from: &Branch, to: &Branch) -> Result<()> {
        self.store.transaction(|| {
            self.store.rename_branch(from, to)?;
            let text = format!(
                "{to} has taken the place of the branch {from}, with its decisions and results"
            );
            news::keep(self.store, News { text, is_loss: false })
        })
    }
}

fn is_usual(name: &Branch) -> bool {
    USUAL_DEFAULTS.contains(&name.as_str())
}
