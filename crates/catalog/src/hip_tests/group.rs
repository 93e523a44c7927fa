//! One group's file, split into cases, each with the comments that stand in and above it.

use super::case::Case;
use super::layout::GroupFile;
use crate::Problem;
use crate::page::{Comment, Page};
use crate::yaml::{Document, Node, Pair, Value};

pub(super) struct Group<'a> {
    pub source: GroupFile<'a>,
    pub page: Page<'a>,
    pub document: Document,
}

impl<'a> Group<'a> {
    pub fn parse(source: GroupFile<'a>) -> Result<Self, Problem> {
        let document = source.parse()?;
        Ok(Self { source, page: document.page(source.file.text()?), document })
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
        self.page.line_at(node.range.start)
    }

    pub fn indent(&self, pair: &Pair) -> usize {
        self.page.lines.column_at(pair.key.range.start)
    }

    /// The last line of a pair, counting the comments below it that are indented as its contents.
    pub fn last_line(&self, pair: &Pair) -> u32 {
        let (page, last) = (&self.page, self.page.line_at(pair.range().end));
        let is_inside =
            |it: &Comment| it.alone && page.lines.column_at(it.range.start) > self.indent(pair);
        (last + 1..)
            .take_while(|&line| page.comment_on(line).is_some_and(is_inside))
            .last()
            .unwrap_or(last)
    }
}
