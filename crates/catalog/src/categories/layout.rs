//! Where a file lists its exclusions, and for which target each listing counts.

use std::ptr;

use unskip_model::{Target, TestName};

use super::flavour::Flavour;
use super::keys::Key;
use super::scope::{SYSTEMS, Scope, has_gpu};
use crate::page::Page;
use crate::yaml::remarks::Remark;
use crate::yaml::{self, Document, Node, Outside, Pair};
use crate::{File, Problem, overlap};

pub(super) const PATTERNS: &str = "test_patterns";
pub(super) const GPU_PREFIX: &str = "exclude_gpu_";
pub(super) const GPU_LABEL: &str = "ex_gpu_";

pub(super) struct Layout<'a> {
    pub file: &'a File,
    pub document: &'a Document,
    pub page: Page<'a>,
    pub root: &'a Node,
    pub flavour: Flavour,
    pub categories: Vec<&'a Pair>,
    /// The blocks under `exclude_gpu`.
    pub gpus: Vec<&'a Pair>,
    /// The sections under `general_exclude`.
    pub sections: Vec<&'a Pair>,
    pub listings: Vec<Listing<'a>>,
}

/// One item, as it counts for one target. An item under an anchor has a listing for each alias.
pub(super) struct Listing<'a> {
    pub pattern: &'a str,
    pub test: TestName,
    pub target: Target,
    pub key: Key<'a>,
    /// The first alias on the way from its key to the item.
    pub alias: Option<&'a Node>,
    pub item: &'a Node,
    /// The list in which the item is written.
    pub list: &'a Node,
    /// The category, block or section through which it counts.
    pub owner: &'a Pair,
    pub remark: Remark,
}

/// One key's list, as it counts for one target.
pub(super) struct List<'a> {
    pub target: Target,
    pub key: Key<'a>,
    pub owner: &'a Pair,
    pub node: &'a Node,
}

pub(super) fn with_layout<T, E: From<Problem>>(
    file: &File,
    then: impl FnOnce(&Layout) -> Result<T, E>,
) -> Result<T, E> {
    let document = yaml::parse(file, Outside::None)?;
    then(&Layout::new(file, &document)?)
}

impl<'a> Layout<'a> {
    fn new(file: &'a File, document: &'a Document) -> Result<Self, Problem> {
        let root = document.root.as_deref().filter(|root| root.pairs().is_some());
        let root = root.ok_or_else(|| file.problem(1, "it is not a mapping of categories"))?;
        let under = |key| root.get(key).map(Node::members).unwrap_or_default();
        let mut categories = under("test_categories");
        // The CTest reader also takes categories that stand at the top.
        if root.get("test_categories").is_none() {
            categories = root.members();
            categories.retain(|category| category.value.get(PATTERNS).is_some());
        }
        let mut layout = Self {
            file,
            document,
            page: document.page(file.text()?),
            root,
            flavour: Flavour::of(root, &categories),
            categories,
            gpus: under("exclude_gpu"),
            sections: under("general_exclude"),
            listings: Vec::new(),
        };
        overlap::check_size(file, 0, layout.categories.len() + layout.gpus.len())?;
        for list in layout.lists() {
            layout.add_listings(&list, list.node, None)?;
        }
        Ok(layout)
    }

