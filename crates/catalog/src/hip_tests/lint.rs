//! The faults of a YAML group. Upstream's own check notices only one of them.

use std::{collections::HashMap, ops::Range};

use unskip_model::{SourceLines, wording};

use super::{
    case::{Case, Skip},
    group::Group,
    labels,
    layout::{self, GroupFile},
    read,
};
use crate::{
    File, Finding, Policy, Rule, Safety,
    lint::rules,
    text::{self, Splice},
    yaml::{Node, Pair},
};

const CASE_KEYS: &[&str] = &["<<", "level", "tags", "disabled", "unsupported", "requires"];
const SKIP_KEYS: &[&str] = &["<<", "targets", "reason"];

pub(super) fn findings(files: &[&File], policy: &Policy) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut first_files: HashMap<String, &str> = HashMap::new();
    let is_readable = |source: &GroupFile| read::part(*source).problems.is_empty();
    for source in layout::group_files(files).into_iter().filter(is_readable) {
        let Ok(group) = Group::parse(source) else { continue };
        let Ok(cases) = group.cases() else { continue };
        findings.extend(top_keys(&group));
        for case in &cases {
            let mut linter = Linter { group: &group, case, findings: &mut findings };
            if case.replaced {
                linter.replaced_case();
                continue;
            }
            if let Some(other) = first_files.insert(case.name().to_owned(), source.file.path()) {
                linter.case_of_another_file(other);
            }
            linter.case(policy);
        }
    }
    findings
}

fn top_keys(group: &Group) -> Vec<Finding> {
    let (name, root) = (group.source.name, group.document.root.as_deref());
    let pairs = root.map(Node::pairs_with_replaced).unwrap_or_default();
    let finding = |rule, pair: &Pair, message| {
        let line = group.line(&pair.key);
        let finding = at(group, rule, (line, line), pair.key.range.clone());
        Finding { message, subjects: vec![name.to_owned()], ..finding }
    };
    if let (None, Some((first, _))) = (group.body(), pairs.first()) {
        let message = format!("the file has no key `{name}`, so upstream skips all of it");
        return vec![finding(&rules::MISSING_GROUP, first, message)];
    }
    let message = || format!("`{name}` appears again below, which drops every case under this one");
    let dropped = pairs.iter().filter(|(pair, replaced)| *replaced && pair.name() == name);
    dropped.map(|(pair, _)| finding(&rules::DUPLICATE_KEY, pair, message())).collect()
}

/// A finding at some bytes of the file, with the lines around them as its excerpt.
fn at(group: &Group, rule: &Rule, (first, last): (u32, u32), bytes: Range<usize>) -> Finding {
    let (start, text) = (group.page.lines.start(first), group.page.lines.slice(first, last));
    let excerpt = SourceLines { first_line: first, text: text.to_owned() };
    let line = group.page.line_at(bytes.start);
    let finding = Finding::on_line(rule, group.source.file.path(), line, excerpt);
    Finding { highlight: bytes.start - start..(bytes.end - start).min(text.len()), ..finding }
}

struct Linter<'a> {
    group: &'a Group<'a>,
    case: &'a Case<'a>,
    findings: &'a mut Vec<Finding>,
}

