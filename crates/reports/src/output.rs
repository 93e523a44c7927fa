//! What a test program printed.

use std::borrow::Cow;

use regex::regex;
use unskip_model::{Failure, Outcome};

use crate::{
    SkipMarkers, excerpt::Excerpt, facts::OutputFacts, limits::LINE_BYTES, signature, text::clip,
};

/// A test program's output, in bounded memory.
#[derive(Debug, Clone, Default)]
pub struct Output {
    unterminated: String,
    excerpt: Excerpt,
    facts: OutputFacts,
}

impl Output {
    pub fn new(markers: &SkipMarkers) -> Self {
        Self { facts: OutputFacts::new(markers), ..Self::default() }
    }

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
        for line in without_colour(line).trim_end().split('\r') {
            self.facts.see(line.trim());
            self.excerpt.push(line.trim_end());
        }
    }

    /// What really happened, given what the exit status or the test driver said.
    pub fn judge(&self, said: Outcome) -> Outcome {
        self.ended().facts.judge(said)
    }

    /// The same for one case's output, given what its framework said.
    pub fn judge_case(&self, said: Outcome) -> Outcome {
        self.ended().facts.judge_case(said)
    }

    /// A framework in it says that some case passed, and that none failed.
    pub(crate) fn shows_a_pass(&self) -> bool {
        self.ended().facts.shows_a_pass()
    }

    pub(crate) fn has_failed_assertion(&self) -> bool {
        self.ended().facts.failed_assertion
    }

    /// A sanitizer, the GPU driver or a shell reported a fault.
    pub fn has_fault(&self) -> bool {
        self.ended().facts.fault.is_some()
    }

    /// The test printed a skip marker, or a sentence such as `Skipping test: one device`.
    pub fn says_skipped(&self) -> bool {
        self.ended().facts.says_skipped()
    }

    /// The test's own words for why it skipped.
    pub fn skip_reason(&self) -> Option<Failure> {
        self.ended().facts.skip_reason().map(|reason| Self::default().failure(reason))
    }

    /// The excerpt and its signature. `status` stands in for them if nothing was printed.
    pub fn failure(&self, status: &str) -> Failure {
        let (excerpt, status) = (self.ended().excerpt.text(), &*unskip_secrets::scrub(status));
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

/// Removes colour codes, also as CTest and Catch2 spell them in XML, and Buildkite's hidden times.
pub(crate) fn without_colour(line: &str) -> Cow<'_, str> {
    regex!(r"(?:\x1b|\[NON-XML-CHAR-0x1B\]|\\x1B)\[[0-9;?]*[A-Za-z]|\x1b_bk;[^\x07]*\x07")
        .replace_all(line, "")
}
