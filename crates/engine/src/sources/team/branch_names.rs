//! Records name their branch as it was called when they were sent.

use unskip_model::Branch;

use super::{
    ShareOptions,
    kind::{Kind, Records},
};
use crate::{Project, Result};

/// The names that the default branch has had, for a clone that was made after a rename.
pub(super) struct DefaultBranches;

impl Kind for DefaultBranches {
    const FOLDER: &str = "default-branches";
    const NOUN: Option<&str> = None;
    type Record = Branch;

    fn take_in(project: &Project, theirs: &Records<Branch>) -> Result<usize> {
        let note = |name| Ok(usize::from(project.store.note_default_branch(name)?));
        theirs.read.iter().map(note).sum()
    }

    fn unsent(project: &Project, theirs: &[Branch], _: ShareOptions) -> Result<Vec<Branch>> {
        let ours = project.store.branches()?.into_iter().filter(|it| it.was_default);
        Ok(ours.map(|it| it.name).filter(|name| !theirs.contains(name)).collect())
    }
}
