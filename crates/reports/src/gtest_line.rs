//! The shapes of GoogleTest's own lines.

use regex::regex;
use unskip_model::Outcome;

/// One of GoogleTest's bracketed lines.
pub(crate) enum Marker<'a> {
    /// `[==========] Running 3 tests from 1 test suite.`
    Begin(&'a str),
    End {
        ran_nothing: bool,
    },
    /// `[  PASSED  ] 3 tests.`
    Passed {
        count: usize,
    },
    /// The heading of a suite, or of the global set-up or tear-down.
    Section {
        is_global: bool,
    },
    Run(&'a str),
    Result {
        name: &'a str,
        outcome: Outcome,
        duration_ms: Option<u32>,
    },
    Disabled(&'a str),
    SuiteFailed(&'a str),
}

impl<'a> Marker<'a> {
    /// It may follow output that did not end its line.
    pub fn find(line: &'a str) -> Option<Self> {
        let marker = regex!(
            r"\[(?:==========|----------| RUN      |       OK |  FAILED  |  SKIPPED | DISABLED |  PASSED  )\] "
        );
        let marker = marker.find_iter(line).last()?;
        let rest = &line[marker.end()..];
        let outcome = match marker.as_str().trim_matches(['[', ']', ' ']) {
            "RUN" => return Some(Self::Run(rest)),
            "DISABLED" => return Some(Self::Disabled(rest)),
            "PASSED" => {
                let count = rest.split(' ').next().and_then(|count| count.parse().ok());
                return Some(Self::Passed { count: count.unwrap_or_default() });
            }
            "----------" => return Some(Self::Section { is_global: rest.starts_with("Global ") }),
            "OK" => Outcome::Pass,
            "SKIPPED" => Outcome::Skip,
            "FAILED" => Outcome::Fail,
            _ if rest.starts_with("Running ") => return Some(Self::Begin(rest)),
            _ => {
                return rest
                    .contains(" ran.")
                    .then_some(Self::End { ran_nothing: rest.starts_with("0 ") });
            }
        };
        if let Some(suite) = rest.strip_suffix(": SetUpTestSuite or TearDownTestSuite") {
            return Some(Self::SuiteFailed(suite));
        }
        let timed = rest.strip_suffix(" ms)").and_then(|rest| rest.rsplit_once(" ("));
        let (name, duration_ms) = timed.map_or((rest, None), |(name, ms)| (name, ms.parse().ok()));
        let name = name.split_once(", where ").map_or(name, |(name, _)| name);
        Some(Self::Result { name, outcome, duration_ms })
    }
}
