//! What a turn says about each disable.

use unskip_catalog::EVERYWHERE;
use unskip_model::{Entry, Time, wording::count};
use unskip_triage::{
    planner::{Candidate, Past},
    proof::FailedJobs,
};

use super::{
    CI_IF_ASKED, ProveResult, ProveRow,
    ci::OnCi,
    planner,
    selection::{Delay, OnLab, RETRY_DAYS, Selected, Selection, passed_in_vain},
};
use crate::{
    Result,
    project::{settings::CI, shell},
    sources::suites::is_of_scripts,
    views::board,
};

/// A lab that could try a disable.
struct Offer<'a> {
    name: &'a str,
    candidate: &'a Candidate,
    delay: Option<&'a Delay>,
    /// When its next sitting can start, if it has nothing to run until then.
    rests_until: Option<Time>,
}

/// The proven ones come first. With them, the earliest time that any waits for.
pub(super) fn of(selection: &Selection) -> Result<(Vec<ProveRow>, Option<Time>)> {
    let (project, mut next_at) = (selection.project, None::<Time>);
    let (planner, mut rows) = (planner(project, 0.0), Vec::new());
    for (selected, row) in selection.all.iter().zip(board::rows(project, &selection.disables())?) {
        let mut offers = Vec::new();
        for (at, (on_lab, lab)) in selected.on_labs.iter().zip(&selection.labs).enumerate() {
            if let OnLab::Try { candidate, sitting_ends, .. } = on_lab {
                let rests_until = sitting_ends.filter(|_| planner.is_resting(at, candidate));
                let delay = selection.delays.get(&at);
                offers.push(Offer { name: &lab.name, candidate, delay, rests_until });
            }
        }
        let (result, why) = verdict(selection, selected, &offers, row.signature.as_deref());
        let on_ci_at = if let OnCi::Resting { until } = selected.ci { Some(until) } else { None };
        next_at =
            offers.iter().filter_map(|it| it.rests_until).chain(on_ci_at).chain(next_at).min();
        let timed = offers.iter().map(|it| it.candidate).find(|it| it.seconds.is_some());
        rows.push(ProveRow {
            disable: selected.disable.key(),
            result,
            why,
            on: offers
                .iter()
                .map(|it| it.name)
                .chain(selected.ci.goes_on().then_some(CI))
                .map(Into::into)
                .collect(),
            proof: selected.assessment.proof.clone(),
            gpu_seconds_to_go: timed.map(|candidate| planner.seconds_to_go(candidate)),
        });
    }
    rows.sort_by_key(|row| row.result);
    Ok((rows, next_at))
}

fn verdict(
    selection: &Selection,
    selected: &Selected,
    offers: &[Offer],
    signature: Option<&str>,
) -> (ProveResult, String) {
    let (assessment, past) = (&selected.assessment, selected.past());
    let so_far = match (past, assessment.last_failure) {
        (Past::Failed, Some(FailedJobs { at, failures, attempts })) => {
            let words =
                signature.map(|it| format!(": {}", it.trim_end_matches('.'))).unwrap_or_default();
            format!(
                "It failed {failures} of {} on {}{words}. ",
                count(attempts, "attempt"),
                at.date()
            )
        }
        _ if assessment.proof.jobs == 0 => String::new(),
        _ => format!("{}. ", assessment.proof.summary.trim_end_matches('.')),
    };
    let is_down = |offer: &&Offer| matches!(offer.delay, Some(Delay::Down(_)));
    let best = offers.iter().min_by_key(|it| (is_down(it), it.delay.is_some(), it.rests_until));
    let (result, next) = match (best, &selected.ci) {
        _ if selected.is_proven() => (ProveResult::Proven, String::new()),
        (Some(offer), _) if !is_down(&offer) || past == Past::Passing => {
            (ProveResult::NeedsMore, next_on(offer))
        }
        (_, OnCi::UnderWay { why, .. }) => (ProveResult::NeedsMore, why.clone()),
        (_, OnCi::Resting { until }) => (ProveResult::NeedsMore, rests("CI", *until)),
        (_, OnCi::Start(way)) => {
            (ProveResult::NeedsMore, format!("Next: a {way} trial on CI, if the budget has room."))
        }
        (_, OnCi::Halted { why }) if past == Past::Failed => (ProveResult::Failed, why.clone()),
        _ if past == Past::Failed => (ProveResult::Failed, retry(selected)),
        (Some(offer), _) => (ProveResult::CannotTry, next_on(offer)),
        (None, OnCi::Halted { why }) => (ProveResult::CannotTry, why.clone()),
        (None, _) => (ProveResult::CannotTry, no_place(selection, selected)),
    };
    (result, format!("{so_far}{next}").trim_end().to_owned())
}

fn next_on(Offer { name, candidate, delay, rests_until }: &Offer) -> String {
    let next = match (delay, rests_until, candidate.past) {
        (Some(Delay::Down(why) | Delay::Interrupted(why) | Delay::Queued(why)), ..) => {
            return why.clone();
        }
        (_, Some(at), _) => return rests(name, *at),
        (.., Past::Untried) => "a first attempt",
        (.., Past::Failed) => "another try",
        _ if candidate.progress.is_complete() => "a pass in CI's test order",
        _ => "repeats",
    };
    format!("Next: {next} on {name}, if the budget has room.")
}

fn rests(name: &str, until: Time) -> String {
    // Rounded up, since a job that starts early joins the last sitting.
    format!("More passes on {name} can count from {}.", until.plus_seconds(59).minute())
}

fn retry(selected: &Selected) -> String {
    if selected.assessment.credits.last().is_some_and(passed_in_vain) {
        return "It has passed since, on the same code. If a fix landed elsewhere, say so with \
                `unskip correct TEST --fix-landed`."
            .to_owned();
    }
    let day = selected.last_tried().map(|at| at.plus_days(RETRY_DAYS).date()).unwrap_or_default();
    format!("It waits for new code, news on its ticket, or {day}.")
}

fn no_place(selection: &Selection, selected: &Selected) -> String {
    let mut reasons = Vec::new();
    for (at, (on_lab, lab)) in selected.on_labs.iter().zip(&selection.labs).enumerate() {
        match (on_lab, selection.delays.get(&at)) {
            // What is known of the lab is from an earlier call.
            (OnLab::Cannot(_), Some(Delay::Down(why))) => reasons.push(why.clone()),
            (OnLab::Cannot(why), _) => reasons.push(format!("{}: {why}", lab.name)),
            _ => {}
        }
    }
    if reasons.is_empty() {
        let which =
            if selection.options.on.is_empty() { "No lab" } else { "None of the chosen labs" };
        let Entry { test, target, .. } = &selected.disable.entry;
        reasons.push(match *target == EVERYWHERE {
            true => format!("{which} has the target `*`, and this test is off on every target."),
            false => format!("{which} is for {target}."),
        });
        // A mark's target is its condition, which a lab for another target may well meet.
        if let Some(lab) = selection.labs.first().filter(|_| is_of_scripts(&selected.disable)) {
            let (name, test, target) = (lab.name.as_str(), test.as_str(), target.as_str());
            let repeats = selection.project.settings.rules.proof.planned_repeats;
            let run = shell::join(["unskip", "run", test, "--target", target, "--on", name]);
            reasons.push(format!(
                "If that is true of {name}, add a copy of the lab with this `target`, or run: \
                 {run} --repeat {repeats}"
            ));
        }
    }
    if matches!(selected.ci, OnCi::IfAsked) {
        reasons.push(CI_IF_ASKED.to_owned());
    }
    reasons.join(" ")
}
