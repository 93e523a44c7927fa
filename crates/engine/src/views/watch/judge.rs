//! Gathers the jobs that judge each re-enable.

use std::collections::BTreeSet;

use unskip_model::{
    Attempt, Branch, Code, DisableKey, Job, JobOrigin, Kind, Outcome, Target, Time, wording,
};
use unskip_triage::{
    judgement::{self, Claim, Finding, Observation, Scope, lane_serves, speaks_for},
    snapshot::Reach,
    watch::{self, Reenable, Verdict, WatchState},
};

use super::{WatchRow, landed::Landed, tickets::FormerTickets};
use crate::{
    Project, Result,
    evidence::{Changes, Ledger, Subject, snapshot},
    project::shell,
    sources::{ci, history, jobs, names::Names},
};

pub(super) fn judge(
    project: &Project,
    branch: &Branch,
    landed: &[Landed],
) -> Result<Vec<WatchRow>> {
    if landed.is_empty() {
        return Ok(Vec::new());
    }
    let judge = Judge {
        project,
        branch,
        changes: Changes::on(project, [branch])?,
        with_lane: targets_with_lane(project, landed)?,
    };
    let subjects = Landed::subjects(landed, branch, &Names::load(project)?);
    let all = Vec::from_iter(landed.iter().zip(subjects));
    let questions = all.iter().map(|(it, subject)| {
        (subject, &it.reenabled, it.stretch.kind, judge.with_lane.contains(subject.target))
    });
    let work_out = |open: &[usize]| {
        let (landed, subjects): (Vec<_>, Vec<_>) = open.iter().map(|&at| all[at].clone()).unzip();
        let held = judge.held_from_the_start(&landed, subjects.clone())?;
        let others = landed.into_iter().zip(subjects).zip(&held).filter(|it| it.1.is_none());
        let (landed, subjects): (Vec<_>, Vec<_>) = others.map(|(other, _)| other).unzip();
        let mut others = judge.in_full(&landed, &subjects)?.into_iter();
        Ok(held.into_iter().filter_map(|held| held.or_else(|| others.next())).collect())
    };
    let verdicts = snapshot::answers(project, branch, |it| &mut it.watches, questions, work_out)?;
    let has_several_catalogs = history::catalogs(project, branch)?.len() > 1;
    let is_any_due = verdicts.iter().any(|it: &Verdict| it.state == WatchState::DisableAgain);
    let former = is_any_due.then(|| FormerTickets::load(project)).transpose()?;
    let row =
        |(landed, verdict)| row(branch, has_several_catalogs, former.as_ref(), landed, verdict);
    Ok(landed.iter().zip(verdicts).map(row).collect())
}

struct Judge<'a> {
    project: &'a Project,
    branch: &'a Branch,
    changes: Changes<'a>,
    with_lane: BTreeSet<&'a Target>,
}

/// A test's runs from before its disable, and since.
type Runs<'a> = (Vec<Observation<'a>>, Vec<Observation<'a>>);

