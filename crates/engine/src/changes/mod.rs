//! Edits to a catalog: previewed, written to the work tree, or opened as a pull request.

pub mod settings;
