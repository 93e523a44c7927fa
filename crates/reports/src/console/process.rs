//! The results of one run of a test program, kept back until it is known how the program ended.
//!
//! A framework prints "OK" before the leak check, the destructors and the other ranks are through.

use std::collections::{BTreeMap, HashMap, HashSet};

use regex::regex;
use unskip_model::{Attempt, Failure, Outcome, TestName, wording::count};

use crate::{
    Output, endings, exit_outcome,
    held::Held,
    limits,
    sink::{Sink, attempt},
};

/// A shell's codes for a command that it could not start, which is then the next command.
const NOT_STARTED: [i64; 2] = [126, 127];

#[derive(Default)]
pub(super) struct Process {
    pub results: Held,
    /// Several ranks or workers report, so the results of one name are one attempt.
    pub is_shared: bool,
    /// Tests that a later line, such as the summary, calls failed, each with that line.
    blamed: BTreeMap<String, String>,
    /// Suites whose set-up or tear-down failed.
    failed_suites: Vec<String>,
    fault: Option<Fault>,
    exit: Option<Exit>,
    /// Why no pass can be believed, although nothing is known to have failed.
    doubt: Option<String>,
    has_summary: bool,
    /// Something has been printed since the program's last line, perhaps by another command.
    was_followed: bool,
    /// Another command has surely begun.
    is_over: bool,
}

/// What went wrong outside any test.
struct Fault {
    outcome: Outcome,
    output: Output,
    /// The GoogleTest cases in a sanitizer's stacks, as `Suite_Name`.
    classes: HashSet<String>,
}

struct Exit {
    outcome: Outcome,
    line: String,
    is_surely_own: bool,
}

impl Process {
    pub fn push(&mut self, result: Attempt, sink: &mut Sink) {
        sink.step.note(&result);
        if !self.is_shared {
            // The program goes on, so that code was a helper's.
            self.exit = None;
        }
        self.was_followed = false;
        // One more than the limit is enough for the report to be refused.
        if self.results.len() <= limits::ATTEMPTS {
            self.results.push(result);
        }
    }

    pub fn blame(&mut self, test: &str, line: &str, sink: &mut Sink) {
        sink.step.has_failure = true;
        if self.blamed.len() < limits::OUTPUTS {
            self.blamed.entry(test.to_owned()).or_insert_with(|| line.to_owned());
        }
    }

    pub fn fail_suite(&mut self, suite: &str) {
        if self.failed_suites.len() < limits::RUNNING_TESTS {
            self.failed_suites.push(format!("{suite}."));
        }
    }

    pub fn fail(&mut self, outcome: Outcome, output: Output) {
        self.fault.get_or_insert(Fault { outcome, output, classes: HashSet::new() });
    }

    pub fn doubt(&mut self, why: &str) {
        self.doubt.get_or_insert_with(|| why.to_owned());
    }

