//! What reading the history of a catalog finds.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Branch, CatalogId, Commit, DisableKey, End, Entry, Kind, Since, Target, TestName, Time,
};

/// Everything known about one catalog of one branch.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CatalogHistory {
    pub stretches: Vec<StretchRecord>,
    /// Every test that is named at the head.
    pub tests: Vec<TestName>,
    pub unreadable: Vec<Unreadable>,
    pub faults: Vec<Fault>,
}

/// A file that does not parse at the head.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unreadable {
    pub file: String,
    /// With the file and line.
    pub message: String,
    /// No version of it has parsed yet.
    pub from_the_start: bool,
}

/// A version of a file that did not parse.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Fault {
    pub commit: Commit,
    pub file: String,
    pub line: u32,
    pub cause: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StretchRecord {
    pub catalog: CatalogId,
    pub test: TestName,
    pub target: Target,
    pub kind: Kind,
    /// A commit that was rewritten has the date that it had before, here and at the end.
    pub since: Since,
    /// Set if the test was off before `since` in a history that has been replaced.
    pub earlier_start: Option<Time>,
    /// A shallow clone hides when it began.
    pub is_cut_off: bool,
    /// Oldest first.
    pub renames: Vec<Rename>,
    pub state: StretchState,
    pub wiped: Option<Wiped>,
    /// Once it has ended, what its entry said.
    pub last_reason: Option<String>,
}

impl StretchRecord {
    pub fn key(&self, branch: &Branch) -> DisableKey {
        let (catalog, test, target) =
            (self.catalog.clone(), self.test.clone(), self.target.clone());
        DisableKey { branch: branch.clone(), catalog, test, target }
    }

    /// From when a failure may be this stretch's. Absent if any may be.
    pub fn off_since(&self) -> Option<Time> {
        (!self.is_cut_off).then(|| self.earlier_start.unwrap_or(self.since.commit.at))
    }

    pub fn end(&self) -> Option<&End> {
        match &self.state {
            StretchState::Present(_) => None,
            StretchState::Ended(end) => Some(end),
        }
    }
}

/// A stretch ended with its file emptied or its test gone, which may be an accident. This is what
/// it needs to go on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wiped {
    /// Its file is still there, and has lost all its entries.
    #[serde(default)]
    pub is_file_emptied: bool,
    pub former_heading: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StretchState {
    Present(Box<Present>),
    Ended(End),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Present {
    pub entry: Entry,
    /// The heading that it had in a file which it has since left.
    pub former_heading: Option<String>,
    /// The file that does not parse and may still hold it. `entry` is then the last one read.
    pub held_by: Option<String>,
    pub last_reenabled: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub from: TestName,
    pub commit: Commit,
}
