use unskip_model::{
    Attempt,
    Outcome::{self, *},
    TestOrder,
};
use unskip_testkit::programs;

use crate::support::Lab;

fn labs() -> impl Iterator<Item = Lab> {
    programs::suites().into_iter().map(|it| Lab::with_binary(it).asking(|it| it.in_suite = true))
}

/// The victim's outcome in each framework, when its neighbour and it do these things.
#[track_caller]
fn check(earlier: &str, own: &str, expected: Outcome) -> Vec<Attempt> {
    let mut all = Vec::new();
    for lab in labs().map(|lab| lab.set("EARLIER", earlier).set("OWN", own)) {
        let trial = lab.run(&["Gpu.Victim"]);
        let outcomes: Vec<_> = trial.attempts.iter().map(|it| it.outcome).collect();
        let (source, attempts) = (&lab.request.source, &trial.attempts);
        assert_eq!(outcomes, [expected], "{earlier}, {own}: {source:?} {attempts:?}");
        assert_eq!(trial.stop, None);
        all.extend(trial.attempts);
    }
    all
}

fn all_say(attempts: &[Attempt], words: &str) -> bool {
    attempts.iter().all(|it| it.failure.as_ref().unwrap().excerpt.contains(words))
}

#[test]
fn the_earlier_tests_run_first_and_disabled_ones_stay_off() {
    for lab in labs() {
        let trial = lab.run(&["Gpu.DISABLED_Late"]);
        assert_eq!(trial.attempts.iter().map(|it| it.outcome).collect::<Vec<_>>(), [Pass]);
        assert_eq!(lab.note("order"), "First Neighbour Victim Late ");
        assert_eq!(trial.circumstances.order, Some(TestOrder::InSuite));
    }
}

#[test]
fn a_test_that_the_catalog_keeps_off_stays_off() {
    for lab in labs().map(|lab| Lab { off: Some("Gpu.Neighbour"), ..lab }) {
        lab.expect(&[("Gpu.Victim", Pass)]);
        assert_eq!(lab.note("order"), "First Victim ");
    }
}

#[test]
fn the_first_test_has_no_neighbours_whatever_its_name() {
    for lab in labs() {
        assert_eq!(lab.outcomes("*First*"), [Pass]);
        assert_eq!(lab.note("order"), "First ");
    }
}

#[test]
fn a_test_that_passes_alone_fails_after_its_polluter() {
    assert!(all_say(&check("pollute", "", Fail), "!dirty"));
    for lab in labs().map(|lab| lab.set("EARLIER", "pollute").asking(|it| it.in_suite = false)) {
        let trial = lab.run(&["Gpu.Victim"]);
        assert_eq!(trial.attempts[0].outcome, Pass);
        assert_eq!(trial.circumstances.order, Some(TestOrder::Alone));
    }
}

#[test]
fn a_test_that_ctest_starts_is_in_suite_already() {
    assert_eq!(
        Lab::with_ctest().run(&["Plain_Pass"]).circumstances.order,
        Some(TestOrder::InSuite)
    );
}

#[test]
fn what_a_neighbour_prints_or_fails_is_not_the_test_s() {
    for earlier in ["fail", "skip", "skip-on-stderr", "name-an-error", "print-markup"] {
        check(earlier, "", Pass);
        check(earlier, "fail", Fail);
    }
}

#[test]
fn what_the_test_does_itself_is_its_own() {
    for earlier in ["", "fail"] {
        check(earlier, "skip", Skip);
        check(earlier, "skip-on-stderr", Skip);
        check(earlier, "print-markup", Pass);
        check(earlier, "crash", Crash);
        check(earlier, "exit", Unfinished);
    }
}

#[test]
fn a_neighbour_that_ends_the_program_gives_neither_a_pass_nor_a_failure() {
    for earlier in ["crash", "exit"] {
        assert!(all_say(&check(earlier, "", NotRun), "Gpu.Neighbour stopped the program"));
    }
}

#[test]
fn a_bad_end_is_the_test_s_failure_unless_the_neighbours_have_it_without_the_test() {
    for (ending, outcome) in [("exit-badly", Fail), ("crash-at-exit", Crash), ("leak", Fail)] {
        check("", ending, outcome);
        check("fail", ending, outcome);
        assert!(all_say(&check(ending, "", NotRun), "without this test too"));
    }
}

#[test]
fn a_bad_end_is_no_clean_pass_of_a_test_that_runs_alone() {
    for ending in ["exit-badly", "crash-at-exit", "leak"] {
        for lab in labs().map(|lab| lab.set("OWN", ending).asking(|it| it.in_suite = false)) {
            assert!(lab.outcomes("Gpu.Victim")[0].is_failure(), "{ending}");
        }
    }
}

#[test]
fn each_test_has_the_whole_timeout_and_a_hang_ends_the_repeats() {
    for (earlier, own, timeout, expected) in [
        ("slow", "slow", 2.3, &[Pass, Pass][..]),
        ("hang", "", 1.0, &[NotRun]),
        ("", "hang", 1.0, &[Timeout]),
    ] {
        for lab in labs().map(|lab| lab.set("EARLIER", earlier).set("OWN", own)) {
            let lab = lab.asking(|it| (it.repeat, it.timeout_seconds) = (2, Some(timeout)));
            assert_eq!(lab.outcomes("Gpu.Victim"), expected, "{earlier}, {own}");
        }
    }
}
