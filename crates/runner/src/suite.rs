//! A test in suite: after those that precede it, in one process. Tells its output from theirs.

use std::{borrow::Cow, fs::File, io::Write, path::Path};

use regex::Regex;
use unskip_model::{TestName, pattern};

use crate::{framework::Framework, helpers::BEGINS};

const GTEST_RUN: &str = "[ RUN      ] ";
const GTEST_OK: &str = "[       OK ] ";
const GTEST_FAILED: &str = "[  FAILED  ] ";
const GTEST_RULE: &str = "[==========] ";
const CATCH2_CASE: &str = "<TestCase name=\"";
const CATCH2_V3_FAILED: i64 = 42;

/// A tag of Catch2's XML reporter, or else any `<` or `>` that the test itself printed.
fn catch2_markup() -> &'static Regex {
    const NAMES: &str = "Catch|Catch2TestRun|Group|TestCase|Section|Expression|Original|Expanded|Exception|\
        FatalErrorCondition|Failure|Skip|Info|Warning|StdOut|StdErr|OverallResults?|\
        OverallResultsCases";
    pattern!(&format!(r#"(?<tag></?(?:{NAMES})(?: \w+="[^"]*")*/?>)|[<>]"#))
}

/// Reads the console, which is the one place where all output comes in order.
pub(crate) struct SuiteOutput<'a> {
    test: &'a TestName,
    framework: Framework,
    /// The last of the others that began before the test.
    pub neighbour: Option<String>,
    pub has_begun: bool,
    /// GoogleTest has said so, although it writes its report only at the end.
    pub has_passed: bool,
    neighbour_failed: bool,
    /// An assertion failed since the test began, if only in a tear-down.
    failed_since: bool,
    /// Of all tests. Catch2 v2 exits with their number.
    failed_assertions: i64,
    in_summary: bool,
    /// Catch2 reports on the console, and the test's own part is copied here.
    report: Option<File>,
}

pub(crate) struct Line<'a> {
    /// Some test begins with it.
    pub begins_test: bool,
    /// What came before it was the neighbours'.
    pub begins_own: bool,
    /// Without markup, and empty if it only sums up other tests.
    pub text: Cow<'a, str>,
}

impl<'a> SuiteOutput<'a> {
    pub fn new(test: &'a TestName, framework: Framework, report: &Path) -> std::io::Result<Self> {
        let root = match framework {
            Framework::Catch2V2 => Some("<Catch><Group>"),
            Framework::Catch2V3 => Some("<Catch2TestRun>"),
            Framework::GoogleTest | Framework::Pytest | Framework::Lit => None,
        };
        let open = |root| {
            let mut file = File::create(report)?;
            writeln!(file, "<?xml version=\"1.0\"?>\n{root}").map(|()| file)
        };
        Ok(Self {
            test,
            framework,
            neighbour: None,
            has_begun: false,
            has_passed: false,
            neighbour_failed: false,
            failed_since: false,
            failed_assertions: 0,
            in_summary: false,
            report: root.map(open).transpose()?,
        })
    }

    pub fn see<'l>(&mut self, line: &'l str) -> Line<'l> {
        let begun = self.name_begun_in(line).filter(|_| !self.has_begun);
        let begins_own = begun.as_deref() == Some(self.test.as_str());
        let begins_test = begun.is_some();
        self.has_begun |= begins_own;
        if begins_test && !begins_own {
            self.neighbour = begun;
        }
        let text = match self.framework {
            Framework::GoogleTest => self.see_gtest(line, begins_own).into(),
            Framework::Pytest | Framework::Lit if line.starts_with(BEGINS) => "".into(),
            Framework::Pytest | Framework::Lit => line.into(),
            _ => self.see_catch2(line, begins_own).into(),
        };
        Line { begins_test, begins_own, text }
    }

    /// Whether the exit code says no more than that a neighbour failed.
    pub fn explains(&self, code: i64) -> bool {
        let is_usual = match self.framework {
            Framework::GoogleTest => code == 1,
            _ => code == CATCH2_V3_FAILED || code == self.failed_assertions.min(255),
        };
        is_usual && self.neighbour_failed && !self.failed_since
    }

    fn name_begun_in(&self, line: &str) -> Option<String> {
        if self.framework.has_helper() {
            return Some(line.strip_prefix(BEGINS)?.trim_end().to_owned());
        }
        if self.framework == Framework::GoogleTest {
            return Some(line.rsplit_once(GTEST_RUN)?.1.trim().to_owned());
        }
        Some(unescaped(line.split_once(CATCH2_CASE)?.1.split('"').next()?))
    }

    fn see_gtest<'l>(&mut self, line: &'l str, begins_own: bool) -> &'l str {
        self.neighbour_failed |= !self.has_begun && line.contains(GTEST_FAILED);
        self.failed_since |= self.has_begun && line.trim_end().ends_with(": Failure");
        self.has_passed |= self.has_begun && line.contains(&format!("{GTEST_OK}{}", self.test));
        self.in_summary |= self.has_begun && line.starts_with(GTEST_RULE);
        match line.rfind(GTEST_RUN) {
            Some(start) if begins_own => &line[start..],
            _ if self.in_summary && line.starts_with('[') => "",
            _ => line,
        }
    }

    fn see_catch2(&mut self, line: &str, begins_own: bool) -> String {
        let start = line.find(CATCH2_CASE).filter(|_| begins_own);
        let line = &line[start.unwrap_or_default()..];
        self.neighbour_failed |= !self.has_begun && line.contains("<OverallResult success=\"false");
        if let Some((_, totals)) = line.split_once("<OverallResults ") {
            let failures = totals.split_once(" failures=\"").and_then(|it| it.1.split('"').next());
            self.failed_assertions = failures.and_then(|it| it.parse().ok()).unwrap_or_default();
        }
        if let Some(report) = self.report.as_mut().filter(|_| self.has_begun) {
            let xml =
                catch2_markup().replace_all(line, |found: &regex::Captures| match &found[0] {
                    "<" => "&lt;".to_owned(),
                    ">" => "&gt;".to_owned(),
                    tag => tag.to_owned(),
                });
            // A report that is cut short gives no pass.
            let _ = report.write_all(xml.as_bytes());
        }
        let text = catch2_markup().replace_all(line, |found: &regex::Captures| {
            if found.name("tag").is_some() { String::new() } else { found[0].to_owned() }
        });
        if text.trim().is_empty() { String::new() } else { unescaped(text.trim_start()) }
    }
}

/// These four are all that Catch2 writes.
fn unescaped(xml: &str) -> String {
    xml.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}
