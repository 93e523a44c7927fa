//! The command lines of Catch2, GoogleTest, pytest and lit.

use std::{collections::HashSet, ffi::OsString, fs, io, path::Path};

use itertools::Itertools;
use unskip_model::TestName;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Framework {
    Catch2V2,
    Catch2V3,
    GoogleTest,
    Pytest,
    Lit,
}

const CATCH2_REPORT_OPTIONS: [&str; 4] = ["-r", "--reporter", "-o", "--out"];

impl Framework {
    /// From what a program prints for `--help`.
    pub fn from_help(help: &str) -> Option<Self> {
        [
            ("--list-test-names-only", Self::Catch2V2),
            ("Catch2 v", Self::Catch2V3),
            ("--gtest_list_tests", Self::GoogleTest),
            ("[file_or_dir]", Self::Pytest),
            ("TEST_PATH [TEST_PATH", Self::Lit),
        ]
        .into_iter()
        .find_map(|(mark, framework)| help.contains(mark).then_some(framework))
    }

    /// Whether one of Unskip's helpers lists its tests and reports on them.
    pub fn has_helper(self) -> bool {
        matches!(self, Self::Pytest | Self::Lit)
    }

    /// The arguments that make its helper write all tests to a file.
    pub fn listing_to(self, path: &Path) -> Vec<OsString> {
        match self {
            Self::Lit => vec![with_path("-Dunskip_list=", path)],
            _ => {
                let own = ["--collect-only".into(), with_path("--unskip-list=", path)];
                own.into_iter().chain(cache_beside(path)).collect()
            }
        }
    }

    /// The arguments that list tests in the order of their source. Only Catch2 heeds the filter.
    pub fn listing(self, filter: &str) -> Vec<String> {
        let args: &[&str] = match self {
            Self::Catch2V2 => &["--list-test-names-only", "--order", "decl", filter],
            Self::Catch2V3 => &["--list-tests", "--verbosity", "quiet", "--order", "decl", filter],
            Self::GoogleTest => &["--gtest_list_tests"],
            Self::Pytest | Self::Lit => &[],
        };
        args.iter().map(ToString::to_string).collect()
    }

    pub fn names_in(self, listing: &str) -> Vec<TestName> {
        let lines = listing.lines().filter(|line| !line.trim().is_empty());
        if self != Self::GoogleTest {
            return lines.map(|line| unquoted(line).into()).collect();
        }
        let (mut suite, mut names) = (None, Vec::new());
        for line in lines {
            let name = line.split_once("  # ").map_or(line, |(name, _)| name).trim();
            if !line.starts_with("  ") {
                suite = Some(name).filter(|name| name.ends_with('.') && !name.contains(' '));
            } else if let Some(suite) = suite {
                names.push(format!("{suite}{name}").into());
            }
        }
        names
    }

    /// The arguments that run one test, even a hidden or disabled one.
    pub fn selecting(self, test: &str) -> Vec<String> {
        match self {
            Self::Catch2V2 | Self::Catch2V3 => vec![catch2_filter(test)],
            Self::GoogleTest => vec![format!("--gtest_filter={test}")],
            Self::Pytest | Self::Lit => vec![test.to_owned()],
        }
    }

    /// The arguments that a person would type to run these of `all` tests in one process.
    pub fn selecting_all(self, tests: &[&TestName], all: &[TestName]) -> Vec<String> {
        if self != Self::GoogleTest {
            let filters = tests.iter().map(|test| catch2_filter(test)).join(",");
            let order = if tests.len() > 1 { &["--order", "decl"][..] } else { &[] };
            return order.iter().map(ToString::to_string).chain([filters]).collect();
        }
        let filter = match tests {
            [_] | [_, _] => tests.iter().join(":"),
            _ => gtest_filter(tests, all),
        };
        let has_disabled = tests.iter().any(|test| test.contains("DISABLED_"));
        let also = has_disabled.then(|| "--gtest_also_run_disabled_tests".to_owned());
        [format!("--gtest_filter={filter}")].into_iter().chain(also).collect()
    }

