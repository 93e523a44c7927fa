//! What a test program's output says about the word of whoever ran it.
//!
//! CTest knows only an exit code. It says Passed for a skip, an empty filter or an `exit(0)` in
//! the middle of a test, and Skipped for a failure that came after the skip marker.

use unskip_model::Outcome;

use crate::{console::gtest::Marker, text::pattern};

/// What GoogleTest, Catch2, lit and the loader leave in a program's output.
#[derive(Debug, Clone, Default)]
pub(crate) struct Signs {
    lines: usize,
    loader_errors: usize,
    pub skip_marker: bool,
    failed_assertion: bool,
    /// A sanitizer, the driver or a shell reported a fault.
    fault: bool,
    /// CTest kept only part of the output, so what is absent from it shows nothing.
    truncated: bool,
    /// A framework announced a run, and has not summed it up.
    in_run: bool,
    in_lit: bool,
    /// The GoogleTest case that has started. Other cases' lines are its output.
    running: Option<String>,
    /// Over the GoogleTest cases or Catch2 runs that have ended.
    so_far: Option<Outcome>,
}

impl Signs {
    pub fn see(&mut self, line: &str) {
        if line.is_empty() {
            return;
        }
        self.lines += 1;
        if line.starts_with("Filters: ") && self.lines == 1 {
            self.in_run = true;
        }
        self.fault |= pattern!("Sanitizer|Memory access fault|Segmentation|Aborted").is_match(line);
        self.in_lit |= line.starts_with("-- Testing: ");
        if self.in_lit {
            self.see_lit(line);
        }
        let worth_a_look = pattern!(concat!(
            r"\[ +(?:RUN|OK|FAILED|SKIPPED|PASSED) +\]|\[==========\]|SKIP_THIS_TEST|FAILED:|",
            "test cases|No tests ran|All tests passed|Randomness seeded|output was removed|",
            "error while loading shared libraries|symbol lookup error|: Failure$",
        ));
        if !worth_a_look.is_match(line) {
            return;
        }
        self.skip_marker |= line.contains("SKIP_THIS_TEST");
        self.failed_assertion |= line.ends_with("FAILED:") || line.ends_with(": Failure");
        self.truncated |= line.contains("output was removed since it exceeds");
        if line.contains(": error while loading shared") || line.contains(": symbol lookup error") {
            self.loader_errors += 1;
        }
        self.see_gtest(line);
        if self.running.is_none() {
            self.see_catch2(line);
        }
    }

    fn see_gtest(&mut self, line: &str) {
        match (Marker::find(line), &self.running) {
            (Some(Marker::Run(name)), None) => self.running = Some(name.to_owned()),
            (Some(Marker::Result { name, outcome, .. }), Some(running)) if name == running => {
                self.running = None;
                self.add(outcome);
            }
            (Some(Marker::Begin), None) => self.in_run = true,
            (Some(Marker::End { ran_nothing }), None) if ran_nothing || self.in_run => {
                self.sum_up(Outcome::NotRun)
            }
            // `--gtest_brief` prints no beginning and no passes, only this count.
            (Some(Marker::Passed { any }), None) if self.so_far.is_none() => {
                self.add(if any { Outcome::Pass } else { Outcome::Skip })
            }
            (Some(Marker::SuiteFailed(_)), None) => self.add(Outcome::Fail),
            _ => {}
        }
    }

    fn see_catch2(&mut self, line: &str) {
        if line.starts_with("Randomness seeded to: ") {
            self.in_run = true;
        } else if line == "No tests ran" {
            self.sum_up(Outcome::NotRun);
        } else if line.starts_with("No test cases matched") {
            self.add(Outcome::NotRun);
        } else if line.starts_with("All tests passed (") {
            self.sum_up(Outcome::Pass);
        } else if let Some(counts) = line.strip_prefix("test cases:") {
            for (number, kind) in counts.split('|').filter_map(|part| part.trim().split_once(' ')) {
                match kind {
                    _ if number == "0" => {}
                    "passed" => self.sum_up(Outcome::Pass),
                    "failed" => self.sum_up(Outcome::Fail),
                    "skipped" => self.sum_up(Outcome::Skip),
                    "failed as expected" => self.sum_up(Outcome::Xfail),
                    _ => {}
                }
            }
        }
    }

    /// lit exits with 0 if a test skips, fails as expected, or fails and then passes on a retry.
    fn see_lit(&mut self, line: &str) {
        let Some(count) = pattern!(r"^([A-Za-z ]+?) *: +[1-9][0-9]*(?: \(.*%\))?$").captures(line)
        else {
            return;
        };
        match &count[1] {
            "Passed" | "Expected Passes" => self.add(Outcome::Pass),
            "Passed With Retry" | "Passes With Retry" => self.add(Outcome::Fail),
            "Failed" | "Unexpected Failures" | "Timed Out" | "Unresolved" | "Unresolved Tests" => {
                self.add(Outcome::Fail)
            }
            "Unexpectedly Passed" | "Unexpected Passes" => self.add(Outcome::Fail),
            "Expectedly Failed" | "Expected Failures" => self.add(Outcome::Xfail),
            "Unsupported" | "Unsupported Tests" | "Skipped" => self.add(Outcome::Skip),
            _ => {}
        }
    }

    fn sum_up(&mut self, outcome: Outcome) {
        self.in_run = false;
        self.add(outcome);
    }

    /// One failure fails the program, and one pass shows that it did some work.
    fn add(&mut self, outcome: Outcome) {
        const RISING: [Outcome; 5] =
            [Outcome::NotRun, Outcome::Skip, Outcome::Xfail, Outcome::Pass, Outcome::Fail];
        let rank = |outcome: &Outcome| RISING.iter().position(|other| other == outcome);
        self.so_far = self.so_far.into_iter().chain([outcome]).max_by_key(rank);
    }

    pub fn judge(&self, said: Outcome) -> Outcome {
        let is_troubled = self.failed_assertion || self.fault;
        match (said, self.verdict()) {
            (Outcome::Pass | Outcome::Skip, Some(Outcome::Fail)) => Outcome::Fail,
            (Outcome::Skip, Some(Outcome::Xfail)) => Outcome::Skip,
            (Outcome::Skip, _) if self.failed_assertion => Outcome::Fail,
            (Outcome::Pass, None | Some(Outcome::Pass)) if self.skip_marker => Outcome::Skip,
            (Outcome::Pass, Some(verdict)) => verdict,
            (Outcome::Fail, Some(idle @ (Outcome::Skip | Outcome::NotRun))) if !is_troubled => idle,
            _ => said,
        }
    }

    fn verdict(&self) -> Option<Outcome> {
        if self.lines > 0 && self.lines == self.loader_errors {
            return Some(Outcome::NotRun);
        }
        let stops_midway = self.running.is_some() || self.in_run;
        match self.so_far {
            Some(Outcome::Fail) => Some(Outcome::Fail),
            _ if self.truncated && stops_midway => None,
            // Old hip-tests print the marker and exit at once.
            _ if stops_midway && self.skip_marker => None,
            _ if stops_midway => Some(Outcome::Crash),
            summary => summary,
        }
    }
}
