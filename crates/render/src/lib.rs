//! Turns a review or a release report into a document.

mod charts;
mod sheet;
mod templates;

use std::{borrow::Cow, collections::HashSet};

use minijinja::{Value, context, value::Serde};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use unskip_engine::{
    Error, ErrorKind, Result,
    project::privacy::plain,
    views::review::{ReleaseReport, Review},
};

use self::charts::Charts;

/// Each is named by its file extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[ts(rename = "ReviewFormat")]
pub enum Format {
    Md,
    Html,
    Csv,
    Json,
}

pub trait Document {
    fn render(&self, format: Format) -> Result<String>;
}

/// The body of the issue that a review is published in.
pub fn issue(review: &Review) -> Result<String> {
    review.render(Format::Md)
}

impl Document for Review {
    fn render(&self, format: Format) -> Result<String> {
        let context = |review: &Self| {
            let charts = Value::from(Serde(Charts::of(&self.overview)));
            Ok::<_, Error>(context! { report => data(review)?, charts })
        };
        match format {
            Format::Md => {
                // Only the page lists every disable, and they are much of the work.
                let mut review = self.clone();
                review.board.disables.clear();
                templates::markdown("weekly.md", &context(&review)?)
            }
            Format::Html => templates::html("weekly.html", &context(self)?),
            Format::Csv => sheet::of_review(self),
            Format::Json => json(self),
        }
    }
}

impl Document for ReleaseReport {
    fn render(&self, format: Format) -> Result<String> {
        let context = || Ok::<_, Error>(context! { report => data(self)? });
        match format {
            Format::Md => templates::markdown("release.md", &context()?),
            Format::Html => templates::html("release.html", &context()?),
            Format::Csv => sheet::of_release(self),
            Format::Json => json(self),
        }
    }
}

/// An array, as all of Unskip's JSON is.
fn json(report: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(&[report]).map_err(failed)?;
    Ok(plain::json(&json).into_owned() + "\n")
}

/// Its texts are made plain before a template cuts or escapes them, which would hide a secret.
fn data(report: &impl Serialize) -> Result<Value> {
    /// Most texts come many times, and one that is `clean` stays so.
    fn make_plain(value: &mut Json, clean: &mut HashSet<String>) {
        match value {
            Json::String(text) if !clean.contains(text) => match plain::text(text) {
                Cow::Owned(plain) => *text = plain,
                Cow::Borrowed(text) => drop(clean.insert(text.to_owned())),
            },
            Json::Array(items) => items.iter_mut().for_each(|it| make_plain(it, clean)),
            Json::Object(fields) => fields.values_mut().for_each(|it| make_plain(it, clean)),
            _ => {}
        }
    }
    let mut data = serde_json::to_value(report).map_err(failed)?;
    make_plain(&mut data, &mut HashSet::new());
    Ok(Value::from(Serde(data)))
}

fn failed(error: impl std::error::Error) -> Error {
    Error::caused_by(ErrorKind::Source, &error)
}
