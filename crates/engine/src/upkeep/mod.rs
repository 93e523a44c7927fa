//! Looking after the installation: backups, a health check and the log file.

mod backup;
mod copy;
mod doctor;
mod files;
mod generations;
mod log;
mod restore;

pub use backup::{Backup, backup};
pub(crate) use copy::{WorkingCopy, set_aside};
pub use doctor::{Check, Health, doctor};
pub use files::write_file;
pub(crate) use generations::{
    fuller_generations, generations, keep_backup, needs_recovery, recover,
};
pub(crate) use log::scrub_logs;
pub use log::{log_file, start_log};
pub use restore::{Restored, restore};
