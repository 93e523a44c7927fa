//! Which GPUs a trial uses, and which of them each test sees.

use std::collections::VecDeque;

use super::{Demands, Gpu, Host};
use crate::{Error, Result, Variables, discover::Test};

pub(crate) struct GpuChoice {
    pub gpus: Vec<Gpu>,
    /// Other GPUs of the same vendor have to be hidden from tests.
    partial: bool,
}

/// The GPUs that a test is limited to. With none, it sees what the user would.
#[derive(Default)]
pub(crate) struct Slot(Vec<Gpu>);

impl GpuChoice {
    /// Unless some are `asked` for: the first that suits the target, and all of the same model.
    pub fn choose(host: &Host, demands: &Demands, asked: &[usize]) -> Result<Self> {
        let all = host.gpus.as_deref().unwrap_or_default();
        if let Some(&index) = asked.iter().find(|&&index| index >= all.len()) {
            return Err(Error::NoSuchGpu { index, found: all.len() });
        }
        let first = all.iter().find(|gpu| demands.suits(gpu)).or(all.first());
        let wanted = |(index, gpu): &(usize, &Gpu)| match asked {
            [] => first.is_some_and(|first| first.model == gpu.model),
            _ => asked.contains(index),
        };
        let gpus: Vec<_> = all.iter().enumerate().filter(wanted).map(|it| it.1.clone()).collect();
        let of_vendor = |own: &Gpu| all.iter().filter(|gpu| gpu.vendor == own.vendor).count();
        Ok(Self { partial: gpus.first().is_some_and(|gpu| of_vendor(gpu) > gpus.len()), gpus })
    }

    pub fn whole(&self) -> Slot {
        Slot(if self.partial { self.gpus.clone() } else { Vec::new() })
    }

    pub fn one_each(&self) -> impl Iterator<Item = Slot> {
        self.gpus.iter().map(|gpu| Slot(vec![gpu.clone()]))
    }

    /// The tests that run side by side, each on one GPU, and those that run afterwards with all.
    pub fn share_out<'a>(
        &self,
        tests: &'a [Test],
        inherited: &Variables,
    ) -> (VecDeque<&'a Test>, VecDeque<&'a Test>) {
        let (shared, alone): (VecDeque<_>, _) =
            tests.iter().partition(|test| !test.alone && !self.is_overridden(test, inherited));
        if self.gpus.len() < 2 || shared.len() < 2 {
            return (VecDeque::new(), tests.iter().collect());
        }
        (shared, alone)
    }

    /// Whether a test's own variables, from CTest, choose its devices.
    pub fn is_overridden(&self, test: &Test, inherited: &Variables) -> bool {
        overrides(&self.gpus, &test.variables(), inherited)
    }
}

impl Slot {
    pub fn apply(&self, own: &mut Variables, inherited: &Variables) {
        if let Some(first) = self.0.first().filter(|_| !overrides(&self.0, own, inherited)) {
            let selectors: Vec<_> = self.0.iter().map(|gpu| gpu.selector.as_str()).collect();
            own.set(first.vendor.pinning_variable(), &selectors.join(","));
        }
    }
}

fn overrides(gpus: &[Gpu], own: &Variables, inherited: &Variables) -> bool {
    gpus.first().is_some_and(|gpu| gpu.vendor.selection(own) != gpu.vendor.selection(inherited))
}
