//! How a test says that it skipped itself, while its framework goes on to call it passed.

use std::sync::Arc;

use unskip_model::pattern;

/// How `HIP_SKIP_THIS_TEST` and its like in other projects end.
pub(crate) const MARKER: &str = "SKIP_THIS_TEST";

/// A project's own texts for "this test skipped", which count wherever they stand in its output.
#[derive(Debug, Clone, Default)]
pub struct SkipMarkers(Option<Arc<[String]>>);

impl SkipMarkers {
    pub fn new(texts: &[String]) -> Self {
        Self(Some(texts.iter().filter(|text| !text.trim().is_empty()).cloned().collect()))
    }

    pub(crate) fn are_in(&self, line: &str) -> bool {
        self.0.as_deref().unwrap_or_default().iter().any(|text| line.contains(text))
    }
}

/// The line holds a marker of the usual form, or says so in words.
pub(crate) fn is_told(line: &str) -> bool {
    line.contains(MARKER) || says_skipped(line)
}

/// Whether a line says that the test is skipped, and not that the test skipped some of its data.
pub(crate) fn says_skipped(line: &str) -> bool {
    // A message that is joined from two literals easily loses a space.
    pattern!(r"(?i-u)\b(?:hence)?skip(?:ped|ping)?\b").find_iter(line).any(|word| {
        let (before, after) = (&line[..word.start()], &line[word.end()..]);
        let is_in_a_name = pattern!(r#"(?-u)(?:\w[./]|[-=\\"'])$"#).is_match(before)
            || pattern!(r"(?-u)^(?:[-./]\w|\(| ?=)").is_match(after);
        let is_denied = pattern!(r"(?i-u)(?:\bnot|n't|\bnever|\bwithout|\bto)(?: be)? $");
        let is_a_count =
            pattern!(r"(?i-u)^(?: tests?| cases?)? *[\]:=] *[0-9]+(?:$|[,;]| tests?\b| +[|(])");
        !is_in_a_name
            && !is_denied.is_match(before)
            && !is_a_count.is_match(after)
            && (is_done_to_the_test(before, after) || stands_alone(before, after))
    })
}

/// `Skipping the test`, `This test is skipped`
fn is_done_to_the_test(before: &str, after: &str) -> bool {
    let object = pattern!(concat!(
        r"(?i-u)^ +(?:(?:the|this|current|entire|whole|rest of|remaining|all|unit) +)*",
        r"(?:test(?:[- ]?cases?|s|ing)?|case|(?:the|this)$)\b|",
        // `Skipping peer copy test`, `Skipping Unit_Copy`, `Skipping Peer.Copy`
        r"^ +(?:the +)?(?:[a-z][-\w]{2,} +){1,2}test(?:[- ]?case)?\b|",
        r"^ +(?-i:(?:Unit|[Tt]est)_\w+|[A-Z]\w+\.[A-Z][a-z]\w*)|",
        r"^ +(?:the +)?(?:remaining|rest of the) +(?:checks|assertions)\b"
    ));
    let its_data = pattern!(
        r"(?i-u)^[- ](?:data|vector|input|file|pattern|image|set-?up|clean-?up|iteration|size)s?\b"
    );
    if let Some(object) = object.find(after) {
        return !its_data.is_match(&after[object.end()..]);
    }
    let subject = pattern!(concat!(
        r"(?i-u)\b(?:test(?:[- ]?case)?s?|case)(?:(?u: \S+)? (?:is|are|was|were|has been|will be|",
        r"is being|got)| [[:graph:]]*[._:0-9'][[:graph:]]*)?:? +$"
    ));
    let counted = pattern!(r"(?i-u)(?:\b[0-9]+|\bno|\bof) $");
    let has_other_object = pattern!(r"(?i-u)^ (?:[0-9]|the |an? |some )").is_match(after);
    !has_other_object
        && subject.find(before).is_some_and(|it| !counted.is_match(&before[..it.start()]))
}

/// `[ SKIPPED ] reason`, `Skipped as there is no peer`, `Needs two GPUs, skipping`
fn stands_alone(before: &str, after: &str) -> bool {
    let has_no_object =
        pattern!(r"(?i-u)^ *(?:$|[\].,:;!(*]|- |(?:as|because|since|due|it|on|for now)\b)");
    let opens_line = pattern!(r"(?i)^[^a-z0-9]*(?:(?:info|note|warn|warning)[^a-z0-9]+)?$");
    let opens_clause = pattern!(r"(?i-u)(?:[.,:;!-]|\b(?:hence|so|therefore|thus)) +$");
    let names_a_lack = pattern!(concat!(
        r"(?i-u)n'?t (?:have|support)|\b(?:no|not|cannot|only|less|fewer|needs?|requires?d?|lacks?|",
        r"missing|unsupported|unavailable|insufficient)\b"
    ));
    has_no_object.is_match(after)
        && (opens_line.is_match(before)
            || (opens_clause.is_match(before)
                && [before, after].iter().any(|part| names_a_lack.is_match(part))))
}
