//! The faults of a file of test categories.

use std::collections::HashSet;

use super::flavour::Flavour;
use super::keys::Key;
use super::layout::{Layout, Listing, PATTERNS, gpu_target, with_layout};
use super::read;
use super::scope::Scope;
use super::tiers::TIERS;
use crate::lint::{entries, rules};
use crate::yaml::{Node, Pair};
use crate::{File, Finding, Problem, Rule};

pub(super) fn findings(file: &File) -> Result<Vec<Finding>, Problem> {
    let mut findings: Vec<_> =
        read::part(file).entries.iter().filter_map(entries::needless).collect();
    with_layout(file, |layout| {
        findings.extend(layout.replaced_keys());
        findings.extend(layout.bad_patterns());
        findings.extend(layout.duplicates());
        findings.extend(layout.categories.iter().flat_map(|category| layout.bad_keys(category)));
        findings.extend(layout.null_gpus());
        findings.extend(layout.idle_tiers());
        // An item under an anchor is met once for each alias.
        let mut seen = HashSet::new();
        findings.retain(|it| seen.insert((it.rule, it.line, it.message.clone())));
        Ok(findings)
    })
}

impl Layout<'_> {
    fn replaced_keys(&self) -> Vec<Finding> {
        let owners = [&self.categories, &self.gpus, &self.sections].into_iter().flatten().copied();
        let maps = owners.chain(self.root.members()).map(|pair| &*pair.value).chain([self.root]);
        let replaced = maps.flat_map(Node::pairs_with_replaced).filter(|(_, replaced)| *replaced);
        replaced.map(|(pair, _)| entries::replaced_key(self.file, &self.page, pair)).collect()
    }

    fn bad_patterns(&self) -> Vec<Finding> {
        let selectors = self.categories.iter().filter_map(|it| it.value.get(PATTERNS)?.items());
        let items = selectors.flatten().map(|item| (&**item, self.flavour));
        let bad = |(item, flavour): (&Node, Flavour)| {
            let pattern = item.text()?;
            let message = format!("`{pattern}` is refused: {}", flavour.fault(pattern)?);
            Some(Finding {
                test: Some(pattern.into()),
                ..self.at(&rules::BAD_PATTERN, item, message)
            })
        };
        items
            .chain(self.listings.iter().map(|it| (it.item, it.key.flavour(self.flavour))))
            .filter_map(bad)
            .collect()
    }

    fn duplicates(&self) -> Vec<Finding> {
        let mut seen = HashSet::new();
        let again = self.listings.iter().filter(|it| !seen.insert((&it.test, &it.target)));
        let finding = |Listing { test, target, item, .. }: &Listing| {
            let message = format!("{test} is already listed for {target}");
            Finding { test: Some(test.clone()), ..self.at(&rules::DUPLICATE_ENTRY, item, message) }
        };
        again.map(finding).collect()
    }

    fn bad_keys(&self, category: &Pair) -> Vec<Finding> {
        let bad = |pair: &Pair| {
            let key = pair.name();
            let Some(known) = Key::of(key) else {
                let message = format!("No reader knows `{key}`, so it turns nothing off");
                return (key.contains("exclu") && !key.starts_with("exclude_tags"))
                    .then(|| self.at(&rules::UNKNOWN_KEY, &pair.key, message));
            };
            let is_taken = |item: &Node| item.text().is_some() || !known.is_standard();
            let is_flat = pair.value.items().is_some_and(|it| it.iter().all(|it| is_taken(it)));
            let message = || format!("`{key}` must be a list of patterns, with no list inside it");
            (!is_flat && !pair.value.is_null())
                .then(|| self.at(&rules::BREAKS_READER, &pair.key, message()))
        };
        category.value.members().into_iter().filter_map(bad).collect()
    }

    fn null_gpus(&self) -> Option<Finding> {
        let pair = self.root.own("exclude_gpu").filter(|pair| pair.value.is_null())?;
        let message = "The reader fails on an empty `exclude_gpu:`; write `exclude_gpu: {}`";
        (self.flavour == Flavour::GoogleTest)
            .then(|| self.at(&rules::BREAKS_READER, &pair.key, message.to_owned()))
    }

    /// Once a GPU has suites of its own, a tier that is not among them runs nothing there.
    fn idle_tiers(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for idle in self.idle() {
            let (line, message) =
                (idle.remark.line, format!("{} runs nothing: {}", idle.name, idle.cause));
            let written = self.page.lines.get(line);
            findings.push(entries::on_line(&rules::IDLE_TIER, self.file, line, written, message));
        }
        for (block, target) in self.gpus.iter().filter_map(|it| Some((it, gpu_target(it)?))) {
            let suites = self.suites(Scope::of(target));
            let tiers = TIERS.iter().filter_map(|tier| self.category(tier));
            for tier in tiers.filter(|tier| !suites.is_empty() && !self.is_emptied(tier)) {
                if suites.iter().all(|suite| suite.name() != tier.name()) {
                    let message =
                        format!("{} runs nothing on {target}: no label names it", tier.name());
                    findings.push(self.at(&rules::IDLE_TIER, &block.key, message));
                }
            }
        }
        findings
    }

    fn at(&self, rule: &Rule, node: &Node, message: String) -> Finding {
        entries::at(rule, self.file, &self.page, node, message)
    }
}
