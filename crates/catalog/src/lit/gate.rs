//! A statement that sets `config.unsupported`, and so turns a whole folder off.

use std::ops::RangeInclusive;

use tree_sitter::Node;
use unskip_model::Kind;

use crate::{EVERYWHERE, python, text};

const SWITCH: &str = "config.unsupported";

pub(super) struct Gate {
    pub kind: Kind,
    pub target: String,
    pub basis: Basis,
    pub lines: RangeInclusive<u32>,
}

/// What the target of a gate names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Basis {
    Always,
    Feature,
    /// A back end, a platform or an option that the build tells the config of.
    Build,
    /// The target is the condition as it is written.
    Unknown,
}

impl Gate {
    pub fn read(statement: Node<'_>, source: &str) -> Option<Self> {
        let value = |node| python::assignment(node, source).filter(|(to, _)| *to == SWITCH);
        let mut values = python::descendants(statement).filter_map(value);
        values.find(|(_, value)| value.kind() != "false")?;

        let condition = match value(statement) {
            Some((_, value)) => Some(value),
            None => guard(statement)
                .filter(|(_, body)| value(*body).is_some_and(|(_, it)| it.kind() == "true"))
                .map(|(condition, _)| condition),
        };
        let (kind, target, basis) =
            condition.and_then(|it| understand(it, source)).unwrap_or_else(|| {
                let shown =
                    statement.child_by_field_name("condition").or(condition).unwrap_or(statement);
                (Kind::Unsupported, text::one_line(&source[shown.byte_range()]), Basis::Unknown)
            });
        let lines = python::line(statement)..=python::last_line(statement);
        Some(Self { kind, target, basis, lines })
    }

    pub fn is_understood(&self) -> bool {
        self.basis != Basis::Unknown
    }
}

/// The condition and body of an `if` that has one statement and no other branch.
fn guard(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let [condition, block] = python::elements(statement)[..] else { return None };
    let [body] = python::elements(block)[..] else { return None };
    (statement.kind() == "if_statement").then_some((condition, body))
}

/// A folder that is off unless something holds requires it.
fn understand(condition: Node<'_>, source: &str) -> Option<(Kind, String, Basis)> {
    let written = |node: Node<'_>| &source[node.byte_range()];
    let (negated, test) = match condition.kind() {
        "true" => return Some((Kind::Unsupported, EVERYWHERE.to_owned(), Basis::Always)),
        "not_operator" => (true, condition.child_by_field_name("argument")?),
        _ => (false, condition),
    };
    let kind = |negated| if negated { Kind::Requires } else { Kind::Unsupported };
    if test.kind() == "attribute" {
        let option = written(test).strip_prefix("config.")?.rsplit('.').next()?;
        return Some((kind(negated), option.to_owned(), Basis::Build));
    }
    let [left, right] = python::elements(test)[..] else { return None };
    let negated = match text::one_line(&source[left.end_byte()..right.start_byte()]).as_str() {
        "in" => negated,
        "not in" => !negated,
        _ => return None,
    };
    let (name, basis) = match (written(left), written(right), &python::elements(right)[..]) {
        (_, among, _) if among.ends_with("available_features") => (left, Basis::Feature),
        (_, among, _) if among.ends_with("targets") => (left, Basis::Build),
        ("sys.platform", _, &[only]) => (only, Basis::Build),
        _ => return None,
    };
    Some((kind(negated), python::string(name, source)?, basis))
}
