//! Which GPUs the `*_VISIBLE_DEVICES` variables leave to a program.

use super::{Gpu, Vendor};
use crate::Variables;

const ROCR: &str = "ROCR_VISIBLE_DEVICES";
const HIP: &str = "HIP_VISIBLE_DEVICES";
const CUDA: &str = "CUDA_VISIBLE_DEVICES";
pub(super) const SELECTING: [&str; 3] = [ROCR, HIP, CUDA];

impl Vendor {
    /// The one that limits a test to some of the GPUs that the user sees.
    pub(super) fn pinning_variable(self) -> &'static str {
        if self == Self::Amd { HIP } else { CUDA }
    }

    /// The variables that choose among this vendor's GPUs, in the order in which they apply.
    pub(super) fn selection(self, variables: &Variables) -> [Option<(&'static str, &str)>; 2] {
        let get = |name| Some((name, variables.get(name)?));
        if self == Self::Amd { [get(ROCR), get(HIP).or(get(CUDA))] } else { [None, get(CUDA)] }
    }

    pub(super) fn visible(self, gpus: &[Gpu], variables: &Variables) -> Vec<Gpu> {
        let [first, second] = self.selection(variables).map(|it| Some(it?.1));
        let mut gpus = listed(gpus, first);
        if self == Self::Amd {
            // HIP counts again from 0 among those that ROCr leaves.
            gpus.iter_mut().enumerate().for_each(|(index, gpu)| gpu.selector = index.to_string());
        }
        listed(&gpus, second)
    }
}

/// As the runtimes do it: the list ends at the first item that names no further device.
fn listed(gpus: &[Gpu], list: Option<&str>) -> Vec<Gpu> {
    let Some(list) = list else { return gpus.to_vec() };
    // Where the tool does not give an id, the device is known only if all are alike.
    let alike = gpus.first().filter(|first| gpus.iter().all(|it| it.model == first.model));
    let has_ids = gpus.iter().any(|gpu| gpu.selector.starts_with("GPU-"));
    let mut seen = Vec::new();
    let named = |item| {
        let found = match str::parse::<usize>(item) {
            _ if seen.contains(&item) => None,
            Ok(index) => gpus.get(index),
            Err(_) if item.starts_with("GPU-") && has_ids => {
                gpus.iter().find(|gpu| gpu.selector.starts_with(item))
            }
            Err(_) if item.starts_with("GPU-") || item.starts_with("MIG-") => alike,
            Err(_) => None,
        };
        seen.push(item);
        Some(Gpu { selector: item.to_owned(), ..found?.clone() })
    };
    list.split(',').map(str::trim).map_while(named).collect()
}
