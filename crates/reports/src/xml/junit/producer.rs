//! Which tool wrote a `testcase`, and what that tool calls the test.

use crate::{limits::NAME_BYTES, text::clip, xml::tokens::Tag};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Producer {
    Ctest,
    Catch2 {
        /// Version 3 writes a row for a case whose assertions are all in sections.
        writes_parents: bool,
    },
    Gtest,
    Lit,
    Pytest,
    #[default]
    Other,
}

#[derive(Default)]
pub(super) struct Suite {
    pub name: String,
    /// As far as this element and those around it can tell.
    producer: Producer,
    /// The names of the suites around it and its own, each with a dot after it.
    path: String,
    /// It counts failures, so its tests ran.
    has_results: bool,
    /// pytest's count of tests, where its version is known to leave out reruns.
    pub first_tries: Option<usize>,
}

impl Suite {
    pub fn root(tag: &Tag) -> Self {
        let producer = match &*tag.get("name") {
            name if reads_as(name, "AllTests") => Producer::Gtest,
            name if reads_as(name, "pytest tests") => Producer::Pytest,
            _ if tag.has_only(&["time"]) => Producer::Lit,
            _ => Producer::Other,
        };
        Self { producer, ..Self::default() }
    }

    pub fn new(tag: &Tag, root: &Self, parent: Option<&Self>) -> Self {
        let name = tag.get("name").into_owned();
        let is_like_lits =
            tag.has("skipped") && tag.has_only(&["name", "tests", "failures", "skipped", "time"]);
        let producer = match root.producer {
            _ if reads_as(&tag.get("hostname"), "tbd") => {
                Producer::Catch2 { writes_parents: tag.has("skipped") }
            }
            _ if reads_as(&name, "pytest") => Producer::Pytest,
            Producer::Lit if !is_like_lits => Producer::Other,
            producer => producer,
        };
        let path = format!("{}{name}.", parent.map_or("", |parent| clip(&parent.path, NAME_BYTES)));
        let first_tries =
            tag.get("tests").parse().ok().filter(|_| root.producer == Producer::Pytest);
        Self { name, producer, path, has_results: tag.has("failures"), first_tries }
    }

    /// The producer of a `testcase` in this suite, and the test's name.
    pub fn identify(&self, tag: &Tag) -> (Producer, String) {
        let (class, name) = (tag.get("classname"), tag.get("name"));
        if self.producer == Producer::Lit
            && let Some(path) = self.lit_path(&class, &name)
        {
            return (Producer::Lit, path);
        }
        let has_ctest_status =
            || matches!(&*tag.get("status"), "run" | "fail" | "notrun" | "disabled");
        let producer = match self.producer {
            Producer::Lit | Producer::Other
                if tag.has("result")
                    || (tag.has("line") && is_listed(tag) && !self.has_results) =>
            {
                Producer::Gtest
            }
            Producer::Lit | Producer::Other if class == name && has_ctest_status() => {
                Producer::Ctest
            }
            // Tools that merge reports rename the suite and drop its host.
            Producer::Lit | Producer::Other
                if class.ends_with(".global") && !self.name.is_empty() =>
            {
                Producer::Catch2 { writes_parents: false }
            }
            Producer::Lit => Producer::Other,
            producer => producer,
        };
        let name = match producer {
            Producer::Ctest | Producer::Catch2 { .. } => name.into_owned(),
            // A failure outside any test.
            _ if name.is_empty() && class.is_empty() => format!("{}.", self.name),
            // Producers that have no classes repeat the name.
            Producer::Other if class == name => name.into_owned(),
            // Node gives every test this class.
            Producer::Other if class == "test" && !self.name.is_empty() => {
                format!("{}{name}", self.path)
            }
            _ if class.is_empty() => name.into_owned(),
            _ => [&class, ".", &name].concat(),
        };
        (producer, name)
    }

    /// lit puts `suite.folder` in the class name, and `suite.suite` for a file at the top.
    fn lit_path(&self, class: &str, name: &str) -> Option<String> {
        let (suite, folder) =
            class.split_once('.').filter(|(suite, _)| reads_as(&self.name, suite))?;
        if folder == suite {
            return Some(name.to_owned());
        }
        (name.contains('.') || folder.contains('/')).then(|| format!("{folder}/{name}"))
    }
}

/// Whether a `testcase` has only what `--gtest_list_tests` writes.
pub(super) fn is_listed(tag: &Tag) -> bool {
    tag.has_only(&["name", "file", "line", "value_param", "type_param"])
}

/// Whether `text` is `word`, but for any bytes that were spoilt.
fn reads_as(text: &str, word: &str) -> bool {
    let fits = |(found, wanted): (char, char)| {
        found == wanted || matches!(found, '\0' | char::REPLACEMENT_CHARACTER)
    };
    text.chars().count() == word.chars().count() && text.chars().zip(word.chars()).all(fits)
}
