//! A YAML tree that knows where everything stands in the text, for the dialects that are YAML.
//!
//! It reads as PyYAML does, since that is what upstream uses: `<<` merges, and the last of
//! duplicate keys wins.

mod parse;
pub(crate) mod plain;
pub(crate) mod remarks;
pub(crate) mod write;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

pub(crate) use granit_parser::ScalarStyle;

pub use self::parse::check;
pub(crate) use self::parse::{Outside, parse};
use crate::page::{Comment, Page};

#[derive(Debug, Default)]
pub(crate) struct Document {
    pub root: Option<Arc<Node>>,
    /// In the order of the text.
    pub comments: Vec<Comment>,
    pub anchors: Anchors,
}

pub(crate) type Anchors = HashMap<String, Arc<Node>>;

#[derive(Debug)]
pub(crate) struct Node {
    /// From its first to its last character, without a comment or line end after it.
    pub range: Range<usize>,
    pub value: Value,
    size: Size,
}

/// How large a node is with its aliases expanded.
#[derive(Debug, Clone, Copy)]
struct Size {
    nodes: usize,
    depth: usize,
}

impl Size {
    const LEAF: Self = Self { nodes: 1, depth: 0 };
}

#[derive(Debug)]
pub(crate) enum Value {
    Scalar {
        text: String,
        style: ScalarStyle,
    },
    List {
        items: Vec<Arc<Node>>,
        flow: bool,
    },
    Map {
        pairs: Vec<Pair>,
        flow: bool,
    },
    /// What it refers to may stand in another file. `None` if that file could not be read.
    Alias(Option<Arc<Node>>),
}

#[derive(Debug)]
pub(crate) struct Pair {
    pub key: Arc<Node>,
    pub value: Arc<Node>,
}

impl Document {
    pub fn page<'a>(&self, text: &'a str) -> Page<'a> {
        Page { comments: self.comments.clone(), ..Page::new(text, []) }
    }
}

impl Node {
    /// The node that an alias stands for, or else this one.
    pub fn resolved(&self) -> &Node {
        match &self.value {
            Value::Alias(Some(node)) => node,
            _ => self,
        }
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.value, Value::Alias(_))
    }

    /// Whether it is written in brackets or braces.
    pub fn is_flow(&self) -> bool {
        matches!(self.value, Value::List { flow: true, .. } | Value::Map { flow: true, .. })
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.resolved().value, Value::Scalar { text, style: ScalarStyle::Plain { .. } }
            if matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn text(&self) -> Option<&str> {
        match &self.resolved().value {
            Value::Scalar { text, .. } if !self.is_null() => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Arc<Node>]> {
        match &self.resolved().value {
            Value::List { items, .. } => Some(items),
            _ => None,
        }
    }

    /// A map's pairs as written, duplicates and `<<` included.
    pub fn pairs(&self) -> Option<&[Pair]> {
        match &self.resolved().value {
            Value::Map { pairs, .. } => Some(pairs),
            _ => None,
        }
    }

    /// The pair that decides a key, among those written in this very place.
    pub fn own(&self, key: &str) -> Option<&Pair> {
        self.pairs().filter(|_| !self.is_alias())?.iter().rfind(|pair| pair.name() == key)
    }

    /// The value of a key, through aliases and merges.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let own = self.resolved().own(key).map(|pair| &*pair.value);
        own.or_else(|| self.merged().find_map(|source| source.get(key)))
    }

    /// The maps that this one merges in, the one that takes precedence first.
    pub fn merged(&self) -> impl Iterator<Item = &Node> {
        let merges = self.pairs().unwrap_or_default().iter().filter(|pair| pair.name() == "<<");
        merges
            .rev()
            .flat_map(|pair| pair.value.items().unwrap_or(std::slice::from_ref(&pair.value)))
            .map(|source| &**source)
    }

    /// The pairs that count: the last of duplicates, and then those that are merged in.
    pub fn members(&self) -> Vec<&Pair> {
        let own = self.pairs_with_replaced().into_iter().filter(|(_, replaced)| !replaced);
        let mut seen = HashSet::from(["<<"]);
        let pairs = own.map(|(pair, _)| pair).chain(self.merged().flat_map(Self::members));
        pairs.filter(|pair| seen.insert(pair.name())).collect()
    }

    /// Each pair as written, and whether a later one with the same key replaces it.
    pub fn pairs_with_replaced(&self) -> Vec<(&Pair, bool)> {
        let mut seen = HashSet::new();
        let backwards = self.pairs().unwrap_or_default().iter().rev();
        let mut pairs: Vec<_> = backwards.map(|pair| (pair, !seen.insert(pair.name()))).collect();
        pairs.reverse();
        pairs
    }
}

impl Pair {
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }

    pub fn range(&self) -> Range<usize> {
        let end = if self.value.range.is_empty() { &self.key } else { &self.value }.range.end;
        self.key.range.start..end
    }
}
