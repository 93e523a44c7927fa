//! Carries a decision over to other followed branches, such as a release's.

use std::collections::HashSet;

use itertools::Itertools;
use unskip_model::{Branch, DisableKey, wording};

use crate::{Error, Project, Result, sources::history};

/// The disables of the same tests on the same targets of `branches`. A test that runs there has none.
pub fn same_on(
    project: &Project,
    keys: &[DisableKey],
    branches: &[Branch],
) -> Result<Vec<DisableKey>> {
    let followed = history::branches(project);
    if let Some(branch) = branches.iter().find(|branch| !followed.contains(branch)) {
        return Err(Error::input(format!("the branch {branch} is not followed")).with_hint(
            format!(
                "Add it to `follow` in the settings. Unskip follows {}.",
                wording::list(&followed)
            ),
        ));
    }
    let catalogs_of = keys.iter().map(|it| ((&it.test, &it.target), &it.catalog)).into_group_map();
    let (given, mut same) = (HashSet::<_>::from_iter(keys), Vec::new());
    for branch in followed.iter().filter(|branch| branches.contains(branch)) {
        // An older branch may keep its list elsewhere. If it has the same one, only that counts.
        let there = history::catalogs(project, branch)?;
        let is_same = |key: &DisableKey| {
            let mut ours = catalogs_of.get(&(&key.test, &key.target)).into_iter().flatten();
            ours.any(|&ours| *ours == key.catalog || !there.contains(ours)) && !given.contains(key)
        };
        same.extend(history::disables(project, branch)?.iter().map(|it| it.key()).filter(is_same));
    }
    Ok(same)
}
