//! What `lines` and `keys` are each given, and give back.

use std::collections::HashSet;

use unskip_model::{Entry, Target, TestName};

use super::rule::Fit;
use super::template::Words;
use crate::{File, Finding, page, text};

pub(super) type Pair<'a> = (&'a TestName, &'a Target);
pub(super) type Pairs<'a> = HashSet<Pair<'a>>;

pub(super) fn pair(entry: &Entry) -> Pair<'_> {
    (&entry.test, &entry.target)
}

#[derive(Default)]
pub(super) struct Reading {
    /// With any repeats.
    pub entries: Vec<Entry>,
    pub findings: Vec<Finding>,
}

pub(super) struct New<'a> {
    pub fit: &'a Fit<'a>,
    pub words: &'a Words,
    pub reason: &'a str,
}

pub(super) struct Added {
    pub file: File,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Wording<'a> {
    Set(&'a str),
    Add(&'a str),
}

impl Wording<'_> {
    /// What takes the place of a comment.
    pub fn after(self, old: &str) -> String {
        match self {
            Self::Set(new) => text::one_line(new),
            Self::Add(more) => page::together([old, more]),
        }
    }

    pub fn replaces(self) -> bool {
        matches!(self, Self::Set(_))
    }
}
