//! What a test program's output says about the word of whoever ran it.
//!
//! CTest knows only an exit code. It says Passed for a skip, an empty filter or an `exit(0)` in
//! the middle of a test, and Skipped for a failure that came after the skip marker.

use unskip_model::{Outcome, pattern};

use crate::{
    SkipMarkers, endings, exit_outcome, gtest_line::Marker, pytest_line, skips, text::clip,
};

const FRAMEWORKS: &str = concat!(
    r"\[ +(?:RUN|OK|FAILED|SKIPPED|PASSED) +\]|\[==========\]|FAILED:|test cases|No tests ran|",
    r"All tests passed|Randomness seeded|output was removed|: Failure$|[s)] =+$",
);
const REASON_BYTES: usize = 300;
/// How a shell ends if the loader gave up.
const CANNOT_LOAD: i64 = 127;

/// What test frameworks, sanitizers, shells and the loader leave in a program's output.
#[derive(Debug, Clone, Default)]
pub(crate) struct OutputFacts {
    markers: SkipMarkers,
    has_lines: bool,
    /// A line that is neither the loader's nor a wrapper's.
    has_own_lines: bool,
    loader_error: bool,
    /// The exit code, too, is that of a program that could not be loaded.
    ended_unstarted: bool,
    skips: Skips,
    pub failed_assertion: bool,
    /// What a sanitizer, a signal or the exit code after the summary makes of a pass.
    pub fault: Option<Outcome>,
    /// CTest kept only part of the output, so what is absent from it shows nothing.
    truncated: bool,
    /// A framework announced a run, and has not summed it up.
    in_run: bool,
    in_lit: bool,
    in_gtest_summary: bool,
    /// The GoogleTest case that has started. Other cases' lines are its output.
    running: Option<String>,
    /// Over the GoogleTest cases, or other frameworks' runs, that have ended.
    so_far: Option<Outcome>,
}

/// What the program says of skipping, apart from its framework's results.
#[derive(Debug, Clone, Default)]
struct Skips {
    marker: bool,
    /// The running GoogleTest case said so, which speaks for no other case.
    in_case: bool,
    /// Lines that say so, for a case that cannot be told.
    sentences: usize,
    /// The cases that a summary counts as passed. Any beyond `sentences` did run.
    passed_cases: usize,
    /// `GTEST_SKIP` outside any case, and not counted in the summary: a global set-up skipped.
    uncounted: bool,
    reason: Option<String>,
    reason_follows: bool,
}

impl OutputFacts {
    pub fn new(markers: &SkipMarkers) -> Self {
        Self { markers: markers.clone(), ..Self::default() }
    }

    pub fn see(&mut self, line: &str) {
        if line.is_empty() {
            return;
        }
        let is_first = !std::mem::replace(&mut self.has_lines, true);
        self.in_run |= is_first && line.starts_with("Filters: ");
        self.in_run |= pytest_line::opens_session(line);
        self.in_lit |= line.starts_with("-- Testing: ");
        if self.in_lit {
            self.see_lit(line);
        }
        // Nearly all lines say nothing, and cost this one search.
        let worth_a_look = pattern!(&format!("{FRAMEWORKS}|(?i-u:skip)|{}", endings::any()));
        let is_worth_a_look = worth_a_look.is_match(line);
        if is_worth_a_look || self.skips.reason_follows || self.markers.are_in(line) {
            self.see_skip(line);
        }
        if !is_worth_a_look {
            return self.see_plain(line);
        }
        self.see_ending(line);
        self.failed_assertion |= line.ends_with("FAILED:") || line.ends_with(": Failure");
        self.truncated |= line.contains("output was removed since it exceeds");
        self.see_gtest(line);
        if self.running.is_none() {
            self.see_catch2(line);
            self.see_pytest(line);
        }
    }

