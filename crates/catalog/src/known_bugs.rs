//! The `known_bugs.yaml` of rocBLAS and hipBLASLt.
//!
//! An entry matches generated cases by their arguments. Its name is those, so no result has it.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;
use regex::regex;
use unskip_model::{CatalogId, Entry};

use crate::edit::{in_turn, inexpressible, without_parts};
use crate::limits::Budget;
use crate::lint::{entries, rules};
use crate::literal::{Format, Item, Literal, Member, Node, Value};
use crate::text::{self, Splice};
use crate::{
    Dialect, EVERYWHERE, Edit, EditAction, EditError, Evaluation, File, Finding, Policy, Problem,
    Restated, Rewrite, blockers, page,
};

const KEY: &str = "Known bugs";
const PLATFORMS: &str = "known_bug_platforms";

pub(crate) struct KnownBugs;

impl Dialect for KnownBugs {
    fn pathspecs(&self) -> Vec<&str> {
        vec![":(glob)**/clients/**/known_bugs.yaml"]
    }

    fn catalog_of(&self, path: &str) -> Option<CatalogId> {
        let folders: Vec<_> = path.strip_suffix("/known_bugs.yaml")?.split('/').collect();
        let project = folders[..folders.iter().position(|it| *it == "clients")?].last();
        Some(project.map_or("known-bugs".into(), |it| format!("known-bugs/{it}").into()))
    }

    fn evaluate(&self, files: &[&File]) -> Evaluation {
        blockers::evaluate(files, |file| {
            Ok(read(file)?.into_iter().unique_by(Entry::key).collect())
        })
    }

    fn restate(&self, catalog: &Evaluation, edits: &[Edit]) -> Result<Restated, EditError> {
        Ok((without_parts(catalog, edits)?, Vec::new()))
    }

    fn edit(&self, files: &[&File], edits: &[Edit], _: &Policy) -> Result<Rewrite, EditError> {
        in_turn(files, edits, |files, edit, _| {
            let catalog = self.evaluate(files);
            let entry =
                catalog.entries().find(|it| it.test == edit.test && it.target == edit.target);
            let is_home = |file: &&&File| entry.is_some_and(|it| it.file == file.path());
            let file = files.iter().find(is_home).unwrap_or(&files[0]);
            let old = entry.map_or("", |it| &it.reason);
            match &edit.action {
                EditAction::Enable | EditAction::Lift => remove(file, edit),
                EditAction::Disable { reason } => add(file, edit, &text::one_line(reason)),
                EditAction::SetReason { reason } => reword(file, edit, &text::one_line(reason)),
                EditAction::AddTicket { ticket } if text::has_word(old, ticket) => {
                    Ok((*file).clone())
                }
                EditAction::AddTicket { ticket } => {
                    reword(file, edit, &page::together([old, ticket]))
                }
                EditAction::MarkUnsupported { .. } | EditAction::Require { .. } => inexpressible(
                    "a known bug cannot be marked as permanent; record a `keep` decision",
                ),
            }
        })
    }

    fn lint(&self, files: &[&File], _: &Policy) -> Vec<Finding> {
        let mut seen = HashSet::new();
        let all = files.iter().flat_map(|file| read(file).unwrap_or_default());
        let repeats = all.filter(|it| !seen.insert(it.key()));
        let finding = |entry: Entry| {
            let message = format!("`{}` is listed twice for {}", entry.test, entry.target);
            entries::finding(&rules::DUPLICATE_ENTRY, &entry, message)
        };
        repeats.map(finding).collect()
    }
}

struct Bug<'a> {
    list: &'a Node,
    at: usize,
    /// The lines of the comment above its run.
    run: Range<u32>,
    name: String,
    /// Empty for all of them.
    platforms: Vec<&'a str>,
}

impl<'a> Bug<'a> {
    fn member(&self) -> &'a Member {
        &self.list.members()[self.at]
    }

    fn is(&self, Edit { test, target, .. }: &Edit) -> bool {
        *test == &*self.name && self.targets().contains(&target.as_str())
    }

    fn targets(&self) -> Vec<&'a str> {
        if self.platforms.is_empty() { vec![EVERYWHERE] } else { self.platforms.clone() }
    }
}

fn bugs<'a>(literal: &'a Literal) -> Result<Vec<Bug<'a>>, Problem> {
    let Literal { file, page, root, .. } = literal;
    let Some(list) = root.get(KEY).map(|it| &it.node) else { return Ok(Vec::new()) };
    let is_map = |it: &Member| matches!(it.node.value, Value::Map(_));
    if !matches!(list.value, Value::Null | Value::List(_)) || !list.members().iter().all(is_map) {
        let cause = format!("`{KEY}` has to be a list of maps");
        return Err(file.problem(page.line_at(list.range.start), cause));
    }
    let field = |it: &Member| {
        let value = it.node.text().unwrap_or(&page.text[it.node.range.clone()]);
        let key = it.key.as_ref().filter(|key| *key != PLATFORMS && !it.is_replaced)?;
        Some(format!("{key}={}", text::one_line(value)))
    };
    let bug = |(at, run): (usize, Range<u32>)| {
        let fields: &Node = &list.members()[at].node;
        let name = fields.members().iter().filter_map(field).join(" ");
        let platforms = fields.get(PLATFORMS).and_then(|it| it.node.text()).unwrap_or_default();
        let platforms = platforms.split([',', ':', ' ']).filter(|it| !it.is_empty()).collect();
        Bug { list, at, run, name, platforms }
    };
    Ok(literal.runs(list).into_iter().enumerate().map(bug).collect())
}

