//! Lists, maps and strings with their places in the text, alike for YAML, JSON, TOML and Python.

mod add;
mod json;
mod python;
mod remove;
mod toml;
mod yaml;

use std::collections::HashSet;
use std::ops::Range;

use regex::regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::add::{Field, Item};
use crate::page::{self, Page};
use crate::{File, Problem};

/// The language of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CatalogFormat")]
pub enum Format {
    Yaml,
    /// Read as JSON5, but no comment is added to a file that has none.
    Json,
    Json5,
    Toml,
    Python,
}

impl Format {
    pub(crate) fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Self::Yaml,
            "json" => Self::Json,
            "json5" | "jsonc" => Self::Json5,
            "toml" => Self::Toml,
            "py" => Self::Python,
            _ => return None,
        })
    }
}

pub(crate) struct Literal<'a> {
    pub file: &'a File,
    pub format: Format,
    pub page: Page<'a>,
    /// In Python, a map of the variables.
    pub root: Node,
}

pub(crate) struct Node {
    pub range: Range<usize>,
    pub value: Value,
    pub style: Style,
}

pub(crate) enum Value {
    Null,
    Text(String),
    /// Several strings that became one for lack of a comma.
    Joined(String),
    List(Vec<Member>),
    Map(Vec<Member>),
    /// A number or the like.
    Other,
    /// What only running the file would tell.
    Code,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// In brackets or braces, or no collection at all.
    Inline,
    Tuple,
    Set,
    /// YAML's, with the place after the colon of its key.
    Block(Option<usize>),
    /// The `key = value` lines of a TOML table, or Python's statements.
    Body,
    /// TOML's `[[name]]`.
    Tables,
    /// Python's `name.append(item)`, as a list of that item. Its block may need a statement here.
    Append {
        is_needed: bool,
    },
}

pub(crate) struct Member {
    /// Absent in a list, and where a key is computed.
    pub key: Option<String>,
    /// From its key to the end of its value.
    pub range: Range<usize>,
    pub node: Node,
    /// A later member has the same key, and only that one counts.
    pub is_replaced: bool,
    /// For a Python variable that has this value only under an `if`.
    pub condition: Option<String>,
}

/// The tree, and where the comments are.
type Parsed = (Node, Vec<Range<usize>>);

impl<'a> Literal<'a> {
    pub fn parse(file: &'a File, format: Format) -> Result<Self, Problem> {
        let text = file.text_in_lines()?;
        let (root, mut comments) = match format {
            Format::Yaml => yaml::parse(file, text),
            Format::Json | Format::Json5 => json::parse(file, text),
            Format::Toml => toml::parse(file, text),
            Format::Python => python::parse(file),
        }?;
        // An entry that was commented out explains nothing.
        let entry = regex!(r#"^(- \{.*|- \S+|\{.*\},?|("[^"]*"|'[^']*')(: .*,|,? *(#.*)?))$"#);
        comments.retain(|it| !entry.is_match(page::words_of(&text[it.clone()])));
        Ok(Self { file, format, page: Page::new(text, comments), root })
    }

    /// For each member, the lines of the comment above its run.
    pub fn runs(&self, parent: &Node) -> Vec<Range<u32>> {
        let (page, members) = (&self.page, parent.members());
        if matches!(parent.style, Style::Tables | Style::Body) {
            return members.iter().map(|it| page.above(page.line_at(it.range.start))).collect();
        }
        let mut runs = page.runs(members.iter().map(|it| &it.range));
        if parent.is_bracketed() {
            // What stands above the line of the bracket is about the whole list.
            let opening = page.line_at(parent.range.start);
            runs.iter_mut().filter(|run| run.end == opening).for_each(|run| run.start = opening);
        }
        runs
    }

    /// Absent where the format has none.
    pub fn comment(&self, words: &str) -> Option<Vec<String>> {
        match self.format {
            Format::Json if self.page.comments.is_empty() => None,
            Format::Json | Format::Json5 => Some(page::comment("//", words)),
            _ => Some(page::comment("#", words)),
        }
    }

    /// Whether nothing but a dash, a comma and a comment shares its lines.
    pub fn has_own_lines(&self, member: &Member) -> bool {
        let after = self.page.text[member.range.end..].lines().next().unwrap_or_default();
        let after = after.trim_start_matches([' ', '\t', ',']);
        self.begins_line(member) && (after.is_empty() || after.starts_with(['#', '/']))
    }

    fn begins_line(&self, member: &Member) -> bool {
        matches!(self.page.lines.before(member.range.start).trim(), "" | "-")
    }

    fn comma_after(&self, member: &Member) -> Option<usize> {
        let mut rest = self.page.text[member.range.end..].trim_start();
        while rest.starts_with('#') || rest.starts_with("//") {
            rest = rest.split_once('\n')?.1.trim_start();
        }
        rest.starts_with(',').then(|| self.page.text.len() - rest.len())
    }
}

impl Node {
    fn inline(range: Range<usize>, value: Value) -> Self {
        Self { range, value, style: Style::Inline }
    }

    pub fn is_bracketed(&self) -> bool {
        matches!(self.style, Style::Inline | Style::Tuple | Style::Set)
    }

    pub fn members(&self) -> &[Member] {
        match &self.value {
            Value::List(members) | Value::Map(members) => members,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key.as_deref() == Some(key))
    }

    /// Also of a string that stands in parentheses, to run over several lines.
    pub fn text(&self) -> Option<&str> {
        match (&self.value, self.members()) {
            (Value::Text(text) | Value::Joined(text), _) => Some(text),
            (_, [only]) if self.style == Style::Tuple => only.node.text(),
            _ => None,
        }
    }
}

impl Member {
    fn item(node: Node) -> Self {
        Self { key: None, range: node.range.clone(), node, is_replaced: false, condition: None }
    }

    fn pair(key: Option<String>, start: usize, node: Node) -> Self {
        Self { key, range: start..node.range.end.max(start), ..Self::item(node) }
    }
}

/// A map in which the last of equal keys wins.
fn map(mut members: Vec<Member>) -> Value {
    let mut seen = HashSet::new();
    for member in members.iter_mut().rev() {
        member.is_replaced = member.key.clone().is_some_and(|key| !seen.insert(key));
    }
    Value::Map(members)
}
