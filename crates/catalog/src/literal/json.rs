//! JSON, and what JSON5 adds to it: comments, last commas, bare keys and single quotes.
//!
//! The libraries for either give no places in the text.

use std::ops::Range;

use super::{Member, Node, Parsed, Value, map};
use crate::limits::{DEPTH, VALUES};
use crate::{File, Problem, text};

type Step<T> = Result<T, &'static str>;

pub(super) fn parse(file: &File, text: &str) -> Result<Parsed, Problem> {
    let mut parser = Parser { text, at: 0, values: 0, comments: Vec::new() };
    let root = parser.value(0).and_then(|root| match parser.peek()? {
        None => Ok(root),
        Some(_) => Err("expected the end of the file"),
    });
    match root {
        Ok(root) => Ok((root, parser.comments)),
        Err(cause) => {
            let line = text::line_at(text, parser.at);
            Err(file.problem(line, format!("not valid JSON: {cause}")))
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    values: usize,
    comments: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    /// Goes on to the next letter that is no space or comment.
    fn peek(&mut self) -> Step<Option<char>> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            if rest.starts_with("//") {
                let end = self.at + rest.find('\n').unwrap_or(rest.len());
                self.comments.push(self.at..end);
                self.at = end;
            } else if let Some(inside) = rest.strip_prefix("/*") {
                self.at += inside.find("*/").ok_or("a comment never ends")? + "/**/".len();
            } else {
                return Ok(rest.chars().next());
            }
        }
    }

    fn takes(&mut self, wanted: char) -> Step<bool> {
        let is_next = self.peek()? == Some(wanted);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    fn value(&mut self, depth: usize) -> Step<Node> {
        self.values += 1;
        if depth > DEPTH || self.values > VALUES {
            return Err("too many values, or nested too deeply");
        }
        let (first, start) = (self.peek()?, self.at);
        let value = match first {
            Some('[') => {
                Value::List(self.members(']', |it| it.value(depth + 1).map(Member::item))?)
            }
            Some('{') => map(self.members('}', |it| it.pair(depth + 1))?),
            Some(quote @ ('"' | '\'')) => Value::Text(self.string(quote)?),
            _ => match self.word() {
                "null" => Value::Null,
                "true" | "false" => Value::Other,
                word if word.parse::<f64>().is_ok() || word.starts_with("0x") => Value::Other,
                _ => return Err("expected a value"),
            },
        };
        Ok(Node::inline(start..self.at, value))
    }

    fn members(
        &mut self,
        closing: char,
        member: impl Fn(&mut Self) -> Step<Member>,
    ) -> Step<Vec<Member>> {
        self.at += 1;
        let mut members = Vec::new();
        while !self.takes(closing)? {
            members.push(member(self)?);
            if !self.takes(',')? && self.peek()? != Some(closing) {
                return Err("expected a comma or a closing bracket");
            }
        }
        Ok(members)
    }

    fn pair(&mut self, depth: usize) -> Step<Member> {
        let (first, start) = (self.peek()?, self.at);
        let key = match first {
            Some(quote @ ('"' | '\'')) => self.string(quote)?,
            _ => self.word().to_owned(),
        };
        if self.at == start || !self.takes(':')? {
            return Err("expected a key and a colon");
        }
        Ok(Member::pair(Some(key), start, self.value(depth)?))
    }

    fn word(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let after =
            rest.trim_start_matches(|it: char| it.is_alphanumeric() || "_$+-.".contains(it));
        self.at = self.text.len() - after.len();
        &rest[..rest.len() - after.len()]
    }

    fn string(&mut self, quote: char) -> Step<String> {
        let (mut letters, mut json) = (self.text[self.at + 1..].chars(), String::from('"'));
        loop {
            match letters.next().filter(|&it| it != '\n').ok_or("a string never ends")? {
                letter if letter == quote => break,
                '"' => json.push_str("\\\""),
                '\\' => match letters.next() {
                    Some('\'') => json.push('\''),
                    escaped => json.extend(std::iter::once('\\').chain(escaped)),
                },
                letter => json.push(letter),
            }
        }
        json.push('"');
        self.at = self.text.len() - letters.as_str().len();
        serde_json::from_str(&json).map_err(|_| "a string has a bad escape or a control character")
    }
}
