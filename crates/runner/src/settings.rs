//! `run` in the settings.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::symptoms;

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
    /// Whether a test failed because a library or a device is missing. One that failed of something else
    /// may name such an error too, or take the device down.
    pub fn shows_infrastructure(&self, output: &str) -> bool {
        let text = symptoms::first_trouble(output).map_or(output, |trouble| &output[trouble]);
        let marks = self.infrastructure.iter().filter(|mark| !mark.is_empty());
        let mut found = marks.flat_map(|mark| text.match_indices(mark));
        found.any(|(at, mark)| symptoms::is_met(text, at..at + mark.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_error_that_a_test_failed_of_is_a_missing_device() {
        let settings =
            RunSettings { infrastructure: vec!["hipErrorNoDevice".into()], ..Default::default() };
        for (text, is_missing) in [
            ("REQUIRE( got == hipErrorNoDevice )", false),
            ("REQUIRE( hipErrorNoDevice == got )", false),
            ("  got\n    Which is: 0\n  hipErrorNoDevice\n    Which is: 100", false),
            ("  got\n    Which is: hipErrorNoDevice\n  hipSuccess\n    Which is: 0", true),
            ("with expansion:\n  hipErrorNoDevice == hipSuccess", true),
            ("Expected: 0\nhipInit: hipErrorNoDevice", true),
            ("a.cc:1: FAILED:\n  REQUIRE( false )\nwith message:\n  Error: hipErrorNoDevice", true),
            ("100: hipErrorNoDevice\na.cc:1: FAILED:\n  REQUIRE( names == 80 )", false),
            (
                "a.cc:1: FAILED:\n  CHECK( 1 == 2 )\na.cc:2: FAILED:\n  Error: hipErrorNoDevice",
                false,
            ),
            ("HW Exception by GPU node-1\nhipFree: hipErrorNoDevice", false),
        ] {
            assert_eq!(settings.shows_infrastructure(text), is_missing, "{text}");
        }
    }
}
