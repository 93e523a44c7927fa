//! What has been read from GitHub Actions, so that a sync resumes.

mod downloads;
mod runs;

pub use downloads::{DownloadRecord, LaneExclusions};
pub use runs::PageRecord;
