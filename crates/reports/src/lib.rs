//! Reads test reports and console logs into attempts.
//!
//! Every reader streams, and works out its format from the content. Where the bytes leave room
//! for doubt, a reader gives up a pass rather than invent one.

mod clock;
mod console;
mod endings;
mod error;
mod excerpt;
mod facts;
mod folders;
mod gtest_json;
mod gtest_line;
mod gtest_record;
mod held;
pub mod limits;
mod output;
mod pytest_line;
mod reader;
mod report;
mod signature;
mod sink;
mod skim;
mod skips;
mod status;
mod suites;
mod text;
mod xml;

pub use error::Error;
pub use folders::DottedFolders;
pub use output::Output;
pub use pytest_line::name as pytest_name;
pub use reader::{Reader, is_gzip, is_zip, read};
pub use report::{Checkout, Format, Merge, Report, System};
pub use signature::signature;
pub use sink::BREAKS_OFF;
pub use skim::shows_no_format;
pub use skips::SkipMarkers;
pub use status::exit_outcome;
pub use suites::SuiteNames;

/// Stored with each job. Raise it when the same bytes would give other attempts.
pub const READER_VERSION: u32 = 2;
