//! Reads, lints, fixes and edits one catalog.

use std::{
    fs,
    sync::{Arc, LazyLock},
};

use serde::Deserialize;
use serde_yaml::Value;
use unskip_catalog::{
    CatalogSettings, Dialects, Edit, EditAction, File, Finding, Lists, Policy, Safety, marks,
    references::Linker,
};
use unskip_model::Entry;

const REASON: &str = "GPU-1 \"quoted\": # and\ntwo lines";

/// With the lists of every preset.
static DIALECTS: LazyLock<Dialects> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Preset {
        #[serde(default)]
        lists: Vec<CatalogSettings>,
    }

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/engine/presets");
    Dialects::with(fs::read_dir(folder).unwrap().map(|file| {
        let mut preset: Value =
            serde_yaml::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        preset.apply_merge().unwrap();
        Arc::new(Lists::new(&serde_yaml::from_value::<Preset>(preset).unwrap().lists))
    }))
});

pub fn linker() -> Linker {
    Linker {
        projects: vec!["GPU".into(), "SWDEV".into()],
        repo: Some("acme/gpu".into()),
        repositories: vec!["acme/tools".into()],
        awaiting_words: vec!["until".into()],
        ..Linker::default()
    }
}

pub fn check(files: &[File]) {
    let path = files[0].path();
    assert!(DIALECTS.catalog_of(path).or(marks::catalog_of(path)).is_some(), "{path} is not read");
    let catalog = DIALECTS.evaluate(files);
    let entries: Vec<&Entry> = catalog.entries().collect();
    assert_eq!(catalog.by_pair().len(), entries.len(), "a test and target has two entries");

    let findings = DIALECTS.lint(files, &Policy::default(), &linker());
    findings.iter().for_each(check_finding);
    DIALECTS.fix(files, &findings, Safety::Unsafe);

    // The input stays a plain file, so that real ones are seeds, and its length chooses the edit.
    let length: usize = files.iter().map(|file| file.bytes().len()).sum();
    if let Some(index) = length.checked_rem(entries.len()) {
        for asked in edits(entries[index], entries[entries.len() - 1 - index]) {
            check_edit(files, asked);
        }
    }
}

fn check_finding(Finding { excerpt, highlight, .. }: &Finding) {
    assert!(excerpt.text.get(highlight.clone()).is_some(), "{highlight:?} is not in {excerpt:?}");
}

fn edits(entry: &Entry, other: &Entry) -> [Edit; 7] {
    let to = |action| Edit { test: entry.test.clone(), target: entry.target.clone(), action };
    let disable = to(EditAction::Disable { reason: REASON.into() });
    [
        to(EditAction::Enable),
        to(EditAction::Lift),
        to(EditAction::SetReason { reason: REASON.into() }),
        to(EditAction::AddTicket { ticket: "GPU-2".into() }),
        to(EditAction::MarkUnsupported { reason: None }),
        Edit { target: other.target.clone(), ..disable.clone() },
        Edit { test: "Unit_New".into(), ..disable },
    ]
}

/// An edit may be refused. One that is made says the same when its bytes are read afresh.
fn check_edit(files: &[File], asked: Edit) {
    let Ok(edited) = DIALECTS.edit(files, &[asked], &Policy::default()) else { return };
    let saved = |old: &File| {
        let new = edited.files.iter().find(|new| new.path() == old.path()).unwrap_or(old);
        File::new(new.path(), new.bytes())
    };
    let saved: Vec<File> = files.iter().map(saved).collect();
    assert!(DIALECTS.evaluate(&saved).entries().eq(edited.after.entries()));
}
