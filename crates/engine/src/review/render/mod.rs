//! Turns a review or a release report into a document.

mod charts;
mod sheet;
mod templates;

use minijinja::{Value, context, value::Serde};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::charts::Charts;
use super::{ReleaseReport, Review};
use crate::{Error, ErrorKind, Result};

/// Each is named by its file extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[ts(export, rename = "ReviewFormat")]
pub enum Format {
    Md,
    Html,
    Csv,
    Json,
}

impl Review {
    pub fn render(&self, format: Format) -> Result<String> {
        let context = || {
            let charts = Charts::of(&self.overview);
            context! { report => Value::from(Serde(self)), charts => Value::from(Serde(charts)) }
        };
        match format {
            Format::Md => templates::markdown("weekly.md", &context()),
            Format::Html => templates::html("weekly.html", &context()),
            Format::Csv => sheet::of_review(self),
            Format::Json => json(self),
        }
    }
}

impl ReleaseReport {
    pub fn render(&self, format: Format) -> Result<String> {
        let context = || context! { report => Value::from(Serde(self)) };
        match format {
            Format::Md => templates::markdown("release.md", &context()),
            Format::Html => templates::html("release.html", &context()),
            Format::Csv => sheet::of_release(self),
            Format::Json => json(self),
        }
    }
}

/// An array, as all of Unskip's JSON is.
fn json(report: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(&[report]).map_err(failed)? + "\n")
}

fn failed(error: impl std::error::Error) -> Error {
    Error::caused_by(ErrorKind::Source, &error)
}
