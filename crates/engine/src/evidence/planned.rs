//! Says why a job's passes earn nothing, before it runs or as it is imported.

use unskip_catalog::Patterns;
use unskip_model::{Attempt, CommitPlace, Job, Outcome, TestName};
use unskip_triage::{
    judgement::{Change, Claim, Finding, Reason, Run, Scope, judge, speaks_for},
    proof::ProofRules,
    standing::Standing,
};

use super::{Changes, Missing, missing::remedy};
use crate::{Project, Result, history, ingest::Ingest};

/// Each reason once, supposing that all of `tests` pass. The job need not be stored.
pub(crate) fn why_no_credit(
    project: &Project,
    job: &Job,
    tests: &[TestName],
) -> Result<Vec<Missing>> {
    let (mut job, rules) = (job.clone(), &project.settings.rules.proof);
    Ingest::new(project).complete(&mut job)?;
    let Some(lane) = &job.lane else { return Ok(Vec::new()) };
    let changes = Changes::on(project, [&job.branch])?;
    let place = changes.index(&job.branch).place_of(&job)?;
    let finding = |claim: &Claim, outcome| {
        judge(claim, &Run { place, ..Run::new(&job, vec![Attempt::new("", outcome)]) }, rules)
    };

    let mut findings = Vec::new();
    let disables = history::disables(project, &job.branch)?;
    let tests: Vec<_> = tests.iter().map(TestName::without_suite).collect();
    for at in Patterns::of(disables.iter().map(|it| &it.entry)).matching_any(&tests) {
        let (disable, standing) = (&disables[at], Standing::default());
        if speaks_for(&job, &disable.entry.target, rules) {
            let since = changes.of_disable(&disable)?;
            let claim = Claim::disable(disable, since, &standing);
            findings.push(finding(&claim, claim.passing_outcome()));
        }
    }
    if findings.is_empty() {
        // A test that is on needs no commit, but one that is given has to be the branch's.
        let start = Change { place: Some(CommitPlace::first_parent(0)), at: None };
        let scope = if job.commit.is_some() { Scope::Reenable(start) } else { Scope::Branch };
        findings.push(finding(&Claim { scope, ..Claim::running(&lane.target) }, Outcome::Pass));
    }

    let mut reasons = Vec::<Reason>::new();
    for finding in findings {
        if let Finding::Nothing(reason) = finding
            && !reasons.contains(&reason)
        {
            reasons.push(reason);
        }
    }
    Ok(reasons.iter().map(with_advice).collect())
}

/// The same with no repository, where any commit that can be found is taken for a good one.
pub(crate) fn why_no_credit_anywhere(
    job: &Job,
    has_commit: bool,
    rules: &ProofRules,
) -> Vec<Missing> {
    let Some(lane) = &job.lane else { return Vec::new() };
    let run = Run::new(job, vec![Attempt::new("", Outcome::Pass)]);
    let of_machine = match judge(&Claim::running(&lane.target), &run, rules) {
        Finding::Nothing(reason) => Some(reason),
        _ => None,
    };
    of_machine.iter().chain((!has_commit).then_some(&Reason::NoCommit)).map(with_advice).collect()
}

fn with_advice(reason: &Reason) -> Missing {
    let (advice, command) = remedy(reason).map(|it| (it.what, it.command)).unwrap_or_default();
    Missing { what: format!("{reason}. {advice}").trim_end().to_owned(), command }
}
