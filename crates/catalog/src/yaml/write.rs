//! The smallest splices that add to or take from a list, a map or a string.

use std::fmt::Write;
use std::ops::Range;

use super::{Node, Pair, ScalarStyle, Value};
use crate::page::{Comment, Page};
use crate::text::{self, Lines, Splice};

#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    pub text: &'a str,
    pub lines: &'a Lines<'a>,
}

impl Page<'_> {
    pub fn writer(&self) -> Writer<'_> {
        Writer { text: self.text, lines: &self.lines }
    }
}

impl Writer<'_> {
    /// Inserts whole lines above a line, ended as the line before them is.
    pub fn insert_lines(self, above: u32, indent: usize, lines: &[String]) -> Splice {
        let at = self.lines.boundary(above);
        let end = text::line_end(&self.text[..self.lines.start(above)]);
        let indent = " ".repeat(indent);
        let indented = |line: &String| if line.is_empty() { "" } else { &indent };
        Splice::insert(at, lines.iter().flat_map(|it| [indented(it), it, end]).collect::<String>())
    }

    /// Deletes every line that a range touches.
    pub fn delete_lines(self, range: &Range<usize>) -> Splice {
        let (first, last) = (self.lines.number_at(range.start), self.lines.number_at(range.end));
        Splice::delete(self.lines.boundary(first)..self.lines.boundary(last + 1))
    }

    pub fn delete_comment(self, comment: &Comment) -> Splice {
        if comment.alone {
            return self.delete_lines(&comment.range);
        }
        Splice::delete(self.text[..comment.range.start].trim_end().len()..comment.range.end)
    }

    pub fn remove_items(self, list: &Node, goes: impl Fn(usize, &Node) -> bool) -> Vec<Splice> {
        let items = list.items().unwrap_or_default().iter().enumerate();
        self.remove(
            list.is_flow(),
            items.map(|(index, item)| (item.range.clone(), goes(index, item))),
        )
    }

    pub fn remove_pairs(self, map: &Node, goes: impl Fn(&Pair) -> bool) -> Vec<Splice> {
        let pairs = map.pairs().unwrap_or_default().iter();
        self.remove(map.is_flow(), pairs.map(|pair| (pair.range(), goes(pair))))
    }

    pub fn remove(self, is_flow: bool, members: impl Iterator<Item = Member>) -> Vec<Splice> {
        let members: Vec<Member> = members.collect();
        if !is_flow {
            let leaving = members.iter().filter(|(_, goes)| *goes);
            return leaving.map(|(range, _)| self.delete_lines(range)).collect();
        }
        let same_line = |(left, _): &Member, (right, _): &Member| {
            self.lines.number_at(left.end) == self.lines.number_at(right.start)
        };
        members.chunk_by(same_line).flat_map(|row| self.remove_from_row(row)).collect()
    }

    /// Each member takes one comma with it: the one after it, or at the end of a row the one before.
    fn remove_from_row(self, row: &[Member]) -> Vec<Splice> {
        let Some(last_kept) = row.iter().rposition(|(_, goes)| !goes) else {
            return vec![self.remove_row(row[0].0.start..row[row.len() - 1].0.end)];
        };
        let leaving = row.iter().enumerate().filter(|(_, (_, goes))| *goes);
        leaving
            .map(|(index, (range, _))| match index < last_kept {
                true => Splice::delete(range.start..row[index + 1].0.start),
                false => Splice::delete(row[index - 1].0.end..range.end),
            })
            .collect()
    }

    fn remove_row(self, row: Range<usize>) -> Splice {
        let after = self.text[row.end..].trim_start_matches(' ');
        let after = after.strip_prefix(',').unwrap_or(after);
        let rest_of_line = after.lines().next().unwrap_or_default().trim();
        if self.lines.before(row.start).trim().is_empty()
            && (rest_of_line.is_empty() || rest_of_line.starts_with(['#', '/']))
        {
            return self.delete_lines(&row);
        }
        Splice::delete(row.start..self.text.len() - after.len())
    }

    /// Appends plain words to a list, quoted and laid out as its last item is.
    pub fn append_items(self, list: &Node, words: &[&str]) -> Splice {
        let Some(last) = list.items().and_then(<[_]>::last) else {
            return Splice::insert(list.range.start + 1, words.join(", "));
        };
        let spelled = words.iter().map(|&word| match style_of(last) {
            Some(ScalarStyle::SingleQuoted { .. }) => format!("'{word}'"),
            Some(ScalarStyle::DoubleQuoted { .. }) => format!("\"{word}\""),
            _ => word.to_owned(),
        });
        if list.is_flow() {
            let text: String = spelled.flat_map(|word| [", ".to_owned(), word]).collect();
            return Splice::insert(last.range.end, text);
        }
        let line = self.lines.number_at(last.range.end);
        let written = self.lines.get(line);
        let items: Vec<String> = spelled.map(|word| format!("- {word}")).collect();
        self.insert_lines(line + 1, written.len() - written.trim_start().len(), &items)
    }

    /// Appends `key: value`, which must fit on one line, to a map that has a pair or is in braces.
    pub fn append_pair(self, map: &Node, pair: &str) -> Splice {
        match map.pairs().and_then(<[_]>::last) {
            None => Splice::insert(map.range.start + 1, pair),
            Some(last) if map.is_flow() => Splice::insert(last.range().end, format!(", {pair}")),
            Some(last) => {
                let below = self.lines.number_at(last.range().end) + 1;
                self.insert_lines(below, self.lines.column_at(last.key.range.start), &[pair.into()])
            }
        }
    }

    /// Replaces a pair's value with text that fits on one line.
    pub fn set_value(self, pair: &Pair, value: &str) -> Splice {
        let quoted = matches!(
            style_of(&pair.value),
            Some(ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. })
        );
        if quoted || pair.value.is_flow() {
            return Splice::replace(pair.value.range.clone(), value);
        }
        let colon = self.after_colon(pair);
        Splice::replace(colon..pair.range().end.max(colon), format!(" {value}"))
    }

    /// Leaves a key with nothing after its colon, so that a block can follow.
    pub fn clear_value(self, pair: &Pair) -> Splice {
        let colon = self.after_colon(pair);
        Splice::delete(colon..pair.range().end.max(colon))
    }

    pub fn set_string(self, pair: &Pair, string: &str) -> Splice {
        let is_single = matches!(style_of(&pair.value), Some(ScalarStyle::SingleQuoted { .. }));
        self.set_value(pair, &if is_single { single_quote(string) } else { quote(string) })
    }

    /// Adds to the end of a string. One in double quotes keeps its escapes and line breaks.
    pub fn extend_string(self, pair: &Pair, more: &str) -> Splice {
        if let Some(ScalarStyle::DoubleQuoted { .. }) = style_of(&pair.value) {
            let end = pair.value.range.end;
            return Splice::replace(end - 1..end, &quote(more)[1..]);
        }
        self.set_string(pair, &[pair.value.text().unwrap_or_default().trim_end(), more].concat())
    }

    pub fn after_colon(self, pair: &Pair) -> usize {
        let key_end = pair.key.range.end;
        key_end + self.text[key_end..].find(':').map_or(0, |at| at + 1)
    }
}

/// Where an item or a pair stands, and whether it is to go.
type Member = (Range<usize>, bool);

fn style_of(node: &Node) -> Option<&ScalarStyle> {
    match &node.value {
        Value::Scalar { style, .. } => Some(style),
        _ => None,
    }
}

/// In single quotes, where those can hold it.
pub(crate) fn single_quote(string: &str) -> String {
    match string.contains(text::is_unprintable) {
        true => quote(string),
        false => format!("'{}'", string.replace('\'', "''")),
    }
}

/// Any text as one double-quoted string on one line.
pub(crate) fn quote(string: &str) -> String {
    let mut quoted = String::from('"');
    for letter in string.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            _ if text::is_unprintable(letter) => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(letter));
            }
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}
