//! The dialect `keys`: strings under a key, in YAML, JSON, TOML or a Python literal.
//!
//! A map in a list is a record. Its other fields can give the reason and the targets of its tests.

mod absent;
mod add;
mod edit;
mod read;

pub(super) use self::add::add;
pub(super) use self::edit::{remove, reword};
use self::read::{Nodes, Survey};
use super::rule::Fit;
use super::shape::Reading;
use crate::literal::{Format, Literal, Node, Value};
use crate::{File, Problem};

pub(super) fn format(file: &File, fit: &Fit) -> Format {
    fit.rule.settings.format.or(Format::of(file.path())).unwrap_or(Format::Yaml)
}

fn parse<'a>(file: &'a File, fits: &[Fit]) -> Result<Literal<'a>, Problem> {
    Literal::parse(file, format(file, &fits[0]))
}

/// A key that is a path counts from wherever it starts to name folders.
fn value_of(key: &str) -> &str {
    let mut rest = key.trim_start_matches('/');
    while let Some(inner) = rest.strip_prefix("../").or(rest.strip_prefix("./")) {
        rest = inner;
    }
    rest
}

pub(super) fn read(file: &File, fits: &[Fit]) -> Result<Reading, Problem> {
    let literal = parse(file, fits)?;
    let Survey { listings, findings, .. } = Survey::of(&literal, fits)?;
    if listings.is_empty() && absent::is_elsewhere(&literal.root, fits) {
        absent::problem(&literal, fits).map_or(Ok(()), Err)?;
    }
    Ok(Reading { entries: listings.into_iter().map(|it| it.entry).collect(), findings })
}

pub(super) fn lacks_list(file: &File, fits: &[Fit]) -> Option<Problem> {
    absent::problem(&parse(file, fits).ok()?, fits)
}

/// The same file may hold code, compiler flags or tolerances.
pub(super) fn differ_only_in_entries(old: &File, new: &File, fits: &[Fit]) -> bool {
    let rest = |file: &File| {
        let literal = parse(file, fits).ok()?;
        let survey = Survey::of(&literal, fits).ok()?;
        let mut rest = Rest { text: literal.page.text, lists: &survey.lists, found: Vec::new() };
        match literal.format {
            Format::Python => rest.add_script(&literal.root, &survey.visited),
            _ => rest.add("", &literal.root, false),
        }
        Some(rest.found)
    };
    rest(old).is_some_and(|old| Some(old) == rest(new))
}

/// All that a file says besides its entries.
struct Rest<'a> {
    text: &'a str,
    lists: &'a Nodes,
    found: Vec<String>,
}

impl Rest<'_> {
    fn add_script(&mut self, root: &Node, visited: &Nodes) {
        let mut done = 0;
        for variable in root.members().iter().filter(|it| visited.has(&it.node)) {
            self.found.push(self.text[done..variable.node.range.start].to_owned());
            self.add("", &variable.node, false);
            done = variable.range.end;
        }
        self.found.push(self.text[done..].to_owned());
    }

    fn add(&mut self, path: &str, node: &Node, is_in_list: bool) {
        let is_in_list = is_in_list || self.lists.has(node);
        match &node.value {
            Value::List(members) | Value::Map(members) => {
                for member in members {
                    let path = format!("{path}.{}", member.key.as_deref().unwrap_or_default());
                    self.add(&path, &member.node, is_in_list);
                }
            }
            Value::Text(_) | Value::Joined(_) | Value::Other | Value::Null if is_in_list => {}
            _ => self.found.push(format!("{path} {}", &self.text[node.range.clone()])),
        }
    }
}