impl Linter<'_> {
    fn finding(
        &self,
        rule: &Rule,
        bytes: &Range<usize>,
        subject: &str,
        message: String,
    ) -> Finding {
        let finding =
            at(self.group, rule, (self.case.first_line, self.case.last_line), bytes.clone());
        Finding {
            test: Some(self.case.name().into()),
            subjects: vec![subject.into()],
            message,
            ..finding
        }
    }

    /// Deleting it is safe only if it says nothing that was meant to count.
    fn replaced_case(&mut self) {
        let Case { pair, first_line, last_line, skips, .. } = self.case;
        let (name, Some(cases)) = (pair.name(), self.group.body()) else { return };
        let later = cases.own(name).map_or(0, |later| self.group.line(&later.key));
        let message = format!("{name} is defined again on line {later}, which replaces this one");
        let finding = self.finding(&rules::DUPLICATE_CASE, &pair.key.range, name, message);
        let is_bare = skips.is_empty()
            && pair.value.own("tags").is_none()
            && self.group.page.comments_on(*first_line..last_line + 1).is_empty();
        let removal =
            self.group.page.writer().remove_pairs(cases, |other| std::ptr::eq(other, *pair));
        self.findings.push(finding.safely_fixed_if(is_bare, removal));
    }

    fn case_of_another_file(&mut self, other: &str) {
        let (name, key) = (self.case.name(), &self.case.pair.key);
        let message = format!("{name} is also defined in {other}");
        self.findings.push(self.finding(&rules::DUPLICATE_CASE, &key.range, "elsewhere", message));
    }

    fn case(&mut self, policy: &Policy) {
        self.keys(&self.case.pair.value, CASE_KEYS);
        for skip in &self.case.skips {
            if let Some(pair) = skip.pair {
                self.keys(&pair.value, SKIP_KEYS);
            }
            self.labels(skip);
            self.scopes(skip);
            self.reason(skip, policy);
        }
    }

    fn keys(&mut self, map: &Node, known: &[&str]) {
        if map.is_alias() {
            return;
        }
        let written = |pair: &Pair| &self.group.page.text[pair.range()];
        for (pair, replaced) in map.pairs_with_replaced() {
            let (key, name) = (pair.name(), self.case.name());
            if replaced && key != "<<" {
                let message = format!("{name} has `{key}` twice, and this one is ignored");
                let finding = self.finding(&rules::DUPLICATE_KEY, &pair.key.range, key, message);
                let is_copy = map.own(key).is_some_and(|last| written(last) == written(pair));
                let removal =
                    self.group.page.writer().remove_pairs(map, |it| std::ptr::eq(it, pair));
                self.findings.push(finding.safely_fixed_if(is_copy, removal));
            } else if !known.contains(&key) {
                let message = format!("{name} has the key `{key}`, which upstream ignores");
                let finding = self.finding(&rules::UNKNOWN_KEY, &pair.key.range, key, message);
                self.findings.push(suggest(finding, &text::near(key, known.iter().copied())));
            }
        }
    }

    fn labels(&mut self, skip: &Skip) {
        let listed: Vec<&str> = skip.labels().collect();
        for (index, (item, &label)) in skip.items().iter().zip(&listed).enumerate() {
            let own_list = skip.list.filter(|_| skip.is_own());
            let bytes = &if own_list.is_some() { item } else { &self.case.pair.key }.range;
            if listed[..index].contains(&label) {
                let message = format!("{} lists {label} twice", self.case.name());
                let finding = self.finding(&rules::DUPLICATE_LABEL, bytes, label, message);
                self.findings.push(match own_list {
                    Some(list) => finding.fixed_by(
                        Safety::Safe,
                        self.group.page.writer().remove_items(list, |other, _| other == index),
                    ),
                    None => finding,
                });
                continue;
            }
            let dead = self.dead_label(label, bytes, own_list.is_some_and(Node::is_flow));
            self.findings.extend(dead.or_else(|| self.overlap(skip, label, bytes)));
        }
    }

    fn dead_label(&self, label: &str, bytes: &Range<usize>, in_brackets: bool) -> Option<Finding> {
        let why = labels::inert(label)?;
        let rule =
            if labels::is_misbuilt(label) { &rules::INERT_LABEL } else { &rules::UNKNOWN_LABEL };
        let message = why.trim_end_matches('.').replacen("The", "the", 1);
        let finding = suggest(self.finding(rule, bytes, label, message), &labels::meant(label));
        Some(match labels::run_together(label).filter(|_| in_brackets) {
            Some(words) => finding
                .fixed_by(Safety::Unsafe, vec![Splice::replace(bytes.clone(), words.join(", "))]),
            None => finding,
        })
    }

    fn overlap(&self, skip: &Skip, label: &str, bytes: &Range<usize>) -> Option<Finding> {
        // Of two labels that mean the same, only one is reported.
        let is_wider = |other: &&str| {
            labels::covers(other, label) && !(labels::covers(label, other) && *other < label)
        };
        let name = self.case.name();
        let message = match self.case.skips.iter().flat_map(Skip::labels).find(is_wider) {
            Some(wider) => format!("{name} lists {label}, which {wider} already covers"),
            None if self
                .case
                .skips
                .iter()
                .any(|other| other.kind > skip.kind && other.lists(label)) =>
            {
                format!("{name} lists {label} as both disabled and unsupported")
            }
            None => return None,
        };
        Some(self.finding(&rules::OVERLAPPING_LABELS, bytes, label, message))
    }

    fn scopes(&mut self, skip: &Skip) {
        let listed = || self.case.skips.iter().flat_map(Skip::labels);
        for note in &skip.notes {
            let is_stale = |scope: &&str| !listed().any(|label| labels::in_scope(scope, label));
            let stale: Vec<&str> = note.scope.iter().copied().filter(is_stale).collect();
            if stale.is_empty() {
                continue;
            }
            let scope = wording::list(&stale);
            let message =
                format!("a comment is about {scope}, which {} does not list", self.case.name());
            let finding = self.finding(&rules::STALE_SCOPE, &note.comment.range, &scope, message);
            let removal = vec![self.group.page.writer().delete_comment(note.comment)];
            let is_useless = stale == note.scope;
            self.findings.push(finding.safely_fixed_if(is_useless, removal));
        }
    }

    fn reason(&mut self, skip: &Skip, policy: &Policy) {
        let accepted = policy.accepts_reason(skip.reason().unwrap_or_default());
        if accepted || !skip.is_mapping() || skip.items().is_empty() {
            return;
        }
        let place = skip.pair.map(|pair| pair.value.own("reason").unwrap_or(pair));
        let message = format!(
            "the reason of {} names no key of {}, which fails the build",
            self.case.name(),
            policy.reason_projects.join(", ")
        );
        let bytes = &place.unwrap_or(self.case.pair).key.range;
        self.findings.push(self.finding(
            &rules::REASON_NEEDS_TICKET,
            bytes,
            skip.kind.as_str(),
            message,
        ));
    }
}

fn suggest(finding: Finding, meant: &[String]) -> Finding {
    match meant {
        [] => finding,
        meant => Finding { remedy: format!("Did you mean `{}`?", meant.join("` or `")), ..finding },
    }
}
