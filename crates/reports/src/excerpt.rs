//! A bounded part of a test's output: its first telling lines, and its end.

use std::collections::VecDeque;

use unskip_secrets::{scrub, start_of};

use crate::{limits::EXCERPT_BYTES, signature::is_telling, text::clip};

const LINE_BYTES: usize = 400;
const GAP: &str = "[…]\n";

#[derive(Debug, Clone, Default)]
pub(crate) struct Excerpt {
    /// Lines that left `tail`, from the first telling one on.
    focus: String,
    focus_is_full: bool,
    tail: VecDeque<u8>,
    lost_lines: bool,
}

impl Excerpt {
    pub fn push(&mut self, line: &str) {
        self.tail.extend(start_of(line, LINE_BYTES).as_bytes());
        self.tail.push_back(b'\n');
        while self.focus.len() + GAP.len() + self.tail.len() > EXCERPT_BYTES {
            self.retire_oldest_line();
        }
    }

    fn retire_oldest_line(&mut self) {
        let length = self.tail.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        let line = self.tail.drain(..length);
        if self.focus_is_full {
            self.lost_lines = true;
            return;
        }
        let line: Vec<u8> = line.collect();
        let line = String::from_utf8_lossy(&line);
        if self.focus.is_empty() && !is_telling(line.trim_end()) {
            self.lost_lines = true;
        } else if self.focus.len() + line.len() > EXCERPT_BYTES / 2 {
            (self.focus_is_full, self.lost_lines) = (true, true);
        } else {
            self.focus.push_str(&line);
            self.lost_lines = false;
        }
    }

    /// It holds no secret, so neither does a signature that is made from it.
    pub fn text(&self) -> String {
        let tail: Vec<u8> = self.tail.iter().copied().collect();
        let gap = if self.lost_lines { GAP } else { "" };
        let text = format!("{}{gap}{}", self.focus, String::from_utf8_lossy(&tail));
        clip(&scrub(text.trim_start_matches('\n').trim_end()), EXCERPT_BYTES).to_owned()
    }
}
