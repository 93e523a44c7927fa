#![allow(clippy::unwrap_used)]

mod actions;
mod corpus;
mod ctest;
mod documents;
mod gtest;
mod junit;
mod lit;
mod packing;
mod signature;
mod skips;
mod support;
mod wrapped;
