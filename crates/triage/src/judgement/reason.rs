//! Why a job adds nothing to a claim.

use std::collections::BTreeSet;

use unskip_model::{Branch, CommitId, wording::list};

use super::Family;

/// Its text follows "it earns nothing:".
#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr, thiserror::Error)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    // These rule out a failure too.
    #[error("{0}")]
    WrongMachine(String),
    #[error("it tested a pull request or other code, not the branch")]
    OtherCode,
    #[error("commit {commit} is not on {1}", commit = .0.short())]
    OtherCommit(CommitId, Branch),
    #[error("its code is older than the disable")]
    BeforeDisable,
    #[error("its code is older than the re-enable")]
    BeforeReenable,
    #[error("the tests could see no GPU")]
    NoGpu,
    #[error("the GPU driver was not loaded")]
    NoDriver,
    #[error("the GPU was emulated")]
    EmulatedGpu,
    // The test did not plainly pass.
    #[error("a triager excused its failure")]
    Excused,
    #[error("its failure was set aside because {0}")]
    SetAside(String),
    #[error("the test skipped itself{}", in_brackets(.0))]
    Skipped(Option<String>),
    #[error("the test {}", not_started(.0))]
    DidNotRun(Option<String>),
    #[error("it passed, but another attempt could not start")]
    ThenCouldNotStart,
    #[error("the job was cancelled, or a part of its run was lost")]
    Cancelled,
    // It passed, but a part of the claim is not known to hold.
    #[error("the tested commit is unknown")]
    NoCommit,
    #[error("commit {commit} is not in this clone", commit = .0.short())]
    NotFetched(CommitId),
    #[error("commit {commit} is not on {1} in this clone", commit = .0.short())]
    NotOnBranch(CommitId, Branch),
    #[error("commit {commit} may be older than the catalog's change", commit = .0.short())]
    MayBeOlder(CommitId),
    #[error("its trial did not remove this entry")]
    NotLifted,
    #[error("the entries that its trial removed are unknown")]
    EditsUnknown,
    #[error("it is expected to fail, and a plain pass does not show that its entry held")]
    ExpectedToFail,
    #[error("its entry was in force, and then a pass does not show that it ran")]
    PassesWhileOff,
    #[error("a marked test in another file has the same name")]
    SharedName,
    #[error("no GPU tool showed a GPU")]
    UnknownGpu,
    #[error("a variable overrode the GPU's family")]
    OverriddenGpu,
    #[error("it needs several GPUs, and how many it had is unknown")]
    GpusNotCounted,
    #[error("it needs several GPUs, and had one")]
    OneGpu,
    #[error("it needs passes on {}; the GPU was {}", list(.needed), or_unknown(.had))]
    OtherGpu { needed: BTreeSet<Family>, had: BTreeSet<Family> },
    // It passed, and other jobs take that away.
    #[error("a later failure reset the proof")]
    LaterFailure,
    #[error("the test had already failed on this commit")]
    SameCodeFailed,
    #[error("the test had already failed on a newer commit")]
    NewerCodeFailed,
    #[error("no pass followed it within {days} days")]
    Lapsed { days: u32 },
}

impl Reason {
    /// Its name in JSON.
    pub fn keyword(&self) -> &'static str {
        self.into()
    }

    pub(super) fn rules_out_failures(&self) -> bool {
        use Reason::*;
        matches!(
            self,
            WrongMachine(_)
                | OtherCode
                | OtherCommit(..)
                | BeforeDisable
                | BeforeReenable
                | NoGpu
                | NoDriver
                | EmulatedGpu
        )
    }
}

fn in_brackets(words: &Option<String>) -> String {
    words.as_ref().map(|words| format!(" ({words})")).unwrap_or_default()
}

fn not_started(cause: &Option<String>) -> String {
    cause.as_ref().map_or("did not run".to_owned(), |cause| format!("could not start ({cause})"))
}

fn or_unknown(families: &BTreeSet<Family>) -> String {
    if families.is_empty() { "unknown".to_owned() } else { list(families) }
}
