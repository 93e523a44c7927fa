//! Reads one report or log.

use unskip_model::Outcome;
use unskip_reports::{Report, limits};

/// Readers are chosen by content, so `opening` keeps every input with the one that is meant.
pub fn check(opening: &str, data: &[u8]) {
    let bytes = [opening.as_bytes(), data].concat();
    let Ok(Report { attempts, .. }) = unskip_reports::read(bytes.as_slice()) else { return };
    for attempt in &attempts {
        assert!((1..=limits::NAME_BYTES).contains(&attempt.test.len()), "{attempt:?}");
        assert!(attempt.outcome != Outcome::Pass || attempt.failure.is_none(), "{attempt:?}");
        let excerpt = attempt.failure.as_ref().map_or(0, |failure| failure.excerpt.len());
        assert!(excerpt <= limits::EXCERPT_BYTES, "{attempt:?}");
    }
}
