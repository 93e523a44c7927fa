//! Imported logs.

use super::*;

#[test]
fn passes_without_a_commit_count_once_they_are_imported_again_with_it() {
    let scene = Scene::new();
    scene.passes_on(EIGHT_DAYS, &[]);
    assert_eq!(scene.row(&["list"])["proof"]["jobs"], 0);
    assert_has(&scene.import(&PASS.repeat(20), "20", &[]), "Give --commit");
    assert_has(&scene.proof(), "unskip run Unit_Copy --target amd_linux --ctest-dir BUILD");

    scene.passes_on(EIGHT_DAYS, &["--commit=HEAD"]);
    assert_eq!(scene.queue(), "ready");
    assert_eq!(scene.row(&["proof", "Unit_Copy"])["credits"].as_array().unwrap().len(), 8);
}

#[test]
fn code_from_before_the_disable_is_history_on_a_release_too() {
    let scene = Scene::with_it_on("follow: [release/1]\n");
    scene.repo.git(&["checkout", "-b", "release/1"]);
    scene.repo.write(CATALOG, OFF).commit("2026-10-02", "Disable");
    scene.repo.git(&["checkout", "main"]);
    let row = || scene.row(&["list", "--branch=release/1"]);

    scene.passes_on(10..18, &["--branch=release/1", "--commit=release/1~"]);
    scene.import(&fail(), "19", &["--branch=release/1", "--commit=release/1~"]);
    assert!(row()["queue"] == "no-ticket" && row()["proof"]["jobs"] == 0, "{}", row());
    scene.passes_on(EIGHT_DAYS, &["--branch=release/1", "--commit=release/1"]);
    assert_eq!(row()["queue"], "ready");
}

#[test]
fn jobs_of_one_machine_within_an_hour_are_one_sitting() {
    let queue = |machine: fn(u32) -> Option<String>| {
        let scene = Scene::new();
        for job in 0..8 {
            let runner = machine(job).map(|name| format!("--runner={name}"));
            let more = Vec::from_iter(runner.as_deref().into_iter().chain(["--commit=HEAD"]));
            scene.import(&PASS.repeat(20), &format!("20T08:0{job}:00Z"), &more);
        }
        scene.queue()
    };
    assert_eq!(queue(|_| Some("lab".into())), "no-ticket");
    assert_eq!(queue(|_| None), "no-ticket");
    assert_eq!(queue(|job| Some(format!("lab-{job}"))), "ready");
}

#[test]
fn one_pass_does_not_hide_a_flake() {
    let scene = Scene::new();
    scene.import(&(fail().repeat(5) + &PASS.repeat(15)), "10", &["--commit=HEAD"]);
    scene.import(PASS, "11", &["--commit=HEAD"]);
    let row = scene.row(&["list"]);
    assert_eq!(row["queue"], "still-failing");
    assert_has(row["why"].as_str().unwrap(), "5 of 20");

    scene.commit_on(12);
    scene.passes_on(13..23, &["--commit=HEAD"]);
    assert_eq!(scene.queue(), "ready");
}

#[test]
fn passes_of_the_commit_that_failed_prove_nothing_until_a_fix_is_said_to_have_landed() {
    let scene = Scene::new();
    scene.import(&fail(), "10", &["--commit=HEAD"]);
    scene.passes_on(11..25, &["--commit=HEAD"]);
    assert_eq!(scene.queue(), "still-failing");
    assert_has(&scene.proof(), "unskip correct Unit_Copy --target amd_linux --fix-landed");

    let mut correct = scene.unskip.command(&["correct", "Unit_Copy", "--fix-landed"]);
    assert!(correct.env("UNSKIP_NOW", "2026-11-10T20:00:00Z").output().unwrap().status.success());
    assert_eq!(scene.queue(), "ready");
}

#[test]
fn a_sweep_of_three_jobs_is_one_trial() {
    let after_sweeps_of = |jobs: u32| {
        let scene = Scene::new();
        for day in [10, 17] {
            scene.commit_on(day - 1);
            for job in 0..jobs {
                scene.import(&fail(), &format!("{day}T0{job}:00:00Z"), &["--commit=HEAD"]);
            }
        }
        let row = scene.row(&["proof", "Unit_Copy"]);
        (row["failed_trials"].clone(), row["proof"]["jobs_needed"].clone())
    };
    assert_eq!(after_sweeps_of(3), (2.into(), 12.into()));
    assert_eq!(after_sweeps_of(1), (2.into(), 12.into()));
}

#[test]
fn a_cancelled_job_is_no_clean_pass() {
    let scene = Scene::new();
    let cancelled = format!("{PASS}##[error]The operation was canceled.\n");
    assert_has(&scene.import(&cancelled, "20", &["--commit=HEAD"]), "the job was cancelled");
    scene.import(PASS, "21", &["--commit=HEAD"]);
    assert_eq!(scene.row(&["list"])["proof"]["jobs"], 1);
}

