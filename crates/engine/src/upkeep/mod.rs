//! Looking after the installation: backups, a health check and the log file.

mod backup;
mod doctor;
mod log;

pub use backup::{Backup, Restored, backup, restore};
pub(crate) use backup::{keep_backup, set_aside};
pub use doctor::{Check, Health, doctor};
pub(crate) use log::scrub_logs;
pub use log::{log_file, start_log};
