//! The JSON lists that came before the YAML catalog.

use std::sync::Arc;

use crate::{Evaluation, File};

pub fn owns(path: &str) -> bool {
    path.contains("hipTestMain/config/config_")
}

pub(super) fn evaluate(files: &[&File]) -> Evaluation {
    files.iter().map(|file| Arc::new(file.problem(1, "JSON lists are not read").into())).collect()
}
