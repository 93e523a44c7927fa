//! How vendors spell GPUs and platforms. The rules ask here, and know no vendor themselves.

use std::{collections::BTreeSet, fmt};

use regex::regex;
use unskip_model::{Job, Target};

/// One GPU (`gfx942`) or a family of them (`gfx94X`, `gfx11`). An `X` stands for any further digits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family(String);

impl Family {
    pub fn named_in(text: &str) -> impl Iterator<Item = Self> {
        let names = regex!(
            r"(?i)gfx-?(?:(?<family>[0-9]{1,3})x|(?<gpu>(?:1[0-9]|[6-9])[0-9][0-9a-f])|(?<few>[0-9]+))"
        );
        names.captures_iter(text).filter_map(|name| match name.name("gpu") {
            Some(gpu) => Some(Self(gpu.as_str().to_lowercase())),
            None => Some(Self(format!("{}X", name.name("family").or(name.name("few"))?.as_str()))),
        })
    }

    /// Whether a target may be of any family, so that reasons and failures say which it needs.
    pub(crate) fn is_left_open_by(target: &Target) -> bool {
        !target.starts_with("nvidia") && Self::named_in(target).next().is_none()
    }

    /// Whether every GPU that `other` may be is one of these.
    pub fn covers(&self, other: &Self) -> bool {
        self.0.strip_suffix('X').map_or(self == other, |start| other.0.starts_with(start))
    }

    /// Whether some GPU is of both.
    pub fn meets(&self, other: &Self) -> bool {
        self.covers(other) || other.covers(self)
    }

    /// Those that a disable's reason names, but for clauses about other targets.
    pub(crate) fn in_reason(reason: &str, target: &Target) -> BTreeSet<Self> {
        let platform = regex!(r"\b(?:amd|nvidia)_(?:linux|windows|wsl)\b");
        let applies = |clause: &&str| {
            let mut platforms = platform.find_iter(clause).peekable();
            platforms.peek().is_none() || platforms.any(|name| name.as_str() == target.as_str())
        };
        regex!(r"[;\n]|\.\s").split(reason).filter(applies).flat_map(Self::named_in).collect()
    }

    /// What a job may have run on: the devices that it reported, else what its lane says.
    pub(crate) fn of_job(job: &Job) -> BTreeSet<Self> {
        let lane = Self::of_lane(job);
        let devices: BTreeSet<_> = job.gpus.iter().flat_map(|gpu| Self::named_in(gpu)).collect();
        // A runner may also hold an integrated GPU, which its lane does not test.
        let in_lane = |device: &Self| lane.as_ref().is_some_and(|lane| lane.covers(device));
        if devices.iter().any(in_lane) {
            devices.into_iter().filter(in_lane).collect()
        } else if devices.is_empty() {
            lane.into_iter().collect()
        } else {
            devices
        }
    }

    pub(crate) fn of_lane(job: &Job) -> Option<Self> {
        let lane = job.lane.as_ref()?;
        let family = lane.family.as_deref().unwrap_or_default();
        Self::named_in(&lane.target).chain(Self::named_in(family)).next()
    }

    /// Whether a job that may have run on any of `devices` surely ran on this family.
    pub(crate) fn covers_all(&self, devices: &BTreeSet<Self>) -> bool {
        !devices.is_empty() && devices.iter().all(|device| self.covers(device))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gfx{}", self.0)
    }
}
