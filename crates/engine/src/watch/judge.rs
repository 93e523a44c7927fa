//! Gathers the jobs that judge each re-enable.

use std::collections::BTreeSet;

use unskip_model::{Branch, DisableKey, Job, JobOrigin, Outcome, Target, Time, wording};
use unskip_store::history::StretchRecord;
use unskip_triage::{
    proof::{Claim, Run, lane_serves, speaks_for},
    standing::Standing,
    watch::{self, Reenable, Verdict, WatchState},
};

use super::{WatchRow, ancestry::Ancestry, landed::Landed};
use crate::{
    Project, Result, ci,
    evidence::{Ledger, Names, Subject},
    results,
};

pub(super) fn judge(
    project: &Project,
    branch: &Branch,
    landed: &[Landed],
) -> Result<Vec<WatchRow>> {
    let Some(oldest) = landed.iter().map(|it| &it.reenabled).min_by_key(|commit| commit.at) else {
        return Ok(Vec::new());
    };
    let mut judge = Judge {
        project,
        branch,
        names: Names::load(project)?,
        earliest: oldest.at,
        ancestry: Ancestry::load(project, branch, &oldest.id)?,
        with_lane: targets_with_lane(project, landed)?,
    };
    let held = judge.held_from_the_start(landed)?;
    let others = landed.iter().zip(&held).filter(|(_, held)| held.is_none());
    let mut others = judge.in_full(&Vec::from_iter(others.map(|(it, _)| it)))?.into_iter();
    let verdicts = held.into_iter().filter_map(|held| held.or_else(|| others.next()));
    Ok(landed.iter().zip(verdicts).map(|(landed, verdict)| row(branch, landed, verdict)).collect())
}

struct Judge<'a> {
    project: &'a Project,
    branch: &'a Branch,
    names: Names,
    /// Of the re-enables. No job before it can contain one.
    earliest: Time,
    ancestry: Ancestry<'a>,
    with_lane: BTreeSet<&'a Target>,
}

/// A test's runs from before its disable, and since.
type Runs<'a> = (Vec<Run<'a>>, Vec<Run<'a>>);

impl Judge<'_> {
    /// Most re-enables hold through the shortest watch, and the months since then need no reading.
    fn held_from_the_start(&mut self, landed: &[Landed]) -> Result<Vec<Option<Verdict>>> {
        let days = i64::from(self.project.settings.rules.watch.days) + 1;
        let end_of = |it: &Landed| it.reenabled.at.plus_days(days);
        let subject = |it| {
            let mut subject = Landed::subject(it, self.branch, &self.names);
            subject.until = Some(it.until.map_or(end_of(it), |until| until.min(end_of(it))));
            if end_of(it) > self.project.now() {
                subject.ids.clear();
            }
            subject
        };
        let subjects: Vec<_> = landed.iter().map(subject).collect();
        let ledger = self.ledger(&subjects)?;
        let held = |(index, landed)| {
            let runs = ledger.runs(index, &subjects[index]);
            let verdict = self.verdict(landed, runs, &[], end_of(landed));
            (verdict.state == WatchState::Held).then_some(verdict)
        };
        Ok(landed.iter().enumerate().map(held).collect())
    }

    fn in_full(&mut self, landed: &[&Landed]) -> Result<Vec<Verdict>> {
        let subjects: Vec<_> =
            landed.iter().map(|it| it.subject(self.branch, &self.names)).collect();
        let ledger = self.ledger(&subjects)?;
        let runs = |index| ledger.runs(index, &subjects[index]);

        // The jobs that do not name a test matter only if none has run it.
        let unseen = (0..landed.len()).filter(|&at| self.is_unseen(landed[at], &runs(at).1));
        let mut jobs = match unseen.map(|at| landed[at].reenabled.at).min() {
            Some(since) => results::jobs(self.project, Some(since))?,
            None => Vec::new(),
        };
        // A local trial runs only the tests that it is asked to, so a test is not missing from one.
        jobs.retain(|job| job.branch == *self.branch && job.origin != JobOrigin::Local);
        self.ancestry.learn(&jobs)?;

        let now = self.project.now();
        Ok((0..landed.len()).map(|at| self.verdict(landed[at], runs(at), &jobs, now)).collect())
    }

    fn ledger(&mut self, subjects: &[Subject]) -> Result<Ledger> {
        let ledger = Ledger::load(self.project, subjects)?;
        self.ancestry.learn(ledger.jobs().iter().filter(|job| job.started_at >= self.earliest))?;
        Ok(ledger)
    }

    fn is_unseen(&self, landed: &Landed, since: &[Run]) -> bool {
        let ran = |run: &Run| {
            run.attempts.iter().any(|it| it.outcome == Outcome::Pass || it.outcome.is_failure())
        };
        self.with_lane.contains(&landed.stretch.target)
            && !since.iter().any(|run| ran(run) && self.counts(landed, run.job))
    }

    fn counts(&self, landed: &Landed, job: &Job) -> bool {
        self.ancestry.contains(job, &landed.reenabled.id)
    }

    fn verdict(&self, landed: &Landed, (before, since): Runs, jobs: &[Job], now: Time) -> Verdict {
        let (target, rules) = (&landed.stretch.target, &self.project.settings.rules);
        let (after, while_off): (Vec<_>, Vec<_>) = since.into_iter().partition(|run| {
            self.counts(landed, run.job) || is_unplaced_relapse(run, landed.reenabled.at)
        });
        let earlier = before.iter().chain(&while_off);
        let earlier = earlier.filter(|run| run.job.started_at <= landed.reenabled.at);
        let failures = earlier.flat_map(|run| &run.attempts).filter(|it| it.outcome.is_failure());
        let signatures = failures.filter_map(|it| Some(it.failure.as_ref()?.signature.clone()));
        let of_its_lanes =
            |job: &&Job| speaks_for(job, target, &rules.proof) && self.counts(landed, job);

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
            before: &before,
            old_signatures: &signatures.collect(),
            after: &after,
            lane_jobs: jobs.iter().filter(of_its_lanes).count() as u32,
            has_lane: self.with_lane.contains(target),
        };
        let mut verdict = watch::judge(&reenable, now, &rules.watch, &rules.proof);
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

fn targets_with_lane<'a>(project: &Project, landed: &'a [Landed]) -> Result<BTreeSet<&'a Target>> {
    let (lanes, rules) = (project.store.lanes_beyond_local_trials()?, &project.settings.rules);
    let configured = ci::KnownLanes::of(project)?;
    let mut targets: BTreeSet<_> = landed.iter().map(|it| &it.stretch.target).collect();
    targets.retain(|target| {
        configured.serve(target) || lanes.iter().any(|it| lane_serves(it, target, &rules.proof))
    });
    Ok(targets)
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
