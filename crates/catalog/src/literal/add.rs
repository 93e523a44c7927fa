//! Splices that add to a list or a map, laid out as its members are.

use super::{Format, Literal, Member, Node, Style, Value};
use crate::text::Splice;
use crate::{python, yaml};

/// What is to be added.
pub(crate) enum Item<'a> {
    Text(&'a str),
    Pair(&'a str, &'a str),
    /// A map, in the list that this path leads to.
    Record(&'a [String], Vec<(String, Field)>),
    /// An item of a list, as it is to stand in the file.
    Written(&'a str),
    /// A member once more.
    Copy(&'a Member),
}

pub(crate) enum Field {
    Text(String),
    /// A list of one.
    List(String),
}

impl Literal<'_> {
    /// Adds an item with a comment above it: to `parent`, or under new `keys` of that.
    pub fn add(
        &self,
        parent: &Node,
        keys: &[String],
        item: Item,
        comment: Vec<String>,
    ) -> Vec<Splice> {
        let is_pair = matches!(&item, Item::Pair(..) | Item::Copy(Member { key: Some(_), .. }));
        match (parent.style, item) {
            (Style::Tables | Style::Body, Item::Record(path, fields)) => {
                vec![self.add_table(parent, path, &fields, comment)]
            }
            (Style::Block(colon), item) => {
                let dash = if is_pair { "" } else { "- " };
                let mut lines = [comment, vec![format!("{dash}{}", self.spelled(&item))]].concat();
                for key in keys.iter().rev() {
                    lines = [vec![format!("{}:", self.key(key))], self.indented(lines)].concat();
                }
                self.add_to_block(parent, colon, &lines)
            }
            (Style::Body, item) if self.format == Format::Toml => {
                let mut lines = [comment, vec![self.spelled(&item)]].concat();
                if !keys.is_empty() {
                    let opening = format!("{} = [", self.dotted(keys));
                    lines = self.enclosed(opening, lines, "]");
                }
                let values = parent.members().iter().filter(|it| it.node.is_bracketed());
                let header = (!std::ptr::eq(parent, &self.root)).then_some(parent.range.start);
                let last = values.map(|it| it.range.end).max().or(header);
                let below = last.map_or(1, |it| self.page.line_at(it) + 1);
                vec![self.page.insert_lines(below, "", &lines)]
            }
            (_, item) => {
                let mut lines = [comment, vec![self.spelled(&item)]].concat();
                let has_tuples = parent.members().iter().any(|it| it.node.style == Style::Tuple);
                let mut brackets = if has_tuples { ["(", ")"] } else { ["[", "]"] };
                for key in keys.iter().rev() {
                    lines = self.enclosed(self.pair(key, brackets[0]), lines, brackets[1]);
                    brackets = ["{", "}"];
                }
                self.add_in_brackets(parent, lines, is_pair || !keys.is_empty())
            }
        }
    }

    /// Gives a member of a map another string.
    pub fn set(&self, member: &Member, text: &str) -> Splice {
        match member.node.style {
            Style::Block(Some(colon)) => Splice::replace(
                colon..member.range.end.max(colon),
                format!(" {}", self.quote(text)),
            ),
            _ => Splice::replace(member.node.range.clone(), self.quote(text)),
        }
    }

    fn add_table(
        &self,
        parent: &Node,
        path: &[String],
        fields: &[(String, Field)],
        comment: Vec<String>,
    ) -> Splice {
        let header = format!("[[{}]]", self.dotted(path));
        let lines = [vec![String::new()], comment, vec![header], self.fields(fields)].concat();
        let below = match parent.style {
            Style::Tables => self.page.line_at(parent.range.end) + 1,
            _ => self.page.end(),
        };
        self.page.insert_lines(below, "", &lines)
    }

    fn add_to_block(&self, parent: &Node, colon: Option<usize>, lines: &[String]) -> Vec<Splice> {
        let page = &self.page;
        match (parent.members().last(), colon) {
            (Some(last), _) => {
                let line = page.line_at(last.range.start);
                let indent = match last.key {
                    Some(_) => " ".repeat(page.lines.column_at(last.range.start)),
                    None => page.indent(line).to_owned(),
                };
                vec![page.insert_lines(page.line_at(last.range.end) + 1, &indent, lines)]
            }
            (None, Some(colon)) => {
                let line = page.line_at(colon);
                let end = if parent.range.is_empty() { colon } else { parent.range.end.max(colon) };
                let lines = self.indented(lines.to_vec());
                let below = page.insert_lines(page.line_at(end) + 1, page.indent(line), &lines);
                vec![Splice::delete(colon..end), below]
            }
            (None, None) => vec![page.insert_lines(page.end(), "", lines)],
        }
    }

    fn add_in_brackets(&self, parent: &Node, lines: Vec<String>, is_map: bool) -> Vec<Splice> {
        let (page, last) = (&self.page, parent.members().last());
        let outer = page.indent(page.line_at(parent.range.start));
        if matches!(parent.value, Value::Null) {
            let [opening, closing] = match parent.style {
                _ if is_map => ["{", "}"],
                Style::Set => ["{", "}"],
                Style::Tuple => ["(", ")"],
                _ => ["[", "]"],
            };
            let text = page.joined(outer, &self.enclosed(opening.into(), lines, closing));
            return vec![Splice::replace(parent.range.clone(), text.trim())];
        }
        let closing = parent.range.end - 1;
        let line = page.line_at(closing);
        let is_closed_apart = page.lines.before(closing).trim().is_empty();
        if let (Some(last), [only], false) = (last, &lines[..], is_closed_apart) {
            return vec![Splice::insert(last.range.end, format!(", {only}"))];
        }
        let indent = match last.filter(|last| self.begins_line(last)) {
            Some(last) => page.indent(page.line_at(last.range.start)).to_owned(),
            None => format!("{outer}{}", self.step()),
        };
        let lines = self.with_last_comma(lines);
        let lacks_comma = last.filter(|last| self.comma_after(last).is_none());
        let mut splices = Vec::from_iter(lacks_comma.map(|it| Splice::insert(it.range.end, ",")));
        if is_closed_apart {
            splices.push(page.insert_lines(line, &indent, &lines));
            return splices;
        }
        // A comment after the bracket stays on the line of the members that it is about.
        let remark = page.trailing(line).filter(|_| last.is_some());
        let words = remark.clone().map_or("", |it| &page.text[it]);
        let outer = if self.format == Format::Yaml { &indent } else { outer };
        let text = [words, page.line_end(), &page.joined(&indent, &lines), outer].concat();
        splices.push(Splice::insert(closing, text));
        splices.extend(remark.map(Splice::delete));
        splices
    }

    fn spelled(&self, item: &Item) -> String {
        match item {
            Item::Text(text) => self.quote(text),
            Item::Pair(key, text) => self.pair(key, &self.quote(text)),
            Item::Record(_, fields) => format!("{{{}}}", self.fields(fields).join(", ")),
            Item::Written(text) => (*text).to_owned(),
            Item::Copy(member) => self.page.text[member.range.clone()].to_owned(),
        }
    }

    fn fields(&self, fields: &[(String, Field)]) -> Vec<String> {
        let field = |(key, field): &(String, Field)| match field {
            Field::Text(text) => self.pair(key, &self.quote(text)),
            Field::List(text) => self.pair(key, &format!("[{}]", self.quote(text))),
        };
        fields.iter().map(field).collect()
    }

    fn pair(&self, key: &str, value: &str) -> String {
        let sign = if self.format == Format::Toml { " =" } else { ":" };
        format!("{}{sign} {value}", self.key(key))
    }

    fn key(&self, key: &str) -> String {
        // YAML takes `on`, `null` and the like for something else.
        let is_bare = key.starts_with(|it: char| it.is_ascii_alphabetic())
            && key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
            && !["on", "off", "yes", "no", "y", "n", "true", "false", "null"]
                .contains(&key.to_ascii_lowercase().as_str());
        match self.format {
            Format::Yaml | Format::Toml if is_bare => key.to_owned(),
            _ => self.quote(key),
        }
    }

    fn dotted(&self, keys: &[String]) -> String {
        keys.iter().map(|key| self.key(key)).collect::<Vec<_>>().join(".")
    }

    /// YAML's escapes are those of JSON and TOML too.
    fn quote(&self, text: &str) -> String {
        match self.format {
            Format::Python => python::quote(&text.replace(['\r', '\n'], " ")),
            _ => yaml::write::quote(text),
        }
    }

    fn step(&self) -> &'static str {
        if matches!(self.format, Format::Python | Format::Toml) { "    " } else { "  " }
    }

    fn indented(&self, lines: Vec<String>) -> Vec<String> {
        lines.into_iter().map(|line| format!("{}{line}", self.step())).collect()
    }

    fn with_last_comma(&self, mut lines: Vec<String>) -> Vec<String> {
        let is_allowed = !matches!(self.format, Format::Json | Format::Json5);
        lines.last_mut().filter(|_| is_allowed).into_iter().for_each(|last| last.push(','));
        lines
    }

    fn enclosed(&self, opening: String, lines: Vec<String>, closing: &str) -> Vec<String> {
        [vec![opening], self.indented(self.with_last_comma(lines)), vec![closing.into()]].concat()
    }
}
