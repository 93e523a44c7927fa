//! The shapes of pytest's own lines.

use crate::text::pattern;

/// The counts of the line that ends a session: `=== 1 failed, 2 passed in 0.09s ===`.
pub(crate) fn totals(line: &str) -> Option<impl Iterator<Item = (&str, &str)>> {
    let totals = pattern!(
        r"^=+ (no tests ran|[0-9]+ [a-z][a-z0-9, ]*) in [0-9.]+ ?s(?:econds)?(?: \(.*\))? =+$"
    );
    let counts = totals.captures(line)?.get(1)?.as_str();
    Some(counts.split(", ").filter_map(|count| count.split_once(' ')))
}
