//! Trials on CI. Each is sent again whenever it has got further.

use unskip_model::trial::Trial;
use unskip_store::Store;

use super::{
    ShareOptions,
    kind::{Kind, Records},
};
use crate::{Project, Result};

pub(super) struct Trials;

impl Kind for Trials {
    const FOLDER: &str = "trials";
    const NOUN: Option<&str> = Some("trial");
    type Record = Trial;

    fn take_in(project: &Project, theirs: &Records<Trial>) -> Result<usize> {
        Ok(project.store.join_trials(latest(&project.store, &theirs.read)?)?)
    }

    fn unsent(project: &Project, theirs: &[Trial], _: ShareOptions) -> Result<Vec<Trial>> {
        let (theirs, mut ours) = (latest(&project.store, theirs)?, project.store.trials()?);
        ours.retain(|ours| theirs.iter().all(|it| !it.is_same_as(ours) || ours.is_ahead_of(it)));
        Ok(ours)
    }
}

/// Each trial once, with all that its versions say.
fn latest(store: &Store, versions: &[Trial]) -> Result<Vec<Trial>> {
    let (renames, mut trials) = (store.renames()?, Vec::<Trial>::new());
    for mut version in versions.iter().cloned() {
        version.rename_branch(&renames.present_name(&version.branch).clone());
        match trials.iter_mut().find(|known| known.is_same_as(&version)) {
            Some(known) => known.join(version),
            None => trials.push(version),
        }
    }
    Ok(trials)
}
