#![allow(clippy::unwrap_used)]

mod corpus;
mod editing;
mod linting;
mod properties;
mod reading;
mod support;
