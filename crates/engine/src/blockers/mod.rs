//! Other repositories whose catalogs keep this project's tests off.

pub mod settings;
