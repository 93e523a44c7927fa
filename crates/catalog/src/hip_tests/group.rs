//! One group's file, split into cases, each with the comments that stand in and above it.

use super::case::Case;
use super::layout::GroupFile;
use crate::Problem;
use crate::text::Lines;
use crate::yaml::write::Writer;
use crate::yaml::{Comment, Document, Node, Pair, Value};

pub(super) struct Group<'a> {
    pub source: GroupFile<'a>,
    pub text: &'a str,
    pub lines: Lines,
    pub document: Document,
}

impl<'a> Group<'a> {
    pub fn parse(source: GroupFile<'a>) -> Result<Self, Problem> {
        let text = source.file.text()?;
        Ok(Self { source, text, lines: Lines::new(text.as_bytes()), document: source.parse()? })
    }

    /// The map of cases. Upstream silently skips a file that has no key of the file's own name.
    pub fn body(&self) -> Option<&Node> {
        Some(&self.document.root.as_ref()?.own(self.source.name)?.value)
    }

    /// Every case as written, including those that a later one of the same name replaces.
    pub fn cases(&self) -> Result<Vec<Case<'_>>, Problem> {
        if let Some(root) = &self.document.root {
            self.expect_map(root, "the file must be a mapping from its group to the cases")?;
        }
        let Some(body) = self.body() else { return Ok(Vec::new()) };
        self.expect_map(body, "a group must be a mapping of cases")?;
        if body.is_alias() || body.merged().next().is_some() {
            return Err(self.problem(body, "a group must list its cases itself, not by an alias"));
        }
        let pairs = body.pairs_with_replaced();
        pairs.into_iter().map(|(pair, replaced)| Case::read(self, pair, replaced)).collect()
    }

    /// Nothing at all counts as an empty map, and so does an alias that cannot be looked up.
    pub fn expect_map(&self, node: &Node, cause: &str) -> Result<(), Problem> {
        let unknown = matches!(node.value, Value::Alias(None));
        if node.pairs().is_some() || node.is_null() || unknown {
            return Ok(());
        }
        Err(self.problem(node, cause))
    }

    pub fn problem(&self, node: &Node, cause: impl Into<String>) -> Problem {
        self.source.file.problem(self.line(node), cause)
    }

    pub fn line(&self, node: &Node) -> u32 {
        self.lines.number_at(node.range.start)
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { text: self.text, lines: &self.lines }
    }

    pub fn indent(&self, pair: &Pair) -> usize {
        self.lines.column_at(pair.key.range.start)
    }

    /// The last line of a pair, counting the comments below it that are indented as its contents.
    pub fn last_line(&self, pair: &Pair) -> u32 {
        let last = self.lines.number_at(pair.range().end);
        self.comments_below(last, self.indent(pair) + 1).last().map_or(last, |below| below.line)
    }

    pub fn comments_between(&self, first: u32, last: u32) -> &[Comment] {
        let comments = &self.document.comments;
        let start = comments.partition_point(|comment| comment.line < first);
        let end = comments.partition_point(|comment| comment.line <= last);
        &comments[start..end.max(start)]
    }

    /// The unbroken run of comment lines that ends just above a line.
    pub fn comments_above(&self, line: u32) -> &[Comment] {
        let before = self.comments_between(1, line - 1);
        let run = before.iter().rev().zip((1..line).rev());
        let count =
            run.take_while(|(comment, line)| comment.alone && comment.line == *line).count();
        &before[before.len() - count..]
    }

    /// The unbroken run of comment lines, indented at least so far, that starts just below a line.
    pub fn comments_below(&self, line: u32, indent: usize) -> &[Comment] {
        let after = self.comments_between(line + 1, u32::MAX);
        let continues = |(comment, line): &(&Comment, u32)| {
            let column = self.lines.column_at(comment.range.start);
            comment.alone && comment.line == *line && column >= indent
        };
        &after[..after.iter().zip(line + 1..).take_while(continues).count()]
    }
}
