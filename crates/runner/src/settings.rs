//! `run` in the settings.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct RunSettings {
    /// For one attempt, where neither the request nor CTest gives a limit.
    pub timeout_seconds: u32,
    /// How long a timed-out test has between SIGTERM and SIGKILL.
    pub grace_seconds: u32,
    /// Text by which a test says that it skipped itself.
    pub skip_markers: Vec<String>,
    /// Text that shows a missing library or device. It stops the trial, and resets no proof.
    pub infrastructure: Vec<String>,
    /// Variables that change what tests do, and so are recorded with the evidence.
    pub recorded_variables: Vec<String>,
    /// Variables to keep from tests, besides those that look like credentials.
    pub hidden_variables: Vec<String>,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            timeout_seconds: 600,
            grace_seconds: 2,
            skip_markers: Vec::new(),
            infrastructure: vec!["error while loading shared libraries".to_owned()],
            recorded_variables: Vec::new(),
            hidden_variables: Vec::new(),
        }
    }
}

impl RunSettings {
    /// Whether a failure's text shows that the test had no library or no device.
    pub fn shows_infrastructure(&self, text: &str) -> bool {
        let marks = self.infrastructure.iter().filter(|mark| !mark.is_empty());
        marks.flat_map(|mark| text.match_indices(mark)).any(|(at, mark)| {
            let before = text[..at].rsplit('\n').next().unwrap_or_default();
            !expects(before, &text[at + mark.len()..])
        })
    }
}

/// A negative test that names the error which it hoped for has not met that error. `before` is the
/// start of the name's line, and `after` the text that follows the name.
pub(crate) fn expects(before: &str, after: &str) -> bool {
    let before = before.trim().to_lowercase();
    // GoogleTest quotes each side's source above its value, and escapes line ends in its XML.
    let is_quoted_source =
        after.trim_start_matches("&#x0A;").trim_start().starts_with("Which is: ");
    let compared_with = after.trim_start_matches(' ').strip_prefix("== ");
    let is_success = |value: &str| value == "0" || value.to_lowercase().ends_with("success");
    let other_side = compared_with.and_then(|rest| rest.split_whitespace().next());
    before.ends_with("==")
        || before.starts_with("expected")
        || before.ends_with("expected")
        || is_quoted_source
        || other_side.is_some_and(|value| !is_success(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_that_a_test_hoped_for_is_no_missing_device() {
        let settings =
            RunSettings { infrastructure: vec!["hipErrorNoDevice".into()], ..Default::default() };
        for (text, is_missing) in [
            ("REQUIRE( got == hipErrorNoDevice )", false),
            ("REQUIRE( hipErrorNoDevice == got )", false),
            ("  got\n    Which is: 0\n  hipErrorNoDevice\n    Which is: 100", false),
            ("  got\n    Which is: hipErrorNoDevice\n  hipSuccess\n    Which is: 0", true),
            ("with expansion:\n  hipErrorNoDevice == hipSuccess", true),
            ("Expected: 0\nhipInit: hipErrorNoDevice", true),
        ] {
            assert_eq!(settings.shows_infrastructure(text), is_missing, "{text}");
        }
    }
}
