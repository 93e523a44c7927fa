//! The planner against a fixed 8 jobs of 20 repeats, on 400 simulated disables. `--nocapture` prints
//! the figures.
//!
//! Both are judged by the real rules of proof, and meet the same luck: attempt N of a test in one
//! sitting ends the same way for both.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use unskip_model::{Outcome, TestOrder};

use super::*;
use crate::{
    proof::{Assessment, Need, OpenSitting, ProofRules, assess},
    tests::{NOW, Seen, Subject, job, runs},
};

const DISABLES: usize = 400;
const TIMEOUT_SECONDS: f64 = 600.0;
/// What the tests before one take, in suite.
const SUITE_SECONDS: f64 = 60.0;
const REPEATS: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
enum Nature {
    Mended,
    FailsAt(f64),
    Hangs,
    FailsInSuite,
}

#[derive(Clone)]
struct Test {
    nature: Nature,
    seconds: f64,
    seed: u64,
    jobs: Vec<Seen>,
}

struct Figures {
    hours: f64,
    mended: BTreeSet<usize>,
    false_proofs: usize,
}

/// Run times are spread evenly over the logarithm from 0.1 to 100 s, and flakes' rates from 2% to 50%.
fn disables(seed: u64, mended: f64) -> Vec<Test> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let test = |at: usize| {
        let share = at as f64 / DISABLES as f64;
        let nature = match (share - mended) / (1.0 - mended) {
            ..0.0 => Nature::Mended,
            ..0.55 => Nature::FailsAt(1.0),
            ..0.9 => Nature::FailsAt(0.02 * 25f64.powf(rng.random())),
            ..0.95 => Nature::Hangs,
            _ => Nature::FailsInSuite,
        };
        let seconds = 0.1 * 1000f64.powf(rng.random());
        Test { nature, seconds, seed: rng.random(), jobs: Vec::new() }
    };
    (0..DISABLES).map(test).collect()
}

impl Test {
    /// Each failure of a flake raises the odds of the next in that sitting, for a correlation of 0.2.
    fn outcomes(&self, sitting: u32, order: TestOrder) -> impl Iterator<Item = Outcome> + use<> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed.wrapping_add(sitting.into()));
        let (nature, mut failures) = (self.nature, 0.0);
        (0..).map(move |drawn| match nature {
            Nature::Hangs => Outcome::Timeout,
            Nature::FailsInSuite if order == TestOrder::InSuite => Outcome::Fail,
            Nature::FailsAt(rate)
                if rng.random_bool((4.0 * rate + failures) / (4.0 + f64::from(drawn))) =>
            {
                failures += 1.0;
                Outcome::Fail
            }
            _ => Outcome::Pass,
        })
    }

    /// Gives the seconds that the job took. As in `unskip run`, a timeout always ends the repeats.
    fn run(&mut self, sitting: u32, order: TestOrder, repeat: u32, stop_on_failure: bool) -> f64 {
        let started_at = start_of(sitting);
        let earlier = self.jobs.iter().filter(|it| it.job.started_at == started_at);
        let earlier = earlier.map(|it| it.attempts.len()).sum();
        let mut seen = job().at_commit(50).on_machine("lab");
        (seen.job.started_at, seen.job.order) = (started_at, order);
        let mut seconds = if order == TestOrder::InSuite { SUITE_SECONDS } else { 0.0 };
        for outcome in self.outcomes(sitting, order).skip(earlier).take(repeat as usize) {
            seen = seen.and("T", outcome, 1);
            seconds += if outcome == Outcome::Timeout { TIMEOUT_SECONDS } else { self.seconds };
            if outcome == Outcome::Timeout || (stop_on_failure && outcome.is_failure()) {
                break;
            }
        }
        self.jobs.push(seen);
        seconds
    }

    fn assessment(&self) -> Assessment {
        let subject = Subject::on("amd_linux");
        assess(&subject.claim(), &[], &runs(&self.jobs), NOW, &ProofRules::default())
    }

    fn candidate(&self, id: usize, sitting: u32) -> Option<Candidate> {
        let Assessment { proof, progress, last_failure, needs, credits, .. } = self.assessment();
        let jobs = credits.iter().map(|credit| (credit.at, credit.passes));
        (last_failure.is_none() && !proof.complete).then(|| Candidate {
            id,
            past: if proof.jobs == 0 { Past::Untried } else { Past::Passing },
            progress,
            needs_in_suite: needs.contains(&Need::InSuite),
            sitting: OpenSitting::at(start_of(sitting), jobs).map(|open| open.passes),
            seconds: (proof.jobs > 0).then_some(self.seconds),
            fix_chance: fix_chance(Queue::Stale),
        })
    }
}

fn start_of(sitting: u32) -> unskip_model::Time {
    NOW.plus_days(-10).plus_seconds(i64::from(sitting) * 7200)
}

