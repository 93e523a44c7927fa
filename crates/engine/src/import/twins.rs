//! Notices one run that comes as two files, such as a log and its JUnit report.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{BuildHasher, RandomState},
};

use unskip_reports::{Format, Report};

#[derive(Default)]
pub(super) struct Twins {
    hasher: RandomState,
    /// The first report with each set of tests.
    first: HashMap<u64, (Option<Format>, String)>,
    /// One pair, as an example.
    found: Option<(String, String)>,
}

impl Twins {
    pub fn see(&mut self, name: &str, report: &Report) {
        let tests: BTreeSet<_> = report.attempts.iter().map(|attempt| &attempt.test).collect();
        let first = self.first.entry(self.hasher.hash_one(tests));
        let (format, other) = first.or_insert_with(|| (report.format, name.to_owned()));
        if *format != report.format {
            self.found.get_or_insert_with(|| (other.clone(), name.to_owned()));
        }
    }

    pub fn warning(&self) -> Option<String> {
        let (one, other) = self.found.as_ref()?;
        Some(format!(
            "{one} and {other} name the same tests in two formats. If they are of one run, it now \
             counts twice: import one format only"
        ))
    }
}