    fn see_skip(&mut self, line: &str) {
        let skips = &mut self.skips;
        let mut is_reason = skips.reason_follows && !line.ends_with("with message:");
        skips.reason_follows &= !is_reason;
        is_reason = is_reason && Marker::find(line).is_none() && !line.starts_with(['-', '=']);
        let mut is_marker = self.markers.are_in(line);
        if pattern!("(?i-u)skip").is_match(line) {
            is_marker |= line.contains(skips::MARKER);
            let is_frameworks = match Marker::find(line) {
                Some(Marker::Result { name, outcome: Outcome::Skip, duration_ms }) => {
                    self.in_gtest_summary
                        || duration_ms.is_some()
                        || self.running.as_deref() == Some(name)
                }
                marker => marker.is_some() || line.starts_with("Filters: ") || is_reason,
            };
            if line.ends_with(": Skipped") || line.ends_with(": SKIPPED:") {
                skips.reason_follows = true;
                skips.uncounted |=
                    self.running.is_none() && pattern!(r"[0-9)]: Skipped$").is_match(line);
            } else if !is_frameworks && skips::says_skipped(line) {
                is_reason = true;
                skips.in_case |= self.running.is_some();
                skips.sentences += usize::from(self.running.is_none());
            }
        }
        skips.marker |= is_marker;
        // A marker alone on its line gives no reason, so any other words take its place.
        let has_words = skips.reason.as_ref().is_some_and(|reason| reason.contains(' '));
        if (is_reason || is_marker) && !has_words {
            skips.reason = Some(clip(line, REASON_BYTES).to_owned());
        }
    }

    fn see_ending(&mut self, line: &str) {
        self.fault = self.fault.or_else(|| endings::fault(line));
        if self.has_begun() {
            let is_over = !self.in_run && self.running.is_none();
            let code = is_over.then(|| endings::exit_code(line)).flatten();
            // After a failure or a skip, that explains the code.
            let code = code.filter(|_| self.so_far == Some(Outcome::Pass));
            self.fault = self.fault.or(code.map(exit_outcome).filter(|it| it.is_failure()));
        } else if endings::is_loader_error(line) {
            self.loader_error = true;
            self.ended_unstarted |= endings::ends_unstarted(line);
        } else if let Some(code) = endings::exit_code(line) {
            self.ended_unstarted |= code == CANNOT_LOAD;
        } else {
            self.see_plain(line);
        }
    }

    fn see_plain(&mut self, line: &str) {
        if !self.has_own_lines {
            let wrappers = pattern!(
                r"(?i-u)^(?:[+$]+ |running\b|executing\b|Errors while running CTest|(?:test )?(?:failed|error)\.?$)"
            );
            self.has_own_lines = !wrappers.is_match(line);
        }
    }

    fn has_begun(&self) -> bool {
        self.in_run || self.running.is_some() || self.so_far.is_some()
    }