fn read(file: &File) -> Result<Vec<Entry>, Problem> {
    let literal = Literal::parse(file, Format::Yaml)?;
    let (page, mut budget, mut entries) = (&literal.page, Budget::of(file), Vec::new());
    for bug in bugs(&literal)? {
        let Member { range, node, .. } = bug.member();
        let function = node.get("function").and_then(|it| it.node.text());
        for target in bug.targets() {
            entries.push(budget.admit(Entry {
                reason: page.words(bug.run.clone().chain([page.line_at(range.end)])),
                group: function.map(Into::into),
                source: page.excerpt(range),
                ..file.entry(bug.name.as_str().into(), target.into(), page.line_at(range.start))
            })?);
        }
    }
    Ok(entries)
}

/// With no platform left a bug would hold on all of them, so then it goes.
fn remove(file: &File, edit: &Edit) -> Result<File, EditError> {
    let literal = Literal::parse(file, Format::Yaml)?;
    let (mut splices, mut gone) = (Vec::new(), Vec::new());
    let own: Vec<_> = bugs(&literal)?.into_iter().filter(|bug| bug.is(edit)).collect();
    for bug in &own {
        let others: Vec<_> =
            bug.platforms.iter().copied().filter(|it| edit.target != *it).collect();
        match bug.member().node.get(PLATFORMS).filter(|_| !others.is_empty()) {
            Some(field) => splices.push(literal.set(field, &others.join(", "))),
            None => gone.push(bug.at),
        }
    }
    splices
        .extend(own.iter().take(1).flat_map(|it| literal.remove(it.list, |at| gone.contains(&at))));
    Ok(file.spliced(splices)?)
}

fn add(file: &File, Edit { test, target, .. }: &Edit, reason: &str) -> Result<File, EditError> {
    let field = |field: &str| {
        let (_, [key, value]) = regex!(r"^(\w+)=([\w.*?+-]+)$").captures(field)?.extract();
        let quote = if value.starts_with(['*', '?']) { "\"" } else { "" };
        Some(format!("{key}: {quote}{value}{quote}"))
    };
    let Some(mut fields) = test.split(' ').map(field).collect::<Option<Vec<_>>>() else {
        return inexpressible("a known bug is named by its arguments, as in `function=gemv M=77`");
    };
    if *target != EVERYWHERE {
        if !regex!(r"^gfx\w+$").is_match(target) {
            return Err(EditError::UnknownTarget { target: target.clone(), near: Vec::new() });
        }
        fields.push(format!("{PLATFORMS}: {target}"));
    }
    append(file, &format!("{{ {} }}", fields.join(", ")), reason)
}

fn append(file: &File, bug: &str, reason: &str) -> Result<File, EditError> {
    let literal = Literal::parse(file, Format::Yaml)?;
    let (page, comment) = (&literal.page, page::comment("#", reason));
    let Some(list) = literal.root.get(KEY) else {
        let heading = page.insert_lines(page.end(), "", &[format!("{KEY}:")]);
        return append(&file.spliced(vec![heading])?, bug, reason);
    };
    let item = Item::Written(bug);
    Ok(file.spliced(literal.add(&list.node, &[], item, comment))?)
}

/// A comment speaks for all platforms of a bug and for the bugs below it, so one that shares it moves.
fn reword(file: &File, edit: &Edit, reason: &str) -> Result<File, EditError> {
    let literal = Literal::parse(file, Format::Yaml)?;
    let (page, all) = (&literal.page, bugs(&literal)?);
    let Some(bug) = all.iter().find(|bug| bug.is(edit)) else { return Ok(file.clone()) };
    let member = bug.member();
    if bug.targets().len() == 1 && all.iter().filter(|it| it.run == bug.run).count() == 1 {
        let comment =
            page.replace_lines(&bug.run, page.indent(bug.run.end), &page::comment("#", reason));
        let trailing = page.trailing(page.line_at(member.range.end)).map(Splice::delete);
        return Ok(file.spliced(trailing.into_iter().chain([comment]).collect())?);
    }
    let written = |it: &Member| page.text[it.range.clone()].to_owned();
    let arguments = member.node.members().iter().filter(|it| it.key.as_deref() != Some(PLATFORMS));
    let platform = (edit.target != EVERYWHERE).then(|| format!("{PLATFORMS}: {}", edit.target));
    let fields = arguments.map(written).chain(platform).join(", ");
    append(&remove(file, edit)?, &format!("{{ {fields} }}"), reason)
}
