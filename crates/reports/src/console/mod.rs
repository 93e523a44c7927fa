//! Console logs, plain or as GitHub Actions stores them.
//!
//! One log can hold several runs of several tools. A tool in the middle of a run owns every
//! line, so the GoogleTest output of a CTest test is that test's output and not more tests.

mod actions;
mod ctest;
mod ctest_line;
mod gtest;
pub(crate) mod gtest_line;
mod job;
mod lit;
pub(crate) mod pytest_line;

use regex::RegexSet;

use self::{actions::Line, ctest::Ctest, gtest::Gtest, job::JobFacts, lit::Lit};
use crate::{output::without_colour, sink::Sink, text::Text};

const NO_BREAK_SPACE: char = '\u{a0}';

/// Follows one tool's runs through a log.
trait Tool {
    fn line(&mut self, line: &str, sink: &mut Sink);
    /// The lines that come now are this tool's, and no other's.
    fn has_the_floor(&self) -> bool;
    /// The lines that come now are a test's output.
    fn in_test(&self) -> bool;
    /// The process is over, whether or not it said so.
    fn end(&mut self, sink: &mut Sink);
}

pub(crate) fn read(text: &mut Text, watched: Option<&RegexSet>, sink: &mut Sink) {
    let mut tools: [&mut dyn Tool; 3] =
        [&mut Ctest::default(), &mut Lit::default(), &mut Gtest::default()];
    let mut job = JobFacts::new(watched);
    let mut bytes = Vec::new();
    while text.read_line(&mut bytes) {
        let raw = String::from_utf8_lossy(&bytes);
        let mut plain = without_colour(&raw);
        // A log that was copied from a web page has these in place of spaces.
        if plain.contains(NO_BREAK_SPACE) {
            plain = plain.replace(NO_BREAK_SPACE, " ").into();
        }
        let line = Line::parse(&plain);
        if let Some(time) = line.time {
            sink.started(time);
        }
        if line.ends_step() {
            tools.iter_mut().for_each(|tool| tool.end(sink));
        }
        if let Some(tool) = tools.iter_mut().find(|tool| tool.has_the_floor()) {
            tool.line(line.text, sink);
        } else {
            for tool in &mut tools {
                tool.line(line.text, sink);
                if tool.has_the_floor() {
                    break;
                }
            }
        }
        if !tools.iter().any(|tool| tool.in_test()) {
            job.line(&line, &mut sink.report);
        }
    }
    tools.iter_mut().for_each(|tool| tool.end(sink));
}
