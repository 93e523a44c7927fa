//! GitHub closes an issue that a merged pull request or a commit names after a word such as "fixes".
//!
//! A reason is only quoted, and a re-enable does not show that a ticket's other tests pass.

use regex::regex;

/// Parts each such word from its issue, visibly: "needs fix URL" becomes "needs fix, see URL".
pub(super) fn closing_nothing(text: &str) -> String {
    let closing = regex!(
        r"(?xi) (?<word>(?:^|[^a-z])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[*_`\\]*)[\s:]*
        (?<issue>(?:[*_`\\\[<]|&lt;)*(?:(?:[a-z0-9_.\\/-]*/[a-z0-9_.\\-]+)?\\?\#\d|gh-\d
        |(?:[^\]\n]*\]\()?(?:https?://|www\.|github\.com/)\S*/(?:issues|pull)/\d))"
    );
    closing.replace_all(text, "$word, see $issue").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_keyword_stays_beside_any_form_of_reference() {
        let words = "close closes closed fix fixes fixed resolve resolves resolved FIXES **Fix**";
        let issues = [
            "#12",
            "GH-12",
            "acme/gpu#12",
            r"acme/my\_gpu#12",
            "https://github.com/acme/gpu/issues/12",
            "<http://git.example.com/acme/gpu/pull/12>",
            "[it](https://github.com/acme/gpu/issues/12)",
        ];
        for (word, issue) in words.split(' ').flat_map(|word| issues.map(|issue| (word, issue))) {
            for gap in [" ", ": ", ":", "\n\n", " :\t"] {
                let defused = closing_nothing(&format!("To {word}{gap}{issue}."));
                assert_eq!(defused, format!("To {word}, see {issue}."));
            }
        }
    }

    #[test]
    fn other_text_stays() {
        let text = "fix(hip-tests): prefix #12, fixed by #13, a fix https://example.com/a";
        assert_eq!(closing_nothing(text), text);
    }
}
