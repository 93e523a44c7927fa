//! Bytes as valid UTF-8, seen through a bounded window.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memchr2, memmem};
use sha2::{Digest, Sha256};

use crate::limits::{self, LINE_BYTES};

const CHUNK: usize = 64 * 1024;

pub(crate) struct Text<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    digest: Sha256,
    /// What ended the text early. Readers see only an end, and keep what came before it.
    pub error: Option<io::Error>,
    pub had_invalid_bytes: bool,
    pub had_long_lines: bool,
    /// Until its format shows, only so much of a file is read.
    pub is_recognised: bool,
    unrecognised: Unrecognised,
}

#[derive(Default)]
struct Unrecognised {
    bytes: u64,
    lines: u64,
    /// NUL bytes, and bytes that were invalid.
    binary: u64,
}

impl<'a> Text<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .strip_bom(true)
            .build(input);
        Self {
            input: Box::new(decoder),
            buffer: Vec::new(),
            start: 0,
            ended: false,
            digest: Sha256::new(),
            error: None,
            had_invalid_bytes: false,
            had_long_lines: false,
            is_recognised: true,
            unrecognised: Unrecognised::default(),
        }
    }

    /// The unread text: at least `wanted` bytes of it, unless it ends sooner.
    pub fn window(&mut self, wanted: usize) -> &[u8] {
        while self.buffer.len() - self.start < wanted && !self.ended {
            self.refill();
        }
        &self.buffer[self.start..]
    }

    /// Moves past `length` bytes of the window, and returns them.
    pub fn advance(&mut self, length: usize) -> &[u8] {
        self.start += length;
        &self.buffer[self.start - length..self.start]
    }

    fn refill(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let kept = self.buffer.len();
        match self.input.by_ref().take(CHUNK as u64).read_to_end(&mut self.buffer) {
            Ok(length) => self.ended = length < CHUNK,
            Err(error) => (self.ended, self.error) = (true, Some(error)),
        }
        self.digest.update(&self.buffer[kept..]);
        let fresh = &self.buffer[kept.saturating_sub(2)..];
        self.had_invalid_bytes |= memmem::find(fresh, "\u{fffd}".as_bytes()).is_some();
        if !self.is_recognised {
            self.unrecognised.add(&self.buffer[kept..]);
            self.ended |= self.is_binary() || self.is_past_limit();
        }
    }

    /// The text was ended early, as so much of it was not text.
    pub fn is_binary(&self) -> bool {
        self.unrecognised.binary > limits::BINARY_BYTES
    }

    /// The text was ended early, as no format showed in so much of it.
    pub fn is_past_limit(&self) -> bool {
        let Unrecognised { bytes, lines, .. } = self.unrecognised;
        bytes > limits::UNRECOGNISED_BYTES || lines > limits::UNRECOGNISED_LINES
    }

    /// The SHA-256 of the text so far.
    pub fn digest(&self) -> [u8; 32] {
        self.digest.clone().finalize().into()
    }

    /// Replaces `line` with the next line, however it ends. Returns false at the end of the text.
    pub fn read_line(&mut self, line: &mut Vec<u8>) -> bool {
        line.clear();
        loop {
            let window = self.window(1);
            if window.is_empty() {
                return !line.is_empty();
            }
            let end = memchr2(b'\n', b'\r', window);
            let length = end.unwrap_or(window.len());
            line.extend_from_slice(self.advance(length));
            if line.len() > LINE_BYTES {
                // Results stand at the start of a line, or after output that had no newline.
                line.drain(LINE_BYTES / 2..line.len() - LINE_BYTES / 2);
                self.had_long_lines = true;
            }
            if end.is_some() {
                let length = if self.window(2).starts_with(b"\r\n") { 2 } else { 1 };
                self.advance(length);
                return true;
            }
        }
    }
}

impl Unrecognised {
    fn add(&mut self, bytes: &[u8]) {
        let line_ends = memchr_iter(b'\n', bytes).count().max(memchr_iter(b'\r', bytes).count());
        self.bytes += bytes.len() as u64;
        self.lines += line_ends as u64;
        self.binary += memchr_iter(0, bytes).count() as u64;
        self.binary += memmem::find_iter(bytes, "\u{fffd}").count() as u64;
    }
}

impl Read for Text<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.window(1).len().min(into.len());
        into[..length].copy_from_slice(self.advance(length));
        Ok(length)
    }
}

/// Whether a name or a keyword holds what no tool would have written there.
pub(crate) fn is_damaged(text: &str) -> bool {
    let is_spoilt = |c: char| c == '\u{fffd}' || (c.is_control() && !c.is_whitespace());
    // Nearly all are printable ASCII, which is much quicker to see.
    let is_printable = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    !is_printable && text.contains(is_spoilt)
}

/// The start of `text`, at most `bytes` long.
pub(crate) fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
