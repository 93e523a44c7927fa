//! Each test's state on each lane, kept up to date as jobs arrive.

mod counting;
mod lane;
mod settle;
mod summary;

pub use self::settle::settle;
pub(crate) use self::{
    counting::{counted, target_of},
    lane::{load_lane, pool},
    settle::{read_settled, settle_if_behind},
    summary::{Summary, instances, last_words, signature, signature_in, strip, summarize, verdict},
};
