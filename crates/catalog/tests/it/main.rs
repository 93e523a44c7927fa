#![allow(clippy::unwrap_used)]

mod corpus;
mod editing;
mod linting;
mod lit;
mod properties;
mod reading;
mod support;
mod therock;
