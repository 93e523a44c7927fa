//! The one finding that a diagnosis comes to, and its sentence.

use unskip_model::{
    Failure, Outcome, TestName,
    diagnosis::{Finding, RunWith},
    wording::{count, list},
};

use super::notes::{CONVINCING, Notes, Tally};
use crate::states::Attempts;

#[derive(Debug, Clone, PartialEq)]
pub struct Conclusion {
    pub finding: Finding,
    /// The one that shows the finding best.
    pub run_with: RunWith,
    /// Those that ran in that way.
    pub attempts: Attempts,
    /// The fewest earlier tests that were seen to break it.
    pub polluters: Vec<TestName>,
    /// What it printed when it failed, skipped itself or could not start.
    pub failure: Option<Failure>,
    pub why: String,
}

impl From<Notes> for Conclusion {
    fn from(notes: Notes) -> Self {
        let (finding, run_with) = find(&notes);
        let tally = notes.of(&run_with);
        let mut sentences = vec![explain(finding, &run_with, &tally, &notes)];
        if !matches!(finding, Finding::Hangs | Finding::Skips | Finding::CannotStart) {
            sentences.extend(other_ways(finding, &run_with, &notes));
        }
        sentences.extend(notes.out_of_time.then(|| "The budget ran out.".to_owned()));
        let polluters = match &run_with {
            RunWith::After(tests) if finding == Finding::OrderDependent => tests.clone(),
            _ => Vec::new(),
        };
        Self {
            finding,
            attempts: tally.ran,
            polluters,
            failure: tally.failure.or(tally.idle.and_then(|(_, words)| words)),
            why: sentences.join(" "),
            run_with,
        }
    }
}

fn find(notes: &Notes) -> (Finding, RunWith) {
    let alone = notes.of(&RunWith::Alone);
    if let Some(polluters) = &notes.polluters {
        return (Finding::OrderDependent, RunWith::After(polluters.clone()));
    }
    if notes.passes_before_damage.is_some() {
        return (Finding::OrderDependent, notes.suite());
    }
    let finding = match alone.idle {
        _ if alone.hangs > 0 => Finding::Hangs,
        Some((Outcome::Skip, _)) if alone.ran.total == 0 => Finding::Skips,
        _ if alone.ran.total == 0 || (alone.could_not_start() && alone.ran.failed == 0) => {
            Finding::CannotStart
        }
        _ if notes.is_worse_than_alone(&notes.suite(), CONVINCING) => {
            return (Finding::OrderDependent, notes.suite());
        }
        _ if notes.is_worse_than_alone(&RunWith::Load, CONVINCING) => {
            return (Finding::FailsUnderLoad, RunWith::Load);
        }
        _ if notes.is_better_in_suite() => Finding::OrderDependent,
        _ if alone.ran.passed() == 0 => Finding::AlwaysFails,
        _ if alone.ran.failed > 0 => Finding::Flaky,
        _ => match notes.failing().max_by_key(|(_, tally)| tally.ran.failed) {
            Some((run_with, _)) => return (Finding::Flaky, run_with.clone()),
            None => Finding::Passes,
        },
    };
    (finding, RunWith::Alone)
}

fn explain(finding: Finding, run_with: &RunWith, tally: &Tally, notes: &Notes) -> String {
    let rate = tally.ran.rate().map(|rate| format!(" ({rate})")).unwrap_or_default();
    let (attempts, place) = (count(tally.ran.total, "attempt"), place(run_with, notes));
    let failed = format!("It failed {} of {attempts} {place}{rate}.", tally.ran.failed);
    match (finding, notes.passes_before_damage) {
        (Finding::Skips, _) => format!("It skips itself{}.", words(tally)),
        (Finding::CannotStart, _) if tally.ran.total > 0 => {
            format!("It passed {attempts}, and then could not start{}.", words(tally))
        }
        (Finding::CannotStart, _) => format!("It cannot start{}.", words(tally)),
        (Finding::Hangs, _) => format!("It hung in {} of {attempts} {place}{rate}.", tally.hangs),
        (_, Some(passes)) => format!(
            "{failed} It passed {} alone before that, and has failed alone ever since, so \
             something is left behind on the machine.",
            count(passes, "attempt")
        ),
        (Finding::OrderDependent, _) if *run_with == RunWith::Alone => {
            format!("{failed} It needs something that an earlier test sets up.")
        }
        (Finding::OrderDependent, _) if notes.polluters.is_none() => {
            format!("{failed} No smaller set of them was confirmed.")
        }
        _ => failed,
    }
}

/// What was not tried is said too, so that nobody takes it for a pass.
fn other_ways(finding: Finding, shown: &RunWith, notes: &Notes) -> Vec<String> {
    let in_suite = (!notes.earlier.is_empty()).then(|| notes.suite());
    let alone = notes.passes_before_damage.is_none().then_some(RunWith::Alone);
    let all = alone.into_iter().chain(in_suite).chain([RunWith::Load]);
    let tell = |run_with: RunWith| {
        let (tally, place) = (notes.of(&run_with), place(&run_with, notes));
        match tally.ran.total {
            0 if tally.idle.is_some() => Some(format!("It did not run {place}{}.", words(&tally))),
            0 if tally.jobs > 0 || finding == Finding::Passes => {
                Some(format!("There was no time to try it {place}."))
            }
            0 => None,
            _ => Some(format!("It failed {} {place}.", tally.ran)),
        }
    };
    all.filter(|run_with| run_with != shown).filter_map(tell).collect()
}

fn place(run_with: &RunWith, notes: &Notes) -> String {
    match run_with {
        RunWith::Alone => "alone".to_owned(),
        RunWith::Load => "beside other work".to_owned(),
        RunWith::After(tests) if tests.len() == 1 || notes.polluters.as_ref() == Some(tests) => {
            format!("after {}", list(tests))
        }
        RunWith::After(tests) => format!("after {}", count(tests.len(), "earlier test")),
    }
}

/// A signature masks the numbers in a library's name, so one line is quoted whole.
fn words(tally: &Tally) -> String {
    let failure = tally.idle.as_ref().and_then(|(_, failure)| failure.as_ref());
    let words =
        failure.map(|it| if it.excerpt.contains('\n') { &it.signature } else { &it.excerpt });
    let words = words.map(|words| words.trim().trim_end_matches('.')).filter(|it| !it.is_empty());
    words.map(|words| format!(": {words}")).unwrap_or_default()
}
