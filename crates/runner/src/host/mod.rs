//! The machine, and whether it is what a target says.

mod choice;
mod device;
mod tools;
mod visible;

use std::fs;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::device::DeviceCheck;
pub(crate) use self::{
    choice::{GpuChoice, Slot},
    tools::Inventory,
};
use crate::Variables;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Host {
    pub name: Option<String>,
    pub platform: Platform,
    /// The distribution and kernel, where they can be read.
    pub os: Option<String>,
    /// Absent if no tool could say.
    pub gpus: Option<Vec<Gpu>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, strum::Display)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "HostPlatform")]
pub enum Platform {
    Linux,
    #[strum(to_string = "WSL")]
    Wsl,
    Windows,
    #[strum(to_string = "neither Linux nor Windows")]
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Gpu {
    pub vendor: Vendor,
    /// What jobs call it: `gfx942`, `NVIDIA H100 80GB HBM3`.
    pub model: String,
    /// The name that it is sold under, where that differs.
    pub product: Option<String>,
    pub driver: Option<String>,
    pub runtime: Option<String>,
    /// What selects it in its vendor's list of visible devices.
    pub selector: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "GpuVendor")]
pub enum Vendor {
    Amd,
    Nvidia,
}

impl Host {
    pub(crate) fn detect(variables: &Variables, gpus: Option<Vec<Gpu>>) -> Self {
        let read = |path| Some(fs::read_to_string(path).ok()?.trim().to_owned());
        let variable = |name| variables.get(name).filter(|it| !it.is_empty()).map(str::to_owned);
        let kernel = read("/proc/sys/kernel/osrelease");
        let is_wsl = kernel.as_ref().is_some_and(|it| it.to_lowercase().contains("microsoft"));
        let platform = match std::env::consts::OS {
            "linux" if is_wsl => Platform::Wsl,
            "linux" => Platform::Linux,
            "windows" => Platform::Windows,
            _ => Platform::Other,
        };
        let distribution = read("/etc/os-release").and_then(|text| {
            let name = text.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?;
            Some(name.trim_matches('"').to_owned())
        });
        let os: Vec<_> = distribution.into_iter().chain(kernel).collect();
        Self {
            // In a CI container the host name is new each time, and would count as another machine.
            name: variable("RUNNER_NAME")
                .or_else(|| read("/proc/sys/kernel/hostname"))
                .or_else(|| variable("COMPUTERNAME")),
            platform,
            os: (!os.is_empty()).then(|| os.join(", ")),
            gpus,
        }
    }
}

/// What a target's name asks of a machine. A word that means nothing here asks nothing.
#[derive(Default)]
pub struct Demands {
    pub platform: Option<Platform>,
    vendor: Option<Vendor>,
    /// `gfx942`, or with an `x` for any further digits, `gfx94x`.
    model: Option<String>,
    pub sanitizer: bool,
}

impl Demands {
    pub fn of(target: &str) -> Self {
        let mut demands = Self::default();
        for word in target.to_lowercase().split(|it: char| !it.is_ascii_alphanumeric()) {
            match word {
                "linux" => demands.platform = Some(Platform::Linux),
                "wsl" => demands.platform = Some(Platform::Wsl),
                "windows" => demands.platform = Some(Platform::Windows),
                "amd" | "amdgcnspirv" => demands.vendor = Some(Vendor::Amd),
                "nvidia" => demands.vendor = Some(Vendor::Nvidia),
                "asan" | "tsan" => demands.sanitizer = true,
                _ if word.starts_with("gfx") => {
                    demands.vendor = Some(Vendor::Amd);
                    demands.model = Some(word.to_owned());
                }
                _ => {}
            }
        }
        demands
    }

    fn suits(&self, gpu: &Gpu) -> bool {
        self.accepts(gpu.vendor, &gpu.model)
    }

    pub fn accepts(&self, vendor: Vendor, model: &str) -> bool {
        let is_model = |wanted: &String| {
            wanted.strip_suffix('x').map_or(wanted == model, |family| model.starts_with(family))
        };
        self.vendor.is_none_or(|wanted| wanted == vendor)
            && self.model.as_ref().is_none_or(is_model)
    }

    /// What is known to be otherwise. A missing GPU is a matter for the [`DeviceCheck`].
    pub(crate) fn contradiction(&self, host: &Host, in_use: &[Gpu]) -> Option<String> {
        if self.platform.is_some_and(|platform| platform != host.platform) {
            return Some(format!("this machine runs {}", host.platform));
        }
        in_use.iter().find(|gpu| !self.suits(gpu)).map(|gpu| format!("the GPU is {}", gpu.model))
    }
}
