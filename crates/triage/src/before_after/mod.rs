//! What a log from before a change, and one from after it, say about one test.

mod test_set;

use std::collections::BTreeSet;

use unskip_model::{Attempt, BeforeAndAfter, Outcome, Target, wording::count};

pub use self::test_set::TestSet;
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

/// What one log says of a test.
pub struct Seen<'a> {
    pub run: Observation<'a>,
    /// One for each attempt.
    pub sets: Vec<TestSet>,
}

impl<'a> Seen<'a> {
    fn each(&self) -> impl Iterator<Item = (&Attempt, &TestSet)> {
        self.run.attempts.iter().zip(&self.sets)
    }

    /// Only the attempts that tell about a failure with `those`.
    fn like(&self, those: &TestSet) -> Observation<'a> {
        let wanted = self.each().filter(|it| it.1.stands_for(those));
        Observation { attempts: wanted.map(|it| it.0.clone()).collect(), ..self.run.clone() }
    }
}

struct Side<'a> {
    run: Observation<'a>,
    finding: Finding,
    /// Those that passed, or failed by the test's own fault.
    attempts: Attempts,
}

/// Nothing for a test that is as well, or as idle, as it was.
pub fn compare(before: &Seen, after: &Seen, rules: &ProofRules) -> Option<Compared> {
    let whole = compare_runs(&before.run, &after.run, rules)?;
    if whole.blame != Blame::Fixed {
        return Some(whole);
    }
    // A test that another one breaks passes alone with no fix at all.
    let alike = |those: &TestSet| {
        let (was, is) = (before.like(those), after.like(those));
        let part = compare_runs(&was, &is, rules).filter(|it| it.before.failed > 0)?;
        let way = those.in_words();
        Some(match part.blame {
            Blame::Fixed => part,
            Blame::Flaky => Compared { why: format!("{} Run it {way}.", part.why), ..part },
            _ => {
                let why = format!("It failed {} before, and has not run {way} since.", part.before);
                Compared { blame: Blame::Unknown, why, ..whole.clone() }
            }
        })
    };
    let failed =
        before.each().filter(|it| it.0.outcome.is_failure() || it.0.outcome == Outcome::Xfail);
    let parts = BTreeSet::from_iter(failed.map(|it| it.1)).into_iter().filter_map(alike);
    // The rarest failure is the hardest to rule out.
    let weakest = parts.min_by(|a, b| a.blame.cmp(&b.blame).then(a.before.cmp_rate(b.before)));
    weakest.or(Some(whole))
}

fn compare_runs(before: &Observation, after: &Observation, rules: &ProofRules) -> Option<Compared> {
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
