#![allow(clippy::unwrap_used)]

mod categories;
mod chipstar;
mod corpus;
mod editing;
mod json_lists;
mod linting;
mod lit;
mod one_file;
mod properties;
mod reading;
mod reasons;
mod support;
mod therock;
