//! Which of a job's failures states leave out, once triagers have had their say.

use roaring::RoaringBitmap;

use super::{Cause, TestId, outages::Crowd, timeline::Slot};

/// The failures of one job that share a cause.
#[derive(Debug, Clone, PartialEq)]
pub struct SetAside {
    pub cause: Cause,
    /// It follows "set aside because".
    pub why: String,
    pub tests: RoaringBitmap,
    /// More with this cause, which a triager ruled to count.
    pub overruled: RoaringBitmap,
}

/// A triager's word on a job's failures.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    /// Absent for all of them.
    pub test: Option<TestId>,
    pub set_aside: bool,
    pub why: String,
}

pub(super) fn apply(slot: &mut Slot, crowd: Option<Crowd>) {
    let Slot { job, set_aside, excused, fell_together, .. } = slot;
    let failures = || &job.failed | &job.mixed;
    let mut found = Found { set_aside, excused };
    for excuse in &job.excuses {
        found.add(excuse.cause, excuse.why.clone(), excuse.tests.iter().collect());
    }
    match crowd {
        Some(Crowd::Outage { surprises, tests, typical }) => {
            let why = format!(
                "{surprises} of the job's {tests} tests failed unexpectedly, and a typical job around \
                 it fails {typical}"
            );
            found.add(Cause::Outage, why, failures());
        }
        Some(Crowd::MassRegression { tests }) => *fell_together = tests,
        None => {}
    }
    for ruling in &job.rulings {
        let tests = ruling.test.map_or_else(failures, |test| RoaringBitmap::from([test]));
        if ruling.set_aside {
            found.restore(&tests);
            found.add(Cause::Triager, ruling.why.clone(), tests);
        } else {
            found.overrule(&tests);
        }
    }
}

struct Found<'a> {
    set_aside: &'a mut Vec<SetAside>,
    excused: &'a mut RoaringBitmap,
}

impl Found<'_> {
    /// A test keeps the first cause that was found for it.
    fn add(&mut self, cause: Cause, why: String, mut tests: RoaringBitmap) {
        tests -= &*self.excused;
        if !tests.is_empty() {
            *self.excused |= &tests;
            self.set_aside.push(SetAside { cause, why, tests, overruled: RoaringBitmap::new() });
        }
    }

    fn overrule(&mut self, tests: &RoaringBitmap) {
        *self.excused -= tests;
        for aside in self.set_aside.iter_mut() {
            aside.overruled |= &aside.tests & tests;
            aside.tests -= tests;
        }
    }

    fn restore(&mut self, tests: &RoaringBitmap) {
        for aside in self.set_aside.iter_mut() {
            aside.tests |= &aside.overruled & tests;
            aside.overruled -= tests;
            *self.excused |= &aside.tests;
        }
    }
}
