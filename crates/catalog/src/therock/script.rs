//! The literals of one script, with their places in its text.

use std::ops::Range;

use tree_sitter::Node;
use unskip_model::{Matching, Target};

use super::comments::Comments;
use crate::text::Lines;
use crate::{EVERYWHERE, File, Problem, python};

pub(super) const BY_FAMILY: &str = "TEST_TO_IGNORE";
pub(super) const GENERIC: &str = "GENERIC_TEST_TO_IGNORE";

/// Of a script, where each is compiled as a pattern and compared with the others.
const MAX_ITEMS: usize = 2_000;

pub(super) struct Script<'a> {
    pub file: &'a File,
    pub text: &'a str,
    pub lines: Lines,
    pub comments: Comments<'a>,
    pub lists: Vec<List>,
    /// The outer dictionary under the empty name, and each family's under its own.
    pub dictionaries: Vec<(String, Brackets)>,
    /// Keys that Python drops for a later one of the same name, with their lines.
    pub replaced_keys: Vec<(String, u32)>,
    literals: Vec<Range<usize>>,
}

pub(super) struct List {
    /// `linux/gfx950-dcgpu`, or [`EVERYWHERE`].
    pub target: Target,
    pub brackets: Brackets,
    pub items: Vec<Item>,
    /// The lines of the variable and of the keys that lead to it, from the outside in.
    pub path: Vec<u32>,
}

/// A list or a dictionary.
pub(super) struct Brackets {
    pub range: Range<usize>,
    /// Where its last element ends, if no comma follows.
    pub missing_comma: Option<usize>,
}

pub(super) struct Item {
    pub pattern: String,
    pub range: Range<usize>,
    /// Where it ends with its comma.
    pub end: usize,
    pub line: u32,
    pub last_line: u32,
    /// The lines of the comment above its run of items.
    pub comment: Range<u32>,
    /// It is several strings with no comma between them.
    pub is_joined: bool,
}

impl<'a> Script<'a> {
    pub fn parse(file: &'a File) -> Result<Self, Problem> {
        let (text, tree) = python::parse(file)?;
        let lines = Lines::new(text.as_bytes());
        let comments = Comments::find(tree.root_node(), text, &lines);
        let (lists, dictionaries, replaced_keys, literals) = Default::default();
        let mut script =
            Self { file, text, lines, comments, lists, dictionaries, replaced_keys, literals };
        let statements = python::elements(tree.root_node());
        for variable in [BY_FAMILY, GENERIC] {
            let mut assignments = statements.iter().filter_map(|&it| python::assignment(it, text));
            let Some((_, value)) = assignments.rfind(|(name, _)| *name == variable) else {
                continue;
            };
            script.literals.push(value.byte_range());
            match value.kind() {
                "dictionary" => script.read_families(value)?,
                _ => script.read_list(EVERYWHERE.into(), value, vec![python::line(value)])?,
            }
        }
        script.literals.sort_by_key(|literal| literal.start);
        Ok(script)
    }

    fn read_families(&mut self, families: Node<'_>) -> Result<(), Problem> {
        for (family, family_line, systems) in self.read_pairs("", families)? {
            for (system, line, list) in self.read_pairs(&family, systems)? {
                let path = vec![python::line(families), family_line, line];
                self.read_list(format!("{system}/{family}").into(), list, path)?;
            }
        }
        Ok(())
    }

    fn read_pairs<'t>(
        &mut self,
        name: &str,
        dictionary: Node<'t>,
    ) -> Result<Vec<(String, u32, Node<'t>)>, Problem> {
        if dictionary.kind() != "dictionary" {
            return Err(self.unexpected(dictionary, "a dictionary of `linux` and `windows` lists"));
        }
        self.dictionaries.push((name.to_owned(), Brackets::of(dictionary)));
        let mut pairs: Vec<(String, u32, Node<'t>)> = Vec::new();
        for pair in python::elements(dictionary) {
            let key =
                pair.child_by_field_name("key").and_then(|key| python::string(key, self.text));
            let Some((key, value)) = key.zip(pair.child_by_field_name("value")) else {
                return Err(self.unexpected(pair, "a string as the key"));
            };
            let replaced = pairs.extract_if(.., |(earlier, ..)| *earlier == key);
            self.replaced_keys.extend(replaced.map(|(key, line, _)| (key, line)));
            pairs.push((key, python::line(pair), value));
        }
        Ok(pairs)
    }

    fn read_list(&mut self, target: Target, list: Node<'_>, path: Vec<u32>) -> Result<(), Problem> {
        if list.kind() != "list" {
            return Err(self.unexpected(list, "a list of strings"));
        }
        let nodes = python::elements(list);
        if self.lists.iter().map(|list| list.items.len()).sum::<usize>() + nodes.len() > MAX_ITEMS {
            return Err(self
                .file
                .problem(python::line(list), format!("more than {MAX_ITEMS} entries")));
        }
        let mut items: Vec<Item> = Vec::new();
        for node in nodes {
            let line = python::line(node);
            let comment = match (items.last(), self.comments.above(line)) {
                _ if line == python::line(list) => 0..0,
                (Some(last), own) if own.is_empty() && line <= last.last_line + 1 => {
                    last.comment.clone()
                }
                (_, own) => own,
            };
            items.push(Item {
                pattern: python::string(node, self.text)
                    .ok_or_else(|| self.unexpected(node, "a plain string"))?,
                range: node.byte_range(),
                end: comma_after(node).unwrap_or(node).end_byte(),
                line,
                last_line: python::last_line(node),
                comment,
                is_joined: node.kind() == "concatenated_string",
            });
        }
        self.lists.push(List { target, brackets: Brackets::of(list), items, path });
        Ok(())
    }

    fn unexpected(&self, node: Node<'_>, wanted: &str) -> Problem {
        let cause = format!("expected {wanted}; Unskip reads literals and never runs the script");
        self.file.problem(python::line(node), cause)
    }

    /// Some scripts give their lists to CTest, and some to GoogleTest.
    pub fn matching(&self) -> Matching {
        let is_gtest = !self.text.contains("--exclude-regex")
            && self.text.to_ascii_lowercase().contains("gtest_filter");
        if is_gtest { Matching::Glob } else { Matching::Substring }
    }

    /// The nearest comments that are about an item. That above the variable is only a heading.
    pub fn reason(&self, list: &List, item: &Item) -> Vec<&'a str> {
        let mut own = self.comments.words(item.comment.clone());
        own.extend(self.comments.words(item.last_line..item.last_line + 1));
        let keys = list.path.iter().rev().filter(|&&line| line != list.path[0]);
        let of_keys = keys.map(|&line| self.comments.words(self.comments.above(line)));
        std::iter::once(own).chain(of_keys).find(|words| !words.is_empty()).unwrap_or_default()
    }

    /// The text around the literals.
    pub fn code(&self) -> Vec<&'a str> {
        let starts = std::iter::once(0).chain(self.literals.iter().map(|literal| literal.end));
        let ends = self.literals.iter().map(|literal| literal.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end]).collect()
    }
}

impl Brackets {
    fn of(node: Node<'_>) -> Self {
        let last = python::elements(node).pop().filter(|&last| comma_after(last).is_none());
        Self { range: node.byte_range(), missing_comma: last.map(|last| last.end_byte()) }
    }
}

fn comma_after(node: Node<'_>) -> Option<Node<'_>> {
    let mut following = std::iter::successors(node.next_sibling(), Node::next_sibling);
    following.find(|next| !next.is_extra()).filter(|next| next.kind() == ",")
}
