//! Finds each mark of a module, and the test that it is on.

use std::collections::HashMap;

use itertools::Itertools;
use tree_sitter::Node;
use unskip_model::{Blocker, Entry, Kind, Matching, TestName};

use super::{
    mark::Mark,
    names::Names,
    parameters::{ANY, is_parametrize, marked_cases},
};
use crate::{
    EVERYWHERE, File, Part, Problem,
    limits::{Budget, DEPTH},
    marks::source::{Said, Source},
    python::{self, conditions},
};

pub(super) struct Module<'a> {
    pub source: Source<'a>,
    pub marked: Vec<Marked<'a>>,
    names: Names<'a>,
    /// The module itself, its classes and its tests.
    nodes: Vec<TestName>,
}

/// One mark on one test.
pub(super) struct Marked<'a> {
    pub said: Said,
    pub reason: Option<Node<'a>>,
    /// What is deleted to take the mark away: a decorator, an item, an argument or a statement.
    pub place: Node<'a>,
    /// The `pytest.param` that it is on.
    pub case: Option<Node<'a>>,
}

impl<'a> Module<'a> {
    pub fn read(file: &File, text: &'a str, root: Node<'a>) -> Self {
        let (source, names) = (Source::new(text, root), Names::of(&statements(root), text));
        let mut module = Self { source, names, marked: Vec::new(), nodes: Vec::new() };
        module.read_body(file.path().into(), root, &[], 0);
        module
    }

    /// `outer` are the marks of the classes and the module around it, the innermost first.
    fn read_body(&mut self, id: TestName, body: Node<'a>, outer: &[Node<'a>], depth: usize) {
        let statements = if depth < DEPTH { statements(body) } else { Vec::new() };
        let (text, mut around) = (self.source.text, Vec::new());
        let given = |&statement: &Node<'a>| {
            let found = python::assignment(statement, text)
                .or_else(|| python::extension(statement, text))
                .or_else(|| python::addition(statement, text));
            found.filter(|it| it.0 == "pytestmark").map(|it| (statement, it.1))
        };
        let given: Vec<_> = statements.iter().filter_map(given).collect();
        for &(statement, marks) in &given {
            // Later statements need the variable.
            let stays = given.len() > 1 && python::assignment(statement, text).is_some();
            let holder = (!stays).then_some(statement);
            self.add(&id, marks, holder, None, &conditions::around(statement, text));
            around.extend(self.names.items(marks).unwrap_or(vec![marks]));
        }
        let names = statements.iter().filter_map(|it| definition(*it).child_by_field_name("name"));
        let definitions = names.counts_by(|name| self.source.of(name));
        around.extend(outer);
        for statement in statements {
            let definition = definition(statement);
            let Some(name) = definition.child_by_field_name("name") else { continue };
            let (name, kind) = (self.source.of(name), definition.kind());
            let is_test = kind == "function_definition" && name.starts_with("test");
            if !is_test && kind != "class_definition" {
                continue;
            }
            let (id, mut marks) = (format!("{id}::{name}").into(), Vec::new());
            // A test that is defined once is off wherever it exists.
            let is_one_of_several = definitions[name] > 1;
            let under =
                if is_one_of_several { conditions::around(statement, text) } else { Vec::new() };
            for decorator in
                python::elements(statement).into_iter().filter(|it| it.kind() == "decorator")
            {
                let Some(&mark) = python::elements(decorator).first() else { continue };
                self.add(&id, mark, Some(decorator), None, &under);
                marks.insert(0, mark);
            }
            marks.extend(&around);
            match definition.child_by_field_name("body").filter(|_| !is_test) {
                Some(body) => self.read_body(id, body, &marks, depth + 1),
                None => self.read_cases(id, &marks),
            }
        }
        self.nodes.push(id);
    }

    /// An id has a part for each `parametrize`, the nearest to the function first.
    fn read_cases(&mut self, function: TestName, marks: &[Node<'a>]) {
        let calls = marks.iter().map(|&mark| self.names.call(mark));
        let (calls, known): (Vec<_>, _) =
            (calls.filter(is_parametrize).collect(), self.marked.len());
        let is_marked = self.marked.last().is_some_and(|it| it.said.test == function);
        for (at, call) in calls.iter().enumerate() {
            for case in marked_cases(call, &self.names) {
                let mut parts = vec![ANY; calls.len()];
                parts[at] = &case.id;
                let id = format!("{function}[{}]", parts.join("-")).into();
                self.add(&id, case.marks, case.marks.parent(), Some(case.node), &[]);
            }
        }
        // So that the function's name finds its one marked case.
        self.nodes.extend((is_marked || self.marked.len() == known).then_some(function));
    }

    /// `marks` is one, or a list of them, and applies `under` some conditions. `holder` goes with the last.
    fn add(
        &mut self,
        id: &TestName,
        marks: Node<'a>,
        holder: Option<Node<'a>>,
        case: Option<Node<'a>>,
        under: &[String],
    ) {
        let mut items = Vec::new();
        for (outer, form) in self.names.forms(marks) {
            for item in self.names.items(form).unwrap_or(vec![form]) {
                let forms = self.names.forms(item).into_iter();
                let forms = forms.filter(|it| !matches!(it.1.kind(), "lambda" | "none"));
                items.extend(forms.map(|it| ([under, &outer[..], &it.0[..]].concat(), it.1, item)));
            }
        }
        let holder = holder.filter(|_| items.len() == 1);
        for (mut under, value, item) in items {
            let Some(mark) = Mark::read(value, &self.names) else { continue };
            under.extend(mark.condition.clone());
            let place = holder.unwrap_or(item);
            let shown = case.unwrap_or(place);
            let said = Said {
                test: id.clone(),
                kind: mark.kind,
                reason: mark.reason(&self.names),
                // An expected failure is a known bug, wherever it is expected.
                is_gate: mark.kind == Kind::Disabled,
                condition: conditions::all(&under),
                bytes: shown.start_byte()
                    ..shown.start_byte() + self.source.of(shown).trim_end().len(),
            };
            self.marked.push(Marked { said, reason: mark.reason, place, case });
        }
    }
}

