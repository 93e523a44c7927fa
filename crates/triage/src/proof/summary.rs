//! A proof in words.

use unskip_model::{
    Job,
    wording::{count, list},
};

use super::{Assessment, Progress, RateSource, tally::Weakest};

/// "5 of 8 jobs, 2 machines, 85%", and whatever holds it back. Empty if the test never ran.
pub(super) fn progress(assessment: &Assessment, weakest: &Weakest) -> String {
    let Assessment { proof, credits, .. } = assessment;
    let Some(last) = credits.iter().rfind(|credit| credit.passes + credit.failures > 0) else {
        return String::new();
    };
    let mut parts = vec![if proof.complete {
        count(proof.jobs, "job")
    } else {
        format!("{} of {}", proof.jobs, count(proof.jobs_needed, "job"))
    }];
    parts.extend((proof.machines > 0).then(|| count(proof.machines, "machine")));
    parts.push(format!("{}%", percent(weakest.progress)));

    let mut notes = Vec::new();
    if proof.jobs > 0 && assessment.gpus.is_empty() {
        notes.push("GPU unknown".to_owned());
    }
    notes.extend(lagging(weakest).filter(|_| !proof.complete));
    if assessment.failed_trials > 0 && !proof.complete {
        notes.push(raised_bar(assessment));
    }
    if let Some(why) = last.set_aside.as_ref().filter(|_| proof.jobs == 0) {
        notes.push(format!("the last job earned nothing: {why}"));
    }
    [parts.join(", ")].into_iter().chain(notes).collect::<Vec<_>>().join("; ")
}

pub(super) fn explanation(assessment: &Assessment, weakest: &Weakest) -> Vec<String> {
    let progress = assessment.progress;
    let source = match assessment.rate_source {
        RateSource::Assumed => "assumed, with no results from before the disable".to_owned(),
        RateSource::CertainFailure => "a triager knows that the failure was certain".to_owned(),
        RateSource::Measured { failures, attempts } => {
            format!("it failed {failures} of {} before the disable", count(attempts, "attempt"))
        }
    };
    let (rate, confidence) = (decimal(progress.rate), percent(progress));
    let mut sentences = vec![match progress.jobs {
        0 => format!("The failure rate to rule out is {rate}% ({source})."),
        _ => format!("A failure rate of {rate}% ({source}) is ruled out at {confidence}%."),
    }];
    sentences
        .extend((assessment.failed_trials > 0).then(|| format!("It {}.", raised_bar(assessment))));
    sentences.extend(lagging(weakest).map(|what| format!("The proof is {what}.")));
    sentences.extend(coverage(assessment, &weakest.jobs));
    let measured = assessment.measured_correlation.map(|it| format!("; {it:.2} was measured"));
    sentences.push(format!(
        "Repeats in one job are assumed to have a correlation of {}{}.",
        progress.correlation,
        measured.unwrap_or_default()
    ));
    sentences
}

fn coverage(assessment: &Assessment, jobs: &[&Job]) -> Vec<String> {
    let unknown = |what: &str, lacks: fn(&Job) -> bool| {
        let lacking = jobs.iter().filter(|job| lacks(job)).count();
        (lacking > 0).then(|| format!("The {what} is unknown for {}.", count(lacking, "job")))
    };
    let mut covered = assessment.gpus.clone();
    let machines = assessment.proof.machines;
    covered.extend((machines > 0).then(|| count(machines, "machine")));
    [
        (!covered.is_empty()).then(|| format!("The evidence covers {}.", list(&covered))),
        unknown("exact GPU", |job| job.gpus.is_empty()),
        unknown("machine", |job| job.runner.is_none()),
        unknown("tested commit", |job| job.commit.is_none()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn lagging(weakest: &Weakest) -> Option<String> {
    match (weakest.instance, &weakest.family) {
        (Some(test), Some(family)) => Some(format!("held back by {test} on {family}")),
        (Some(test), None) => Some(format!("held back by {test}")),
        (None, Some(family)) => Some(format!("counted on {family}")),
        (None, None) => None,
    }
}

fn raised_bar(assessment: &Assessment) -> String {
    let needed = assessment.progress.confidence_needed();
    let needed = if needed > 0.9999 { "over 99.99".to_owned() } else { decimal(needed) };
    format!("needs {needed}% after {}", count(assessment.failed_trials, "failed trial"))
}

/// Rounded, but never up to the bar or to certainty.
pub(crate) fn percent(progress: Progress) -> u32 {
    let (reached, needed) = (progress.confidence() * 100.0, progress.confidence_needed() * 100.0);
    let flatters = reached < needed && reached.round() >= needed.round().min(needed);
    (if flatters { reached.floor() } else { reached.round() } as u32).min(99)
}

/// As a percentage with at most two decimals.
fn decimal(chance: f64) -> String {
    ((chance * 10_000.0).round() / 100.0).to_string()
}
