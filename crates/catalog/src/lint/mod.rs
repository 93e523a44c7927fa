//! Faults in a catalog, as data. Showing them is up to the caller.

pub(crate) mod entries;
mod fix;
pub(crate) mod rules;
mod tickets;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{SourceLines, TestName};

pub use self::fix::{Fixed, fix};
pub use self::rules::{RULES, Rule};
use crate::dialect::dialect_of;
use crate::references::Linker;
use crate::text::{Lines, Splice};
use crate::{File, Policy};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, rename = "LintFinding")]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub file: String,
    pub line: u32,
    pub test: Option<TestName>,
    pub message: String,
    pub remedy: String,
    pub excerpt: SourceLines,
    /// The bytes of the excerpt that are at fault.
    pub highlight: Range<usize>,
    /// Whether it can be fixed without a person, and how safely.
    pub fix: Option<Safety>,
    /// The labels or keys that it is about. With the rule and test they identify it across versions.
    #[serde(skip)]
    pub subjects: Vec<String>,
    #[serde(skip)]
    pub(crate) splices: Vec<Splice>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "LintSeverity")]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "FixSafety")]
pub enum Safety {
    /// The same tests are off on the same targets afterwards.
    Safe,
    /// It does what was plainly meant, which changes where a test runs.
    Unsafe,
}

/// Every fault in the files of one catalog, in order of file and line.
pub fn lint<'a>(
    files: impl IntoIterator<Item = &'a File>,
    policy: &Policy,
    linker: &Linker,
) -> Vec<Finding> {
    let files: Vec<&File> = files.into_iter().collect();
    let Some(dialect) = dialect_of(&files) else { return Vec::new() };
    let catalog = dialect.evaluate(&files);
    let mut findings = dialect.lint(&files, policy);
    findings.extend(tickets::findings(&catalog, linker, &findings));
    for problem in catalog.problems() {
        for file in files.iter().filter(|file| file.path() == problem.file) {
            let text = file.text().unwrap_or_default();
            let lines = Lines::new(text.as_bytes());
            let excerpt = lines.slice(text, problem.line, problem.line).to_owned();
            let excerpt = SourceLines { first_line: problem.line, text: excerpt };
            let finding = Finding::on_line(&rules::SYNTAX, file.path(), problem.line, excerpt);
            findings.push(Finding { message: problem.cause.clone(), ..finding });
        }
    }
    findings.sort_by(|a, b| (&a.file, a.line, a.rule).cmp(&(&b.file, b.line, b.rule)));
    findings
}

impl Finding {
    /// One that points at a whole line of an excerpt, and has no message yet.
    pub(crate) fn on_line(rule: &Rule, file: &str, line: u32, excerpt: SourceLines) -> Self {
        let lines = Lines::new(excerpt.text.as_bytes());
        let number = line.saturating_sub(excerpt.first_line) + 1;
        let written = lines.slice(&excerpt.text, number, number);
        let end = lines.start(number) + written.len();
        Self {
            rule: rule.name,
            severity: rule.severity,
            file: file.to_owned(),
            line,
            test: None,
            message: String::new(),
            remedy: rule.remedy.to_owned(),
            highlight: end - written.trim_start().len()..end,
            excerpt,
            fix: None,
            subjects: Vec::new(),
            splices: Vec::new(),
        }
    }

    pub(crate) fn fixed_by(self, safety: Safety, splices: Vec<Splice>) -> Self {
        Self { fix: Some(safety), splices, ..self }
    }
}
