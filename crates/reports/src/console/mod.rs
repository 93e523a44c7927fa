//! Console logs, plain or as a CI system stores them.
//!
//! One log can hold several runs of several tools. A tool in the middle of a run owns every
//! line, so the GoogleTest output of a CTest test is that test's output and not more tests.
//! The lines of each label are a log of their own, as parallel stages write into one file.

mod catch2;
mod ctest;
mod ctest_line;
mod gtest;
mod job;
mod label;
mod last_test;
mod line;
mod lit;
mod process;
mod pytest;

use regex::RegexSet;

use self::{job::JobFacts, label::Label, line::Line};
use crate::{endings, output::without_colour, sink::Sink, text::Text};

const NO_BREAK_SPACE: char = '\u{a0}';
const MAX_LABELS: usize = 64;
/// Each try reads ahead, so a log full of false openings must not get one for each.
const MAX_LABEL_TRIES: usize = 1000;
const LOOKAHEAD_BYTES: usize = 16 * 1024;

/// Follows one tool's runs through a log.
trait Tool {
    fn line(&mut self, line: &str, sink: &mut Sink);
    /// The lines that come now are this tool's, and no other's.
    fn owns_lines(&self) -> bool;
    /// The lines that come now are a test's output.
    fn in_test(&self) -> bool {
        self.owns_lines()
    }
    /// Another tool is at work, so no later line speaks of a run that has ended.
    fn settle(&mut self, _: &mut Sink) {}
    /// The process is over, whether or not it said so.
    fn end(&mut self, sink: &mut Sink);
}

pub(crate) fn read(text: &mut Text, watched: Option<&RegexSet>, sink: &mut Sink) {
    let mut log = Log::default();
    let mut job = JobFacts::new(watched);
    let mut bytes = Vec::new();
    while text.read_line(&mut bytes) {
        let raw = String::from_utf8_lossy(&bytes);
        let mut plain = without_colour(&raw);
        // A log that was copied from a web page has these in place of spaces.
        if plain.contains(NO_BREAK_SPACE) {
            plain = plain.replace(NO_BREAK_SPACE, " ").into();
        }
        if let Some(line) = log.line(Line::parse(&plain), text, sink) {
            job.line(&line, &mut sink.report);
        }
        text.is_recognised = sink.report.format.is_some();
    }
    sink.clock.set(None);
    log.end_step(sink);
}

#[derive(Default)]
struct Log {
    plain: Tools,
    labelled: Vec<(Label, Tools)>,
    /// Which of those had the latest line.
    latest: usize,
    label_tries: usize,
}

impl Log {
    /// Returns the line, without its label, if it is no test's output.
    fn line<'a>(&mut self, line: Line<'a>, rest: &mut Text, sink: &mut Sink) -> Option<Line<'a>> {
        let unlabelled = self.without_label(line.text, rest);
        let line = unlabelled.map_or(line, |text| line.shortened(text));
        sink.clock.set(line.time);
        if line.ends_step() {
            sink.step.last_words = line.cuts_step_short().then(|| line.text.to_owned());
            match unlabelled {
                Some(_) => self.labelled[self.latest].1.end(sink),
                None => self.end_step(sink),
            }
            sink.step = Default::default();
        }
        let tools = match self.labelled.get_mut(self.latest) {
            Some((_, tools)) if unlabelled.is_some() => tools,
            // The shell that reports a program's end is outside whatever labels its output.
            Some((_, tools)) if !self.plain.is_busy() && endings::tells_of_end(line.text) => {
                tools.line(line.text, sink);
                &mut self.plain
            }
            _ => &mut self.plain,
        };
        if let Some(time) = line.time.filter(|_| !tools.in_test()) {
            sink.started(time);
        }
        tools.line(line.text, sink);
        (!tools.in_test()).then_some(line)
    }

    fn without_label<'a>(&mut self, text: &'a str, rest: &mut Text) -> Option<&'a str> {
        if self.plain.is_busy() {
            return None;
        }
        let labels = self.labelled.iter().enumerate();
        let known = labels.filter_map(|(index, (label, _))| Some((index, label.strip(text)?)));
        if let Some((index, text)) = known.min_by_key(|(_, text)| text.len()) {
            self.latest = index;
            return Some(text);
        }
        let has_room = self.labelled.len() < MAX_LABELS && self.label_tries < MAX_LABEL_TRIES;
        let prefix = Label::candidate(text).filter(|_| has_room)?;
        self.label_tries += 1;
        let following = rest.window(LOOKAHEAD_BYTES);
        let following = String::from_utf8_lossy(&following[..following.len().min(LOOKAHEAD_BYTES)]);
        self.labelled.push((Label::learn(prefix, &following)?, Tools::default()));
        self.latest = self.labelled.len() - 1;
        Some(&text[prefix.len()..])
    }

    fn end_step(&mut self, sink: &mut Sink) {
        self.plain.end(sink);
        self.labelled.drain(..).for_each(|(_, mut tools)| tools.end(sink));
    }
}

struct Tools([Box<dyn Tool>; 6]);

impl Default for Tools {
    fn default() -> Self {
        Self([
            Box::new(last_test::LastTest::default()),
            Box::new(ctest::Ctest::default()),
            Box::new(lit::Lit::default()),
            Box::new(pytest::Pytest::default()),
            Box::new(gtest::Gtest::default()),
            Box::new(catch2::Catch2::default()),
        ])
    }
}

impl Tools {
    fn line(&mut self, text: &str, sink: &mut Sink) {
        if let Some(tool) = self.0.iter_mut().find(|tool| tool.owns_lines()) {
            return tool.line(text, sink);
        }
        for index in 0..self.0.len() {
            sink.was_recognised = false;
            self.0[index].line(text, sink);
            if sink.was_recognised {
                let others = self.0.iter_mut().enumerate().filter(|(other, _)| *other != index);
                others.for_each(|(_, tool)| tool.settle(sink));
            }
            if self.0[index].owns_lines() {
                break;
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.0.iter().any(|tool| tool.owns_lines())
    }

    fn in_test(&self) -> bool {
        self.0.iter().any(|tool| tool.in_test())
    }

    fn end(&mut self, sink: &mut Sink) {
        self.0.iter_mut().for_each(|tool| tool.end(sink));
    }
}
