//! The ways in which a request to Jira fails. None holds a token.

use crate::credentials::TokenSource;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("{host} is Jira Cloud, which needs the account's email address beside its token")]
    NoEmail { host: String },
    #[error("{host} does not accept the Jira token from {from}: it is wrong or has expired")]
    BadToken { host: String, from: TokenSource },
    #[error("{host} has locked the account behind a CAPTCHA after failed logins")]
    Captcha { host: String },
    #[error("{host} answered with a sign-on page or another web page, not with Jira's API")]
    SignOnPage { host: String },
    #[error("cannot reach {host}: {cause}")]
    Unreachable { host: String, cause: String },
    /// The request was sent, and may have taken effect.
    #[error("the reply from {host} did not arrive: {cause}")]
    Interrupted { host: String, cause: String },
    #[error("{host} is limiting requests, and asks for a pause of {seconds} s")]
    RateLimited { host: String, seconds: u64 },
    #[error("{host} answered {status}: {message}")]
    Status { host: String, status: u16, message: String },
    #[error("the reply from {host} is not what Jira's API sends: {cause}")]
    Unexpected { host: String, cause: String },
}

impl Error {
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }

    /// Whether a write that failed in this way may have happened all the same.
    pub fn leaves_doubt(&self) -> bool {
        matches!(
            self,
            Self::Interrupted { .. } | Self::Unexpected { .. } | Self::Status { status: 500.., .. }
        )
    }
}
