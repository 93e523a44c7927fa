//! Builds the tree from the parser's events, under limits on its size with aliases expanded.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StructureStyle};

use super::{Anchors, Document, Node, Pair, Size, Value};
use crate::limits::{BYTES_PER_VALUE, DEPTH, EXPANDED_VALUES, VALUES};
use crate::page::Comment;
use crate::{File, Problem};

/// The anchors that a file may use without defining them.
#[derive(Clone, Copy)]
pub(crate) enum Outside<'a> {
    None,
    Anchors(&'a Anchors),
    /// They are in a file that cannot be read, so any alias is accepted and stands for nothing.
    Unreadable,
}

/// Whether a file is YAML within the limits, and so is safe to give to a parser that has none.
pub fn check(file: &File) -> Result<(), Problem> {
    parse(file, Outside::None).map(drop)
}

pub(crate) fn parse(file: &File, outside: Outside) -> Result<Document, Problem> {
    let text = file.text_in_lines()?;
    let options = granit_parser::options! {
        emit_anchor_events: true,
        emit_unresolved_aliases: true,
    };
    let mut builder = Builder {
        text,
        outside,
        document: Document::default(),
        open: Vec::new(),
        names: HashMap::new(),
        anchored: HashMap::new(),
        written: 0,
        expanded: 0,
    };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, span) =
            event.map_err(|error| file.problem(error.marker().line() as u32, cause(&error)))?;
        builder.take(event, span).map_err(|cause| file.problem(span.start.line() as u32, cause))?;
    }
    Ok(builder.finish())
}

struct Builder<'a> {
    text: &'a str,
    outside: Outside<'a>,
    document: Document,
    open: Vec<Collection>,
    /// The last anchor of each name.
    names: HashMap<String, usize>,
    anchored: HashMap<usize, Arc<Node>>,
    written: usize,
    expanded: usize,
}

/// A list or map whose end has not been reached.
struct Collection {
    start: usize,
    flow: bool,
    anchor: usize,
    children: Vec<Arc<Node>>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event, span: Span) -> Result<(), String> {
        let range = span.byte_range().unwrap_or_default();
        match event {
            Event::DocumentStart { .. } if self.document.root.is_some() => {
                return Err("a second YAML document starts here".to_owned());
            }
            Event::Comment { value, .. } => self.comment(&value, range, span.start.line() as u32),
            Event::Anchor { anchor_id, name, .. } => {
                self.names.insert(name.into_owned(), anchor_id);
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                let written = self.text.get(range.clone()).unwrap_or_default().trim_end();
                // The parser gives a value that was left out the place of a token near it.
                let absent = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                let len = if absent { 0 } else { written.len() };
                let size = Size { nodes: 1 + value.len() / BYTES_PER_VALUE, depth: 0 };
                let value = Value::Scalar { text: value.into_owned(), style };
                self.add(range.start..range.start + len, value, size, anchor_id);
            }
            Event::Alias { anchor_id, .. } => {
                let node = self.anchored.get(&anchor_id).ok_or("an alias refers to itself")?;
                self.alias(range, Some(node.clone()))?;
            }
            Event::UnresolvedAlias { name, .. } => self.alias(range, self.outside(&name)?)?,
            Event::SequenceStart { style, anchor_id, .. }
            | Event::MappingStart { style, anchor_id, .. } => self.open.push(Collection {
                start: range.start,
                flow: style == StructureStyle::Flow,
                anchor: anchor_id,
                children: Vec::new(),
            }),
            Event::SequenceEnd { .. } => {
                self.close(range, |items, flow| Value::List { items, flow })?;
            }
            Event::MappingEnd { .. } => self.close(range, map)?,
            _ => {}
        }
        if self.written + self.document.comments.len() > VALUES {
            return Err(format!("more than {VALUES} values and comments"));
        }
        check_depth(self.open.len())
    }

    fn comment(&mut self, text: &str, range: Range<usize>, line: u32) {
        let before = self.text[..range.start].trim_end_matches([' ', '\t']);
        let alone = before.is_empty() || before.ends_with('\n');
        self.document.comments.push(Comment { range, text: text.trim().to_owned(), line, alone });
    }

    fn outside(&self, name: &str) -> Result<Option<Arc<Node>>, String> {
        let found = match self.outside {
            Outside::Unreadable => return Ok(None),
            Outside::Anchors(anchors) => anchors.get(name).cloned(),
            Outside::None => None,
        };
        found.map(Some).ok_or_else(|| format!("the alias *{name} is not defined"))
    }

    fn alias(&mut self, range: Range<usize>, target: Option<Arc<Node>>) -> Result<(), String> {
        let size = target.as_ref().map_or(Size::LEAF, |node| node.size);
        self.expanded += size.nodes;
        if self.expanded > EXPANDED_VALUES {
            return Err(format!("its aliases expand to over {EXPANDED_VALUES} values"));
        }
        self.add(range, Value::Alias(target), size, 0);
        Ok(())
    }

    fn close(
        &mut self,
        closing: Range<usize>,
        value: fn(Vec<Arc<Node>>, bool) -> Value,
    ) -> Result<(), String> {
        let Collection { start, flow, anchor, children } =
            self.open.pop().ok_or("nothing is open here")?;
        let last = children.iter().rfind(|child| !child.range.is_empty());
        let end = if flow {
            closing.start + usize::from(!closing.is_empty())
        } else {
            last.map_or(start, |child| child.range.end)
        };
        let size = Size {
            nodes: 1 + children.iter().map(|child| child.size.nodes).sum::<usize>(),
            depth: 1 + children.iter().map(|child| child.size.depth).max().unwrap_or(0),
        };
        check_depth(size.depth)?;
        self.add(start..end, value(children, flow), size, anchor);
        Ok(())
    }

    fn add(&mut self, range: Range<usize>, value: Value, size: Size, anchor: usize) {
        self.written += 1;
        let node = Arc::new(Node { range, value, size });
        if anchor != 0 {
            self.anchored.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.document.root = Some(node),
        }
    }

    fn finish(mut self) -> Document {
        let named = |(name, id)| Some((name, self.anchored.get(&id)?.clone()));
        self.document.anchors = self.names.into_iter().filter_map(named).collect();
        self.document.comments.sort_by_key(|comment| comment.range.start);
        self.document
    }
}

fn check_depth(depth: usize) -> Result<(), String> {
    if depth > DEPTH { Err(too_deep()) } else { Ok(()) }
}

fn too_deep() -> String {
    format!("nested more than {DEPTH} levels deep")
}

/// The parser looks ahead, so it can reach its own limit on nesting before ours is passed.
fn cause(error: &ScanError) -> String {
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(),
        _ => error.info(),
    }
}

fn map(children: Vec<Arc<Node>>, flow: bool) -> Value {
    let pair = |[key, value]: &[Arc<Node>; 2]| Pair { key: key.clone(), value: value.clone() };
    Value::Map { pairs: children.as_chunks().0.iter().map(pair).collect(), flow }
}
