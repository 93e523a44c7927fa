//! States depend on which jobs are stored, and not on when or how often they came.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use unskip_engine::{Task, sources::summaries};
use unskip_model::{Attempt, Code, Job, JobOrigin, Outcome, State};

use super::ci::{Ci, fail, job, pass};

const JOBS: usize = 45;

#[test]
fn the_order_of_arrival_changes_nothing() {
    let (mut states, mut stopped, mut set_aside) = (BTreeSet::new(), false, false);
    for seed in 0..6 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut jobs = invent(&mut random);
        let in_order = Ci::new();
        jobs.iter().for_each(|(job, attempts)| in_order.record(job, attempts));

        let shuffled = Ci::new();
        jobs.extend_from_within(..5);
        jobs.shuffle(&mut random);
        for (job, attempts) in &mut jobs {
            attempts.shuffle(&mut random);
            shuffled.record(job, attempts);
            if random.random_bool(0.3) {
                summaries::settle(&shuffled.project, &Task::silent()).unwrap();
            }
        }
        let rows = in_order.tests();
        assert_eq!(shuffled.tests(), rows, "seed {seed}");
        states.extend(rows.iter().map(|row| row.state));
        stopped |= rows.iter().any(|row| row.stopped);
        set_aside |= rows.iter().any(|row| row.set_aside > 0 && row.cause.is_none());
    }
    assert_eq!(Vec::from_iter(states), State::ALL, "the histories must reach every state");
    assert!(stopped && set_aside);
}

/// Jobs share commits and start times, and one is an outage. Each test has a spell of one habit.
fn invent(random: &mut ChaCha8Rng) -> Vec<(Job, Vec<Attempt>)> {
    let mut jobs: Vec<_> =
        (0..JOBS).map(|number| (invent_job(number, random), Vec::new())).collect();
    let outage = random.random_range(0..JOBS);
    for number in 0..32 {
        let test = &format!("T{number:02}");
        let first = random.random_range(0..JOBS);
        let spell = first..if random.random_bool(0.6) { JOBS } else { first + 6 };
        for (at, (_, attempts)) in jobs.iter_mut().enumerate() {
            let failure = || fail(test, "1 != 2");
            let saying = |outcome| Attempt { outcome, ..fail(test, &format!("words of job {at}")) };
            attempts.extend(match number % 8 {
                _ if at == outage && spell.start > at => vec![failure()],
                _ if !spell.contains(&at) => vec![pass(test)],
                0 => vec![failure()],
                1 if random.random_bool(0.3) => vec![failure(), pass(test)],
                2 => vec![failure(); 10],
                3 => vec![saying(Outcome::Skip)],
                4 => vec![saying(Outcome::NotRun)],
                5 => vec![fail(test, "Error: hipErrorNoDevice")],
                6 => Vec::new(),
                _ => vec![pass(test)],
            });
        }
    }
    jobs
}

fn invent_job(number: usize, random: &mut ChaCha8Rng) -> Job {
    let mut job = Job { started_at: job(number / 2).started_at, ..job(number) };
    job.commit = random.random_bool(0.8).then(|| format!("commit-{}", number * 2 / 3).into());
    match random.random_range(0..10) {
        0 => (job.pull_request, job.code) = (Some(number as u64), Code::Other),
        1 => job.origin = JobOrigin::Local,
        _ => {}
    }
    job
}
