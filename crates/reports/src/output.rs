//! What a test program printed, and what that says about the word of whoever ran it.
//!
//! CTest knows only an exit code. It says Passed for a skip, an empty filter or an `exit(0)` in
//! the middle of a test, and Skipped for a failure that came after the skip marker.

use std::borrow::Cow;

use unskip_model::{Failure, Outcome};

use crate::{
    excerpt::Excerpt,
    limits::LINE_BYTES,
    signature,
    text::{clip, pattern},
};

/// A test program's output, in bounded memory.
#[derive(Debug, Clone, Default)]
pub struct Output {
    unterminated: String,
    excerpt: Excerpt,
    signs: Signs,
}

impl Output {
    pub fn of(text: &str) -> Self {
        let mut output = Self::default();
        output.write(text);
        output
    }

    /// Adds text, which may start and end anywhere in a line.
    pub fn write(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            self.unterminated.push_str(piece);
            if piece.ends_with('\n') {
                let mut line = std::mem::take(&mut self.unterminated);
                self.line(&line);
                line.clear();
                self.unterminated = line;
            } else if self.unterminated.len() > LINE_BYTES {
                let line = &mut self.unterminated;
                let end = line.floor_char_boundary(line.len() - LINE_BYTES / 2);
                line.drain(line.floor_char_boundary(LINE_BYTES / 2)..end);
            }
        }
    }

    pub(crate) fn line(&mut self, line: &str) {
        let line = without_colour(line);
        self.signs.see(line.trim());
        self.excerpt.push(line.trim_end());
    }

    /// What really happened, given what the exit status or the test driver said.
    pub fn judge(&self, said: Outcome) -> Outcome {
        let signs = &self.ended().signs;
        match (said, signs.verdict()) {
            (Outcome::Pass | Outcome::Skip, Some(bad @ (Outcome::Fail | Outcome::Crash))) => bad,
            (Outcome::Skip, _) if signs.failed_assertion && signs.so_far.is_none() => Outcome::Fail,
            (Outcome::Pass, None | Some(Outcome::Pass)) if signs.skip_marker => Outcome::Skip,
            (Outcome::Pass, Some(verdict)) => verdict,
            (Outcome::Fail, Some(idle @ (Outcome::Skip | Outcome::NotRun))) => idle,
            _ => said,
        }
    }

    /// The test printed `HIP_SKIP_THIS_TEST`, or another project's marker of that form.
    pub fn has_skip_marker(&self) -> bool {
        self.ended().signs.skip_marker
    }

    /// The excerpt and its signature. `status` stands in for them if nothing was printed.
    pub fn failure(&self, status: &str) -> Failure {
        let excerpt = self.ended().excerpt.text();
        let excerpt =
            if excerpt.is_empty() { clip(status.trim(), 400).to_owned() } else { excerpt };
        let signature =
            [excerpt.as_str(), status].into_iter().map(signature).find(|s| !s.is_empty());
        Failure { signature: signature.unwrap_or_default(), excerpt }
    }

    /// The output with its last line counted, even if no newline ended it.
    fn ended(&self) -> Cow<'_, Self> {
        let mut output = Cow::Borrowed(self);
        if !self.unterminated.trim().is_empty() {
            output.to_mut().line(&self.unterminated);
        }
        output
    }
}

/// Removes colour codes, also as CTest and Catch2 spell them in XML.
pub(crate) fn without_colour(line: &str) -> Cow<'_, str> {
    pattern!(r"(?:\x1b|\[NON-XML-CHAR-0x1B\]|\\x1B)\[[0-9;?]*[A-Za-z]").replace_all(line, "")
}

/// What GoogleTest, Catch2 and the loader leave in a program's output.
#[derive(Debug, Clone, Default)]
struct Signs {
    lines: usize,
    loader_errors: usize,
    skip_marker: bool,
    failed_assertion: bool,
    /// CTest kept only part of the output, so what is absent from it shows nothing.
    truncated: bool,
    /// A framework announced a run, and has not summed it up.
    in_run: bool,
    /// The GoogleTest case that has started. Other cases' lines are its output.
    running: Option<String>,
    /// Over the GoogleTest cases or Catch2 runs that have ended.
    so_far: Option<Outcome>,
}

impl Signs {
    fn see(&mut self, line: &str) {
        if line.is_empty() {
            return;
        }
        self.lines += 1;
        if line.starts_with("Filters: ") && self.lines == 1 {
            self.in_run = true;
        }
        let worth_a_look = pattern!(concat!(
            r"\[ +(?:RUN|OK|FAILED|SKIPPED|PASSED) +\]|\[==========\]|SKIP_THIS_TEST|FAILED:|",
            "test cases|No tests ran|All tests passed|Randomness seeded|output was removed|",
            "error while loading shared libraries|symbol lookup error",
        ));
        if !worth_a_look.is_match(line) {
            return;
        }
        self.skip_marker |= line.contains("SKIP_THIS_TEST");
        self.failed_assertion |= line.ends_with(": FAILED:");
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
        use crate::console::gtest::Marker;
        match (Marker::find(line), &self.running) {
            (Some(Marker::Run(name)), None) => self.running = Some(name.to_owned()),
            (Some(Marker::Result { name, outcome, .. }), Some(running)) if name == running => {
                self.running = None;
                self.add(outcome);
            }
            (Some(Marker::Begin), None) => self.in_run = true,
            (Some(Marker::End), None) => self.sum_up(Outcome::NotRun),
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
