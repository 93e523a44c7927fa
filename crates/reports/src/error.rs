//! Why a file could not be read at all. Lesser damage is a warning in its report.

use std::io;

use crate::limits;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("its compressed data is corrupt ({0})")]
    Corrupt(String),
    #[error("it expands to more than the limit of {} GiB", limits::EXPANDED_BYTES >> 30)]
    TooLarge,
    #[error("it holds more than the limit of {} files", limits::ZIP_MEMBERS)]
    TooManyMembers,
    #[error("it holds more than the limit of {} attempts", limits::ATTEMPTS)]
    TooManyAttempts,
    #[error("its elements nest deeper than the limit of {}", limits::DEPTH)]
    TooDeep,
    #[error(
        "it shows no report or log of a known format within the limit of {} MiB or {} lines",
        limits::UNRECOGNISED_BYTES >> 20,
        limits::UNRECOGNISED_LINES
    )]
    Unrecognised,
    #[error("it is {0}, which has to be unpacked first")]
    Packed(&'static str),
}

impl From<zip::result::ZipError> for Error {
    fn from(error: zip::result::ZipError) -> Self {
        match error {
            zip::result::ZipError::Io(error) => Self::Io(error),
            other => Self::Corrupt(other.to_string()),
        }
    }
}
