//! GitHub issues and pull requests, by address or by number.

use regex::{Captures, regex};
use unskip_model::{RepoName, TicketKey};

use super::{Linker, Reference, ReferenceKind, wording};

/// As many as a bare number may have, so that every key reads back.
const MOST_DIGITS: usize = 9;
const PULL_WORDS: [&str; 4] = ["pr", "prs", "pull", "request"];
const ISSUE_WORDS: [&str; 12] = [
    "issue", "issues", "bug", "ticket", "id", "close", "closes", "closed", "fixes", "resolve",
    "resolves", "resolved",
];
/// After these, `#2` counts something.
const COUNTED_WORDS: [&str; 14] = [
    "device",
    "gpu",
    "test",
    "case",
    "thread",
    "stream",
    "frame",
    "run",
    "attempt",
    "iteration",
    "step",
    "build",
    "job",
    "line",
];

pub(super) fn references(text: &str, linker: &Linker) -> Vec<Reference> {
    let address = regex!(
        r"(?-u)(?:https?://)?(?:www\.)?([\w.:-]+)/([\w-]+/[\w.-]+)/(issues|pull)/0*([1-9][0-9]*)"
    );
    let number = regex!(r"(?-u)([\w-]+/[\w.-]+|\w[\w.-]*)?#([1-9][0-9]{0,8})\b");
    let addresses = address.captures_iter(text).filter_map(|found| by_address(&found, linker));
    let numbers = number.captures_iter(text).filter_map(|found| by_number(&found, text, linker));
    addresses.chain(numbers).collect()
}

fn by_address(found: &Captures, linker: &Linker) -> Option<Reference> {
    let (_, [host, repo, page, number]) = found.extract();
    let mut hosts = linker.github_host.as_deref().into_iter().chain(["github.com"]);
    let kind = if page == "pull" { ReferenceKind::Pull } else { ReferenceKind::Issue };
    let is_known = hosts.any(|known| known.eq_ignore_ascii_case(host));
    (is_known && number.len() <= MOST_DIGITS).then(|| Reference {
        key: key(Some(usual_spelling(repo, linker)), number),
        range: found.get_match().range(),
        kind,
    })
}

fn by_number(found: &Captures, text: &str, linker: &Linker) -> Option<Reference> {
    let whole = found.get_match();
    let (prefix, number) = (found.get(1).map_or("", |prefix| prefix.as_str()), &found[2]);
    // An anchor of an address, or a character of HTML.
    if text[..whole.start()].ends_with(['/', '&', '=']) || is_in_host(&text[..whole.start()]) {
        return None;
    }
    let named = if prefix.contains('/') {
        Some(usual_spelling(prefix, linker))
    } else {
        known(linker).find(|repo| name(repo).eq_ignore_ascii_case(prefix)).map(RepoName::as_str)
    };
    let start = whole.start() + if named.is_some() { 0 } else { prefix.len() };
    let word = wording::last_word(&text[..start]);
    let is_one_of = |words: &[&str]| words.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    let kind = if is_one_of(&PULL_WORDS) {
        ReferenceKind::Pull
    } else if is_one_of(&ISSUE_WORDS) {
        ReferenceKind::Issue
    } else if named.is_none() && (!prefix.is_empty() || is_count(number, is_one_of(&COUNTED_WORDS)))
    {
        return None;
    } else {
        ReferenceKind::Number
    };
    let key = key(named.or(linker.repo.as_deref()), number);
    Some(Reference { key, range: start..whole.end(), kind })
}

/// `example.com/page#12` would otherwise read as the repository `com/page`.
fn is_in_host(before: &str) -> bool {
    before.strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphanumeric))
}

/// `Device #1` is a count, and `flaky test #4111` is not.
fn is_count(number: &str, follows_counted_word: bool) -> bool {
    follows_counted_word && number.len() < 3
}

fn known(linker: &Linker) -> impl Iterator<Item = &RepoName> {
    linker.repo.iter().chain(&linker.repositories)
}

fn name(repo: &str) -> &str {
    repo.split_once('/').map_or(repo, |(_, name)| name)
}

/// GitHub ignores letter case, and one ticket should have one key.
fn usual_spelling<'a>(repo: &'a str, linker: &'a Linker) -> &'a str {
    known(linker).find(|known| known.eq_ignore_ascii_case(repo)).map_or(repo, RepoName::as_str)
}

fn key(repo: Option<&str>, number: &str) -> TicketKey {
    format!("{}#{number}", repo.unwrap_or_default()).into()
}
