//! Finds re-enables in the history, and gathers the jobs that judge each.

use std::collections::{BTreeSet, HashMap};

use unskip_model::{
    Branch, Commit, DisableKey, EndCause, Job, JobOrigin, Target, TestName, Time, wording,
};
use unskip_store::history::StretchRecord;
use unskip_triage::{
    proof::{Claim, Run, lane_serves, speaks_for},
    standing::Standing,
    watch::{self, Reenable, Verdict, WatchState},
};

use super::{WatchRow, ancestry::Ancestry};
use crate::{
    Project, Result, ci,
    evidence::{Ledger, Names, Subject},
    results,
};

pub(super) struct Landed {
    stretch: StretchRecord,
    aliases: Vec<TestName>,
    pub reenabled: Commit,
    /// When it was disabled again, if it was.
    pub until: Option<Time>,
}

impl Landed {
    /// `stretches` are in order of test, target and age.
    pub fn among(stretches: Vec<StretchRecord>) -> Vec<Self> {
        let mut next_disable = HashMap::new();
        let mut landed = Vec::new();
        for stretch in stretches.into_iter().rev() {
            let key = (stretch.catalog.clone(), stretch.test.clone(), stretch.target.clone());
            let until = next_disable.insert(key, stretch.since.commit.at);
            if let Some(end) = stretch.end().filter(|end| end.cause == EndCause::Reenabled) {
                let aliases = stretch.renames.iter().map(|rename| rename.from.clone()).collect();
                landed.push(Self { reenabled: end.commit.clone(), stretch, aliases, until });
            }
        }
        landed.reverse();
        landed
    }

    fn subject<'a>(&'a self, branch: &'a Branch, names: &Names) -> Subject<'a> {
        let StretchRecord { catalog, test, target, since, .. } = &self.stretch;
        let matching = names.likely_matching(catalog, test);
        let spellings = self.aliases.iter().chain([test]);
        Subject {
            branch,
            target,
            test,
            matching,
            aliases: &self.aliases,
            ids: spellings.flat_map(|name| names.covered(catalog, name, matching)).collect(),
            since: &since.commit,
            history_from: None,
            passes_from: self.reenabled.at,
        }
    }
}

pub(super) fn judge(
    project: &Project,
    branch: &Branch,
    landed: &[Landed],
) -> Result<Vec<WatchRow>> {
    let Some(oldest) = landed.iter().map(|it| &it.reenabled).min_by_key(|commit| commit.at) else {
        return Ok(Vec::new());
    };
    let names = Names::load(project)?;
    let subjects: Vec<_> = landed.iter().map(|it| it.subject(branch, &names)).collect();
    let ledger = Ledger::load(project, &subjects)?;
    let mut jobs = results::jobs(project, Some(oldest.at))?;
    jobs.retain(|job| job.branch == *branch);
    let scene = Scene {
        project,
        ancestry: Ancestry::load(project, branch, &oldest.id, &jobs)?,
        lane_jobs: lane_jobs(project, landed, &jobs),
        with_lane: targets_with_lane(project, landed)?,
    };
    let row = |(index, landed): (usize, &Landed)| {
        let (before, since) = ledger.runs(index, &subjects[index]);
        row(branch, landed, scene.verdict(landed, &before, since))
    };
    Ok(landed.iter().enumerate().map(row).collect())
}

struct Scene<'a> {
    project: &'a Project,
    ancestry: Ancestry,
    lane_jobs: HashMap<&'a Target, Vec<&'a Job>>,
    with_lane: BTreeSet<&'a Target>,
}

