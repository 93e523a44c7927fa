//! Jobs in which a crowd of tests failed at once: an outage, unless the same tests fail again.

use std::cell::OnceCell;

use roaring::RoaringBitmap;

use super::{Mark, OutageRules, Role, TestId, timeline::Slot};

pub(super) enum Crowd {
    Outage { surprises: u64, tests: u64, typical: u64 },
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
        let tests = || job.results();
        let many = |failures: &RoaringBitmap| {
            failures.len() >= u64::from(self.rules.surprises)
                && failures.len() as f64 >= self.rules.share * tests() as f64
        };
        if job.role == Role::Trial || !many(&job.failed) || !many(self.surprises(at)) {
            return None;
        }
        let surprises = self.surprises(at);
        let (before, after) = self.around(at);
        let around = || before.iter().chain(after).copied();
        let stands_out = |median| surprises.len() as f64 >= self.rules.times_median * median as f64;
        // No job has more surprises than failures, and failures are far cheaper to count.
        let typical = median(around().map(|other| self.slots[other].job.failed.len()))?;
        if !stands_out(typical) && !stands_out(median(around().map(|it| self.surprises(it).len()))?)
        {
            return None;
        }

        let same_code = |other: &usize| self.slots[*other].code == self.slots[at].code;
        // The job next door is often another shard, which ran none of these tests.
        let ran_them = |other: &usize| self.ran_half_of(*other, surprises);
        let shared = (around().filter(same_code))
            .chain(before.iter().copied().rfind(ran_them))
            .chain(after.iter().copied().find(ran_them))
            .filter_map(|other| self.shared(at, other))
            .reduce(|one, other| one | other);
        Some(match shared {
            Some(tests) => Crowd::MassRegression { tests },
            None => Crowd::Outage { surprises: surprises.len(), tests: tests(), typical },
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

    fn ran_half_of(&self, at: usize, tests: &RoaringBitmap) -> bool {
        let ran = tests.iter().filter(|&test| self.slots[at].job.mark(test).is_some());
        2 * ran.count() as u64 >= tests.len()
    }

    /// The surprises that failed in the other job too, if they are enough for a mass regression.
    fn shared(&self, at: usize, other: usize) -> Option<RoaringBitmap> {
        let shared = self.surprises(at) & &self.slots[other].job.failed;
        let enough =
            |job| shared.len() as f64 >= self.rules.shared * self.surprises(job).len() as f64;
        (enough(at) && enough(other)).then_some(shared)
    }

    fn surprises(&self, at: usize) -> &RoaringBitmap {
        self.surprises[at].get_or_init(|| {
            let earlier = &self.branch_jobs[..self.branch_jobs.partition_point(|&job| job < at)];
            self.slots[at]
                .job
                .failed
                .iter()
                .filter(|&test| self.mostly_passed(test, earlier))
                .collect()
        })
    }

    /// Whether a test failed under half of its latest runs in these jobs.
    fn mostly_passed(&self, test: TestId, jobs: &[usize]) -> bool {
        let (mut passes, mut failures) = (0, 0);
        for mark in jobs.iter().rev().filter_map(|&job| self.slots[job].job.mark(test)) {
            *(if mark == Mark::Fail { &mut failures } else { &mut passes }) += 1;
            // No earlier job within the history could change the answer.
            if 2 * passes > self.rules.history || 2 * failures >= self.rules.history {
                break;
            }
        }
        failures == 0 || failures < passes
    }
}

fn median(counts: impl Iterator<Item = u64>) -> Option<u64> {
    let mut counts: Vec<u64> = counts.collect();
    counts.sort_unstable();
    counts.get(counts.len().checked_sub(1)? / 2).copied()
}
