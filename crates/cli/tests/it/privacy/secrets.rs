use std::{fs, io::Write, path::Path};

use flate2::{Compression, write::DeflateEncoder};
use rusqlite::Connection;
use unskip_testkit::repo::Repo;

use super::{REPO, Scene, assert_lacks, in_home, on_disk};
use crate::support::Unskip;

pub const BODY: &str = "Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hs3Fy5Gp0JaUe7M";
pub const PASSWORD: &str = "7hunter.gatherer";
pub const LAB_KEY: &str = "correct horse battery";
/// Each in the parts that cutting or masking would leave.
pub const SECRETS: [&str; 5] = ["Zq7Lm2", "JaUe7M", "hunter", "gatherer", "horse batt"];

pub fn import_failure(unskip: &Unskip, output: &str) -> String {
    let log = in_home(unskip, "job.log");
    let result = "1/1 Test #1: Unit_Fill ....***Failed    0.10 sec";
    fs::write(&log, format!("    Start 1: Unit_Fill\n{result}\n{output}\n")).unwrap();
    let shown = unskip.ok(&["inspect", &log, "--json"]);
    unskip.ok(&["import", &log, "--target", "amd_linux", "--at", "2026-11-30"]);
    fs::remove_file(log).unwrap();
    shown
}

#[test]
fn what_a_test_printed_is_scrubbed_before_it_is_cut_masked_stored_or_posted() {
    let scene = Scene::new();
    let unskip = scene.user("").with_variable("LAB_SSH_KEY", LAB_KEY);
    // An excerpt keeps 400 bytes of a line.
    let filler = "x ".repeat(190);
    let mut shown = import_failure(
        &unskip,
        &format!(
            "error: cannot fetch https://ci:{PASSWORD}@lab.test/a/b\n\
             signing in with ghp_{BODY} and {LAB_KEY}\n\
             {filler}eyJ{BODY}.eyJ{BODY}.{BODY}"
        ),
    );
    let note = format!("try ghp_{BODY}");
    unskip.ok(&["note", "Unit_Fill", "--reason", &note]);
    unskip.ok(&["ticket", "file", "Unit_Fill", "--in", REPO, "--note", &note, "--post"]);
    unskip.ok(&["reason", "Unit_Fill", "--target", "amd_linux", "--set", &note, "--pr"]);
    unskip.ok(&["backup", &in_home(&unskip, "copy.db")]);
    for line in ["failures", "failures --json", "grid Unit_Fill", "show Unit_Fill", "review"] {
        shown += &unskip.ok(&Vec::from_iter(line.split(' ')));
    }

    let ticket = scene.github.issue(REPO, 1).body.unwrap();
    assert!(ticket.contains("cannot fetch https://ci:[redacted]@lab.test/a/b"), "{ticket}");
    let pull = scene.github.pulls().remove(0).body.unwrap();
    let pushed = scene.origin.git(&["log", "--all", "--patch"]);
    for text in [shown, ticket, pull, pushed, on_disk(unskip.home.path())] {
        assert!(text.contains("redacted"));
        assert_lacks(&text, &SECRETS);
    }
}

/// The released format, as the release would have left it.
fn old_database(path: &Path) {
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/7/unskip.db"), path).unwrap();
    let mut excerpt = DeflateEncoder::new(Vec::new(), Compression::default());
    write!(excerpt, "error: cannot fetch https://ci:{PASSWORD}@lab.test/a/b").unwrap();
    let db = Connection::open(path).unwrap();
    db.execute("UPDATE excerpt SET deflated = ?", [excerpt.finish().unwrap()]).unwrap();
    db.execute_batch(&format!(
        "UPDATE signature SET text = 'cannot fetch https:/<path>:<n>hunter.gatherer ' || id
         WHERE id IN (SELECT signature FROM attempt);
         UPDATE set_aside SET why = 'It printed ' || (SELECT max(text) FROM signature WHERE text LIKE '%hunter%');
         INSERT INTO decision VALUES ('a', 0, 'dev-1', 'b', 'c', 't', 'x', '{{\"kind\":\"note\"}}', 'ghp_{BODY}');
         INSERT INTO ticket_passage (ticket, is_comment, text) VALUES ('A-1', 0, 'ghp_{BODY}');
         INSERT INTO test (name, reported) VALUES ('test_sign_in[ghp_{BODY}]', 1);
         INSERT INTO source VALUES ('Lab', 0, 0, 'ghp_{BODY}');
         INSERT INTO document VALUES ('gone', '\"{}\"');
         DELETE FROM document WHERE name = 'gone';",
        PASSWORD.repeat(2000)
    ))
    .unwrap();
}

