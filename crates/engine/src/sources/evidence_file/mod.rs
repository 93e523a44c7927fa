//! A job of `unskip run` on its way into the database.

mod build_record;
mod file;
mod saver;

pub use self::file::{EvidenceFile, is_evidence, read_evidence};
pub(crate) use self::{
    build_record::{BuildRecord, WhyNoCommit},
    file::record_evidence,
    saver::{JobSaver, Place, Waiting, store_waiting_jobs},
};
