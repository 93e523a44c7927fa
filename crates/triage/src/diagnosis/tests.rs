use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use unskip_model::{
    Outcome::{self, Fail, NotRun, Pass, Skip, Timeout},
    diagnosis::Finding,
};

use super::*;

const SECOND: Duration = Duration::from_secs(1);
const HOUR: u64 = 3600;

fn name(number: usize) -> TestName {
    format!("T{number}").into()
}

fn follows(run_with: &RunWith, number: usize) -> bool {
    matches!(run_with, RunWith::After(tests) if tests.contains(&name(number)))
}

fn fails_if(fails: bool) -> Outcome {
    if fails { Fail } else { Pass }
}

/// The last of 200 tests, whose attempts take a second. Gives how many were made.
fn diagnose(seconds: u64, mut test: impl FnMut(&RunWith) -> Outcome) -> (Conclusion, u32) {
    let (mut results, mut runs) = (Vec::new(), 0);
    loop {
        let experiment = match next_step(Duration::from_secs(seconds), &results) {
            Step::Run(experiment) => experiment,
            Step::Done(conclusion) => return (conclusion, runs),
        };
        let mut observed = Observed { earlier: (0..199).map(name).collect(), ..Default::default() };
        for _ in 0..experiment.repeat {
            let outcome = test(&experiment.run_with);
            observed.attempts.push(Attempt::new("Victim", outcome));
            observed.took += SECOND;
            runs += 1;
            if outcome == NotRun && follows(&experiment.run_with, 0) {
                observed.stopped_by = Some(name(0));
            }
            if matches!(outcome, NotRun | Timeout)
                || (outcome == Fail && experiment.stop_on_failure)
            {
                break;
            }
        }
        results.push(observed);
    }
}

#[test]
fn each_way_of_failing_has_its_finding() {
    let finding = |test: fn(&RunWith) -> Outcome| diagnose(HOUR, test).0.finding;
    assert_eq!(finding(|_| Pass), Finding::Passes);
    assert_eq!(finding(|_| Fail), Finding::AlwaysFails);
    assert_eq!(finding(|_| Timeout), Finding::Hangs);
    assert_eq!(finding(|_| Skip), Finding::Skips);
    assert_eq!(finding(|_| NotRun), Finding::CannotStart);
    assert_eq!(finding(|it| fails_if(*it == RunWith::Load)), Finding::FailsUnderLoad);
    assert_eq!(finding(|it| fails_if(!follows(it, 7))), Finding::OrderDependent);
}

#[test]
fn a_polluter_among_200_tests_takes_at_most_20_runs_wherever_it_stands() {
    for polluter in 0..199 {
        let (found, runs) = diagnose(HOUR, |it| fails_if(follows(it, polluter)));
        assert!(found.polluters == [name(polluter)] && runs <= 20, "{runs} runs: {found:?}");
    }
}

#[test]
fn polluters_are_found_in_pairs_before_a_cleaner_and_behind_a_crash() {
    let polluters = |test: fn(&RunWith) -> Outcome| diagnose(HOUR, test).0.polluters;
    assert_eq!(polluters(|it| fails_if(follows(it, 3) && follows(it, 150))), [3, 150].map(name));
    assert_eq!(
        polluters(|it| fails_if(follows(it, 120) || (follows(it, 9) && !follows(it, 40)))),
        [name(120)]
    );
    assert_eq!(
        polluters(|it| if follows(it, 0) { NotRun } else { fails_if(follows(it, 60)) }),
        [name(60)]
    );
}

#[test]
fn chance_seldom_misleads_it() {
    let hits = |alone: f64, polluted: f64, finding, polluters: &[TestName]| {
        let is_right = |seed: &u64| {
            let mut rng = ChaCha8Rng::seed_from_u64(*seed);
            let rate = |it: &RunWith| if follows(it, 77) { polluted } else { alone };
            let (found, _) = diagnose(HOUR, |it| fails_if(rng.random_bool(rate(it))));
            found.finding == finding && found.polluters == polluters
        };
        (0..40).filter(is_right).count()
    };
    assert!(hits(0.5, 0.5, Finding::Flaky, &[]) >= 38);
    assert!(hits(0.05, 0.05, Finding::Flaky, &[]) >= 38);
    assert!(hits(0.0, 0.5, Finding::OrderDependent, &[name(77)]) >= 38);
    assert!(hits(0.2, 1.0, Finding::OrderDependent, &[name(77)]) >= 38);
}

#[test]
fn damage_that_outlives_the_process_is_blamed_on_no_single_test() {
    let mut damaged = false;
    let (found, _) = diagnose(HOUR, |it| {
        damaged |= follows(it, 50);
        fails_if(damaged)
    });
    assert_eq!((found.finding, found.polluters.len()), (Finding::OrderDependent, 199));
    assert!(found.why.contains("left behind on the machine"), "{}", found.why);
}

#[test]
fn a_pass_says_what_the_budget_left_untried() {
    let (found, runs) = diagnose(8, |_| Pass);
    assert!(runs <= 8);
    assert!(
        found.why.ends_with("no time to try it beside other work. The budget ran out."),
        "{found:?}"
    );
}

#[test]
fn a_test_that_takes_the_gpu_down_does_not_pass() {
    let mut outcomes = [Pass, NotRun].into_iter();
    assert_eq!(diagnose(HOUR, |_| outcomes.next().unwrap()).0.finding, Finding::CannotStart);
}
