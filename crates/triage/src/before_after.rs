//! What a log from before a change, and one from after it, say about one test.

use unskip_model::{Attempt, BeforeAndAfter, Outcome, Target, wording::count};

use crate::{
    blame::{Blame, Judged},
    judgement::{Claim, Finding, Observation, Reason, judge},
    proof::ProofRules,
    states::Attempts,
};

/// A difference that luck gives more often than this is not put down to the change.
const BY_LUCK: f64 = 0.05;

#[derive(Debug, Clone, PartialEq)]
pub struct Compared {
    pub blame: Blame,
    pub why: String,
    pub before: Attempts,
    pub after: Attempts,
}

struct Side<'a> {
    run: Observation<'a>,
    finding: Finding,
    /// Those that passed, or failed by the test's own fault.
    attempts: Attempts,
}

/// Nothing for a test that is as well, or as idle, as it was.
pub fn compare(before: &Observation, after: &Observation, rules: &ProofRules) -> Option<Compared> {
    let is_expected =
        |run: &Observation| run.attempts.iter().any(|it| it.outcome == Outcome::Xfail);
    if is_expected(before) && is_expected(after) {
        return None;
    }
    let (was, is) = (Side::of(before, rules), Side::of(after, rules));
    let (blame, why) = match &is.finding {
        Finding::Failed => failing(&was, is.attempts),
        Finding::Passed => passing(&was, is.attempts)?,
        Finding::Nothing(_) => idle(&was, &is)?,
    };
    Some(Compared { blame, why, before: was.attempts, after: is.attempts })
}

fn failing(was: &Side, after: Attempts) -> Judged {
    let before = was.attempts;
    if before.total == 0 {
        return (
            Blame::Unknown,
            format!("Failed {after} after. No result before: {}.", was.why_idle()),
        );
    }
    let is_worse = after.chance_of_excess_over(before) <= BY_LUCK;
    let blame = match (before.failed, before.passed(), after.passed()) {
        (0, _, 0) => Blame::New,
        _ if is_worse => Blame::New,
        (_, 0, 0) => Blame::OnBase,
        _ => Blame::Flaky,
    };
    (blame, format!("Failed {before} before, {after} after."))
}

fn passing(was: &Side, after: Attempts) -> Option<Judged> {
    let before = was.attempts;
    if was.could_not_start() {
        let why = format!("It runs again, and passed {}.", count(after.total, "attempt"));
        return Some((Blame::Fixed, format!("{why} No result before: {}.", was.why_idle())));
    }
    let rate = before.rate().filter(|_| before.failed > 0)?.estimate;
    let counts = BeforeAndAfter {
        failures_before: before.failed,
        attempts_before: before.total,
        attempts_after: after.total,
    };
    let needed = (BY_LUCK.ln() / (1.0 - rate).ln()).ceil();
    Some(if f64::from(after.total) >= needed {
        (Blame::Fixed, format!("{counts}."))
    } else {
        (
            Blame::Flaky,
            format!("{counts}. That may be luck: it takes {needed} passes to show a fix."),
        )
    })
}

fn idle(was: &Side, is: &Side) -> Option<Judged> {
    let why = format!("No result: {}.", is.why_idle());
    Some(match (was.attempts.total, was.could_not_start(), is.could_not_start()) {
        (1.., ..) if was.attempts.failed > 0 => {
            (Blame::DidNotRun, format!("{why} It failed {} before.", was.attempts))
        }
        (1.., ..) => (Blame::DidNotRun, format!("{why} It passed before.")),
        (_, true, true) => (Blame::OnBase, format!("{why} It could not start before either.")),
        (_, false, false) => return None,
        _ => (Blame::DidNotRun, why),
    })
}

impl<'a> Side<'a> {
    /// Whether a test was expected to fail makes no difference to whether it did.
    fn of(run: &Observation<'a>, rules: &ProofRules) -> Self {
        let (mut run, any) = (run.clone(), Target::from("*"));
        for Attempt { outcome, .. } in &mut run.attempts {
            *outcome = match *outcome {
                Outcome::Xfail => Outcome::Fail,
                Outcome::Xpass => Outcome::Pass,
                other => other,
            };
        }
        let mut attempts = Attempts::default();
        for Attempt { outcome, .. } in &run.attempts {
            if *outcome == Outcome::Pass || (outcome.is_failure() && run.set_aside.is_empty()) {
                attempts += Attempts::one(outcome.is_failure());
            }
        }
        Self { finding: judge(&Claim::pull_request(&any), &run, rules), run, attempts }
    }

    fn could_not_start(&self) -> bool {
        let was_wanted = |it: &Attempt| it.outcome == Outcome::NotRun && !it.disabled;
        self.attempts.total == 0
            && (!self.run.set_aside.is_empty() || self.run.attempts.iter().any(was_wanted))
    }

    fn why_idle(&self) -> String {
        let attempts = &self.run.attempts;
        // A signature masks the name of the library.
        let words = || {
            let excerpt = attempts.iter().find_map(|it| Some(it.failure.as_ref()?.excerpt.trim()));
            excerpt.filter(|it| !it.contains('\n')).map(str::to_owned)
        };
        match &self.finding {
            _ if attempts.is_empty() => "it is not in the log".to_owned(),
            _ if attempts.iter().all(|it| it.disabled) => "it is disabled".to_owned(),
            Finding::Nothing(Reason::DidNotRun(signature)) => {
                Reason::DidNotRun(words().or(signature.clone())).to_string()
            }
            Finding::Nothing(reason) => reason.to_string(),
            Finding::Passed | Finding::Failed => String::new(),
        }
    }
}
