//! Which GPUs a trial uses, and which of them each test sees.

use super::{Demands, Gpu, Host};
use crate::{Error, Result, Variables};

pub(crate) struct Bench {
    pub gpus: Vec<Gpu>,
    /// Other GPUs of the same vendor have to be hidden from tests.
    partial: bool,
}

/// The GPUs that a test is limited to. With none, it sees what the user would.
#[derive(Default)]
pub(crate) struct Slot(Vec<Gpu>);

impl Bench {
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

    /// Whether a test's own variables, from CTest, choose its devices.
    pub fn is_overridden(&self, own: &Variables, inherited: &Variables) -> bool {
        overrides(&self.gpus, own, inherited)
    }
}

impl Slot {
    pub fn apply(&self, own: &mut Variables, inherited: &Variables) {
        if let Some(first) = self.0.first().filter(|_| !overrides(&self.0, own, inherited)) {
            let selectors: Vec<_> = self.0.iter().map(|gpu| gpu.selector.as_str()).collect();
            own.set(first.vendor.selecting_variables()[0], &selectors.join(","));
        }
    }
}

fn overrides(gpus: &[Gpu], own: &Variables, inherited: &Variables) -> bool {
    gpus.first().is_some_and(|gpu| gpu.vendor.visible(own) != gpu.vendor.visible(inherited))
}
