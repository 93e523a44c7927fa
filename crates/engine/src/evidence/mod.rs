//! What jobs prove about disabled tests.

mod account;
mod idle;
mod ledger;
mod names;
mod reader;
mod subject;
mod timeline;

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{Attempt, Code, Disable, DisableKey, JobOrigin, Kind, Outcome, Proof, Time};
pub use unskip_triage::proof::{Assessment, JobCredit, Progress};
use unskip_triage::{
    proof::{self, Claim, Run},
    queues::Sighting,
};

pub(crate) use self::{
    ledger::Ledger,
    names::{Names, Reported},
    subject::Subject,
};
pub use timeline::{tally, timeline};

use crate::{Project, Result, decisions::DecisionLog, results::Doubts};

/// CI results this recent show that an entry does not keep its test from running.
const STILL_RUNNING_DAYS: i64 = 7;

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub proof: Proof,
    /// The latest job of its present stretch that passed or failed, and was fit to say so.
    pub newest: Option<Sighting>,
    /// The branch's ordinary CI runs it in spite of its entry.
    pub still_running: bool,
}

/// A disable's proof with all its workings.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct ProofDetail {
    #[serde(flatten)]
    pub disable: DisableKey,
    #[serde(flatten)]
    pub assessment: Assessment,
}

/// One answer for each disable, in the same order.
pub fn of(project: &Project, disables: &[Disable], log: &DecisionLog) -> Result<Vec<Evidence>> {
    let now = project.now();
    let mut subjects = subjects(project, disables)?;
    // Summaries know nothing of expected failures and unexpected passes.
    let summarised =
        subjects.iter_mut().zip(disables).filter(|(_, it)| it.entry.kind != Kind::Xfail);
    let summarised = summarised.map(|(subject, _)| subject).collect();
    project.store.snapshot(|| idle::forget_results(project, summarised))?;
    assess_each(project, disables, &subjects, log, |assessment, during| Evidence {
        newest: assessment.newest.map(|newest| Sighting { at: newest.at, failed: newest.failed }),
        proof: assessment.proof,
        still_running: during.iter().any(|run| runs_in_ordinary_ci(run, now)),
    })
}

/// The same with the account of each job, and the `progress` from which to plan more.
pub fn explain(project: &Project, disables: &[Disable]) -> Result<Vec<ProofDetail>> {
    let (subjects, log) = (subjects(project, disables)?, DecisionLog::load(project)?);
    let assessments = assess_each(project, disables, &subjects, &log, |it, _| it)?;
    let detail =
        |(disable, assessment): (&Disable, _)| ProofDetail { disable: disable.key(), assessment };
    Ok(disables.iter().zip(assessments).map(detail).collect())
}

fn subjects<'a>(project: &Project, disables: &'a [Disable]) -> Result<Vec<Subject<'a>>> {
    let (names, lapse_days) = (Names::load(project)?, project.settings.rules.proof.lapse_days);
    let subject = |disable| Subject::of_disable(disable, &names, project.now(), lapse_days);
    Ok(disables.iter().map(subject).collect())
}

fn assess_each<T>(
    project: &Project,
    disables: &[Disable],
    subjects: &[Subject],
    log: &DecisionLog,
    conclude: impl Fn(Assessment, &[Run]) -> T,
) -> Result<Vec<T>> {
    let (now, rules) = (project.now(), &project.settings.rules.proof);
    let ledger = Ledger::load(project, subjects)?;
    let mut doubts = Doubts::default();
    let assess = |(index, disable): (usize, &Disable)| {
        let (entry, standing) = (&disable.entry, log.standing(disable));
        let claim = Claim {
            target: &entry.target,
            kind: entry.kind,
            reason: &entry.reason,
            tags: &entry.tags,
            standing: &standing,
        };
        let (before, mut during) = ledger.runs(index, &subjects[index]);
        for run in &mut during {
            run.doubt = doubts.about(project, run.job)?;
        }
        Ok(conclude(proof::assess(claim, &before, &during, now, rules), &during))
    };
    disables.iter().enumerate().map(assess).collect()
}

fn runs_in_ordinary_ci(run: &Run, now: Time) -> bool {
    let executed =
        |attempt: &Attempt| attempt.outcome == Outcome::Pass || attempt.outcome.is_failure();
    run.job.origin != JobOrigin::Local
        && run.job.code == Code::Branch
        && now.days_since(run.job.started_at) < STILL_RUNNING_DAYS
        && run.attempts.iter().any(executed)
}
