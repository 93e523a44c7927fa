//! Looking after the installation: backups and a health check.

mod backup;
mod doctor;
mod restore;

pub use self::{
    backup::{Backup, backup},
    doctor::{Check, Health, doctor},
    restore::{Restored, restore},
};
