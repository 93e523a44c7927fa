//! Re-enables that the development branch has and a release lacks.

use std::collections::{HashMap, HashSet};

use unskip_model::{Branch, Commit, Disable, DisableKey, EndCause, Kind, wording};

use super::{MissingReenable, covers};
use crate::{
    Error, Project, Result, Task,
    sources::{
        change_set::{self, ChangeSet, EditAction},
        commit_index::CommitIndex,
        history,
    },
    views::{review::group_by, watch},
};

/// The edits that bring those re-enables to the release, but for any that has relapsed.
pub fn backport(project: &Project, release: &Branch, task: &Task) -> Result<ChangeSet> {
    history::refresh_branch(project, release, task)?;
    let (sound, relapsed): (Vec<_>, Vec<_>) =
        missing_reenables(project, release, task)?.into_iter().partition(|it| it.can_backport);
    let development = &project.branch;
    for DisableKey { test, target, .. } in relapsed.iter().map(|it| &it.disable) {
        task.warn(format!("{test} on {target} is left out: it has not held on {development}"));
    }
    if sound.is_empty() {
        return Err(Error::refused(format!("{release} lacks no re-enable that {development} has")));
    }
    task.warn(format!("only the catalog is edited: make sure that {release} has the fixes too"));
    let re_enables = wording::count(sound.len(), "test re-enable");
    let changes = sound.iter().map(|it| change_set::change_of(&it.disable, EditAction::Enable));
    Ok(ChangeSet {
        branch: Some(release.clone()),
        title: Some(format!("Backport {re_enables} from {development} to {release}")),
        ..ChangeSet::of(changes)
    })
}

pub(super) fn missing_reenables(
    project: &Project,
    release: &Branch,
    task: &Task,
) -> Result<Vec<MissingReenable>> {
    let development = &project.branch;
    history::refresh_branch(project, development, task)?;
    let still_off = history::disables(project, development)?;
    let unchanged: HashSet<_> = still_off.iter().map(Disable::key).collect();
    let still_off = group_by(&still_off, |it| it.entry.test.clone());
    let watched = watch::rows(project, None)?;
    let watched: HashMap<_, _> = watched.iter().map(|it| (&it.disable, &it.verdict)).collect();
    let on_release = CommitIndex::refreshed(&project.store, &project.repo, release)?;

    let mut missing = Vec::new();
    for disable in history::disables(project, release)? {
        if disable.entry.inert.is_some()
            || !matches!(disable.entry.kind, Kind::Disabled | Kind::Xfail)
            || unchanged.contains(&DisableKey { branch: development.clone(), ..disable.key() })
        {
            continue;
        }
        let Some((key, reenabled)) = reenable(project, &disable)? else { continue };
        let mut labels = still_off.get(&key.test).into_iter().flatten().map(|it| &it.entry.target);
        let is_relabelled = labels.any(|label| covers(&project.settings, label, &key.target));
        // If the release has had this re-enable, it has since disabled the test for a reason of its own.
        let was_backported = disable.last_reenabled.is_some_and(|at| at >= reenabled.at);
        let was_inherited = on_release.has(&reenabled.id)?;
        if !(is_relabelled || was_backported || was_inherited) {
            let watch = watched.get(&key).copied().cloned();
            let can_backport = watch.as_ref().is_none_or(|it| !it.state.is_raised());
            missing.push(MissingReenable {
                disable: disable.key(),
                reenabled,
                watch,
                can_backport,
            });
        }
    }
    Ok(missing)
}

/// The commit that last re-enabled it on the development branch, and its name there.
fn reenable(project: &Project, disable: &Disable) -> Result<Option<(DisableKey, Commit)>> {
    let (test, target) = (&disable.entry.test, &disable.entry.target);
    let mut stretches = history::stretches_of(project, &project.branch, test)?;
    // What is left under another name is the test renamed, once its template's relatives are out.
    stretches.retain(|it| it.key.test == *test || it.key.test.case() != test.case());
    stretches.retain(|it| it.key.catalog == disable.catalog && it.key.target == *target);
    let latest = stretches.into_iter().max_by_key(|it| (it.end.is_none(), it.since.commit.at));
    Ok(latest.and_then(|stretch| {
        let end = stretch.end.filter(|end| end.cause == EndCause::Reenabled)?;
        Some((stretch.key, end.commit))
    }))
}
