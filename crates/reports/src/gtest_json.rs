//! GoogleTest's JSON report.
//!
//! Each test's object is parsed by itself, wherever it stands. Memory then stays bounded, and a
//! damaged or cut-off file costs only the tests that it touches.

use std::collections::BTreeMap;

use regex::regex;
use serde::Deserialize;
use serde_json::{Deserializer, Value};
use unskip_model::Outcome;

use crate::{
    Output,
    gtest_record::{NEVER_STARTED, failure_text, never_started},
    limits::TEST_BYTES,
    sink::{Sink, attempt, disabled, milliseconds},
    text::{Text, is_damaged},
};

/// Enough of the report's or a suite's object to hold its name and its time.
const HEADING_BYTES: usize = 1024;

#[derive(Deserialize)]
struct Case {
    name: String,
    classname: String,
    /// Absent from the file that `--gtest_list_tests` writes.
    status: String,
    result: Option<String>,
    #[serde(default)]
    time: String,
    #[serde(default)]
    timestamp: String,
    /// In a suite it is a count, which ends the attempt to read the suite as a test.
    #[serde(default)]
    failures: Vec<Message>,
    #[serde(flatten)]
    other: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    failure: String,
}

pub(crate) fn read(text: &mut Text, sink: &mut Sink) {
    let mut suite = String::new();
    let mut depth = 0_i64;
    while let Some(brace) = next_brace(text) {
        if brace == b'}' {
            depth -= 1;
        } else if let Some(case) = case(text, sink) {
            case.deliver(&suite, sink);
            continue;
        } else {
            depth += 1;
            heading(text.window(HEADING_BYTES), &mut suite, sink);
        }
        text.advance(1);
    }
    match depth {
        0 => {}
        1.. => sink.breaks_off("the JSON"),
        _ => damaged(sink),
    }
}

fn next_brace(text: &mut Text) -> Option<u8> {
    loop {
        let window = text.window(1);
        let found = memchr::memchr2(b'{', b'}', window).map(|at| (at, window[at]));
        let length = found.map_or(window.len(), |(at, _)| at);
        text.advance(length);
        if found.is_some() || length == 0 {
            return found.map(|(_, brace)| brace);
        }
    }
}

/// Reads the object that comes next, if it is a whole test.
fn case(text: &mut Text, sink: &mut Sink) -> Option<Case> {
    let mut wanted = HEADING_BYTES;
    loop {
        let window = text.window(wanted);
        let mut values = Deserializer::from_slice(window).into_iter::<Case>();
        match values.next()? {
            Ok(case) => {
                let length = values.byte_offset();
                text.advance(length);
                return Some(case);
            }
            Err(error) if error.is_data() || (error.is_eof() && window.len() < wanted) => {
                return None;
            }
            Err(error) if error.is_eof() && window.len() < TEST_BYTES => {
                wanted = 2 * window.len();
            }
            Err(_) => {
                damaged(sink);
                return None;
            }
        }
    }
}

fn heading(window: &[u8], suite: &mut String, sink: &mut Sink) {
    let own_keys = window[1..window.len().min(HEADING_BYTES)].split(|byte| *byte == b'{').next();
    let own_keys = String::from_utf8_lossy(own_keys.unwrap_or_default());
    for found in regex!(r#""(name|timestamp)" *: *"([^"]*)""#).captures_iter(&own_keys) {
        match &found[1] {
            "name" => found[2].clone_into(suite),
            _ => sink.started(&found[2]),
        }
    }
}

fn damaged(sink: &mut Sink) {
    sink.warn("some JSON is damaged, and the tests that it touches are left out");
}

impl Case {
    fn deliver(self, suite: &str, sink: &mut Sink) {
        let suite = if self.classname.is_empty() { suite } else { &self.classname };
        let name = format!("{suite}.{}", self.name);
        let may_hide_failures =
            |(key, value): (&String, &Value)| is_damaged(key) || value.is_array();
        let outcome = match (self.status.as_str(), self.result.as_deref()) {
            _ if !self.failures.is_empty() => Outcome::Fail,
            _ if self.name.is_empty() => return,
            ("NOTRUN", _) => return sink.push(disabled(&name)),
            ("SKIPPED", _) | (_, Some("SKIPPED")) => Outcome::Skip,
            _ if never_started(&self.timestamp) => Outcome::NotRun,
            _ if self.other.iter().any(may_hide_failures) => return damaged(sink),
            ("RUN", None | Some("COMPLETED")) if !is_damaged(&self.timestamp) => Outcome::Pass,
            _ => return damaged(sink),
        };
        let mut output = Output::default();
        for message in &self.failures {
            output.write(&failure_text(&message.failure));
        }
        sink.push(attempt(&name, outcome, milliseconds(&self.time), &output, NEVER_STARTED));
    }
}
