//! Adds an item, with the key or the block that it needs.

use std::ptr;

use unskip_model::{Target, wording};

use super::unshare::with_comments;
use crate::categories::flavour::Flavour;
use crate::categories::keys::{EXPRESSIONS_KEY, Key, LABEL, LABEL_KEYS};
use crate::categories::layout::{
    GPU_LABEL, GPU_PREFIX, Layout, Listing, PATTERNS, gpu_target, is_gpu_target,
};
use crate::categories::scope::Scope;
use crate::edit::inexpressible;
use crate::text::{self, Splice};
use crate::yaml::write::quote;
use crate::yaml::{Node, Pair};
use crate::{Edit, EditError};

/// A pattern and its reason, as they are written.
struct Item {
    pattern: String,
    comment: String,
}

impl Item {
    fn new(pattern: &str, reason: &str) -> Self {
        let reason = text::one_line(reason);
        let comment = if reason.is_empty() { reason } else { format!("  # {reason}") };
        Self { pattern: quote(pattern), comment }
    }

    fn line(&self) -> String {
        format!("- {}{}", self.pattern, self.comment)
    }
}

impl<'a> Layout<'a> {
    pub(super) fn add(
        &self,
        Edit { test, target, action }: &Edit,
        edits: &[Edit],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Splice>, EditError> {
        let label = test.strip_prefix(LABEL);
        if let Some(fault) = self.flavour.fault(label.unwrap_or(test)) {
            return inexpressible(format!("`{test}` cannot be listed: {fault}"));
        }
        // An earlier edit of the same set may have reached it through an anchor.
        if self.listings.iter().any(|it| *test == it.test && it.target == *target) {
            return Ok(Vec::new());
        }
        let item = Item::new(label.unwrap_or(test), action.text().unwrap_or_default());
        let home =
            if label.is_some() { Some(self.home_of_labels(target)?) } else { self.home(target)? };
        let Some((owner, key)) = home else {
            return self.add_block(target, &item);
        };
        let by_hand = || {
            let name = owner.name();
            EditError::Inexpressible(format!("`{name}` is not written as a block of its own keys"))
        };
        let last = owner.value.pairs().and_then(<[_]>::last);
        let last = last.filter(|_| !owner.value.is_flow() && !owner.value.is_alias());
        let last = last.ok_or_else(by_hand)?;
        let Some(pair) = owner.value.own(&key) else {
            let lines = [format!("{key}:"), format!("  {}", item.line())];
            let is_merged = owner.value.get(&key).is_some();
            return if is_merged { Err(by_hand()) } else { Ok(vec![self.below(last, &lines)]) };
        };

        let list = pair.value.resolved();
        let is_asked =
            |target: &Target| edits.iter().any(|it| it.test == *test && it.target == *target);
        let direct = self.lists().into_iter().filter(|it| ptr::eq(it.node.resolved(), list));
        let nesting = self.listings.iter().filter(|it| ptr::eq(it.list, list));
        let mut users = direct.map(|it| it.target).chain(nesting.map(|it| it.target.clone()));
        let has_items = list.items().is_some_and(|items| !items.is_empty());
        if has_items && (!pair.value.is_alias() || users.all(|user| is_asked(&user))) {
            return Ok(vec![self.append(list, &item)]);
        }
        if !has_items && list.items().is_none() && !list.is_null() {
            return inexpressible(format!("`{key}` of {target} is not a list"));
        }
        let mut lines = if has_items { self.kept(target, pair, notes) } else { Vec::new() };
        lines.push(item.line());
        Ok(self.fill(pair, &lines))
    }

    /// The mapping and key that hold a target's exclusions. `None` for a GPU that has no block yet.
    fn home(&self, target: &Target) -> Result<Option<(&'a Pair, String)>, EditError> {
        let mut blocks =
            self.gpus.iter().filter(|block| gpu_target(block) == Some(target.as_str()));
        let section = self.sections.iter().find(|section| *target == section.name());
        if let Some(owner) = blocks.next().or(section) {
            return Ok(Some((owner, PATTERNS.to_owned())));
        }
        if let Some(category) = self.category(target) {
            let has = |key| category.value.get(key).is_some();
            let is_used = |key| self.categories.iter().any(|it| it.value.get(key).is_some());
            let key = ["exclude", "exclude_tests"].into_iter().find(|&key| has(key));
            let key = key.or(is_used(EXPRESSIONS_KEY).then_some(EXPRESSIONS_KEY));
            return Ok(Some((category, key.unwrap_or("exclude").to_owned())));
        }
        // Only a CI that the file already names is known to read its key.
        for list in self.lists() {
            let Key::Ci(ci) = list.key else { continue };
            let is_its = |category: &&&Pair| *target == &*list.key.target(category.name());
            if let Some(category) = self.categories.iter().find(is_its) {
                return Ok(Some((category, format!("{ci}_exclude"))));
            }
        }
        let scope = Scope::of(target);
        let narrowed = scope.category.and_then(|name| self.category(name)).zip(scope.system);
        let names = wording::list(self.categories.iter().map(|category| category.name()));
        match (self.flavour, narrowed) {
            (Flavour::CTest, _) => inexpressible(format!(
                "there is no target {target}: this file is for the CTest reader, which excludes \
                 by category alone, and its categories are {names}"
            )),
            (_, Some((category, system))) => Ok(Some((category, format!("exclude_{system}")))),
            _ if is_gpu_target(target) => Ok(None),
            _ => inexpressible(format!(
                "there is no target {target}; name a category ({names}) or a GPU such as gfx942, \
                 and add _linux or _windows for one system"
            )),
        }
    }

    /// Each project's reader has its own key for labels, so the file has to show which.
    fn home_of_labels(&self, target: &Target) -> Result<(&'a Pair, String), EditError> {
        let is_used = |key: &&str| self.categories.iter().any(|it| it.value.get(key).is_some());
        match self.category(target).zip(LABEL_KEYS.into_iter().find(is_used)) {
            Some((category, key)) => Ok((category, key.to_owned())),
            None => inexpressible(format!("this file has no list of labels for {target}")),
        }
    }

    fn append(&self, list: &Node, item: &Item) -> Splice {
        let page = &self.page;
        let ranges: Vec<_> =
            list.items().unwrap_or_default().iter().map(|it| it.range.clone()).collect();
        match page.free_line(&ranges).filter(|_| !list.is_flow()) {
            Some(line) => {
                let indent = page.indent(page.line_at(ranges[0].start)).len();
                page.writer().insert_lines(line, indent, &[item.line()])
            }
            // First, so that the comment at the end of the row stays with the items that had it.
            None => {
                let (at, end) = (list.range.start + 1, text::line_end(page.text));
                let indent = " ".repeat(page.lines.column_at(at));
                Splice::insert(at, format!("{},{}{end}{indent}", item.pattern, item.comment))
            }
        }
    }

    /// What a list must hold in place of an alias. Only a GPU's list may nest another.
    fn kept(&self, target: &Target, pair: &Pair, notes: &mut Vec<String>) -> Vec<String> {
        let (alias, list) = (&self.page.text[pair.value.range.clone()], pair.value.resolved());
        let items = list.items().unwrap_or_default();
        if is_gpu_target(target) && items.iter().all(|item| item.text().is_some()) {
            return vec![format!("- {alias}")];
        }
        notes.push(format!("{target} now has its own copy of {alias}, so that no other changes."));
        let is_own = |it: &&Listing| it.alias.is_some_and(|it| ptr::eq(it, &*pair.value));
        let own: Vec<_> = self.listings.iter().filter(is_own).collect();
        if own.iter().any(|it| !it.key.is_standard()) {
            // A blank line keeps the new item from under their heading.
            return [with_comments(&own), vec![String::new()]].concat();
        }
        let line = |item: &Node| match item.text().filter(|_| !item.is_alias()) {
            Some(pattern) => {
                let comment = self.page.comment_after(self.page.line_at(item.range.end));
                Item::new(pattern, comment.map_or("", |comment| &comment.text)).line()
            }
            None => format!("- {}", &self.page.text[item.range.clone()]),
        };
        items.iter().map(|item| line(item)).collect()
    }

    /// Puts a block in place of a key's value, which is on the key's line.
    pub(super) fn fill(&self, pair: &Pair, lines: &[String]) -> Vec<Splice> {
        let (writer, line) = (self.page.writer(), self.page.line_at(pair.range().end));
        let indent = self.page.lines.column_at(pair.key.range.start) + 2;
        // Any anchor stays.
        let value = &pair.value.range;
        let cleared = self.page.text[..value.start].trim_end().len()..value.end;
        let cleared = (!value.is_empty()).then(|| Splice::delete(cleared));
        cleared.into_iter().chain([writer.insert_lines(line + 1, indent, lines)]).collect()
    }

    fn below(&self, sibling: &Pair, lines: &[String]) -> Splice {
        let line = self.page.line_at(sibling.range().end) + 1;
        let indent = self.page.lines.column_at(sibling.key.range.start);
        self.page.writer().insert_lines(line, indent, lines)
    }

    /// Every category is among its labels, since one that is not would run nothing on that GPU.
    fn add_block(&self, target: &Target, item: &Item) -> Result<Vec<Splice>, EditError> {
        let label = format!("{GPU_LABEL}{}", Scope::of(target).gpu.unwrap_or_default());
        let labels = self.categories.iter().map(|category| category.name()).chain([label.as_str()]);
        let mut block = vec![
            format!("{GPU_PREFIX}{target}:"),
            format!("  {PATTERNS}:"),
            format!("    {}", item.line()),
            "  labels:".to_owned(),
        ];
        block.extend(labels.map(|label| format!("    - {}", quote(label))));
        let nested = || block.iter().map(|line| format!("  {line}"));
        match (self.root.own("exclude_gpu"), self.gpus.last(), self.root.own("test_categories")) {
            (Some(_), Some(last), _) => Ok(vec![self.below(last, &block)]),
            (Some(empty), None, _) => Ok(self.fill(empty, &block)),
            (None, _, Some(categories)) => {
                let key = [String::new(), "exclude_gpu:".to_owned()];
                Ok(vec![
                    self.below(categories, &key.into_iter().chain(nested()).collect::<Vec<_>>()),
                ])
            }
            (None, _, None) => inexpressible("the file has no categories"),
        }
    }
}
