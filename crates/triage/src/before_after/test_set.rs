//! The tests that ran with an attempt. One of them may be what makes it fail.

use std::{collections::BTreeSet, rc::Rc};

use unskip_model::TestName;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestSet {
    Suite,
    /// All that were picked by name, itself included.
    Picked(Rc<BTreeSet<TestName>>),
}

impl TestSet {
    pub fn only(test: &TestName) -> Self {
        Self::Picked(Rc::new([test.clone()].into()))
    }

    fn is_alone(&self) -> bool {
        matches!(self, Self::Picked(tests) if tests.len() == 1)
    }

    /// Whether a pass with these tells anything about a failure with `those`.
    pub(super) fn stands_for(&self, those: &Self) -> bool {
        match (self, those) {
            _ if those.is_alone() => self == those,
            (Self::Suite, _) => true,
            (Self::Picked(_), Self::Suite) => false,
            // A crash keeps the later tests from running.
            (Self::Picked(these), Self::Picked(those)) => these.is_superset(those),
        }
    }

    pub(super) fn in_words(&self) -> &'static str {
        match self {
            Self::Suite => "in its suite",
            _ if self.is_alone() => "alone",
            Self::Picked(_) => "with the same other tests",
        }
    }
}
