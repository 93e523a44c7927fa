//! Reads fixtures into rows that are easy to compare, and checks what damage does to them.

use std::collections::BTreeSet;

use unskip_model::Outcome;
use unskip_reports::Report;

pub fn read(bytes: impl AsRef<[u8]>) -> Report {
    unskip_reports::read(bytes.as_ref()).unwrap()
}

/// `name outcome` for each attempt, in order.
pub fn rows(report: &Report) -> Vec<String> {
    report.attempts.iter().map(|attempt| format!("{} {}", attempt.test, attempt.outcome)).collect()
}

/// Checks a fixture's rows, and that no cut and no spoilt byte makes it claim another pass.
#[track_caller]
pub fn check(fixture: &str, expected: &[&str]) -> Report {
    let report = read(fixture);
    assert_eq!(rows(&report), expected);
    let invented = passes_invented_by_damage(fixture.as_bytes(), 3);
    assert!(invented.is_empty(), "{invented:#?}");
    report
}

pub fn signature_of(report: &Report, index: usize) -> &str {
    &report.attempts[index].failure.as_ref().unwrap().signature
}

#[track_caller]
pub fn assert_warns(report: &Report, words: &str) {
    assert!(report.warnings.iter().any(|warning| warning.contains(words)), "{:?}", report.warnings);
}

fn passes(bytes: &[u8]) -> BTreeSet<String> {
    let attempts = unskip_reports::read(bytes).map(|report| report.attempts).unwrap_or_default();
    let passed = attempts.iter().filter(|attempt| attempt.outcome == Outcome::Pass);
    passed.map(|attempt| attempt.test.to_string()).collect()
}

/// The passes that appear when the file is cut, or a byte is spoilt, at every `step`th place.
pub fn passes_invented_by_damage(whole: &[u8], step: usize) -> Vec<String> {
    let real = passes(whole);
    let mut invented = Vec::new();
    for at in (0..whole.len()).step_by(step) {
        let mut spoilt = whole.to_vec();
        spoilt[at] = [0xff, 0x00][at / step % 2];
        for (how, bytes) in [("cut", &whole[..at]), ("spoilt", &spoilt)] {
            let before = String::from_utf8_lossy(&whole[at.saturating_sub(30)..at]);
            let tests = passes(bytes);
            invented.extend(
                tests.difference(&real).map(|test| format!("{test}: {how} after {before:?}")),
            );
        }
    }
    invented
}
