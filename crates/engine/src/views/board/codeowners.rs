//! Who GitHub would ask to review a file.

use std::{fs::File, io::Read, path::Path};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// In GitHub's order: the first that exists is the only one read.
const LOCATIONS: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

/// GitHub's own limit.
const MAX_BYTES: u64 = 3 << 20;

pub(super) struct Codeowners {
    rules: Vec<Rule>,
}

struct Rule {
    pattern: Gitignore,
    /// Unlike in `.gitignore`, `docs/*` covers no file of a folder inside `docs`.
    covers_subfolders: bool,
    owners: String,
}

impl Codeowners {
    pub(super) fn of(root: &Path) -> Self {
        let mut bytes = Vec::new();
        let read = |file: File| file.take(MAX_BYTES).read_to_end(&mut bytes).ok();
        LOCATIONS.iter().filter_map(|path| File::open(root.join(path)).ok()).find_map(read);
        Self::parse(&bytes)
    }

    pub(super) fn parse(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        Self {
            rules: text.trim_start_matches('\u{feff}').lines().filter_map(Rule::parse).collect(),
        }
    }

    /// The last rule that matches decides, and one with no owners leaves the file unowned.
    pub(super) fn owners(&self, file: &str) -> Option<&str> {
        let rule = self.rules.iter().rev().find(|rule| rule.covers(file))?;
        Some(rule.owners.as_str()).filter(|owners| !owners.is_empty())
    }
}

impl Rule {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let glob = words.next()?;
        let pattern = GitignoreBuilder::new("").add_line(None, glob).ok()?.build().ok()?;
        let owners = words.collect::<Vec<_>>().join(" ");
        Some(Self { pattern, covers_subfolders: !glob.ends_with("/*"), owners })
    }

    fn covers(&self, file: &str) -> bool {
        if self.covers_subfolders {
            self.pattern.matched_path_or_any_parents(file, false).is_ignore()
        } else {
            self.pattern.matched(file, false).is_ignore()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_matching_rule_decides() {
        let owners = Codeowners::parse(
            b"\xef\xbb\xbf* @org/all\r\n# \xe9quipes\r\n/tests/ @org/qa @org/gpu # both\r\n/tests/vendor/\r\ndocs/* @org/docs\r\n",
        );
        assert_eq!(owners.owners("tests/unit/memory.yaml"), Some("@org/qa @org/gpu"));
        assert_eq!(owners.owners("tests/vendor/x.yaml"), None);
        assert_eq!(owners.owners("docs/a.md"), Some("@org/docs"));
        assert_eq!(owners.owners("docs/deep/a.md"), Some("@org/all"));
    }
}