impl Scene<'_> {
    fn verdict(&self, landed: &Landed, before: &[Run], since: Vec<Run>) -> Verdict {
        let (target, rules) = (&landed.stretch.target, &self.project.settings.rules);
        let counts = |job: &Job| self.ancestry.contains(job, &landed.reenabled.id);
        let (mut after, while_off): (Vec<_>, Vec<_>) = since
            .into_iter()
            .partition(|run| counts(run.job) || is_unplaced_relapse(run, landed.reenabled.at));
        after.retain(|run| landed.until.is_none_or(|until| run.job.started_at < until));
        let earlier = before.iter().chain(&while_off);
        let earlier = earlier.filter(|run| run.job.started_at <= landed.reenabled.at);
        let failures = earlier.flat_map(|run| &run.attempts).filter(|it| it.outcome.is_failure());
        let signatures = failures.filter_map(|it| Some(it.failure.as_ref()?.signature.clone()));

        let standing = Standing::default();
        let reenable = Reenable {
            claim: Claim {
                target,
                kind: landed.stretch.kind,
                reason: "",
                tags: &[],
                standing: &standing,
            },
            at: landed.reenabled.at,
            before,
            old_signatures: &signatures.collect(),
            after: &after,
            lane_jobs: self.lane_jobs[target].iter().filter(|job| counts(job)).count() as u32,
            has_lane: self.with_lane.contains(target),
        };
        let mut verdict = watch::judge(&reenable, self.project.now(), &rules.watch, &rules.proof);
        verdict.why.extend(without_commit(&while_off, landed.reenabled.at));
        verdict
    }
}

fn is_later_without_commit(run: &Run, reenabled: Time) -> bool {
    run.job.commit.is_none() && run.job.started_at >= reenabled
}

/// Its job cannot be shown to contain the re-enable, but nor could the watch say that it has held.
fn is_unplaced_relapse(run: &Run, reenabled: Time) -> bool {
    is_later_without_commit(run, reenabled) && run.attempts.iter().any(|it| it.outcome.is_failure())
}

fn without_commit(uncounted: &[Run], reenabled: Time) -> Option<String> {
    let later = uncounted.iter().filter(|run| is_later_without_commit(run, reenabled)).count();
    let jobs = wording::count(later, "later job");
    (later > 0).then(|| format!(" Left out for want of a commit: {jobs}."))
}

/// A local trial runs only the tests that it is asked to, so a test is not missing from one.
fn lane_jobs<'a>(
    project: &Project,
    landed: &'a [Landed],
    jobs: &'a [Job],
) -> HashMap<&'a Target, Vec<&'a Job>> {
    let of_target = |target: &Target| {
        let of_a_lane = jobs.iter().filter(|job| job.origin != JobOrigin::Local);
        of_a_lane.filter(|job| speaks_for(job, target, &project.settings.rules.proof)).collect()
    };
    targets(landed).into_iter().map(|target| (target, of_target(target))).collect()
}

fn targets_with_lane<'a>(project: &Project, landed: &'a [Landed]) -> Result<BTreeSet<&'a Target>> {
    let (lanes, rules) = (project.store.lanes_beyond_local_trials()?, &project.settings.rules);
    let configured = ci::KnownLanes::of(project)?;
    let served = |target: &&Target| {
        configured.serve(target) || lanes.iter().any(|it| lane_serves(it, target, &rules.proof))
    };
    Ok(targets(landed).into_iter().filter(served).collect())
}

fn targets(landed: &[Landed]) -> BTreeSet<&Target> {
    landed.iter().map(|it| &it.stretch.target).collect()
}

fn row(branch: &Branch, landed: &Landed, verdict: Verdict) -> WatchRow {
    let StretchRecord { catalog, test, target, .. } = landed.stretch.clone();
    let disable_reason = (verdict.state == WatchState::DisableAgain).then(|| {
        let (failures, commit) = (verdict.relapses.len(), landed.reenabled.id.short());
        let jobs = wording::count(failures, "job");
        format!("failed in {jobs} on {target} after its re-enable in {commit}")
    });
    WatchRow {
        disable: DisableKey { branch: branch.clone(), catalog, test, target },
        reenabled: landed.reenabled.clone(),
        verdict,
        disable_reason,
    }
}
