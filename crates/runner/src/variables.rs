//! The environment that test programs get.

use std::collections::BTreeMap;

/// A variable with a word of its name ending in one of these holds a credential.
const SECRET_WORDS: [&str; 8] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS", "APIKEY"];
const SECRET_ENDINGS: [&str; 6] =
    ["API_KEY", "ACCESS_KEY", "PRIVATE_KEY", "_PAT", "ASKPASS", "SSH_AUTH_SOCK"];
/// Anything shorter turns up in other variables by chance.
const MIN_SECRET_LENGTH: usize = 12;

/// By these, GoogleTest and Catch2 drop or repeat the one selected test, or report elsewhere.
const STEERING: [&str; 12] = [
    "BAZEL_TEST",
    "GTEST_FILTER",
    "GTEST_FLAGFILE",
    "GTEST_OUTPUT",
    "GTEST_REPEAT",
    "GTEST_SHARD_INDEX",
    "GTEST_SHARD_STATUS_FILE",
    "GTEST_TOTAL_SHARDS",
    "TESTBRIDGE_TEST_ONLY",
    "TEST_SHARD_INDEX",
    "TEST_TOTAL_SHARDS",
    "XML_OUTPUT_FILE",
];

/// It cannot be made with a token in it.
#[derive(Clone)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Leaves out the `hidden` ones, those named like credentials, and any that holds a copy of one.
    pub fn for_tests<'a>(
        all: impl IntoIterator<Item = (&'a str, &'a str)>,
        hidden: &[String],
    ) -> Self {
        let (secrets, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|(name, _)| {
            names_a_secret(name) || hidden.iter().any(|hidden| hidden.eq_ignore_ascii_case(name))
        });
        let copies_one = |value: &str| {
            secrets.iter().any(|(_, it)| it.len() >= MIN_SECRET_LENGTH && value.contains(it))
        };
        let mut variables = Self(BTreeMap::new());
        for (name, value) in rest.into_iter().filter(|(_, value)| !copies_one(value)) {
            variables.set(name, value);
        }
        variables
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&key(name)).map(String::as_str)
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) {
        if !STEERING.contains(&name) {
            self.0.insert(key(name), value.to_owned());
        }
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.remove(&key(name));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }
}

fn key(name: &str) -> String {
    if cfg!(windows) { name.to_uppercase() } else { name.to_owned() }
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    name.split('_').any(|word| SECRET_WORDS.iter().any(|secret| word.ends_with(secret)))
        || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
        // CI systems pass git its authorization header this way.
        || name.starts_with("GIT_CONFIG_")
}
