//! Command lines that can be pasted into a POSIX shell, and that name exactly some disables.

use std::collections::{BTreeMap, BTreeSet};

use unskip_model::{Branch, DisableKey, Target, TestName};

use super::group_by;
use crate::{Project, project::shell::quoted, views::board::DisableRow};

/// A command without its tests. Options come first, since the tests can run to thousands of
/// characters.
#[derive(Clone)]
pub(crate) struct CommandLine(String);

/// Each of these tests on each of these targets.
pub(crate) struct Selection {
    tests: BTreeSet<TestName>,
    targets: BTreeSet<Target>,
}

impl CommandLine {
    /// `words` are Unskip's own, and are not quoted.
    pub fn new(project: &Project, branch: &Branch, words: &str) -> Self {
        let command = Self(format!("unskip {words}"));
        if *branch == project.branch { command } else { command.option("branch", branch) }
    }

    pub fn option(self, name: &str, value: &str) -> Self {
        Self(format!("{} --{name}={}", self.0, quoted(value)))
    }

    pub fn on(&self, selections: &[Selection]) -> Vec<String> {
        let line = |Selection { tests, targets }: &Selection| {
            let targets: Vec<_> = targets.iter().map(|target| quoted(target)).collect();
            Self(format!("{} --target={}", self.0, targets.join(",")))
                .with_arguments(tests.iter().map(TestName::as_str))
        };
        selections.iter().map(line).collect()
    }

    pub fn with_arguments<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        let arguments = Vec::from_iter(arguments);
        let mut words = vec![self.0.clone()];
        words.extend(arguments.iter().any(|it| it.starts_with('-')).then(|| "--".to_owned()));
        words.extend(arguments.into_iter().map(quoted));
        words.join(" ")
    }

    pub fn finish(self) -> String {
        self.0
    }
}

impl Selection {
    /// For commands that take one target.
    pub fn per_target(keys: &[DisableKey]) -> Vec<Self> {
        let groups = group_by(keys.iter().cloned(), |key| key.target.clone());
        groups.values().map(|keys| Self::around(keys)).collect()
    }

    /// For commands that need each test to be off on every target that they name.
    pub fn exact(keys: &[DisableKey]) -> Vec<Self> {
        let mut targets_of = BTreeMap::<_, BTreeSet<_>>::new();
        for key in keys {
            targets_of.entry(&key.test).or_default().insert(&key.target);
        }
        let groups = group_by(keys.iter().cloned(), |key| targets_of[&key.test].clone());
        groups.values().map(|keys| Self::around(keys)).collect()
    }

    /// For commands that pass over targets on which a test is not off: one command, unless that
    /// would catch other disables of the board too.
    pub fn fewest(keys: &[DisableKey], board: &[DisableRow]) -> Vec<Self> {
        let all = Self::around(keys);
        let caught = board.iter().filter(|row| all.holds(row)).count();
        if caught == keys.len() && caught > 0 { vec![all] } else { Self::exact(keys) }
    }

    fn around(keys: &[DisableKey]) -> Self {
        Self {
            tests: keys.iter().map(|key| key.test.clone()).collect(),
            targets: keys.iter().map(|key| key.target.clone()).collect(),
        }
    }

    fn holds(&self, row: &DisableRow) -> bool {
        self.targets.contains(&row.target) && self.tests.contains(&row.test)
    }
}