impl Judge<'_> {
    /// Most re-enables hold through the shortest watch, and the months since then need no reading.
    fn held_from_the_start(
        &self,
        landed: &[&Landed],
        mut subjects: Vec<Subject>,
    ) -> Result<Vec<Option<(Verdict, Reach)>>> {
        for (it, subject) in landed.iter().zip(&mut subjects) {
            let end = self.earliest_end(it);
            subject.until = Some(it.until.map_or(end, |until| until.min(end)));
            if end > self.project.now() {
                subject.ids.clear();
            }
        }
        let ledger = Ledger::load(self.project, &subjects)?;
        let held = |(index, (landed, subject)): (usize, (&&Landed, &Subject))| {
            let runs = ledger.runs(index, subject);
            let verdict = self.verdict(landed, &runs, &[], self.earliest_end(landed))?;
            let is_held = verdict.state == WatchState::Held && !verdict.may_be_missing;
            Ok(is_held.then(|| (verdict, subject.reach())))
        };
        landed.iter().zip(&subjects).enumerate().map(held).collect()
    }

    fn earliest_end(&self, landed: &Landed) -> Time {
        landed.reenabled.at.plus_days(i64::from(self.project.settings.rules.watch.days) + 1)
    }

    fn in_full(&self, landed: &[&Landed], subjects: &[Subject]) -> Result<Vec<(Verdict, Reach)>> {
        let (ledger, now) = (Ledger::load(self.project, subjects)?, self.project.now());
        let runs = |index| ledger.runs(index, &subjects[index]);
        let mut verdicts = Vec::new();
        for (index, landed) in landed.iter().enumerate() {
            verdicts.push(self.verdict(landed, &runs(index), &[], now)?);
        }

        let unseen: Vec<_> = (0..landed.len()).filter(|&at| verdicts[at].may_be_missing).collect();
        if let Some(since) = unseen.iter().map(|&at| landed[at].reenabled.at).min() {
            let jobs = jobs::jobs(self.project, Some(since))?;
            let lane_jobs = self.as_if_passing(&jobs)?;
            for at in unseen {
                verdicts[at] = self.verdict(landed[at], &runs(at), &lane_jobs, now)?;
            }
        }
        let answer = |(verdict, subject): (Verdict, &Subject)| {
            let next_days = verdict.counts_days_from.iter().map(|at| at.next_whole_day(now));
            let mut reach = Reach { runs_out: next_days.min(), ..subject.reach() };
            if verdict.may_be_missing {
                // Each job that goes on without the test counts too.
                (reach.tests, reach.jobs_before) = (None, None);
            }
            (verdict, reach)
        };
        Ok(verdicts.into_iter().zip(subjects).map(answer).collect())
    }

    /// A trial runs only the tests or the shards that it needs, so a test is not missing from one.
    fn as_if_passing<'j>(&self, jobs: &'j [Job]) -> Result<Vec<Observation<'j>>> {
        let is_trial = |job: &Job| job.origin == JobOrigin::Local || job.code == Code::CatalogEdits;
        let own = jobs.iter().filter(|job| job.branch == *self.branch && !is_trial(job));
        let run = |job| {
            let place = self.changes.index(self.branch).place_of(job)?;
            Ok(Observation {
                place,
                ..Observation::new(job, vec![Attempt::new("", Outcome::Pass)])
            })
        };
        own.map(run).collect()
    }

    fn verdict(
        &self,
        landed: &Landed,
        (before, since): &Runs,
        lane_jobs: &[Observation],
        now: Time,
    ) -> Result<Verdict> {
        let (target, rules) = (&landed.stretch.target, &self.project.settings.rules);
        let scope = Scope::Reenable(self.changes.of(self.branch, &landed.reenabled)?);
        let claim = Claim { kind: landed.stretch.kind, ..Claim::running(target) }.within(scope, "");
        let would_count = |run: &&Observation| {
            run.job.started_at >= landed.reenabled.at
                && speaks_for(run.job, target, &rules.proof)
                && judgement::judge(&claim, run, &rules.proof) == Finding::Passed
        };
        let lane_jobs = lane_jobs.iter().filter(would_count).map(|run| run.job.started_at);
        let reenable = Reenable {
            lane_jobs: &Vec::from_iter(lane_jobs),
            claim,
            at: landed.reenabled.at,
            before,
            since,
            has_lane: self.with_lane.contains(target),
        };
        Ok(watch::verdict(&reenable, now, &rules.watch, &rules.proof))
    }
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

fn row(
    branch: &Branch,
    has_several_catalogs: bool,
    former: Option<&FormerTickets>,
    landed: &Landed,
    verdict: Verdict,
) -> WatchRow {
    let (disable, kind) = (landed.stretch.key(branch), landed.stretch.kind);
    let last_reason = landed.stretch.last_reason.clone().unwrap_or_default();
    let DisableKey { catalog, test, target, .. } = &disable;
    let former = former.filter(|_| verdict.state == WatchState::DisableAgain);
    let disable_reason = former.map(|it| it.of(&disable, &last_reason)).map(|tickets| {
        let (failures, commit) = (verdict.relapses.len(), landed.reenabled.id.short());
        let jobs = wording::count(failures, "job");
        let keys = wording::list(tickets.iter().map(|link| &link.key));
        let see = if keys.is_empty() { keys } else { format!("; see {keys}") };
        format!("failed in {jobs} on {target} after its re-enable in {commit}{see}")
    });
    let disable_command = disable_reason.as_ref().map(|reason| {
        let [verb, flag] =
            if kind == Kind::Requires { ["require", "--feature"] } else { ["disable", "--target"] };
        let mut words = vec!["unskip", verb, test, flag, target, "--branch", branch];
        if has_several_catalogs {
            words.extend(["--catalog", catalog]);
        }
        shell::join(words.into_iter().chain(["--reason", reason, "--pr"]))
    });
    let reenabled = landed.reenabled.clone();
    WatchRow { disable, reenabled, verdict, disable_reason, disable_command, last_reason }
}
