//! The commits that may have broken a test.

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Commit, CommitId, Lane, Target, TestName, diagnosis::Bisected};
use unskip_store::records;
use unskip_triage::states::Break;

use crate::{Project, Result, project::upstream, views::results::TestRow};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Regression {
    pub lane: Lane,
    pub why: String,
    /// Oldest first. Empty if the clone lacks them.
    pub commits: Vec<Suspect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Suspect {
    pub commit: Commit,
    pub url: Option<String>,
}

/// One for each of these lanes on which a failure is known to have begun between two commits.
pub fn regressions(project: &Project, lanes: &[TestRow]) -> Result<Vec<Regression>> {
    let mut found = Vec::<Regression>::new();
    for row in lanes.iter().filter(|row| row.state.is_failing()) {
        let Some(between) = row.regression.as_ref().filter(|it| ends_of(it).is_some()) else {
            continue;
        };
        let origin = origin(project, &row.test.case().into(), &row.target, Some(between))?;
        let Some(Origin { why, commits }) = origin else { continue };
        let suspect = |commit: Commit| Suspect {
            url: upstream::page(project, &format!("commit/{}", commit.id)),
            commit,
        };
        let commits = commits.into_iter().map(suspect).collect();
        let regression = Regression { lane: row.lane.clone(), why, commits };
        // A template's instances mostly break together.
        if !found.contains(&regression) {
            found.push(regression);
        }
    }
    Ok(found)
}

/// Where a test began to fail.
#[derive(PartialEq)]
pub(crate) struct Origin {
    pub why: String,
    /// Empty if the clone lacks them.
    pub commits: Vec<Commit>,
}

/// What a bisection found, or else what lies between its last pass and its first failure.
pub(crate) fn origin(
    project: &Project,
    test: &TestName,
    target: &Target,
    last_break: Option<&Break>,
) -> Result<Option<Origin>> {
    let bisected = project.store.get(records::bisection(target, test))?;
    let is_current = |bisected: &Bisected| {
        !bisected.commits.is_empty()
            && last_break.is_none_or(|it| still_holds(project, bisected, it))
    };
    if let Some(Bisected { why, commits, at, .. }) = bisected.filter(is_current) {
        return Ok(Some(Origin { why: format!("{why} Bisected on {}.", at.date()), commits }));
    }
    let ends = last_break.filter(|it| it.ongoing).and_then(ends_of);
    let Some((good, bad)) = ends else { return Ok(None) };
    let why = format!("It passed at {}, and has failed since {}.", good.short(), bad.short());
    let ids = project.repo.first_parents(Some(good), bad).unwrap_or_default();
    Ok(Some(Origin { why, commits: project.repo.commits(&ids)? }))
}

/// Whether a bisection is of today's failures, and not of a break that was fixed.
fn still_holds(project: &Project, bisected: &Bisected, last_break: &Break) -> bool {
    let suspects =
        ends_of(last_break).and_then(|(good, bad)| project.repo.graph(Some(good), bad).ok());
    let is_of_it = suspects.iter().flatten().any(|(id, _)| bisected.range.contains(id));
    let is_later = last_break.began_at <= bisected.at;
    if last_break.ongoing { is_later || is_of_it } else { is_later && !is_of_it }
}

fn ends_of(regression: &Break) -> Option<(&CommitId, &CommitId)> {
    let ends = regression.last_good.as_ref().zip(regression.first_bad.as_ref());
    ends.filter(|(good, bad)| good != bad)
}
