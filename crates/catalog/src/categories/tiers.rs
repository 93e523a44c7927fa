//! What each category selects, and the categories that were made to select nothing.

use super::flavour::Flavour;
use super::layout::{Layout, PATTERNS, texts};
use crate::page::Comment;
use crate::yaml::remarks::Remark;
use crate::yaml::{Node, Pair};

/// For the CTest reader, each includes those before it.
pub(super) const TIERS: [&str; 4] = ["quick", "standard", "comprehensive", "full"];

/// A category that runs nothing, which turns every test off there.
pub(super) struct Idle<'a> {
    pub name: &'a str,
    pub cause: &'static str,
    pub remark: Remark,
}

impl<'a> Layout<'a> {
    /// The patterns that bring a test into a category. `None` if something else may, too.
    pub fn selectors(&self, category: &Pair) -> Option<Vec<&'a str>> {
        let name = category.name();
        let inherited = match TIERS.iter().position(|tier| *tier == name) {
            Some(rank) if self.flavour == Flavour::CTest => &TIERS[..rank],
            _ => &[],
        };
        let mut selectors = Vec::new();
        for tier in inherited.iter().chain([&name]).filter_map(|name| self.category(name)) {
            let has_other_source = tier.value.get("test_yaml").is_some_and(|it| !it.is_null())
                || !texts(tier.value.get("test_labels")).is_empty();
            let patterns = tier.value.get(PATTERNS).filter(|_| !has_other_source)?;
            let items = if patterns.is_null() { &[] } else { patterns.items()? };
            selectors.extend(items.iter().map(|item| item.text()).collect::<Option<Vec<_>>>()?);
        }
        Some(selectors)
    }

    pub fn is_emptied(&self, category: &Pair) -> bool {
        self.selectors(category).is_some_and(|selectors| selectors.is_empty())
    }

    pub fn idle(&self) -> Vec<Idle<'a>> {
        let emptied = self.categories.iter().filter(|category| self.is_emptied(category));
        let mut idle: Vec<_> = emptied.map(|category| self.emptied(category)).collect();
        if self.flavour == Flavour::GoogleTest {
            let comments = self.document.comments.windows(2);
            idle.extend(comments.filter_map(|pair| self.commented_out(&pair[0], &pair[1])));
        }
        idle
    }

    fn emptied(&self, category: &'a Pair) -> Idle<'a> {
        let key = self.page.line_at(category.key.range.start);
        let patterns = category.value.own(PATTERNS);
        let line = patterns.map_or(key, |pair| self.page.line_at(pair.key.range.start));
        let description = category.value.get("description").and_then(Node::text);
        let mut words =
            vec![self.page.remarks_around(key), description.unwrap_or_default().to_owned()];
        words.extend((line != key).then(|| self.page.remarks_around(line)));
        words.retain(|words| !words.is_empty());
        let remark = self.remark(key, line, words.join("\n"));
        Idle { name: category.name(), cause: "its test_patterns are empty", remark }
    }

    /// A name and a colon among the categories, and then a key that categories have.
    fn commented_out(&self, first: &'a Comment, second: &Comment) -> Option<Idle<'a>> {
        let name = first.text.strip_suffix(':').filter(|name| !name.contains(' '))?;
        let is_category = [PATTERNS, "description"]
            .iter()
            .any(|key| second.text.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')));
        let above = self.root.pairs()?.iter().rfind(|it| it.key.range.start < first.range.start)?;
        if !is_category
            || above.name() != "test_categories"
            || name.starts_with("exclude")
            || self.category(name).is_some()
        {
            return None;
        }
        // Where several follow one another, only the prose above the first is a reason.
        let is_yaml = |it: &Comment| it.text.ends_with(':') && !it.text.contains(' ');
        let prose = self.page.remarks_above(first.line).into_iter().take_while(|it| !is_yaml(it));
        let reason = prose.map(|comment| comment.text.as_str()).collect::<Vec<_>>().join("\n");
        let remark = self.remark(first.line, first.line, reason.trim().to_owned());
        Some(Idle { name, cause: "it is commented out", remark })
    }

    fn remark(&self, first_line: u32, line: u32, reason: String) -> Remark {
        Remark { reason, heading: None, line, source: self.page.lines.excerpt(first_line, line) }
    }
}
