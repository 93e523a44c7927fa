//! What a catalog says, and for how long it has said it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Branch, CatalogId, CommitId, Target, TestName, TicketLink, Time};

/// One test, off on one target, now. The unit of triage.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Disable {
    pub branch: Branch,
    pub catalog: CatalogId,
    pub entry: Entry,
    pub since: Since,
    /// From when its failures count: the date of `since`, or an earlier one at which it was off before
    /// history was rewritten. Absent where a shallow clone hides when it began.
    pub off_since: Option<Time>,
    /// Tickets named on the entry, on a heading, or by the commit or pull request that began it.
    pub links: Vec<TicketLink>,
    /// The names that the test had earlier in this stretch.
    pub aliases: Vec<TestName>,
    /// When the test was last re-enabled on this target, if it has been off before.
    pub last_reenabled: Option<Time>,
}

impl Disable {
    pub fn key(&self) -> DisableKey {
        DisableKey {
            branch: self.branch.clone(),
            catalog: self.catalog.clone(),
            test: self.entry.test.clone(),
            target: self.entry.target.clone(),
        }
    }
}

/// Identifies a disable in a repository. It holds no commit or row id, since those differ between clones.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct DisableKey {
    pub branch: Branch,
    pub catalog: CatalogId,
    pub test: TestName,
    pub target: Target,
}

/// What one place in a file says about one test on one target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub test: TestName,
    pub matching: Matching,
    pub target: Target,
    pub kind: Kind,
    /// From the repository's root, with forward slashes.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The comments or reason text that apply to this target. Empty if there are none.
    pub reason: String,
    /// A comment above a run of entries, which may or may not be about this one.
    pub heading: Option<String>,
    pub group: Option<String>,
    pub tags: Vec<String>,
    /// Why the entry turns nothing off, if it does not.
    pub inert: Option<String>,
    /// Why the format itself marks the entry as deliberate, if it does.
    pub by_design: Option<String>,
    /// A report can show a pass although the entry kept the test from running.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passes_while_off: bool,
    /// Other entries of the same catalog that keep the test off on this target.
    pub blockers: Vec<Blocker>,
    pub source: SourceLines,
}

impl Entry {
    /// What tells it from the other entries of its catalog.
    pub fn key(&self) -> (TestName, Target) {
        (self.test.clone(), self.target.clone())
    }
}

keyword_type! { "snake_case",
    /// How an entry keeps a test from counting.
    Kind { Disabled, Unsupported, Requires, Xfail }
}

keyword_type! { "snake_case",
    /// How upstream compares an entry's `test` with the names in results.
    Matching {
        /// The whole name.
        Exact,
        /// The whole name, or any template instance of it (`Case - type`).
        Case,
        /// A GoogleTest glob over the whole name.
        Glob,
        /// A regular expression over the whole name.
        Regex,
        /// A regular expression that is anchored at its end only.
        Suffix,
        /// A regular expression that may match anywhere.
        Substring,
        /// A pytest node id with all that is under it: a folder, file, class, or test's parameters.
        Pytest,
        /// A pytest node id, with its parameters.
        PytestExact,
        /// A word for pytest's `-k`. After `FILE::` it holds in that file only.
        Keyword,
        /// A folder or module of pytest tests, at any depth.
        Path,
        /// The whole parameter of a pytest test that runs it.
        Parameter,
        /// A pytest node id from the repository's root, not from pytest's, with all that is under it.
        /// `*` stands for parameters that only a run can tell.
        NodeId,
        /// A GoogleTest test as its source names it: every instance, with or without `DISABLED_`.
        Gtest,
    }
}

impl Matching {
    pub fn is_pytest(self) -> bool {
        matches!(
            self,
            Self::Pytest
                | Self::PytestExact
                | Self::Keyword
                | Self::Path
                | Self::Parameter
                | Self::NodeId
        )
    }
}

/// Something else that keeps a test from running once its entry is gone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Blocker {
    pub why: String,
    /// The test or pattern and the target to lift as well, where the same catalog holds them.
    pub lift: Option<(TestName, Target)>,
}

/// Files that look like a skip list, and that no dialect reads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct UnreadList {
    pub files: Vec<String>,
    /// How many disables the settings find in them.
    pub disables: usize,
    /// YAML for `unskip.yaml`. Absent if no dialect fits.
    pub settings: Option<String>,
}

/// An excerpt of a catalog file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SourceLines {
    pub first_line: u32,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Commit {
    pub id: CommitId,
    /// The committer's date: authors' dates can be months older than the landing.
    pub at: Time,
    pub author: String,
    pub subject: String,
}

/// Where a stretch began.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Since {
    pub commit: Commit,
    /// The test was already off in the first version that could be read.
    pub at_least: bool,
}

/// An unbroken run of history in which a test was off on a target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Stretch {
    pub key: DisableKey,
    pub kind: Kind,
    pub since: Since,
    pub end: Option<End>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct End {
    pub commit: Commit,
    pub cause: EndCause,
}

keyword_type! { "snake_case",
    EndCause { Reenabled, TestRemoved }
}
