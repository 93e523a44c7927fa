//! A stretch can end while its test stays off. Its decisions then go on to the stretch that follows.

use unskip_catalog::dialect_at;
use unskip_store::history::{StretchRecord, StretchState};

/// Those of one test's `stretches` that go on from `first`, directly or in turn, oldest first.
pub(super) fn sequels<'a>(
    first: &'a StretchRecord,
    stretches: &'a [StretchRecord],
) -> Vec<&'a StretchRecord> {
    let mut others = Vec::from_iter(stretches);
    others.retain(|it| (&it.catalog, &it.test) == (&first.catalog, &first.test) && *it != first);
    let dialect = others.iter().find_map(|it| match &it.state {
        StretchState::Present(present) => dialect_at(&present.entry.file),
        StretchState::Ended(_) => None,
    });
    let (mut found, mut done) = (vec![first], 0);
    while let Some(&earlier) = found.get(done) {
        done += 1;
        let Some(end) = earlier.end().map(|end| &end.commit) else { continue };
        let goes_on = |next: &mut &StretchRecord| {
            if next.target == earlier.target {
                // As after a commit that was reverted at once.
                let since = &next.since.commit;
                return since.at >= end.at && since.at.days_since(end.at) < 1;
            }
            // A narrower entry has taken over its age.
            next.since.commit.id == earlier.since.commit.id
                && next.end().is_none_or(|its| its.commit.at > end.at)
                && dialect.is_some_and(|it| it.covers(&earlier.target, &next.target))
        };
        found.extend(others.extract_if(.., goes_on));
    }
    found.split_off(1)
}
