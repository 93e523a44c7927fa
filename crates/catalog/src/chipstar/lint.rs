//! The faults of `known_failures.yaml`.

use unskip_model::Entry;

use super::{
    place::{ANY, Place},
    read::{self, Failures, List, TOTAL, with_failures},
};
use crate::{
    File, Finding, Problem, Rule,
    lint::{entries, rules},
    overlap,
    yaml::{Node, Pair},
};

pub(super) fn findings(file: &File) -> Result<Vec<Finding>, Problem> {
    let part = read::part(file);
    let mut findings: Vec<_> = part.entries.iter().filter_map(entries::needless).collect();
    findings.extend(part.entries.iter().filter_map(bad_key));
    with_failures(file, |failures| {
        findings.extend(failures.requirements());
        findings.extend(failures.sections());
        findings.extend(failures.lists.iter().flat_map(|list| failures.duplicates(list)));
        findings.extend(failures.loose_keys());
        Ok(findings)
    })
}

fn bad_key(entry: &Entry) -> Option<Finding> {
    let fault = overlap::regex_fault(&entry.test)?;
    let message = format!("`{}` is not a regular expression: {fault}", entry.test);
    Some(entries::finding(&rules::BAD_PATTERN, entry, message))
}

impl Failures<'_> {
    fn requirements(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let total = self.root.get(TOTAL).and_then(Node::text);
        if total.is_none_or(|total| total.parse::<i64>().is_err()) {
            let message = format!("{TOTAL} must be a whole number, or upstream's reader fails");
            let node = self.root.own(TOTAL).map_or(self.root, |pair| &pair.key);
            findings.push(self.at(&rules::BREAKS_READER, node, message));
        }
        let all = self.list(Place::EVERYWHERE);
        if all.is_none_or(|all| all.written().is_empty()) {
            let message = "ANY/ALL is empty, so CTest excludes every test".to_owned();
            let node = all.map_or(self.root, |all| &all.backend.key);
            findings.push(self.at(&rules::BREAKS_READER, node, message));
        }
        findings
    }

    fn sections(&self) -> Vec<Finding> {
        let sections = if self.is_flat { Vec::new() } else { self.root.members() };
        let maps = sections.iter().map(|section| &*section.value).chain([self.root]);
        let replaced = maps.flat_map(Node::pairs_with_replaced).filter(|(_, replaced)| *replaced);
        let replaced = replaced.map(|(pair, _)| entries::replaced_key(self.file, &self.page, pair));
        let faulty = |section: &&Pair| {
            let (rule, fault) = match overlap::regex_fault(section.name()) {
                Some(fault) => (&rules::BAD_PATTERN, format!("is not a pattern: {fault}")),
                None if section.value.is_null() && section.name() != TOTAL => {
                    (&rules::BREAKS_READER, "has no backend, so upstream's reader fails".to_owned())
                }
                None => return None,
            };
            Some(self.at(rule, &section.key, format!("The section `{}` {fault}", section.name())))
        };
        replaced.chain(sections.iter().filter_map(faulty)).collect()
    }

    /// Only a duplicate that says nothing of its own is deleted without a person.
    fn duplicates(&self, list: &List) -> Vec<Finding> {
        let map = list.backend.value.resolved();
        let duplicate = |pair: &Pair| {
            let (test, target) = (pair.name(), list.place.target());
            let message = format!("{test} is listed again for {target}, and the last reason wins");
            let finding = self.at(&rules::DUPLICATE_ENTRY, &pair.key, message);
            let finding = Finding { test: Some(test.into()), ..finding };
            let reason = pair.value.text().unwrap_or_default();
            let is_silent = self.page.remarks_around(finding.line).is_empty()
                && (reason.is_empty() || map.get(test).and_then(Node::text) == Some(reason));

            let splices = self.page.writer().remove_pairs(map, |it| std::ptr::eq(it, pair));
            finding.safely_fixed_if(is_silent, splices)
        };
        let replaced = map.pairs_with_replaced().into_iter().filter(|(_, replaced)| *replaced);
        replaced.map(|(pair, _)| duplicate(pair)).collect()
    }

    fn loose_keys(&self) -> impl Iterator<Item = Finding> {
        self.unanchored().into_iter().map(|(key, Place { section, backend })| {
            let message = format!(
                "`{}` is the last key of {ANY}/{backend}, so on {section} it excludes every name \
                 that contains it",
                key.name()
            );
            let finding = self.at(&rules::UNANCHORED_KEY, &key.key, message);
            Finding { test: Some(key.name().into()), subjects: vec![section.into()], ..finding }
        })
    }

    fn at(&self, rule: &Rule, node: &Node, message: String) -> Finding {
        entries::at(rule, self.file, &self.page, node, message)
    }
}
