//! Copies of the database: the daily ones, and taking one back in.

mod copy;
mod files;
mod generations;

pub use self::files::write_file;
pub(crate) use self::{
    copy::{ORIGIN, WorkingCopy, note_origin, set_aside},
    files::{draft_beside, refuse_database},
    generations::{
        contents, fuller_generations, generations, keep_backup, mark_replaced, needs_recovery,
        recover,
    },
};