    /// Each list of exclusions, once for each target that it counts for.
    pub fn lists(&self) -> Vec<List<'a>> {
        let mut lists = Vec::new();
        let mut add = |target: String, owner: &'a Pair, name: &str, key| {
            let list = |node| List { target: target.into(), key, owner, node };
            lists.extend(owner.value.get(name).map(list));
        };
        for (index, &category) in self.categories.iter().enumerate() {
            let name = category.name();
            for own in category.value.members().into_iter().map(Pair::name) {
                if let Some(key) = Key::of(own).filter(|key| !matches!(key, Key::System(_))) {
                    add(key.target(name), category, own, key);
                }
            }
            let leaking = self.categories[..index].iter().filter(|it| leaks(it, category));
            for &source in [&category].into_iter().chain(leaking) {
                for system in SYSTEMS {
                    let key = Key::System(system);
                    add(key.target(name), source, &format!("exclude_{system}"), key);
                }
            }
        }
        for &block in &self.gpus {
            add(
                gpu_target(block).unwrap_or(block.name()).to_owned(),
                block,
                PATTERNS,
                Key::Patterns,
            );
        }
        for &section in &self.sections {
            add(section.name().to_owned(), section, PATTERNS, Key::Patterns);
        }
        lists
    }

    /// `list` is that of the key, or one inside it, which is reached through `alias` if any.
    fn add_listings(
        &mut self,
        of: &List<'a>,
        list: &'a Node,
        alias: Option<&'a Node>,
    ) -> Result<(), Problem> {
        let (key, owner, alias) = (of.key, of.owner, alias.or(list.is_alias().then_some(list)));
        let list = list.resolved();
        let items = list.items().unwrap_or_default();
        overlap::check_size(self.file, self.listings.len() + items.len(), 0)?;
        let ranges: Vec<_> = items.iter().map(|item| item.range.clone()).collect();
        let context = self.context(owner, list);
        for (item, mut remark) in items.iter().zip(self.page.remarks_of(&ranges)) {
            let Some(pattern) = item.text() else {
                self.add_listings(of, item, alias)?;
                continue;
            };
            if items.len() == 1 && remark.reason.is_empty() {
                remark.reason.clone_from(&context);
            } else if remark.heading.is_none() && !context.is_empty() {
                remark.heading = Some(context.clone());
            }
            let (test, target) = (key.test(pattern), of.target.clone());
            self.listings.push(Listing {
                pattern,
                test,
                target,
                key,
                alias,
                item,
                list,
                owner,
                remark,
            });
        }
        Ok(())
    }

    /// The comments on a list's key and, where that list is all it is for, on its owner.
    fn context(&self, owner: &Pair, list: &Node) -> String {
        let is_category = self.categories.iter().any(|category| ptr::eq(*category, owner));
        let owner = (!is_category).then(|| self.page.line_at(owner.key.range.start));
        let lines = owner.into_iter().chain(self.opening_line(list));
        let remarks: Vec<_> = lines.map(|line| self.page.remarks_around(line)).collect();
        remarks.join("\n").trim().to_owned()
    }

    /// The line with the key or anchor of a list that is written as a block.
    pub fn opening_line(&self, list: &Node) -> Option<u32> {
        let first = list.items()?.first().filter(|_| !list.is_flow())?;
        Some(self.page.code_above(self.page.line_at(first.range.start)))
    }

    pub fn anchor_of(&self, list: &Node) -> Option<&'a str> {
        let mut anchors = self.document.anchors.iter();
        anchors.find(|(_, node)| ptr::eq(&***node, list)).map(|(name, _)| name.as_str())
    }

    pub fn category(&self, name: &str) -> Option<&'a Pair> {
        self.categories.iter().copied().find(|category| category.name() == name)
    }

    /// The categories that have a suite for some GPU of a scope. Blocks that match a GPU add up.
    pub fn suites(&self, scope: Scope) -> Vec<&'a Pair> {
        let blocks =
            self.gpus.iter().filter_map(|block| Some((Scope::of(gpu_target(block)?), block)));
        let blocks: Vec<_> = blocks.filter(|(own, _)| own.meets(scope)).collect();
        let labels = |block: &'a Pair| texts(block.value.get("labels"));
        let gpus = blocks.iter().flat_map(|(_, block)| labels(block));
        let mut gpus: Vec<_> = gpus.filter_map(|label| label.strip_prefix(GPU_LABEL)).collect();
        let has = |scope: Scope, gpu: &str| scope.gpu.is_some_and(|family| has_gpu(family, gpu));
        gpus.retain(|gpu| has(scope, gpu));
        let counted = blocks.iter().filter(|(own, _)| gpus.iter().any(|gpu| has(*own, gpu)));
        let names: Vec<_> = counted.flat_map(|(_, block)| labels(block)).collect();
        self.categories.iter().copied().filter(|it| names.contains(&it.name())).collect()
    }
}

/// The reader appends a system's exclusions to `exclude` in place, so later users of its anchor get them.
fn leaks(earlier: &Pair, later: &Pair) -> bool {
    let [one, other] = [earlier, later].map(|it| it.value.get("exclude").map(Node::resolved));
    one.zip(other).is_some_and(|(one, other)| ptr::eq(one, other) && one.items().is_some())
        && !texts(earlier.value.get(PATTERNS)).is_empty()
}

/// `gfx110X_windows`, if the block's key has the shape that the reader looks for.
pub(super) fn gpu_target(block: &Pair) -> Option<&str> {
    block.name().strip_prefix(GPU_PREFIX).filter(|target| is_gpu_target(target))
}

pub(super) fn is_gpu_target(target: &str) -> bool {
    let is_word = |rest: &str| rest.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    target.strip_prefix("gfx").is_some_and(|rest| !rest.is_empty() && is_word(rest))
}

pub(super) fn texts(list: Option<&Node>) -> Vec<&str> {
    list.and_then(Node::items).unwrap_or_default().iter().filter_map(|item| item.text()).collect()
}
