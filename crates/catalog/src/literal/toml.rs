//! TOML's tables and arrays.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Member, Node, Parsed, Style, Value};
use crate::{File, Problem, text};

pub(super) fn parse(file: &File, text: &str) -> Result<Parsed, Problem> {
    let table = DeTable::parse(text).map_err(|error| {
        let line = text::line_at(text, error.span().map_or(0, |it| it.start));
        file.problem(line, format!("not valid TOML: {}", error.message()))
    })?;
    let mut tree = Tree { text, strings: Vec::new() };
    let root = tree.table(table.get_ref(), 0..0);
    Ok((root, tree.comments()))
}

struct Tree<'a> {
    text: &'a str,
    /// The keys and strings, in which a `#` starts no comment.
    strings: Vec<Range<usize>>,
}

impl Tree<'_> {
    fn node(&mut self, value: &Spanned<DeValue<'_>>) -> Node {
        let range = value.span();
        match value.get_ref() {
            DeValue::String(text) => {
                self.strings.push(range.clone());
                Node::inline(range, Value::Text(text.to_string()))
            }
            DeValue::Table(table) => self.table(table, range),
            DeValue::Array(items) => {
                let items: Vec<_> = items.iter().map(|it| Member::item(self.node(it))).collect();
                let last_table = items.last().filter(|it| it.node.style == Style::Body);
                match last_table.map(|it| range.start..it.range.end) {
                    Some(range) => Node { range, value: Value::List(items), style: Style::Tables },
                    None => Node::inline(range, Value::List(items)),
                }
            }
            _ => Node::inline(range, Value::Other),
        }
    }

    /// The parser gives a table with a header only the place of that.
    fn table(&mut self, table: &DeTable<'_>, range: Range<usize>) -> Node {
        let mut members = Vec::new();
        for (key, value) in table.iter() {
            self.strings.push(key.span());
            let node = self.node(value);
            let start = key.span().start.min(node.range.start);
            members.push(Member::pair(Some(key.get_ref().to_string()), start, node));
        }
        members.sort_by_key(|member| member.range.start);
        let end = members.iter().map(|it| it.range.end).fold(range.end, usize::max);
        let is_inline = self.text[range.clone()].starts_with('{');
        let style = if is_inline { Style::Inline } else { Style::Body };
        Node { range: range.start..end, value: Value::Map(members), style }
    }

    fn comments(mut self) -> Vec<Range<usize>> {
        self.strings.sort_by_key(|string| string.start);
        let mut comments: Vec<Range<usize>> = Vec::new();
        for (at, _) in self.text.match_indices('#') {
            let before = &self.strings[..self.strings.partition_point(|it| it.start <= at)];
            if before.last().into_iter().chain(comments.last()).all(|it| it.end <= at) {
                comments.push(at..self.text[at..].find('\n').map_or(self.text.len(), |it| at + it));
            }
        }
        comments
    }
}
