//! What triagers see: disables in their queues, and everything about one test.

mod view;

pub use view::{
    Board, DisableRow, Freshness, NextStep, Owner, OwnerSource, ProjectSummary, SinceCell,
    SourceExcerpt, TestDetail, TicketCell,
};
