//! Faults in a catalog, as data. Showing them is up to the caller.

pub(crate) mod entries;
pub(crate) mod rules;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{SourceLines, TestName};

pub use self::rules::{RULES, Rule};
use crate::text::{Lines, Splice};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(rename = "LintFinding")]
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
#[ts(rename = "LintSeverity")]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FixSafety")]
pub enum Safety {
    /// The same tests are off on the same targets afterwards.
    Safe,
    /// It does what was plainly meant, which changes where a test runs.
    Unsafe,
}

impl Finding {
    /// One that points at a whole line of an excerpt, and has no message yet.
    pub(crate) fn on_line(rule: &Rule, file: &str, line: u32, excerpt: SourceLines) -> Self {
        let lines = Lines::new(&excerpt.text);
        let number = line.saturating_sub(excerpt.first_line) + 1;
        let written = lines.get(number);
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

    pub(crate) fn safely_fixed_if(self, is_safe: bool, splices: Vec<Splice>) -> Self {
        if is_safe { self.fixed_by(Safety::Safe, splices) } else { self }
    }

    pub(crate) fn fixed_by(self, safety: Safety, splices: Vec<Splice>) -> Self {
        Self { fix: Some(safety), splices, ..self }
    }
}
