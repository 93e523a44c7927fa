mod benchmark;

use unskip_model::Time;

use super::*;
use crate::proof::{OpenSitting, ProofRules};

fn untried(id: usize, seconds: f64) -> Candidate {
    Candidate {
        id,
        past: Past::Untried,
        progress: Progress::start(&ProofRules::default(), 0.05, 0),
        needs_in_suite: true,
        sitting: None,
        seconds: Some(seconds),
        fix_chance: 0.3,
    }
}

fn passing(id: usize, seconds: f64) -> Candidate {
    Candidate { past: Past::Passing, needs_in_suite: false, ..untried(id, seconds) }
}

fn jobs(budget: f64, candidates: &[Candidate]) -> Vec<(Stage, u32, Vec<usize>)> {
    let batches = Planner::new(budget, 20).forecast(0, candidates.to_vec());
    let ids = |batch: &Batch| batch.tests.iter().map(|(id, _)| *id).collect();
    batches.iter().map(|batch| (batch.stage, batch.repeat, ids(batch))).collect()
}

#[test]
fn everything_gets_one_attempt_before_anything_is_repeated() {
    let failed = Candidate { past: Past::Failed, ..untried(2, 0.1) };
    let planned = jobs(1000.0, &[untried(0, 5.0), untried(1, 1.0), failed]);
    let expected = [
        (Stage::First, 1, vec![1, 0]),
        (Stage::Repeats, 20, vec![1, 0]),
        (Stage::InSuite, 1, vec![1, 0]),
        (Stage::Retry, 1, vec![2]),
    ];
    assert_eq!(planned[..4], expected);
}

#[test]
fn a_small_budget_goes_to_the_likeliest_win_for_its_time() {
    let closed = Candidate { fix_chance: fix_chance(Queue::TicketClosed), ..passing(1, 1.0) };
    assert_eq!(jobs(20.0, &[passing(0, 1.0), closed]), [(Stage::Repeats, 20, vec![1])]);
    let nearly = Candidate { progress: untried(0, 0.0).progress.after(7, 20), ..passing(1, 2.0) };
    assert_eq!(jobs(40.0, &[passing(0, 1.0), nearly]), [(Stage::Repeats, 20, vec![1])]);
    assert_eq!(jobs(7.5, &[passing(0, 1.0)]), [(Stage::Repeats, 7, vec![0])]);
    assert_eq!(jobs(7.5, &[passing(0, 8.0), untried(1, 8.0)]), []);
}

#[test]
fn a_full_sitting_is_left_alone_and_a_short_one_is_filled() {
    let sat = |passes| Candidate { sitting: Some(passes), needs_in_suite: true, ..passing(0, 1.0) };
    assert_eq!(jobs(1000.0, &[sat(20)]), []);
    assert_eq!(jobs(1000.0, &[sat(1)])[0], (Stage::Repeats, 20, vec![0]));
    let enough = Candidate { progress: sat(20).progress.after(8, 20), ..sat(20) };
    assert_eq!(jobs(1000.0, &[enough]), [(Stage::InSuite, 1, vec![0])]);
}

#[test]
fn a_slow_test_gets_shorter_sittings_until_its_last() {
    let expected = [(Stage::Repeats, 20, vec![0]), (Stage::Repeats, 10, vec![1])];
    assert_eq!(jobs(1e4, &[passing(0, 1.0), passing(1, 16.0)]), expected);
    let last = Candidate { progress: untried(0, 0.0).progress.after(10, 10), ..passing(0, 16.0) };
    assert_eq!(jobs(1e4, &[Candidate { sitting: Some(10), ..last.clone() }]), []);
    assert_eq!(jobs(1e4, &[last]), [(Stage::Repeats, 20, vec![0])]);
}

#[test]
fn machines_share_the_budget_and_give_back_what_they_leave() {
    let unknown = [Candidate { seconds: None, ..untried(0, 0.0) }];
    let mut planner = Planner::new(100.0, 20);
    let first = planner.next(0, 2, &unknown).unwrap();
    let second = planner.next(1, 1, &unknown).unwrap();
    assert_eq!((first.limit, second.limit, planner.next(2, 1, &unknown)), (50.0, 50.0, None));
    planner.finished(0, &first, [0], 5.0);
    assert_eq!((planner.left(), planner.next(0, 1, &unknown)), (45.0, None));
}

#[test]
fn a_split_keeps_every_test_once_and_the_limit() {
    let tests = vec![(0, 30.0), (1, 10.0), (2, 10.0), (3, 10.0)];
    let batch = Batch { stage: Stage::First, repeat: 1, tests, limit: 120.0 };
    let parts: Vec<_> = batch.split(2).iter().map(|it| (it.tests.len(), it.limit)).collect();
    assert_eq!((parts, batch.split(9).len()), (vec![(1, 60.0), (3, 60.0)], 4));
}

#[test]
fn a_sitting_is_open_until_an_hour_after_its_last_job() {
    let at = |minutes: i64| Time::from_unix(minutes * 60);
    let jobs = [(at(0), 20), (at(100), 1), (at(150), 5)];
    let open = OpenSitting::at(at(209), jobs.into_iter());
    assert_eq!(open, Some(OpenSitting { passes: 6, ends_at: at(210) }));
    assert_eq!(OpenSitting::at(at(210), jobs.into_iter()), None);
}
