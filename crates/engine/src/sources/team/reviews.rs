//! When reviews were held, so that "since the last review" means the same to everyone.

use serde::{Deserialize, Serialize};
use unskip_model::{Branch, Time};
use unskip_store::records::reviews_held;

use super::{
    ShareOptions,
    kind::{Kind, Records},
};
use crate::{Project, Result};

pub(super) struct Reviews;

#[derive(Serialize, Deserialize)]
pub(super) struct Review {
    branch: Branch,
    at: Time,
}

impl Kind for Reviews {
    const FOLDER: &str = "reviews";
    const NOUN: Option<&str> = Some("review");
    type Record = Review;

    fn take_in(Project { store, .. }: &Project, theirs: &Records<Review>) -> Result<usize> {
        let (renames, mut new) = (store.renames()?, 0);
        for Review { branch, at } in &theirs.read {
            let branch = renames.present_name(branch);
            let mut times = store.get(reviews_held(branch))?.unwrap_or_default();
            if !times.contains(at) {
                times.push(*at);
                store.put(reviews_held(branch), &times)?;
                new += 1;
            }
        }
        Ok(new)
    }

    fn unsent(project: &Project, theirs: &[Review], _: ShareOptions) -> Result<Vec<Review>> {
        let (renames, mut unsent) = (project.store.renames()?, Vec::new());
        for branch in crate::sources::history::branches(project) {
            let is_told = |at: &Time| {
                theirs.iter().any(|it| it.at == *at && *renames.present_name(&it.branch) == branch)
            };
            let mut times = project.store.get(reviews_held(&branch))?.unwrap_or_default();
            times.retain(|at| !is_told(at));
            times.dedup();
            unsent.extend(times.into_iter().map(|at| Review { branch: branch.clone(), at }));
        }
        Ok(unsent)
    }
}
