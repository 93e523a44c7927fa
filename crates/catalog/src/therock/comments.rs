//! A script's comments, by line.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::python;
use crate::text::Lines;

pub(super) struct Comments<'a>(BTreeMap<u32, Comment<'a>>);

struct Comment<'a> {
    words: &'a str,
    /// No code stands before it.
    is_alone: bool,
}

impl<'a> Comments<'a> {
    /// An entry that was commented out explains nothing, and is left out.
    pub fn find(root: Node<'_>, text: &'a str, lines: &Lines) -> Self {
        let comment = |node: Node<'_>| {
            let line = python::line(node);
            let words = text[node.byte_range()].trim_start_matches('#').trim();
            let is_alone = text[lines.start(line)..node.start_byte()].trim().is_empty();
            let is_entry = words.starts_with(['"', '\'']) && words.ends_with(['"', '\'', ',']);
            (!is_entry).then_some((line, Comment { words, is_alone }))
        };
        let nodes = python::descendants(root).filter(|node| node.kind() == "comment");
        Self(nodes.filter_map(comment).collect())
    }

    /// The lines of comment directly above a line.
    pub fn above(&self, line: u32) -> Range<u32> {
        let is_comment = |line: &u32| self.0.get(line).is_some_and(|comment| comment.is_alone);
        (1..line).rev().take_while(is_comment).last().unwrap_or(line)..line
    }

    pub fn words(&self, lines: Range<u32>) -> Vec<&'a str> {
        self.0.range(lines).map(|(_, it)| it.words).filter(|words| !words.is_empty()).collect()
    }
}
