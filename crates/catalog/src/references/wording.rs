//! What the words before a reference say about it.

/// How many words may stand between a phrase and the reference that it speaks of.
const REACH: usize = 6;
/// `until fixed (see PR #12)` waits for a fix, but not for that pull request.
const CITING_WORDS: [&str; 4] = ["see", "seen", "found", "since"];

/// Whether the clause that ends `before` holds one of the phrases, close to its end.
pub(super) fn leads_up_to(before: &str, phrases: &[String]) -> bool {
    let mut clause: Vec<String> = before
        .split_whitespace()
        .rev()
        .take(REACH + 2)
        .take_while(|word| !word.ends_with(['.', ';', ',']) && *word != "-")
        .map(|word| bare(word).to_lowercase())
        .take_while(|word| !CITING_WORDS.contains(&word.as_str()))
        .collect();
    clause.reverse();
    let clause = format!(" {} ", clause.join(" "));
    phrases.iter().any(|phrase| clause.contains(&format!(" {} ", phrase.to_lowercase())))
}

/// The word that ends `before`, on the same line.
pub(super) fn last_word(before: &str) -> &str {
    let before = before.trim_end_matches([' ', '\t', ':']);
    before.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default()
}

fn bare(word: &str) -> &str {
    word.trim_matches(|letter: char| !letter.is_alphanumeric())
}
