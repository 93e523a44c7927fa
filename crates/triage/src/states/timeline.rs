//! One lane's jobs, in the order of the code that they tested.

use std::collections::{BTreeMap, HashMap};

use roaring::RoaringBitmap;
use unskip_model::{CommitId, Time};

use super::{
    Attempts, Bits, Excuse, Lull, Mark, Ruling, SetAside, StateRules, TestId, Unstarted, lulls,
    outages, pace::Pace, set_aside,
};

/// What states need to know of a job.
#[derive(Debug, Clone)]
pub struct LaneJob {
    /// The caller's own handle.
    pub id: i64,
    pub role: Role,
    pub started_at: Time,
    pub commit: Option<CommitId>,
    /// Its commit's place on the branch, where git knows it.
    pub position: Option<u32>,
    pub runner: Option<String>,
    pub pool: Option<String>,
    pub passed: Bits,
    pub failed: RoaringBitmap,
    /// Tests that both passed and failed within it.
    pub mixed: RoaringBitmap,
    /// Tests that skipped themselves, other than those that it lists as disabled.
    pub skipped: RoaringBitmap,
    pub unstarted: Vec<Unstarted>,
    /// Tests that it ran more than once.
    pub repeats: BTreeMap<TestId, Attempts>,
    pub excuses: Vec<Excuse>,
    /// Oldest first.
    pub rulings: Vec<Ruling>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// It tested the branch.
    Branch,
    /// It tested the branch, on tests chosen for failing. Many failures are no outage here.
    Trial,
    /// It tested a pull request, which may have earned its failures.
    Pull(u64),
}

impl LaneJob {
    /// A job of the branch that has run nothing yet.
    pub fn new(id: i64, started_at: Time) -> Self {
        Self {
            id,
            role: Role::Branch,
            started_at,
            commit: None,
            position: None,
            runner: None,
            pool: None,
            passed: Bits::default(),
            failed: RoaringBitmap::new(),
            mixed: RoaringBitmap::new(),
            skipped: RoaringBitmap::new(),
            unstarted: Vec::new(),
            repeats: BTreeMap::new(),
            excuses: Vec::new(),
            rulings: Vec::new(),
        }
    }

    pub(super) fn pull(&self) -> Option<u64> {
        match self.role {
            Role::Pull(number) => Some(number),
            Role::Branch | Role::Trial => None,
        }
    }

    /// How a test did, if it ran.
    pub(super) fn mark(&self, test: TestId) -> Option<Mark> {
        if self.passed.contains(test) {
            Some(Mark::Pass)
        } else if self.failed.contains(test) {
            Some(Mark::Fail)
        } else {
            self.mixed.contains(test).then_some(Mark::Mixed)
        }
    }

    /// How many tests passed or failed.
    pub(super) fn results(&self) -> u64 {
        self.passed.count() + self.failed.len() + self.mixed.len()
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = (TestId, Mark)> {
        let failed = self.failed.iter().map(|test| (test, Mark::Fail));
        failed.chain(self.mixed.iter().map(|test| (test, Mark::Mixed)))
    }
}

/// A job in its place.
#[derive(Debug)]
pub(super) struct Slot {
    pub job: LaneJob,
    /// Jobs of the same code are neighbours and share this number.
    pub code: usize,
    pub set_aside: Vec<SetAside>,
    /// Every test in `set_aside` that was not overruled.
    pub excused: RoaringBitmap,
    /// Tests that failed here in a mass regression.
    pub fell_together: RoaringBitmap,
}

pub struct Timeline<'a> {
    pub(super) slots: Vec<Slot>,
    pub(super) lulls: HashMap<TestId, Lull>,
    pub(super) pace: Pace,
    pub(super) rules: &'a StateRules,
}

impl<'a> Timeline<'a> {
    /// Takes jobs in order of time.
    pub fn new(jobs: Vec<LaneJob>, rules: &'a StateRules) -> Self {
        let mut groups = group_by_code(jobs);
        sort_by_commit(&mut groups, |jobs| jobs[0].position.filter(|_| jobs[0].pull().is_none()));
        let mut slots: Vec<Slot> = (groups.into_iter().enumerate())
            .flat_map(|(code, jobs)| jobs.into_iter().map(move |job| Slot::new(job, code)))
            .collect();
        let crowds = outages::find(&slots, &rules.outage);
        for (slot, crowd) in slots.iter_mut().zip(crowds) {
            set_aside::apply(slot, crowd);
        }
        Self { lulls: lulls::find(&slots, rules), pace: Pace::of(&slots), slots, rules }
    }

    /// The job that a [`super::JobMark`] points at.
    pub fn job(&self, index: u32) -> &LaneJob {
        &self.slots[index as usize].job
    }

    pub fn set_aside(&self) -> impl Iterator<Item = (&LaneJob, &SetAside)> {
        self.slots.iter().flat_map(|slot| slot.set_aside.iter().map(|aside| (&slot.job, aside)))
    }
}

impl Slot {
    fn new(job: LaneJob, code: usize) -> Self {
        let none = RoaringBitmap::new;
        Self { job, code, set_aside: Vec::new(), excused: none(), fell_together: none() }
    }
}

/// A job whose commit is unknown stands alone.
fn group_by_code(jobs: Vec<LaneJob>) -> Vec<Vec<LaneJob>> {
    let mut groups: Vec<Vec<LaneJob>> = Vec::new();
    let mut places = HashMap::new();
    for job in jobs {
        let place = match &job.commit {
            Some(commit) => *places.entry((job.pull(), commit.clone())).or_insert(groups.len()),
            None => groups.len(),
        };
        match groups.get_mut(place) {
            Some(group) => group.push(job),
            None => groups.push(vec![job]),
        }
    }
    groups
}

/// Takes items in order of time. Those whose `position` git knows trade places until they are in
/// its order, and the rest stay where time put them.
pub fn sort_by_commit<T: Default>(items: &mut [T], position: impl Fn(&T) -> Option<u32>) {
    let places: Vec<usize> =
        (0..items.len()).filter(|&at| position(&items[at]).is_some()).collect();
    let mut known: Vec<T> = places.iter().map(|&at| std::mem::take(&mut items[at])).collect();
    known.sort_by_key(position);
    for (place, item) in places.into_iter().zip(known) {
        items[place] = item;
    }
}
