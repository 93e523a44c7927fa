//! Faults in the work tree's catalog.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;
use unskip_catalog::{Dialects, File, Policy, RULES, history::renamed, references::Linker};
pub use unskip_catalog::{Finding, Safety, Severity};
use unskip_git::Repository;
use unskip_model::{TestName, wording};

use crate::{
    Error, Project, Result,
    actions::changes::{
        files::{self, Replacement},
        work_tree,
    },
    project::{
        settings::{Level, LintSettings},
        ticket_keys,
    },
    sources::history::{self, Catalogs},
};

/// One fix can uncover or stand in the way of another, but never for long.
const MAX_FIX_PASSES: usize = 8;
const TICKET_RULES: [&str; 2] = ["no-ticket", "placeholder-ticket"];

#[derive(Debug, Clone, Default)]
pub struct LintOptions {
    /// Leaves out the faults that were there already where the work tree parted from this revision.
    pub since: Option<String>,
    /// Makes a missing ticket, or a placeholder, an error.
    pub demand_tickets: bool,
    /// Writes the fixes that are at least this safe.
    pub fix: Option<Safety>,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct LintReport {
    /// What remains.
    pub findings: Vec<Finding>,
    pub fixed: Vec<Finding>,
}

impl LintReport {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub fn lint(project: &Project, options: &LintOptions) -> Result<LintReport> {
    let mut catalogs = files::in_work_tree(&project.repo, &project.dialects)?;
    // A catalog of marks goes with its last mark, which is no fault.
    if !project.store.all_catalogs()?.iter().any(unskip_catalog::marks::is_catalog) {
        catalogs = files::require_some(catalogs, "the work tree")?;
    }
    let mut linter = Linter::new(project, options.demand_tickets)?;
    if let Some(revision) = &options.since {
        linter.note_old_faults(&project.repo, revision, &catalogs)?;
    }
    let (mut report, mut replacements) = (LintReport::default(), Vec::new());
    for originals in catalogs.values() {
        let mut present = originals.clone();
        report.findings.extend(match options.fix {
            Some(safety) => linter.fix(&mut present, safety, &mut report.fixed),
            None => linter.findings(&present),
        });
        let changed = originals.iter().zip(present).filter(|(old, new)| old.bytes() != new.bytes());
        replacements.extend(changed.map(|(old, new)| Replacement { old: old.clone(), new }));
    }
    if !replacements.is_empty() {
        work_tree::replace(project, &replacements)?;
    }
    Ok(report)
}

struct Linter<'a> {
    settings: &'a LintSettings,
    dialects: &'a Dialects,
    policy: Policy,
    linker: Linker,
    old_faults: HashSet<Fault>,
    demands_tickets: bool,
}

/// A fault by its meaning, so that it is the same one after a move or a re-indent.
type Fault = (&'static str, Option<TestName>, String);

impl<'a> Linter<'a> {
    fn new(project: &'a Project, demands_tickets: bool) -> Result<Self> {
        let settings = &project.settings.lint;
        let names = || RULES.iter().map(|rule| rule.name);
        if let Some(unknown) = settings.rules.keys().find(|name| names().all(|it| it != *name)) {
            return Err(Error::input(format!("the setting lint.rules has no rule `{unknown}`"))
                .with_hint(format!("The rules are {}.", wording::list(names()))));
        }
        let (policy, linker) = (settings.policy(), ticket_keys::linker(project));
        let (dialects, old_faults) = (&project.dialects, HashSet::new());
        Ok(Self { settings, dialects, policy, linker, old_faults, demands_tickets })
    }

    fn note_old_faults(&mut self, repo: &Repository, revision: &str, now: &Catalogs) -> Result<()> {
        let named = repo.resolve(revision)?.ok_or_else(|| {
            Error::input(format!("this checkout has no revision {revision}"))
                .with_hint("Check the name. In a shallow clone, fetch that revision first.")
        })?;
        let parting = repo.resolve("HEAD")?.map(|head| repo.merge_base(&named, &head));
        let commit = parting.transpose()?.flatten().unwrap_or(named);
        for (id, files) in history::catalogs_at(repo, self.dialects, &commit, &|_| true)? {
            let renamed = renamed(self.dialects, &files, now.get(&id).map_or(&[], Vec::as_slice));
            for mut finding in self.dialects.lint(&files, &self.policy, &self.linker) {
                finding.test = finding.test.map(|old| renamed.get(&old).cloned().unwrap_or(old));
                self.old_faults.extend(faults(&finding));
            }
        }
        Ok(())
    }

    fn findings(&self, files: &[File]) -> Vec<Finding> {
        // A file that cannot be read has no subjects: it may hide new entries, and is never forgiven.
        let is_new = |finding: &Finding| {
            finding.subjects.is_empty() || faults(finding).any(|it| !self.old_faults.contains(&it))
        };
        let weigh = |mut finding: Finding| {
            finding.severity = match self.settings.rules.get(finding.rule) {
                Some(Level::Off) => return None,
                Some(Level::Warning) => Severity::Warning,
                Some(Level::Error) => Severity::Error,
                None if self.demands_tickets && TICKET_RULES.contains(&finding.rule) => {
                    Severity::Error
                }
                None => finding.severity,
            };
            Some(finding)
        };
        let all = self.dialects.lint(files, &self.policy, &self.linker);
        all.into_iter().filter(is_new).filter_map(weigh).collect()
    }

    /// Fixes the files in memory, and returns what remains.
    fn fix(&self, files: &mut [File], up_to: Safety, fixed: &mut Vec<Finding>) -> Vec<Finding> {
        let mut findings = self.findings(files);
        for _ in 0..MAX_FIX_PASSES {
            let pass = self.dialects.fix(files, &findings, up_to);
            if pass.findings.is_empty() {
                break;
            }
            for file in files.iter_mut() {
                if let Some(new) = pass.files.iter().find(|new| new.path() == file.path()) {
                    *file = new.clone();
                }
            }
            fixed.extend(pass.findings);
            findings = self.findings(files);
        }
        findings
    }
}

fn faults(finding: &Finding) -> impl Iterator<Item = Fault> {
    finding.subjects.iter().map(|subject| (finding.rule, finding.test.clone(), subject.clone()))
}
