use std::fs;

use super::{checkout, lines};
use crate::support::Unskip;

fn last_queue(unskip: &Unskip, database: &[&str]) -> String {
    lines(&unskip.rows(&[database, &["list"]].concat()), &["/queue"]).pop().unwrap()
}

#[test]
fn a_teammate_starts_from_a_backup_and_keeps_their_own_decisions() {
    let repo = checkout();
    let (one, two) = (Unskip::in_dir(repo.path()), Unskip::in_dir(repo.path()));
    let file = one.home.path().join("copy für dich.db");
    one.ok(&["keep", "Unit_Fill"]);
    one.ok(&["backup", file.to_str().unwrap()]);

    two.ok(&["snooze", "Unit_Copy"]);
    assert!(two.ok(&["restore", file.to_str().unwrap()]).contains("2 decisions carried over"));
    assert_eq!(lines(&two.rows(&["list"]), &["/queue"]), ["snoozed", "snoozed", "by-design"]);
}

#[test]
fn a_damaged_database_is_kept_and_the_backup_is_offered() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    let path = unskip.home.path().join("triage.db");
    let database = ["--offline", "--db", path.to_str().unwrap()];
    let with = |args: &[&str]| unskip.run(&[&database, args].concat());
    with(&["keep", "Unit_Fill"]);
    with(&["sync"]);

    let mut bytes = fs::read(&path).unwrap();
    bytes[100..].fill(0xa5);
    fs::write(&path, &bytes).unwrap();
    let output = with(&["list"]);
    assert!(
        output.code == 3
            && output.stderr.contains("damaged")
            && output.stderr.contains("unskip restore"),
        "{output:?}"
    );
    assert_eq!(with(&["doctor"]).code, 1);
    assert!(fs::read(&path).unwrap() == bytes);

    assert_eq!(with(&["restore"]).code, 0);
    assert_eq!(last_queue(&unskip, &database), "by-design");
    assert!(fs::read(path.with_extension("db.before-2026-12-01")).unwrap() == bytes);
    assert_eq!(with(&["doctor"]).code, 0);
}

#[test]
fn a_file_that_is_no_backup_replaces_nothing() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    unskip.ok(&["keep", "Unit_Fill"]);
    assert_eq!(unskip.run(&["restore", &super::memory_path()]).code, 2);
    assert_eq!(last_queue(&unskip, &[]), "by-design");
}

#[test]
fn another_repository_s_backup_replaces_nothing() {
    let (repo, other) = (checkout(), unskip_testkit::repo::Repo::new());
    other.write("README", "").commit("2026-01-01", "Start");
    let (ours, theirs) = (Unskip::in_dir(repo.path()), Unskip::in_dir(other.path()));
    let file = theirs.home.path().join("theirs.db");
    theirs.ok(&["backup", file.to_str().unwrap()]);
    ours.ok(&["keep", "Unit_Fill"]);
    let output = ours.run(&["restore", file.to_str().unwrap()]);
    assert!(output.code == 2 && output.stderr.contains("of another repository"), "{output:?}");
    assert_eq!(last_queue(&ours, &[]), "by-design");
}
