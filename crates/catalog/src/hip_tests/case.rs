//! One test case: its `disabled:` and `unsupported:` lists, and the comments that explain them.

use std::sync::Arc;

use itertools::Itertools;
use unskip_model::Kind;

use super::group::Group;
use super::labels;
use crate::Problem;
use crate::limits::LABELS;
use crate::page::Comment;
use crate::yaml::{Node, Pair};

pub(super) struct Case<'a> {
    pub pair: &'a Pair,
    /// A later case of the same name replaces this one whole.
    pub replaced: bool,
    pub first_line: u32,
    pub last_line: u32,
    /// `disabled:` first.
    pub skips: Vec<Skip<'a>>,
}

/// A `disabled:` or `unsupported:` key.
pub(super) struct Skip<'a> {
    pub kind: Kind,
    /// `None` if the case has it through an alias or a merge.
    pub pair: Option<&'a Pair>,
    pub value: &'a Node,
    /// The list of labels, which in the flat form is the value itself.
    pub list: Option<&'a Node>,
    pub notes: Vec<Note<'a>>,
}

/// A comment that explains a skip.
pub(super) struct Note<'a> {
    pub comment: &'a Comment,
    /// The labels that it speaks for. Empty if it speaks for all.
    pub scope: Vec<&'a str>,
    /// The comment without its scope.
    pub text: &'a str,
}

impl<'a> Case<'a> {
    pub fn read(group: &'a Group, pair: &'a Pair, replaced: bool) -> Result<Self, Problem> {
        let name = pair.name();
        group.expect_map(&pair.value, &format!("the case {name} must be a mapping"))?;
        let skips = [Kind::Disabled, Kind::Unsupported]
            .into_iter()
            .filter_map(|kind| Skip::read(group, pair, kind).transpose())
            .collect::<Result<_, _>>()?;
        let (first_line, last_line) = (group.line(&pair.key), group.last_line(pair));
        let mut case = Self { pair, replaced, first_line, last_line, skips };
        let places = case.places(group);
        for comment in group.page.comments_on(first_line..last_line + 1) {
            if let Some(owner) = case.owner(&places, comment) {
                let note = Note::read(group, comment, &case.skips[owner]);
                case.skips[owner].notes.push(note);
            }
        }
        Ok(case)
    }

    pub fn name(&self) -> &'a str {
        self.pair.name()
    }

    pub fn skip(&self, kind: Kind) -> Option<&Skip<'a>> {
        self.skips.iter().find(|skip| skip.kind == kind)
    }

    /// The first line, last line and index of each skip, from top to bottom.
    fn places(&self, group: &Group) -> Vec<(u32, u32, usize)> {
        let place = |(index, skip): (usize, &Skip)| match skip.pair {
            Some(pair) => (group.line(&pair.key), group.last_line(pair), index),
            None => (self.first_line, self.first_line, index),
        };
        self.skips.iter().enumerate().map(place).sorted_unstable().collect()
    }

    /// The skip that a comment explains: the one it stands in, else the next one, else the last.
    /// A comment at the end of another key's line is about that key.
    fn owner(&self, places: &[(u32, u32, usize)], comment: &Comment) -> Option<usize> {
        let next = places.iter().find(|(_, last, _)| comment.line <= *last);
        let &(first, last, index) = next.or(places.last())?;
        let beside = (first..=last).contains(&comment.line) || comment.line == self.first_line;
        (comment.alone || beside).then_some(index)
    }
}

impl<'a> Skip<'a> {
    fn read(group: &Group, case: &'a Pair, kind: Kind) -> Result<Option<Self>, Problem> {
        let Some(value) = case.value.get(kind.as_str()) else { return Ok(None) };
        let pair = case.value.own(kind.as_str());
        let list = if value.pairs().is_some() { value.get("targets") } else { Some(value) };
        let list = list.filter(|list| !list.is_null());
        let is_labels = |items: &[Arc<Node>]| items.iter().all(|item| item.text().is_some());
        if list.is_some_and(|list| !list.items().is_some_and(is_labels)) {
            let cause = format!(
                "`{kind}` of {} must be a list of labels, or a mapping with a `targets` list",
                case.name()
            );
            return Err(group.problem(&pair.unwrap_or(case).key, cause));
        }
        if list.and_then(Node::items).is_some_and(|labels| labels.len() > LABELS) {
            let cause = format!("`{kind}` of {} has more than {LABELS} labels", case.name());
            return Err(group.problem(&pair.unwrap_or(case).key, cause));
        }
        Ok(Some(Self { kind, pair, value, list, notes: Vec::new() }))
    }

    pub fn is_mapping(&self) -> bool {
        self.value.pairs().is_some()
    }

    /// Whether the labels are written in this case, rather than borrowed through an alias.
    pub fn is_own(&self) -> bool {
        let own_list = !self.is_mapping() || self.value.own("targets").is_some();
        self.pair.is_some() && own_list && !self.list.is_some_and(Node::is_alias)
    }

    pub fn items(&self) -> &'a [Arc<Node>] {
        self.list.and_then(Node::items).unwrap_or_default()
    }

    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items().iter().filter_map(|item| item.text())
    }

    pub fn lists(&self, label: &str) -> bool {
        self.labels().any(|listed| listed == label)
    }

    /// The `reason:` of the mapping form.
    pub fn reason(&self) -> Option<&'a str> {
        self.value.get("reason")?.text().map(str::trim)
    }

    /// Everything that is said about one label, a line for the reason and for each comment.
    pub fn explanation(&self, label: &str) -> String {
        let notes = self.notes.iter().filter(|note| note.speaks_for(label)).map(|note| note.text);
        self.reason().into_iter().chain(notes).filter(|line| !line.is_empty()).join("\n")
    }
}

impl<'a> Note<'a> {
    fn read(group: &Group, comment: &'a Comment, skip: &Skip<'a>) -> Self {
        let (scope, text) = split_scope(&comment.text, skip)
            .unwrap_or_else(|| (labels_beside(group, comment, skip), &comment.text));
        Self { comment, scope, text }
    }

    pub fn speaks_for(&self, label: &str) -> bool {
        // One that only stands beside a label is that label's own, and goes when it goes.
        let is_spelled_out = self.text != self.comment.text;
        let covers =
            |scope: &&str| *scope == label || (is_spelled_out && labels::in_scope(scope, label));
        self.scope.is_empty() || self.scope.iter().any(covers)
    }
}

/// Splits `(amd_wsl) text`. Other words in parentheses are prose.
fn split_scope<'a>(comment: &'a str, skip: &Skip) -> Option<(Vec<&'a str>, &'a str)> {
    let (inside, text) = comment.strip_prefix('(')?.split_once(')')?;
    let scope: Vec<&str> = inside.split([',', '/']).map(str::trim).collect();
    let is_label =
        |word: &&str| labels::is_live(word) || labels::is_misbuilt(word) || skip.lists(word);
    scope.iter().all(is_label).then(|| (scope, text.trim_start_matches([' ', ':'])))
}

/// The labels that a comment follows on its line, in a list that spans several lines.
fn labels_beside<'a>(group: &Group, comment: &Comment, skip: &Skip<'a>) -> Vec<&'a str> {
    if !skip.is_own() {
        return Vec::new();
    }
    let beside = skip.items().iter().filter(|item| group.line(item) == comment.line);
    let beside: Vec<&str> = beside.filter_map(|item| item.text()).collect();
    if beside.len() == skip.items().len() { Vec::new() } else { beside }
}
