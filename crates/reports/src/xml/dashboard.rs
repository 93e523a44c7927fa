//! The `Test.xml` that `ctest -T Test` writes for a dashboard.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use flate2::read::ZlibDecoder;
use unskip_model::{Outcome, Time};

use super::{Schema, append, tokens::Tag};
use crate::{
    Output, System, exit_outcome, limits,
    sink::{Sink, attempt, disabled, milliseconds},
    status::{ctest_cause, ctest_not_run},
    text::Text,
};

#[derive(Default)]
pub(super) struct Dashboard {
    case: Option<Case>,
    start_time: String,
    /// How much compressed output has been expanded so far.
    expanded: u64,
}

#[derive(Default)]
struct Case {
    status: String,
    name: String,
    /// The cause in words. `Exit Value`, the number, is 0 for a signal or a timeout.
    exit_code: String,
    exit_value: String,
    completion: String,
    seconds: String,
    output: Output,
    compressed: Vec<u8>,
    /// Where the text of the open `Value` belongs.
    field: Field,
    is_damaged: bool,
}

#[derive(Default)]
enum Field {
    #[default]
    Other,
    Named(String),
    Output,
    CompressedOutput,
}

impl Schema for Dashboard {
    const CASE: &str = "Test";

    fn open(&mut self, tag: &Tag, parent: &str, sink: &mut Sink) {
        match (tag.name, &mut self.case) {
            ("Site", _) => {
                sink.ran_on(&tag.get("Hostname"));
                sink.report.system = match &*tag.get("OSName") {
                    "Windows" => Some(System::Windows),
                    "Linux" | "macOS" => Some(System::Unix),
                    _ => None,
                };
            }
            (Self::CASE, _) if tag.has("Status") => {
                let (status, output) = (tag.get("Status").into(), sink.output());
                self.case = Some(Case { status, output, ..Case::default() });
            }
            ("NamedMeasurement", Some(case)) => case.field = Field::Named(tag.get("name").into()),
            ("Value", Some(case)) if parent == "Measurement" => {
                let is_compressed = tag.has("compression");
                case.field = if is_compressed { Field::CompressedOutput } else { Field::Output };
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, element: &str) {
        match (element, &mut self.case) {
            ("StartTestTime", _) => append(&mut self.start_time, text),
            ("Name", Some(case)) => append(&mut case.name, text),
            ("Value", Some(case)) => case.value(text),
            _ => {}
        }
    }

    fn close(&mut self, element: &str, sink: &mut Sink) {
        if element == "StartTestTime"
            && let Ok(seconds) = self.start_time.trim().parse()
        {
            sink.started(&Time::from_unix(seconds).to_string());
        } else if element == Self::CASE
            && let Some(mut case) = self.case.take()
        {
            if !case.compressed.is_empty() && case.expand(&mut self.expanded).is_none() {
                sink.warn("some compressed output is damaged or too long, so its test is no pass");
                case.is_damaged = true;
            }
            case.deliver(sink);
        }
    }

    fn damage(&mut self) {
        self.case.iter_mut().for_each(|case| case.is_damaged = true);
    }

    fn cut_off(&mut self, sink: &mut Sink) {
        // Its name is whole once its results have begun.
        if let Some(case) = self.case.take().filter(|case| !matches!(case.field, Field::Other)) {
            sink.push(attempt(&case.name, Outcome::Unfinished, None, &case.output, ""));
        }
    }
}

impl Case {
    fn value(&mut self, text: &str) {
        match &self.field {
            Field::Named(name) => match name.as_str() {
                "Exit Code" => append(&mut self.exit_code, text),
                "Exit Value" => append(&mut self.exit_value, text),
                "Completion Status" => append(&mut self.completion, text),
                "Execution Time" => append(&mut self.seconds, text),
                _ => {}
            },
            Field::Output => self.output.write(text),
            Field::CompressedOutput if self.compressed.len() <= limits::TEST_BYTES => {
                // CTest ends the data with `====` where base64 calls for no padding.
                let is_data = |byte: &u8| *byte != b'=' && !byte.is_ascii_whitespace();
                self.compressed.extend(text.bytes().filter(is_data));
            }
            Field::CompressedOutput | Field::Other => {}
        }
    }

    /// CTest labels the data `gzip`, but it is zlib.
    fn expand(&mut self, expanded: &mut u64) -> Option<()> {
        let data = BASE64_STANDARD_NO_PAD.decode(&self.compressed).ok()?;
        let mut decoder =
            ZlibDecoder::new(data.as_slice()).take(limits::EXPANDED_BYTES - *expanded);
        let mut text = Text::new(&mut decoder);
        let mut line = Vec::new();
        while text.read_line(&mut line) {
            self.output.line(&String::from_utf8_lossy(&line));
        }
        let is_whole = text.error.is_none();
        drop(text);
        *expanded = limits::EXPANDED_BYTES - decoder.limit();
        (is_whole && decoder.limit() > 0).then_some(())
    }

    fn deliver(self, sink: &mut Sink) {
        let (said, cause) = match self.status.as_str() {
            "passed" if !self.is_damaged => (Outcome::Pass, ""),
            "failed" => (self.failure(), self.exit_code.as_str()),
            "notrun" if self.completion == "Disabled" => return sink.push(disabled(&self.name)),
            "notrun" => (ctest_not_run(&self.completion), self.completion.as_str()),
            _ => return,
        };
        let outcome = self.output.judge(said);
        sink.push(attempt(&self.name, outcome, milliseconds(&self.seconds), &self.output, cause));
    }

    fn failure(&self) -> Outcome {
        let by_number = self.exit_value.trim().parse().map(exit_outcome);
        match (ctest_cause(&self.exit_code), by_number) {
            (Outcome::Fail, Ok(outcome @ (Outcome::Crash | Outcome::NotRun))) => outcome,
            (outcome, _) => outcome,
        }
    }
}
