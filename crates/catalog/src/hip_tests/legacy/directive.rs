//! What `#if`, `#define` and their kin do to each build.

use std::{collections::HashMap, iter::Peekable, vec};

use regex::regex;

use super::builds::Builds;

const MAX_NESTING: usize = 64;

type Tokens<'a> = Peekable<vec::IntoIter<&'a str>>;

/// Where the preprocessor stands, between two directives.
pub(super) struct State<'a> {
    /// The builds in which each macro is defined.
    macros: HashMap<&'a str, Builds>,
    groups: Vec<Group>,
}

/// An `#if` that is still open.
struct Group {
    offset: usize,
    /// The builds that read the present branch.
    active: Builds,
    /// The builds that no branch has taken yet.
    waiting: Builds,
}

impl<'a> State<'a> {
    pub fn new(architectures: impl IntoIterator<Item = &'a str>) -> Self {
        let builds = (0..).map(Builds::of_architecture);
        Self { macros: architectures.into_iter().zip(builds).collect(), groups: Vec::new() }
    }

    /// The offset of an `#if` that has not been closed.
    pub fn open_group(&self) -> Option<usize> {
        self.groups.last().map(|group| group.offset)
    }

    pub fn active(&self) -> Builds {
        self.groups.last().map_or(Builds::ALL, |group| group.active)
    }

    fn defined(&self, name: Option<&str>) -> Result<Builds, String> {
        let name = name.ok_or("a macro's name is missing")?;
        Ok(self.macros.get(name).copied().unwrap_or_default())
    }

    pub fn obey(&mut self, directive: &'a str, offset: usize) -> Result<(), String> {
        let mut tokens = tokens(directive);
        let keyword = tokens.next().unwrap_or_default();
        let condition = match keyword {
            "if" | "elif" => self.condition(&mut tokens)?,
            "ifdef" => self.defined(tokens.next())?,
            "ifndef" => !self.defined(tokens.next())?,
            "else" => Builds::ALL,
            "endif" => return self.groups.pop().map(drop).ok_or("this #endif has no #if".into()),
            "define" | "undef" => {
                let name = tokens.next();
                let (before, here) = (self.defined(name)?, self.active());
                let after = if keyword == "define" { before | here } else { before & !here };
                self.macros.extend(name.map(|name| (name, after)));
                return Ok(());
            }
            "" | "pragma" => return Ok(()),
            _ => return Err(format!("#{keyword} is not a directive that Unskip reads")),
        };
        if keyword.starts_with("if") {
            self.groups.push(Group { offset, active: Builds::empty(), waiting: self.active() });
        }
        let group = self.groups.last_mut().ok_or_else(|| format!("this #{keyword} has no #if"))?;
        (group.active, group.waiting) = (group.waiting & condition, group.waiting & !condition);
        Ok(())
    }

    fn condition(&self, tokens: &mut Tokens) -> Result<Builds, String> {
        let builds = self.either(tokens, 0)?;
        tokens.next().map_or(Ok(builds), |extra| Err(unexpected(Some(extra))))
    }

    fn either(&self, tokens: &mut Tokens, depth: usize) -> Result<Builds, String> {
        let mut any = Builds::empty();
        loop {
            let mut all = self.operand(tokens, depth)?;
            while tokens.next_if_eq(&"&&").is_some() {
                all &= self.operand(tokens, depth)?;
            }
            any |= all;
            if tokens.next_if_eq(&"||").is_none() {
                return Ok(any);
            }
        }
    }

    fn operand(&self, tokens: &mut Tokens, depth: usize) -> Result<Builds, String> {
        if depth > MAX_NESTING {
            return Err(format!("a condition is nested over {MAX_NESTING} deep"));
        }
        match tokens.next() {
            Some("!") => Ok(!self.operand(tokens, depth + 1)?),
            Some("defined") => self.operand(tokens, depth + 1),
            Some("(") => {
                let inner = self.either(tokens, depth + 1)?;
                tokens.next_if_eq(&")").map(|_| inner).ok_or_else(|| unexpected(tokens.next()))
            }
            Some(number) if number.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok(if number.trim_start_matches('0').is_empty() {
                    Builds::empty()
                } else {
                    Builds::ALL
                })
            }
            // `-Dgfx90a` defines it as 1, so a name alone tests the same as `defined`.
            Some(name) if name.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                self.defined(Some(name))
            }
            other => Err(unexpected(other)),
        }
    }
}

fn unexpected(token: Option<&str>) -> String {
    match token {
        Some(token) => format!("`{token}` is not expected in this condition"),
        None => "this condition ends too early".to_owned(),
    }
}

pub(super) fn tokens(directive: &str) -> Tokens<'_> {
    let token = regex!(r"[0-9A-Za-z_]+|\|\||&&|[^\s\\#]");
    token
        .find_iter(directive)
        .map(|token| token.as_str())
        .collect::<Vec<_>>()
        .into_iter()
        .peekable()
}