#[test]
fn a_job_that_an_older_reader_read_is_read_again_when_its_file_is_imported_again() {
    let scene = Scene::new();
    scene.import(&fail(), "20", &["--commit=HEAD"]);
    let database = scene.unskip.home.path().join("old.db");
    let db = format!("--db={}", database.display());
    scene.import(&fail(), "20", &["--commit=HEAD", &db]);
    // As if that reader had taken the failure for a pass.
    let misread = "UPDATE job SET reader_version = 0; DELETE FROM attempt;
                   UPDATE job_tests SET passed = failed, failed = passed, detailed = passed";
    rusqlite::Connection::open(&database).unwrap().execute_batch(misread).unwrap();
    let proof = || scene.row(&["proof", "Unit_Copy", &db]);
    assert_has(&proof()["explanation"].to_string(), "An older release read 1 job");

    scene.import(&fail(), "20", &["--commit=HEAD", &db]);
    assert_eq!(proof(), scene.row(&["proof", "Unit_Copy"]));
}

fn gtest(more: &str) -> String {
    format!(
        "[==========] Running 1 test from 1 test suite.\n[ RUN      ] Unit_Copy\n\
         [       OK ] Unit_Copy (1 ms)\n[==========] 1 test from 1 test suite ran. (1 ms total)\n\
         [  PASSED  ] 1 test.\n{more}"
    )
}

#[test]
fn a_report_does_not_bring_back_the_pass_that_its_log_rules_out() {
    let junit = r#"<testsuite><testcase name="Unit_Copy"/></testsuite>"#;
    for (log, jobs) in [
        (PASS.to_owned(), 1),
        (format!("{PASS}##[error]The operation was canceled.\n"), 0),
        (PASS.replace("/build", "C:/build"), 0),
        (gtest("shutting down\n##[error]Process completed with exit code 139.\n"), 0),
    ] {
        for files in [[junit, &log], [&log, junit]] {
            let scene = Scene::new();
            files.into_iter().for_each(|file| drop(scene.import(file, "20", &["--commit=HEAD"])));
            assert_eq!(scene.row(&["list"])["proof"]["jobs"], jobs, "{files:?}");
        }
    }
}

#[test]
fn a_log_of_a_test_that_was_picked_by_name_is_not_in_suite() {
    for (filter, queue) in [("Unit_Copy", "no-ticket"), ("*-Unit_Other", "ready")] {
        let scene = Scene::new();
        let log = format!("Note: Google Test filter = {filter}\n{}", gtest("")).repeat(20);
        EIGHT_DAYS.for_each(|day| drop(scene.import(&log, &day.to_string(), &["--commit=HEAD"])));
        assert_eq!(scene.queue(), queue);
        assert_eq!(scene.proof().contains("--in-suite"), queue != "ready");
    }
}

#[test]
fn code_that_failed_on_a_side_branch_or_in_a_trial_is_not_proven_by_what_came_before_it() {
    let side = Scene::new();
    side.repo.git(&["checkout", "-b", "side"]);
    let [older, failing] = [1, 2].map(|day| side.commit_on(day));
    side.repo.git(&["checkout", "main"]);
    side.repo.git_at("2026-11-03", &["merge", "--no-ff", "--no-edit", "side"]);

    let trial = Scene::new();
    let base = trial.repo.head();
    trial.repo.git(&["checkout", "-b", "try"]);
    let lifting = trial.repo.write(CATALOG, ON).commit("2026-11-02", "Try it");
    trial.repo.git(&["checkout", "main"]);
    trial.commit_on(3);

    for (scene, failing, older) in [(side, failing, older), (trial, lifting, base)] {
        scene.import(&fail(), "05", &["--commit", &failing]);
        assert_has(&scene.import(PASS, "06", &["--commit", &older]), "--fix-landed");
        assert_eq!(scene.row(&["list"])["proof"]["jobs"], 0);
        scene.import(PASS, "07", &["--commit=main"]);
        assert_eq!(scene.row(&["list"])["proof"]["jobs"], 1);
    }
}

#[test]
fn a_break_in_which_the_test_was_never_really_on_wipes_no_failed_trial() {
    for (meanwhile, back_on, failed_trials) in [(ON, "05", 2), ("", "09", 2), (ON, "09", 0)] {
        let scene = Scene::new();
        for day in [1, 2] {
            scene.import(
                &fail(),
                &format!("0{day}T20:00:00Z"),
                &["--commit", &scene.commit_on(day)],
            );
        }
        scene.repo.write(CATALOG, meanwhile).commit("2026-11-05", "Break");
        scene.repo.write(CATALOG, OFF).commit(&format!("2026-11-{back_on}"), "Put it back");
        scene.passes_on(EIGHT_DAYS, &["--commit=HEAD"]);
        assert_eq!(scene.row(&["proof", "Unit_Copy"])["failed_trials"], failed_trials);
        assert_eq!(scene.queue() == "ready", failed_trials == 0);
    }
}

#[test]
fn a_failure_on_an_unknown_gpu_counts_for_a_label_that_names_one() {
    for (gpu, queue) in [("", "still-failing"), ("gcnArchName: gfx1100\n", "no-ticket")] {
        let scene = Scene::new();
        scene.import(&format!("{gpu}{}", fail()), "10", &["--commit=HEAD"]);
        scene
            .repo
            .write(CATALOG, OFF.replace("amd_linux", "gfx942"))
            .commit("2026-11-11", "Narrow");
        assert_eq!(scene.queue(), queue);
    }
}
