//! Takes a mark away, or changes its reason.

use itertools::Itertools;
use regex::regex;
use tree_sitter::Node;
use unskip_model::Kind;

use super::read::{Marked, Module};
use crate::{
    Edit, EditAction, EditError, File, Rewrite,
    edit::{in_turn, inexpressible},
    marks::source::Source,
    node_file, python,
    text::{self, Splice},
};

pub(super) fn rewrite(files: &[&File], edits: &[Edit]) -> Result<Rewrite, EditError> {
    in_turn(files, edits, |files, edit, notes| {
        let path = node_file(&edit.test);
        let Some(&file) = files.iter().find(|file| file.path() == path) else {
            return inexpressible(format!("{path} has no marks"));
        };
        match edit.action.text() {
            Some(words) => explain(file, edit, words),
            None => enable(file, edit, notes),
        }
    })
}

/// A test's marks for a target, with that of its entry first.
fn marks_of<'m, 'a>(module: &'m Module<'a>, edit: &Edit) -> Vec<&'m Marked<'a>> {
    let is_own = |it: &&Marked| it.said.test == edit.test && edit.target == it.said.target();
    module.marked.iter().filter(is_own).sorted_by_key(|it| it.said.kind == Kind::Xfail).collect()
}

/// One mark at a time, since what goes with a mark depends on what is left beside it.
fn enable(file: &File, edit: &Edit, notes: &mut Vec<String>) -> Result<File, EditError> {
    notes.extend(note_on_cases(file, edit)?);
    let (mut file, mut kind) = (file.clone(), None);
    loop {
        let (text, tree) = python::parse(&file)?;
        let module = Module::read(&file, text, tree.root_node());
        let is_asked = |it: &&Marked| {
            *kind.get_or_insert(it.said.kind) == it.said.kind || edit.action == EditAction::Lift
        };
        let Some(mark) = marks_of(&module, edit).into_iter().find(is_asked) else {
            return Ok(file.clone());
        };
        notes.extend(module.source.note_on_comment(&file, &mark.said));
        let Some(splice) = removal(mark.place, &module.source) else {
            let test = &edit.test;
            return inexpressible(format!("the mark of {test} shares its line; edit it by hand"));
        };
        file = file.spliced(vec![splice])?;
    }
}

/// Cases whose ids only a run can tell have one name, and so are tried and enabled together.
fn note_on_cases(file: &File, edit: &Edit) -> Result<Option<String>, EditError> {
    if !edit.test.contains('[') {
        return Ok(None);
    }
    let (text, tree) = python::parse(file)?;
    let module = Module::read(file, text, tree.root_node());
    let cases = marks_of(&module, edit).into_iter().filter_map(|it| Some(it.case?.id()));
    let (test, count) = (&edit.test, cases.unique().count());
    Ok((count > 1).then(|| {
        format!("{test} stands for {count} marked cases. To enable one alone, give it an `id=`.")
    }))
}

fn removal(place: Node<'_>, source: &Source) -> Option<Splice> {
    let bytes = place.start_byte()..place.start_byte() + source.of(place).trim_end().len();
    let (lines, parent) = (source.span(&bytes), place.parent()?);
    let siblings = python::elements(parent);
    if parent.kind() == "block" && siblings.len() == 1 {
        return Some(Splice::replace(bytes, "pass"));
    }
    if parent.kind() == "list" && siblings.len() == 1 {
        return Some(Splice::replace(parent.byte_range(), "[]"));
    }
    let has_own_lines = source.lines.before(bytes.start).trim().is_empty()
        && regex!(r"^\s*,?\s*(?:#.*\s*)?$").is_match(&source.text[bytes.end..lines.end]);
    if has_own_lines {
        return Some(Splice::delete(lines));
    }
    let at = siblings.iter().position(|it| *it == place)?;
    let from_previous = siblings[..at].last().map(|it| it.end_byte()..bytes.start);
    let up_to_next = siblings.get(at + 1).map(|it| bytes.end..it.start_byte());
    let mut gaps = from_previous.into_iter().chain(up_to_next);
    let gap = gaps.find(|gap| source.text[gap.clone()].trim() == ",")?;
    Some(Splice::delete(gap.start.min(bytes.start)..gap.end.max(bytes.end)))
}

/// In the mark's own `reason` where that is plain text, and else in a comment above it.
fn explain(file: &File, edit: &Edit, words: &str) -> Result<File, EditError> {
    let (text, tree) = python::parse(file)?;
    let module = Module::read(file, text, tree.root_node());
    let Some(&Marked { said, reason, .. }) = marks_of(&module, edit).first() else {
        return Ok(file.clone());
    };
    let (source, replaces) = (&module.source, matches!(edit.action, EditAction::SetReason { .. }));
    let present = source.entry(file, said, unskip_model::Matching::NodeId).reason;
    if !replaces && text::has_word(&present, words) {
        return Ok(file.clone());
    }
    let own = reason.filter(|it| it.kind() == "string" && said.bytes.contains(&it.start_byte()));
    let own = own.filter(|it| {
        python::string(*it, text).is_some() && (replaces || !source.of(*it).contains(['\\', '\n']))
    });
    let mut splices =
        if replaces { source.delete_comments_above(said.bytes.start) } else { Vec::new() };
    splices.push(match (own, &said.reason) {
        (Some(own), Some(old)) if !replaces => {
            Splice::replace(own.byte_range(), python::quote(format!("{old} ({words})").trim()))
        }
        (Some(own), _) => Splice::replace(own.byte_range(), python::quote(&text::one_line(words))),
        (None, Some(_)) if replaces => {
            let test = &edit.test;
            return inexpressible(format!(
                "the reason of {test} is computed or shared; edit it by hand"
            ));
        }
        (None, _) => source.comment_above(said.bytes.start, "#", words),
    });
    Ok(file.spliced(splices)?)
}