fn definition(statement: Node<'_>) -> Node<'_> {
    statement.child_by_field_name("definition").unwrap_or(statement)
}

/// Those of a module or a class, with those in its `if`, `try` and `with`.
fn statements(body: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut open) = (Vec::new(), vec![body]);
    while let Some(node) = open.pop() {
        let kind = node.kind();
        let holds_more = kind.ends_with("_clause")
            || matches!(
                kind,
                "module" | "block" | "if_statement" | "try_statement" | "with_statement"
            );
        match holds_more {
            true => open.extend(python::elements(node).into_iter().rev()),
            false => found.push(node),
        }
    }
    found
}

pub(super) fn part(file: &File) -> Result<Part, Problem> {
    let (text, tree) = python::parse(file)?;
    let Module { source, marked, nodes: mut tests, .. } =
        Module::read(file, text, tree.root_node());
    let mut budget = Budget::of(file);
    let listed =
        marked.iter().map(|it| budget.admit(source.entry(file, &it.said, Matching::NodeId)));
    let mut listed = listed.collect::<Result<Vec<_>, _>>()?;
    // A test that does not run cannot fail as expected.
    listed.sort_by_key(|entry| entry.kind == Kind::Xfail);
    let by_name = listed.iter().into_group_map_by(|entry| entry.test.as_str());
    let firsts = listed.iter().unique_by(|it| (&it.test, &it.target));
    let entries =
        firsts.map(|it| with_others(it, &by_name)).sorted_by_key(|it| it.line).collect_vec();
    tests.extend(entries.iter().map(|entry| entry.test.clone()));
    tests.sort_unstable();
    tests.dedup();
    Ok(Part { entries, tests, problems: Vec::new() })
}

/// Marks that come to one name, target and kind are one entry. Any other that still holds is a blocker.
fn with_others(own: &Entry, by_name: &HashMap<&str, Vec<&Entry>>) -> Entry {
    let (mut entry, id) = (own.clone(), own.test.as_str());
    let around = id.match_indices(['[', ':']).map(|(at, _)| &id[..at]).chain([id]);
    let others = around.filter_map(|name| by_name.get(name)).flatten();
    for other in others.filter(|it| it.target == own.target || it.target == EVERYWHERE) {
        if (&other.test, &other.target, other.kind) == (&own.test, &own.target, own.kind) {
            if !entry.reason.contains(&other.reason) {
                entry.reason = format!("{}\n{}", entry.reason, other.reason).trim().to_owned();
            }
            entry.by_design = entry.by_design.filter(|_| other.by_design.is_some());
        } else {
            let why = format!("{} also has a mark, at line {}.", other.test, other.line);
            entry.blockers.push(Blocker { why, lift: Some(other.key()) });
        }
    }
    entry
}

/// A module's tokens, with the indent of each line, but for its marks and comments.
pub(super) fn code(file: &File) -> Option<Vec<(&str, usize)>> {
    let (text, tree) = python::parse(file).ok()?;
    let module = Module::read(file, text, tree.root_node());
    let marks = module.marked.iter().map(|it| it.place.byte_range()).sorted_by_key(|it| it.start);
    let (mut marks, mut marked_up_to) = (marks.peekable(), 0);
    let tokens = python::tokens(tree.root_node()).filter(|token| {
        while let Some(mark) = marks.next_if(|it| it.start <= token.start_byte()) {
            marked_up_to = mark.end.max(marked_up_to);
        }
        !matches!(token.kind(), "," | "pass") && token.start_byte() >= marked_up_to
    });
    let indent = |token: Node| {
        let before = module.source.lines.before(token.start_byte());
        if before.trim().is_empty() { before.len() } else { 0 }
    };
    Some(tokens.map(|token| (&text[token.byte_range()], indent(token))).collect())
}
