//! What can go wrong in one step of a sync. GitHub's errors stay apart, since some end the whole sync.

use unskip_remote::github;

use crate::Error;

pub(super) type Step<T> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) enum Failure {
    GitHub(#[from] github::Error),
    Other(#[from] Error),
}

impl Failure {
    /// Whether every other request would fail in the same way.
    pub fn stops_everything(&self) -> bool {
        use github::Error::*;
        matches!(
            self,
            Self::GitHub(
                NoToken { .. }
                    | BadToken { .. }
                    | Unreachable { .. }
                    | RateLimited { .. }
                    | Reserved { .. }
                    | Disk(_)
            )
        )
    }

    /// How long until the sync can go on, if it has only reached the reserve.
    pub fn pause_seconds(&self) -> Option<u64> {
        match self {
            Self::GitHub(github::Error::Reserved { seconds }) => Some(*seconds),
            _ => None,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::GitHub(error) => error.into(),
            Failure::Other(error) => error,
        }
    }
}

impl From<unskip_store::Error> for Failure {
    fn from(error: unskip_store::Error) -> Self {
        Self::Other(error.into())
    }
}

impl From<unskip_git::Error> for Failure {
    fn from(error: unskip_git::Error) -> Self {
        Self::Other(error.into())
    }
}
