//! The ways in which a request to GitHub fails. None holds a token or a signed address.

use crate::credentials::TokenSource;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("there is no GitHub token for {host}")]
    NoToken { host: String, variable: &'static str },
    #[error("{host} does not accept the GitHub token from {from}")]
    BadToken { host: String, from: TokenSource },
    #[error("cannot reach {host}: {cause}")]
    Unreachable { host: String, cause: String },
    /// The request was sent, and may have taken effect.
    #[error("the reply from {host} did not arrive: {cause}")]
    Interrupted { host: String, cause: String },
    #[error("GitHub's rate limit is used up for the next {} min", seconds.div_ceil(60).max(1))]
    RateLimited { seconds: u64 },
    #[error("GitHub answered {status} for {path}: {message}")]
    Status {
        status: u16,
        path: String,
        message: String,
        /// The permissions that the endpoint asks of a fine-grained token.
        needs: Option<String>,
    },
    #[error("the reply for {path} is not what GitHub's API sends: {cause}")]
    Unexpected { path: String, cause: String },
    #[error("a download cannot be saved: {0}")]
    Disk(String),
}

impl Error {
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }

    /// Whether asking again may help. For a write, it means that the outcome is unknown.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Interrupted { .. } | Self::Status { status: 500.., .. })
    }

    /// Keeps only the innermost cause, since the outer ones quote the address.
    pub(super) fn network(host: &str, error: &(dyn std::error::Error + 'static)) -> Self {
        let chain = || std::iter::successors(Some(error), |error| error.source());
        let never_sent = chain()
            .filter_map(|error| error.downcast_ref::<reqwest::Error>())
            .any(reqwest::Error::is_connect);
        let host = host.to_owned();
        let cause = chain()
            .filter(|error| !error.is::<reqwest::Error>())
            .last()
            .map_or_else(|| "the connection failed".to_owned(), ToString::to_string);
        if never_sent {
            Self::Unreachable { host, cause }
        } else {
            Self::Interrupted { host, cause }
        }
    }
}