#[test]
fn what_the_release_stored_is_scrubbed_with_its_copies_its_index_and_its_log() {
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/7/demo.bundle");
    let repo = Repo::clone_of(bundle.as_ref());
    let unskip = Unskip::in_dir(repo.path());
    let database = in_home(&unskip, "old.db");
    for suffix in ["", ".backup", ".before-2026-11-01"] {
        old_database(format!("{database}{suffix}").as_ref());
    }
    fs::create_dir(in_home(&unskip, "data")).unwrap();
    fs::write(in_home(&unskip, "data/unskip.log"), format!("ERROR ghp_{BODY}\n")).unwrap();
    assert!(on_disk(&database).contains(BODY) && on_disk(&database).contains("ci:7hunter"));

    let failures = unskip.ok(&["--offline", "--db", &database, "failures"]);
    assert!(failures.contains("cannot fetch"), "{failures}");
    assert_lacks(&(failures + &on_disk(unskip.home.path())), &SECRETS);
    unskip.ok(&["--offline", "--db", &database, "doctor"]);
}

#[test]
fn so_is_what_comes_back_with_an_old_backup_or_an_old_checkout_s_database() {
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/7/demo.bundle");
    let repo = Repo::clone_of(bundle.as_ref());
    let unskip = Unskip::in_dir(repo.path());
    let (data, backup) = (in_home(&unskip, "data"), in_home(&unskip, "old.db"));
    unskip.ok(&["--offline", "list"]);

    fs::create_dir(format!("{data}/projects/gone-1")).unwrap();
    for name in ["unskip.db", "unskip.db.backup"] {
        old_database(format!("{data}/projects/gone-1/{name}").as_ref());
    }
    assert!(unskip.ok(&["--offline", "failures"]).contains("cannot fetch"));
    assert_lacks(&on_disk(&data), &SECRETS);

    old_database(backup.as_ref());
    unskip.ok(&["--offline", "restore", &backup]);
    unskip.ok(&["--offline", "list"]);
    assert_lacks(&on_disk(&data), &SECRETS);
}

#[test]
fn names_of_tests_stay_whole_but_for_a_token() {
    let scene = Scene::new();
    let unskip = scene.user("");
    let names =
        ["test_highs_objective", "test_login[password=wrong1]", "test_url[http://a:b@c.test]"];
    let cases = names.iter().map(|&name| name.to_owned()).chain([format!("test_as[ghp_{BODY}]")]);
    let cases: String = cases.map(|name| format!("<testcase name='{name}'/>")).collect();
    scene.repo.write("report.xml", format!("<testsuite>{cases}</testsuite>"));
    unskip.ok(&["import", "report.xml", "--target", "asan", "--at", "2026-11-30"]);
    for shown in [unskip.ok(&["tests", "--json"]), unskip.ok(&["inspect", "report.xml"])] {
        assert!(names.iter().all(|name| shown.contains(name)), "{shown}");
        assert_lacks(&(shown + &on_disk(unskip.home.path())), &SECRETS);
    }
}

#[test]
fn a_complaint_about_an_argument_does_not_repeat_a_secret() {
    let refused = Scene::new().user("").run(&["list", "--queue", &format!("ghp_{BODY}")]);
    assert!(refused.code == 2 && refused.stderr.contains("[redacted]"), "{refused:?}");
    assert_lacks(&refused.stderr, &SECRETS);
}

#[test]
fn a_password_in_a_remote_is_in_no_message_log_or_database() {
    let scene = Scene::new();
    let address = scene.github.web_url().replace("://", &format!("://ci:{PASSWORD}@"));
    let address = format!("{address}/acme/triage.git");
    let rule = format!("url.{}.insteadOf", scene.origin.path().display());
    scene.repo.git(&["config", &rule, &address]);
    let unskip = scene.user(&format!("sharing: {{remote: '{address}'}}"));
    unskip.ok(&["keep", "Unit_Fill"]);
    let mut shown = String::new();
    for args in
        [&["share", "--preview"][..], &["share", "--accept-remote", "--json"], &["show", &address]]
    {
        let output = unskip.run(args);
        assert!(format!("{output:?}").contains("ci:[redacted]@"), "{output:?}");
        shown += &format!("{output:?}");
    }
    assert_lacks(&(shown + &on_disk(in_home(&unskip, "data"))), &SECRETS);
}
