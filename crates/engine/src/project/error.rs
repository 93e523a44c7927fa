//! The one error that the window and the command line report.

use std::{io, path::Path};

use serde::Serialize;
use ts_rs::TS;
use unskip_secrets::scrub;
use unskip_triage::states::BadSignature;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and the next step where there is one.
#[derive(Debug, Clone, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "Problem")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ProblemKind")]
pub enum ErrorKind {
    /// The request was understood, and the answer is no.
    Refused,
    /// Bad usage or input.
    Input,
    /// The input can be read in more than one way, and the caller must say which.
    Ambiguous,
    /// Git, GitHub, Jira, the disk or the database failed.
    Source,
    Cancelled,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: scrub(&message.into()).into_owned(), hint: None }
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Source, message)
    }

    /// Tells a library's error together with its causes.
    pub fn caused_by(kind: ErrorKind, error: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(Some(error), |error| error.source());
        Self::new(kind, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }

    pub fn reading(path: &Path, error: &io::Error) -> Self {
        Self::input(format!("cannot read {}: {error}", path.display()))
    }

    pub fn writing(path: &Path, error: &io::Error) -> Self {
        Self::unavailable(format!("cannot write {}: {error}", path.display()))
    }

    pub(crate) fn damaged_database(message: String) -> Self {
        Self::unavailable(message).with_hint(
            "The file has been left as it is. `unskip restore` goes back to the copy that `sync` \
             keeps, or to a backup that you name.",
        )
    }

    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(scrub(&hint.into()).into_owned()), ..self }
    }
}

impl From<unskip_store::Error> for Error {
    fn from(error: unskip_store::Error) -> Self {
        let reported = Self::caused_by(ErrorKind::Source, &error);
        match error {
            unskip_store::Error::TooNew { .. } => {
                reported.with_hint("Upgrade Unskip. The file has not been touched.")
            }
            unskip_store::Error::Damaged(_) => Self::damaged_database(reported.message),
            unskip_store::Error::DiskFull | unskip_store::Error::DiskFailed(_) => {
                reported.with_hint("Free some space and try again. Nothing stored was lost.")
            }
            _ => reported,
        }
    }
}

impl From<unskip_git::Error> for Error {
    fn from(error: unskip_git::Error) -> Self {
        use ErrorKind::{Input, Refused, Source};
        use unskip_git::Error as Git;

        let (kind, hint) = match error {
            Git::NotARepository(_) => (Input, "Choose a git checkout, or try `unskip demo`."),
            Git::Start(_) => (Source, "Install git, and make sure that it is on the PATH."),
            Git::NoIdentity => (Input, "Set user.name and user.email with `git config`."),
            Git::BranchMoved(_) => (Refused, "Run `unskip sync` and try again."),
            Git::BlobsNotFetched(_) => (Source, "Run `unskip sync` once without --offline."),
            Git::BadBranchName(_) | Git::TooLarge(_) => return Self::caused_by(Input, &error),
            _ => return Self::caused_by(Source, &error),
        };
        Self::caused_by(kind, &error).with_hint(hint)
    }
}

impl From<BadSignature> for Error {
    fn from(error: BadSignature) -> Self {
        Self::input(error.to_string())
            .with_hint("Correct it under `results.infrastructure` in the settings.")
    }
}
