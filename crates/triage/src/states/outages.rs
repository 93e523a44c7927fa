//! Jobs in which a crowd of tests failed at once: an outage, unless the same tests fail again.

use std::cell::OnceCell;

use roaring::RoaringBitmap;

use super::{Mark, OutageRules, Role, timeline::Slot};

pub(super) enum Crowd {
    Outage { surprises: u64, tests: u64, median: u64 },
    MassRegression { tests: RoaringBitmap },
}

/// One answer for each slot.
pub(super) fn find(slots: &[Slot], rules: &OutageRules) -> Vec<Option<Crowd>> {
    let with_role = |wanted: fn(Role) -> bool| -> Vec<usize> {
        (0..slots.len()).filter(|&at| wanted(slots[at].job.role)).collect()
    };
    let finder = Finder {
        slots,
        rules,
        branch_jobs: with_role(|role| role == Role::Branch),
        ci_jobs: with_role(|role| role != Role::Trial),
        surprises: vec![OnceCell::new(); slots.len()],
    };
    (0..slots.len()).map(|at| finder.crowd(at)).collect()
}

struct Finder<'a> {
    slots: &'a [Slot],
    rules: &'a OutageRules,
    branch_jobs: Vec<usize>,
    ci_jobs: Vec<usize>,
    /// Worked out only for jobs with many failures, and for those around them.
    surprises: Vec<OnceCell<RoaringBitmap>>,
}

impl Finder<'_> {
    fn crowd(&self, at: usize) -> Option<Crowd> {
        let job = &self.slots[at].job;
        let tests: u64 = job.sets().iter().map(|(_, set)| set.len()).sum();
        let many = |failures: &RoaringBitmap| {
            failures.len() >= u64::from(self.rules.surprises)
                && failures.len() as f64 >= self.rules.share * tests as f64
        };
        if job.role == Role::Trial || !many(&job.failed) || !many(self.surprises(at)) {
            return None;
        }
        let surprises = self.surprises(at);
        let (before, after) = self.around(at);
        let median = self.median(before.iter().chain(after))?;
        if (surprises.len() as f64) < self.rules.times_median * median as f64 {
            return None;
        }

        let same_code = |other: &&usize| self.slots[**other].code == self.slots[at].code;
        // The job next door is often another shard, which ran none of these tests.
        let ran_them = |other: &&usize| self.ran_half_of(**other, surprises);
        let mut witnesses = (before.iter().chain(after).filter(same_code))
            .chain(before.iter().rfind(ran_them))
            .chain(after.iter().find(ran_them));
        Some(if witnesses.any(|&other| self.shares(at, other)) {
            Crowd::MassRegression { tests: surprises.clone() }
        } else {
            Crowd::Outage { surprises: surprises.len(), tests, median }
        })
    }

    /// The branch's jobs are compared with each other, and a pull request's with any.
    fn around(&self, at: usize) -> (&[usize], &[usize]) {
        let is_branch = self.slots[at].job.role == Role::Branch;
        let peers = if is_branch { &self.branch_jobs } else { &self.ci_jobs };
        let place = peers.partition_point(|&other| other < at);
        let reach = self.rules.neighbours as usize / 2;
        let end = peers.len().min(place + 1 + reach);
        (&peers[place.saturating_sub(reach)..place], &peers[place + 1..end])
    }

    fn median<'b>(&self, jobs: impl Iterator<Item = &'b usize>) -> Option<u64> {
        let mut counts: Vec<u64> = jobs.map(|&at| self.surprises(at).len()).collect();
        counts.sort_unstable();
        counts.get(counts.len().checked_sub(1)? / 2).copied()
    }

    fn ran_half_of(&self, at: usize, tests: &RoaringBitmap) -> bool {
        let sets = self.slots[at].job.sets();
        2 * sets.iter().map(|(_, set)| set.intersection_len(tests)).sum::<u64>() >= tests.len()
    }

    fn shares(&self, at: usize, other: usize) -> bool {
        let shared = self.surprises(at).intersection_len(&self.slots[other].job.failed);
        let larger = self.surprises(at).len().max(self.surprises(other).len());
        shared as f64 >= self.rules.shared * larger as f64
    }

    /// A job's final failures of tests that failed under half of their previous jobs.
    fn surprises(&self, at: usize) -> &RoaringBitmap {
        self.surprises[at].get_or_init(|| {
            let failed = &self.slots[at].job.failed;
            let mut tallies = vec![Tally::default(); failed.len() as usize];
            let tests: Vec<_> = failed.iter().collect();
            let mut open = failed.clone();
            let earlier = &self.branch_jobs[..self.branch_jobs.partition_point(|&job| job < at)];
            for &job in earlier.iter().rev() {
                if open.is_empty() {
                    break;
                }
                let mut decided = RoaringBitmap::new();
                self.slots[job].job.visit(&open, |test, mark| {
                    let tally = &mut tallies[tests.partition_point(|&other| other < test)];
                    tally.add(mark);
                    if tally.is_decided(self.rules.history) {
                        decided.insert(test);
                    }
                });
                open -= decided;
            }
            let tallies = tests.into_iter().zip(tallies);
            tallies.filter(|(_, tally)| tally.is_surprising()).map(|(test, _)| test).collect()
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    passes: u32,
    failures: u32,
}

impl Tally {
    fn add(&mut self, mark: Mark) {
        if mark == Mark::Fail { self.failures += 1 } else { self.passes += 1 }
    }

    /// No earlier job within `history` could change the answer.
    fn is_decided(self, history: u32) -> bool {
        2 * self.passes > history || 2 * self.failures >= history
    }

    fn is_surprising(self) -> bool {
        self.failures == 0 || self.failures < self.passes
    }
}