    fn see_gtest(&mut self, line: &str) {
        match (Marker::find(line), &self.running) {
            (Some(Marker::Run(name)), None) => self.running = Some(name.to_owned()),
            (Some(Marker::Result { name, outcome, .. }), Some(running)) if name == running => {
                let skipped = std::mem::take(&mut self.skips.in_case) && outcome == Outcome::Pass;
                self.running = None;
                self.add(if skipped { Outcome::Skip } else { outcome });
            }
            (Some(Marker::Begin(_)), None) => (self.in_run, self.in_gtest_summary) = (true, false),
            (Some(Marker::End { ran_nothing }), None) => {
                self.in_gtest_summary = true;
                if ran_nothing || self.in_run {
                    self.sum_up(Outcome::NotRun);
                }
            }
            // `--gtest_brief` prints no beginning and no passes, only this count.
            (Some(Marker::Passed { count }), None) if self.so_far.is_none() => {
                self.skips.passed_cases = count;
                self.add(if count > 0 { Outcome::Pass } else { Outcome::Skip })
            }
            (Some(Marker::Result { outcome: Outcome::Skip, .. }), None) => {
                self.skips.uncounted &= !self.in_gtest_summary
            }
            // Another rank's failure may show only here.
            (Some(Marker::Result { outcome: Outcome::Fail, .. }), None)
                if self.in_gtest_summary || self.in_run =>
            {
                self.add(Outcome::Fail)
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
        } else if let Some(counts) = line.strip_prefix("All tests passed (") {
            let cases = counts.split_once(" in ").and_then(|(_, cases)| cases.split(' ').next());
            self.count(cases.unwrap_or("1"), "passed");
        } else if let Some(counts) = line.strip_prefix("test cases:") {
            for (number, kind) in counts.split('|').filter_map(|part| part.trim().split_once(' ')) {
                self.count(number, kind);
            }
        }
    }

    fn see_pytest(&mut self, line: &str) {
        let Some(totals) = pytest_line::totals(line) else { return };
        self.sum_up(Outcome::NotRun);
        totals.for_each(|(number, kind)| self.count(number, kind));
    }

    /// One part of a summary: `3 passed`.
    fn count(&mut self, number: &str, kind: &str) {
        match kind {
            _ if number == "0" => {}
            "passed" => {
                self.add_passes(number);
                self.in_run = false;
            }
            "failed" | "error" | "errors" | "rerun" => self.sum_up(Outcome::Fail),
            "skipped" => self.sum_up(Outcome::Skip),
            "failed as expected" | "xfailed" | "xpassed" => self.sum_up(Outcome::Xfail),
            _ => {}
        }
    }

    fn add_passes(&mut self, number: &str) {
        let cases = &mut self.skips.passed_cases;
        *cases = cases.saturating_add(number.parse().unwrap_or(1));
        self.add(Outcome::Pass);
    }

    /// lit exits with 0 if a test skips, fails as expected, or fails and then passes on a retry.
    fn see_lit(&mut self, line: &str) {
        let Some(count) =
            pattern!(r"^([A-Za-z ]+?) *: +([1-9][0-9]*)(?: \(.*%\))?$").captures(line)
        else {
            return;
        };
        match &count[1] {
            "Passed" | "Expected Passes" => self.add_passes(&count[2]),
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

    pub fn says_skipped(&self) -> bool {
        let Skips { marker, in_case, sentences, passed_cases, uncounted, .. } = self.skips;
        marker || in_case || uncounted || sentences >= passed_cases.max(1)
    }

    pub fn skip_reason(&self) -> Option<&str> {
        self.skips.reason.as_deref()
    }

    pub fn shows_a_pass(&self) -> bool {
        self.verdict() == Some(Outcome::Pass)
    }

    /// For a whole program, of which only the exit code is known.
    pub fn judge(&self, said: Outcome) -> Outcome {
        let is_troubled = self.failed_assertion || self.fault.is_some();
        match (said, self.verdict()) {
            (Outcome::Pass | Outcome::Skip, Some(Outcome::Fail)) => Outcome::Fail,
            (Outcome::Skip, Some(Outcome::Xfail)) => Outcome::Skip,
            (Outcome::Skip, _) if self.failed_assertion => Outcome::Fail,
            (Outcome::Pass, Some(verdict)) if verdict != Outcome::Pass => {
                self.fault.filter(|_| !verdict.is_failure()).unwrap_or(verdict)
            }
            (Outcome::Fail, Some(idle @ (Outcome::Skip | Outcome::NotRun))) if !is_troubled => idle,
            _ => self.judge_case(said),
        }
    }

    /// For one case, of which its framework has given the result.
    pub fn judge_case(&self, said: Outcome) -> Outcome {
        match (said, self.fault) {
            (Outcome::Pass | Outcome::Xpass, Some(fault)) => fault,
            (Outcome::Pass | Outcome::Xpass, None) if self.says_skipped() => Outcome::Skip,
            (Outcome::Fail | Outcome::Crash, _) if self.never_started() => Outcome::NotRun,
            _ => said,
        }
    }

    fn never_started(&self) -> bool {
        let ran = self.has_begun() || self.failed_assertion || self.fault.is_some();
        self.loader_error && !ran && (self.ended_unstarted || !self.has_own_lines)
    }

    fn verdict(&self) -> Option<Outcome> {
        let stops_midway = self.running.is_some() || self.in_run;
        match self.so_far {
            _ if self.never_started() => Some(Outcome::NotRun),
            Some(Outcome::Fail) => Some(Outcome::Fail),
            _ if self.truncated && stops_midway => None,
            // Old hip-tests say that they skip, and exit at once.
            _ if stops_midway && self.says_skipped() => None,
            _ if stops_midway => Some(Outcome::Crash),
            summary => summary,
        }
    }
}
