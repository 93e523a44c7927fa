//! What a reader found.

use unskip_model::{Attempt, CommitId, RepoName, Time};

/// The contents of one report or log.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// Absent if nothing in the file was recognised. For a log of several tools, the first.
    pub format: Option<Format>,
    pub attempts: Vec<Attempt>,
    /// Sentences about what was damaged, cut off or missing.
    pub warnings: Vec<String>,
    /// Every run in the file reached its end.
    pub complete: bool,
    /// The CI system or the scheduler says that it stopped the job.
    pub cancelled: bool,
    pub started_at: Option<Time>,
    /// The machine's name.
    pub runner: Option<String>,
    pub system: Option<System>,
    /// The regular expressions that an echoed `ctest` command excluded, one per alternative.
    pub exclusions: Vec<String>,
    /// One item per device that `rocminfo` or `hipInfo` printed.
    pub gpus: Vec<String>,
    /// What `actions/checkout` checked out, in order.
    pub checkouts: Vec<Checkout>,
    /// Errors that Actions raised, and lines outside any test that match a watched pattern.
    pub job_errors: Vec<String>,
    /// A test program was told by name which tests to run, so they had no others before them.
    pub picked_by_name: bool,
    /// Where a log shows a test program's run, how many attempts had come by the end of each.
    pub process_ends: Vec<usize>,
    /// Identifies the text, however it was encoded or packed.
    pub digest: [u8; 32],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Format {
    #[strum(to_string = "CTest log")]
    CtestLog,
    #[strum(to_string = "GoogleTest log")]
    GtestLog,
    #[strum(to_string = "lit log")]
    LitLog,
    #[strum(to_string = "pytest log")]
    PytestLog,
    #[strum(to_string = "Catch2 log")]
    Catch2Log,
    #[strum(to_string = "CTest LastTest.log")]
    CtestLastTest,
    #[strum(to_string = "JUnit XML")]
    Junit,
    #[strum(to_string = "CTest Test.xml")]
    CtestXml,
    #[strum(to_string = "Catch2 XML")]
    Catch2Xml,
    #[strum(to_string = "GoogleTest JSON")]
    GtestJson,
}

/// What a report shows of the operating system that it was made on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Windows,
    /// Linux with a GPU driver of its own.
    Linux,
    Wsl,
    /// Either of the last two, or macOS.
    Unix,
}

/// One repository that a CI job checked out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    pub repo: Option<RepoName>,
    pub commit: CommitId,
    /// Present if `commit` is GitHub's trial merge of a pull request.
    pub merge: Option<Merge>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Merge {
    pub head: CommitId,
    pub base: CommitId,
}