    /// The arguments that run these of `all` tests in one process. They may be too many for a command
    /// line, so they go into the file `list`. Catch2 then reports on the console.
    pub fn in_order(
        self,
        tests: &[&TestName],
        all: &[TestName],
        list: &Path,
        report: &Path,
    ) -> io::Result<Vec<OsString>> {
        if self != Self::GoogleTest {
            let lines = tests.iter().map(|test| format!("\"{}\"\n", catch2_filter(test)));
            fs::write(list, lines.collect::<String>())?;
            let args = ["--order", "decl", "-r", "xml", "-f"].map(OsString::from);
            return Ok(args.into_iter().chain([list.into()]).collect());
        }
        fs::write(list, format!("--gtest_filter={}\n", gtest_filter(tests, all)))?;
        let flagfile = OsString::from_iter(["--gtest_flagfile=".as_ref(), list.as_os_str()]);
        let mut args = vec![flagfile, "--gtest_also_run_disabled_tests".into()];
        self.report_to(report, &mut args);
        Ok(args)
    }

    /// Makes a command line run its tests once and report to `path`.
    ///
    /// It adds no flag that is younger than GoogleTest 1.8, which runs nothing if given one that it
    /// does not know.
    pub fn report_to(self, path: &Path, args: &mut Vec<OsString>) {
        match self {
            Self::GoogleTest => {
                if args.iter().any(|arg| arg.to_string_lossy().contains("DISABLED_")) {
                    args.push("--gtest_also_run_disabled_tests".into());
                }
                args.extend(["--gtest_repeat=1".into(), with_path("--gtest_output=xml:", path)]);
            }
            Self::Catch2V2 => {
                remove_catch2_reporters(args);
                args.extend(["-r".into(), "xml".into(), "-o".into(), path.into()]);
            }
            Self::Catch2V3 => {
                remove_catch2_reporters(args);
                args.extend([
                    "-r".into(),
                    "console".into(),
                    "-r".into(),
                    with_path("xml::out=", path),
                ]);
            }
            // Captured output would be lost in a hang or a crash.
            Self::Pytest => {
                args.extend(["--capture=no".into(), with_path("--unskip-report=", path)]);
                args.extend(cache_beside(path));
            }
            Self::Lit => args.push(with_path("-Dunskip_report=", path)),
        }
    }
}

fn with_path(prefix: &str, path: &Path) -> OsString {
    OsString::from_iter([prefix.as_ref(), path.as_os_str()])
}

/// pytest would keep it among the user's files, and `--last-failed` would read it.
fn cache_beside(path: &Path) -> [OsString; 2] {
    ["-o".into(), with_path("cache_dir=", &path.with_file_name("cache"))]
}

/// GoogleTest tries each pattern on each test, so a whole suite gets only one.
fn gtest_filter(tests: &[&TestName], all: &[TestName]) -> String {
    fn suite(test: &TestName) -> &str {
        test.split('.').next().unwrap_or_default()
    }
    let chosen: HashSet<_> = tests.iter().copied().collect();
    let partial: HashSet<_> = all.iter().filter(|it| !chosen.contains(it)).map(suite).collect();
    let pattern = |test: &&TestName| match suite(test) {
        suite if partial.contains(suite) => test.to_string(),
        suite => format!("{suite}.*"),
    };
    tests.iter().map(pattern).dedup().join(":")
}

/// Catch2 quotes a name that starts with `#`.
fn unquoted(name: &str) -> &str {
    let inner = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inner.filter(|inner| inner.starts_with('#')).unwrap_or(name)
}

/// Commas split a filter and brackets start a tag. At the front, more can make it an option or a negation.
fn catch2_filter(test: &str) -> String {
    let mut filter = String::new();
    for (index, character) in test.char_indices() {
        if r#"\,[]""#.contains(character) || (index == 0 && "-~/".contains(character)) {
            filter.push('\\');
        }
        filter.push(character);
    }
    filter
}

fn remove_catch2_reporters(args: &mut Vec<OsString>) {
    let mut is_value = false;
    args.retain(|arg| {
        let arg = arg.to_string_lossy();
        let option = arg.split(['=', ' ', ':']).next().unwrap_or_default();
        let is_option = CATCH2_REPORT_OPTIONS.contains(&option);
        let was_value = std::mem::replace(&mut is_value, is_option && option == arg);
        !is_option && !was_value
    });
}
