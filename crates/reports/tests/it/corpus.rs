//! Real reports, against what their programs really did.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use unskip_model::{Attempt, Outcome};
use unskip_reports::{DottedFolders, Reader};

use crate::support::{passes_invented_by_damage, read};

pub fn corpus() -> PathBuf {
    let beside_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    env::var_os("UNSKIP_CORPUS").map_or_else(beside_checkout, PathBuf::from).join("reports")
}

fn table(file: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus().join(file)).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_gives_its_expected_rows() {
    let manifest = table("MANIFEST.tsv");
    assert!(manifest.len() > 60);
    let mut faults = Vec::new();
    for entry in &manifest {
        let (file, complete, unfinished_test) = (&entry[0], &entry[5], &entry[6]);
        let report = read(fs::read(corpus().join(file)).unwrap());
        let (unfinished, finished): (Vec<_>, Vec<_>) =
            report.attempts.iter().partition(|attempt| attempt.outcome == Outcome::Unfinished);
        let found: BTreeSet<_> = finished.into_iter().map(row).collect();
        let expected = BTreeSet::from_iter(table(&format!("{file}.expected.tsv")));
        faults.extend(expected.difference(&found).map(|row| format!("{file}: lacks {row:?}")));
        faults.extend(found.difference(&expected).map(|row| format!("{file}: has {row:?}")));

        let unfinished: String = unfinished.iter().map(|attempt| attempt.test.as_str()).collect();
        if (&unfinished, report.complete) != (unfinished_test, complete == "yes") {
            faults.push(format!("{file}: unfinished {unfinished:?}, complete {}", report.complete));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// `UNSKIP_DAMAGE_STEP=1` tries every byte, which takes minutes.
#[test]
#[ignore = "needs the corpus"]
fn no_cut_and_no_spoilt_byte_invents_a_pass() {
    let step = env::var("UNSKIP_DAMAGE_STEP").map_or(499, |step| step.parse().unwrap());
    let mut faults = Vec::new();
    for entry in table("MANIFEST.tsv") {
        let invented =
            passes_invented_by_damage(&fs::read(corpus().join(&entry[0])).unwrap(), step);
        faults.extend(invented.iter().map(|fault| format!("{}: {fault}", entry[0])));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs the corpus"]
fn every_field_file_gives_its_expected_rows() {
    let reader = Reader::default().restoring(DottedFolders::of(["sm6.6/heap.test"]));
    let mut files = 0;
    for entry in fs::read_dir(corpus().join("field")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(file) = name.strip_suffix(".expected.tsv") else { continue };
        let bytes = fs::read(corpus().join("field").join(file)).unwrap();
        let attempts = reader.read(bytes.as_slice()).unwrap().attempts;
        let found: BTreeSet<_> = attempts.iter().map(row).collect();
        assert_eq!(found, BTreeSet::from_iter(table(&format!("field/{name}"))), "{file}");
        files += 1;
    }
    assert!(files >= 27);
}

fn row(attempt: &Attempt) -> Vec<String> {
    vec![attempt.test.to_string(), attempt.attempt.to_string(), attempt.outcome.to_string()]
}
