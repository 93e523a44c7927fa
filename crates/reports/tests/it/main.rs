#![allow(clippy::unwrap_used)]

mod actions;
mod catch2;
mod corpus;
mod ctest;
mod documents;
mod endings;
mod gtest;
mod junit;
mod lit;
mod packing;
mod prefixes;
mod pytest;
mod signature;
mod skips;
mod support;
mod wrapped;
