//! Ordinary histories that are easy to give a poor state.

use crate::lists::Row;

pub type Pattern = fn(&Row) -> bool;

pub const PATTERNS: [(&str, Pattern); 7] = [
    ("Failed its last 3 runs, then missed 20 jobs", |row| {
        row.window.ends_with(&[true; 3]) && row.missed >= 20
    }),
    ("Broke, then 5 to 13 clean jobs", |row| broke(row) && (5..14).contains(&clean(row))),
    ("Broke, then 14 or more", |row| broke(row) && clean(row) >= 14),
    ("One failure, then under 20 clean jobs", |row| row.verdict.failures == 1 && clean(row) < 20),
    ("One failure, then 20 or more", |row| row.verdict.failures == 1 && clean(row) >= 20),
    ("Fails most jobs, and passed at 5 separate times", |row| {
        let recoveries = row.window.windows(2).filter(|pair| pair == &[true, false]).count();
        2 * row.verdict.failures > row.verdict.runs && recoveries >= 5
    }),
    ("Never failed, but for a latest job that was set aside", |row| {
        row.verdict.failures == 0 && row.verdict.finding.latest_set_aside > 0
    }),
];

fn broke(row: &Row) -> bool {
    row.verdict.finding.breaks > 0
}

fn clean(row: &Row) -> u32 {
    row.verdict.finding.clean
}
