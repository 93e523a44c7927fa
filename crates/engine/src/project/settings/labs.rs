//! The settings section `labs`.

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use ts_rs::TS;
use unskip_model::{CatalogId, Target};
use unskip_runner::Source;

/// What `--on` calls the project's CI, and so no lab's name.
pub const CI: &str = "ci";

/// A machine or a cluster that has a build of the tests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct LabSettings {
    /// The name to give `--on`: letters, digits, `.`, `_` and `-`. It cannot be `ci`.
    pub name: String,
    /// The catalog's target that it stands for.
    pub target: Target,
    /// A host of the user's ssh configuration, which needs a POSIX shell. Without it, this machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ssh: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slurm: Option<SlurmSettings>,
    /// An image for podman or docker, in which the tests run. Podman is tried first. The build is
    /// mounted if the host has it. Otherwise the image's own build is used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub container: Option<String>,
    /// Shell lines that run before each job, outside any container. They run in `sh` on the node,
    /// so make them quick when nothing has changed. Without a container, tests get what they
    /// export.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    /// A test program, a folder of programs or of pytest's or lit's tests, or the pytest, lit or
    /// Python to use. Either this or `ctest_dir` is required.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bin: Option<String>,
    /// In place of `bin`, a build folder whose tests CTest lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ctest_dir: Option<String>,
    /// A shell command that prints the build's commit. Without it, the one that the build recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The test program's catalog, where each program has its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<CatalogId>,
    /// Where Unskip keeps its program and its jobs there. All nodes of a cluster must see it. Over
    /// ssh, `~/.cache/unskip` by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dir: Option<String>,
}

/// Most are `sbatch`'s options of the same names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct SlurmSettings {
    /// The value for `sbatch --partition`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition: Option<String>,
    /// The value for `sbatch --gres`, such as `gpu:1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gres: Option<String>,
    /// The value for `sbatch --constraint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraint: Option<String>,
    /// The value for `sbatch --account`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    /// The longest time limit to ask for. Without it, the limit is the job's budget, plus
    /// `run.timeout_seconds`, plus 60 minutes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minutes: Option<u32>,
    /// The most tasks of one job array. 4 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<u32>,
}

impl LabSettings {
    /// Where its tests are, as the lab spells it.
    pub fn source(&self) -> Source {
        match &self.ctest_dir {
            Some(dir) => Source::Ctest { dir: dir.into(), configuration: None },
            None => Source::Binaries { paths: self.bin.iter().map(Into::into).collect() },
        }
    }

    /// What is wrong with it, if anything is.
    pub(crate) fn fault(&self) -> Option<String> {
        let Self { name, ssh, container, setup, bin, ctest_dir, commit, dir, .. } = self;
        // It names a folder on the lab.
        let is_plain = name.starts_with(|it: char| it.is_ascii_alphanumeric())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it));
        // ssh and podman would take it for an option.
        let is_no_name = |it: &String| it.starts_with('-') || it.contains(char::is_whitespace);
        let mut texts = [ssh, container, setup, bin, ctest_dir, commit, dir].into_iter().flatten();
        let slurm = self.slurm.clone().unwrap_or_default();
        let fault = if !is_plain {
            "needs a name of letters, digits, `.`, `_` and `-`"
        } else if name == CI {
            "needs another name, since that one means the project's CI"
        } else if self.target.trim().is_empty() || texts.any(|it| it.trim().is_empty()) {
            "has an empty value"
        } else if bin.is_some() == ctest_dir.is_some() {
            "needs either `bin` or `ctest_dir`"
        } else if ssh.as_ref().is_some_and(is_no_name) {
            "needs only a host's name as `ssh`. Put options in your ssh configuration"
        } else if container.as_ref().is_some_and(is_no_name) {
            "needs only an image's name as `container`"
        } else if [slurm.minutes, slurm.tasks].contains(&Some(0)) {
            "needs at least 1 as `slurm.minutes` and `slurm.tasks`"
        } else {
            return None;
        };
        Some(format!("the lab `{name}` {fault}"))
    }
}

pub(super) fn checked<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<LabSettings>, D::Error> {
    let labs = Option::<Vec<LabSettings>>::deserialize(input)?.unwrap_or_default();
    for (at, lab) in labs.iter().enumerate() {
        let is_twin = labs[..at].iter().any(|it| it.name.eq_ignore_ascii_case(&lab.name));
        let twin = || is_twin.then(|| format!("two labs are named `{}`", lab.name));
        if let Some(fault) = lab.fault().or_else(twin) {
            return Err(D::Error::custom(fault));
        }
    }
    Ok(labs)
}
