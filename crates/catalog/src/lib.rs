//! Reads, lints and edits test catalogs. Text goes in and text comes out: nothing here does I/O.
//!
//! Each format is a [`Dialect`], in a module of its own and listed in [`DIALECTS`].

mod categories;
mod chipstar;
mod dialect;
mod edit;
mod evaluation;
mod file;
pub mod hip_tests;
mod limits;
mod lint;
mod lit;
mod matching;
mod overlap;
mod patterns;
mod python;
pub mod references;
mod text;
mod therock;
mod yaml;

pub use dialect::{
    DIALECTS, Dialect, EVERYWHERE, Policy, Suite, catalog_of, dialect_at, evaluate,
    folder_pathspecs, pathspecs,
};
pub use edit::{Edit, EditAction, EditError, Edited, Rewrite, StaleReason, edit};
pub use evaluation::{Evaluation, Part, Problem};
pub use file::File;
pub use lint::{Finding, Fixed, RULES, Rule, Safety, Severity, fix, lint};
pub use matching::{Pattern, full_name, matches};
pub use patterns::Patterns;
pub use yaml::check as check_yaml;