    pub fn has_died(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.outcome == Outcome::Crash)
    }

    pub fn sum_up(&mut self) {
        (self.has_summary, self.was_followed) = (true, false);
    }

    pub fn has_summary(&self) -> bool {
        self.has_summary
    }

    /// The program has printed one of its own lines.
    pub fn goes_on(&mut self) {
        self.was_followed = false;
    }

    /// A line that is neither the framework's nor a test's.
    pub fn line(&mut self, text: &str) {
        let text = text.trim();
        let opens_command = ["+ ", "Running main() from", "Note: Google Test filter"];
        self.is_over |= self.has_summary
            && !self.is_shared
            && opens_command.iter().any(|start| text.starts_with(start));
        if self.is_over || !text.contains(char::is_alphanumeric) {
            return;
        }
        let telling = Some(text).filter(|text| endings::tells_of_end(text));
        if let Some(outcome) = telling.and_then(endings::fault) {
            self.fail(outcome, Output::default());
        }
        if let Some(fault) = &mut self.fault {
            fault.line(text);
        } else if let Some(code) = telling.and_then(endings::exit_code) {
            let outcome = exit_outcome(code);
            if outcome.is_failure() && !NOT_STARTED.contains(&code) {
                let (line, is_surely_own) = (text.to_owned(), !self.was_followed);
                self.exit.get_or_insert(Exit { outcome, line, is_surely_own });
            }
        }
        self.was_followed = true;
    }

    /// Hands on the results, each as `refine` leaves it.
    pub fn deliver(mut self, sink: &mut Sink, mut refine: impl FnMut(Attempt) -> Attempt) {
        if self.results.len() == 0 && self.blamed.is_empty() {
            return;
        }
        self.weigh_exit(sink);
        let fault = self.fault.as_ref().map(|fault| (fault, fault.output.failure("Failed")));
        let names_tests = fault.as_ref().is_some_and(|(fault, _)| {
            !fault.classes.is_empty() && self.results.iter().any(|it| fault.names(&it.test))
        });
        let (mut unseen, mut withheld) = (self.blamed.clone(), Vec::new());
        for mut result in self.merged() {
            unseen.remove(result.test.as_str());
            if let Some(line) = self.blamed.get(result.test.as_str())
                && !result.outcome.is_failure()
            {
                result = overruled(result, Outcome::Fail, Output::default().failure(line));
            }
            let result = refine(result);
            let in_failed_suite = |suite: &String| result.test.starts_with(suite.as_str());
            match &fault {
                _ if !matches!(result.outcome, Outcome::Pass | Outcome::Xpass) => sink.push(result),
                Some((fault, failure)) if !names_tests || fault.names(&result.test) => {
                    sink.push(overruled(result, fault.outcome, failure.clone()))
                }
                Some(_) => withheld.push(result.test),
                None if self.doubt.is_some() || self.failed_suites.iter().any(in_failed_suite) => {
                    withheld.push(result.test)
                }
                None => sink.push(result),
            }
        }
        for (test, line) in unseen {
            sink.push(refine(attempt(&test, Outcome::Fail, None, &Output::default(), &line)));
        }
        if !withheld.is_empty() {
            let why = fault.map(|(_, failure)| failure.signature).or(self.doubt);
            let why = why.as_deref().unwrap_or("a suite's set-up or tear-down failed");
            let tests = count(withheld.len(), "passed test");
            sink.warn(format!("left out {tests}, as the run did not end well: {why}"));
        }
        if sink.options.names_doubtful {
            // They must not be taken for what explains an exit code.
            let step = std::mem::take(&mut sink.step);
            withheld.into_iter().for_each(|test| sink.push(Attempt::new(test, Outcome::NotRun)));
            sink.step = step;
        }
        sink.end_process();
    }

    /// An exit code counts against the passes only if no failure in the step explains it.
    fn weigh_exit(&mut self, sink: &Sink) {
        if let Some(words) = &sink.step.last_words {
            let may_hang = self.has_summary && !self.was_followed && !self.is_over;
            match endings::exit_code(words) {
                Some(_) => self.line(words),
                None if may_hang => self.doubt(words),
                None => {}
            }
        }
        match self.exit.take().filter(|exit| !sink.step.explains(exit.outcome)) {
            Some(exit) if exit.is_surely_own => self.fail(exit.outcome, Output::of(&exit.line)),
            Some(exit) => self.doubt(&exit.line),
            None => {}
        }
    }

    /// A test ends as it did on its worst rank. One that some rank never got to has not passed.
    fn merged(&self) -> Box<dyn Iterator<Item = Attempt> + '_> {
        if !self.is_shared {
            return Box::new(self.results.iter());
        }
        let badness = |result: &Attempt| match result.outcome {
            Outcome::Pass => 0,
            Outcome::Unfinished => 2,
            outcome => 1 + 2 * u8::from(outcome.is_failure()),
        };
        let (mut tests, mut places) = (Vec::<(Attempt, usize)>::new(), HashMap::new());
        for result in self.results.iter() {
            let place = *places.entry(result.test.clone()).or_insert(tests.len());
            match tests.get_mut(place) {
                Some((worst, ranks)) if badness(&result) > badness(worst) => {
                    (*worst, *ranks) = (result, *ranks + 1)
                }
                Some((_, ranks)) => *ranks += 1,
                None => tests.push((result, 1)),
            }
        }
        let most = tests.iter().map(|(_, ranks)| *ranks).max().filter(|_| !self.has_summary);
        tests.retain(|(test, ranks)| test.outcome != Outcome::Pass || Some(*ranks) >= most);
        Box::new(tests.into_iter().map(|(test, _)| test))
    }
}

fn overruled(result: Attempt, outcome: Outcome, failure: Failure) -> Attempt {
    Attempt { outcome, failure: Some(failure), ..result }
}

impl Fault {
    fn line(&mut self, text: &str) {
        self.output.line(text);
        if let Some(found) = regex!(r"(\w+)_Test(?:<.*>)?::TestBody").captures(text)
            && self.classes.len() < limits::OUTPUTS
        {
            self.classes.insert(found[1].to_owned());
        }
    }

    /// `Sizes/Fill.Odd/1` and `Fill/0.Odd` are both the class `Fill_Odd_Test`.
    fn names(&self, test: &TestName) -> bool {
        let Some((suite, case)) = test.split_once('.') else { return false };
        let case = case.split('/').next().unwrap_or(case);
        suite.split('/').any(|suite| self.classes.contains(&format!("{suite}_{case}")))
    }
}