/// Those that never failed also get the pass in suite that a proof needs. Gives the seconds.
fn fixed(tests: &mut [Test]) -> f64 {
    let mut seconds = 0.0;
    for test in tests {
        seconds += (0..8).map(|at| test.run(at, TestOrder::Alone, REPEATS, false)).sum::<f64>();
        if test.assessment().last_failure.is_none() {
            seconds += test.run(0, TestOrder::InSuite, 1, false);
        }
    }
    seconds
}

/// Turns two hours apart, until one has nothing to do.
fn planned(tests: &mut [Test]) -> f64 {
    let mut seconds = 0.0;
    for sitting in 0.. {
        let (mut planner, before) = (Planner::new(1e9, REPEATS), seconds);
        let mut open: Vec<_> =
            tests.iter().enumerate().filter_map(|(id, test)| test.candidate(id, sitting)).collect();
        while let Some(batch) = planner.next(0, 1, &open) {
            let in_suite = batch.stage == Stage::InSuite;
            let order = if in_suite { TestOrder::InSuite } else { TestOrder::Alone };
            let (mut spent, mut reached) = (0.0, Vec::new());
            for &(id, _) in &batch.tests {
                if spent < batch.limit {
                    spent += tests[id].run(sitting, order, batch.repeat, true);
                    reached.push(id);
                }
            }
            open.retain(|it| !reached.contains(&it.id));
            open.extend(reached.iter().filter_map(|&id| tests[id].candidate(id, sitting)));
            planner.finished(0, &batch, reached, spent);
            seconds += spent;
        }
        if seconds == before {
            break;
        }
    }
    seconds
}

type Schedule = fn(&mut [Test]) -> f64;

fn figures(mut tests: Vec<Test>, schedule: Schedule) -> Figures {
    let hours = schedule(&mut tests) / 3600.0;
    let proven = (0..tests.len()).filter(|&id| tests[id].assessment().proof.complete);
    let (mended, others): (BTreeSet<_>, _) =
        proven.partition(|&id| tests[id].nature == Nature::Mended);
    Figures { hours, mended, false_proofs: others.len() }
}

/// The exact chances of the flakes, added up: each would have to get through what a mended test does.
fn expected_false_proofs(tests: &[Test], schedule: Schedule) -> f64 {
    let chance = |test: &Test| {
        let Nature::FailsAt(rate @ ..1.0) = test.nature else { return 0.0 };
        let mut lucky = [Test { nature: Nature::Mended, ..test.clone() }];
        schedule(&mut lucky);
        let mut sittings = BTreeMap::<_, u32>::new();
        for seen in &lucky[0].jobs {
            *sittings.entry(seen.job.started_at).or_default() += seen.attempts.len() as u32;
        }
        let start = Progress::start(&ProofRules::default(), rate, 0);
        1.0 - sittings
            .values()
            .fold(start, |progress, &passes| progress.after(1, passes))
            .confidence()
    };
    tests.iter().map(chance).sum()
}

/// Gives the planner's figures, and then the fixed schedule's.
fn compare(seed: u64, mended: f64) -> [Figures; 2] {
    let tests = disables(seed, mended);
    let truly_mended = tests.iter().filter(|test| test.nature == Nature::Mended).count();
    let [own, other] = [planned, fixed].map(|schedule| figures(tests.clone(), schedule));
    let expected = [planned, fixed].map(|schedule| expected_false_proofs(&tests, schedule));
    println!(
        "seed {seed}, {truly_mended} mended: {:.0} h against {:.0} h, or {:.0}%; {} false proofs \
         against {}, and {:.2} against {:.2} expected",
        own.hours,
        other.hours,
        100.0 * own.hours / other.hours,
        own.false_proofs,
        other.false_proofs,
        expected[0],
        expected[1],
    );
    assert_eq!((own.mended.len(), &own.mended), (truly_mended, &other.mended));
    assert!(expected[0] <= expected[1]);
    [own, other]
}

#[test]
fn the_same_tests_are_proven_in_a_third_of_the_time() {
    let mut false_proofs = [0, 0];
    for [own, other] in (1..=5).map(|seed| compare(seed, 0.2)) {
        assert!(own.hours <= other.hours / 3.0);
        false_proofs = [false_proofs[0] + own.false_proofs, false_proofs[1] + other.false_proofs];
    }
    assert!(false_proofs[0] <= false_proofs[1], "{false_proofs:?}");
}

/// A mended test needs its whole proof, so most of the saving comes from the others.
#[test]
fn the_saving_shrinks_as_more_are_mended() {
    let [few, half] =
        [0.05, 0.5].map(|mended| compare(1, mended)).map(|[own, other]| own.hours / other.hours);
    assert!(few < half && half < 1.0, "{few}, {half}");
}
