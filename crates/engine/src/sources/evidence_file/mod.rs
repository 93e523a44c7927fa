//! A job of `unskip run` on its way into the database.

mod build_record;
mod file;
mod keeper;

pub use self::file::{EvidenceFile, is_evidence, read_evidence};
pub(crate) use self::{
    build_record::{BuildRecord, WhyNoCommit},
    file::record_evidence,
    keeper::{Keeper, Place, Waiting, store_waiting_jobs},
};
