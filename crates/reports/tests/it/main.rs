#![allow(clippy::unwrap_used)]

mod corpus;
mod support;
