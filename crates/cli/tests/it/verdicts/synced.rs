//! Jobs that a sync reads.

use unskip_model::Time;
use unskip_testkit::github::{Artifact, GitHub, Job, Run, TOKEN, TOKEN_VARIABLE};

use super::*;

const REPO: &str = "acme/gpu";
/// At this rate, six single passes complete a proof.
const SETTINGS: &str = "ci: [{ workflows: [ci.yml] }]\nlanes: [{ job: test, target: amd_linux }]\n\
                        rules: { proof: { default_rate: 0.4 } }\n";
const JUNIT: &str = r#"<testsuite><testcase name="Unit_Copy"/></testsuite>"#;

struct Ci {
    scene: Scene,
    github: GitHub,
    _origin: Repo,
}

impl Ci {
    fn of(Scene { repo, unskip }: Scene) -> Self {
        let origin = repo.publish();
        let github = GitHub::start(REPO, origin.path());
        let unskip = unskip.with_settings(&(github.settings() + SETTINGS));
        let unskip = unskip.with_variable(TOKEN_VARIABLE, TOKEN);
        Self { scene: Scene { repo, unskip }, github, _origin: origin }
    }

    /// A run on each of these days of November, of the branch that is checked out.
    fn runs(&self, days: Range<u32>, job: impl Fn(Time) -> Job, artifacts: &[Artifact]) {
        let repo = &self.scene.repo;
        let (branch, head) = (repo.git(&["branch", "--show-current"]), repo.head());
        for day in days {
            let at = format!("2026-11-{day:02}T08:00:00Z");
            let run = Run::push("ci.yml", branch.trim(), &head, &at).with(job(at.parse().unwrap()));
            self.github.add_run(REPO, Run { artifacts: artifacts.to_vec(), ..run });
        }
    }

    /// "TEST QUEUE JOBS" for each disable.
    fn synced(&self) -> Vec<String> {
        self.scene.unskip.ok(&["sync"]);
        self.listed()
    }

    fn listed(&self) -> Vec<String> {
        let line =
            |row: &Value| format!("{} {} {}", row["test"], row["queue"], row["proof"]["jobs"]);
        let rows = self.scene.unskip.rows(&["--offline", "list"]);
        let mut lines: Vec<_> = rows.iter().map(|row| line(row).replace('"', "")).collect();
        lines.sort();
        lines
    }
}

fn logging(log: &str) -> impl Fn(Time) -> Job {
    move |at| Job::new("test", &stamped(at, log))
}

fn stamped(at: Time, log: &str) -> String {
    let stamp = at.to_string().replace('Z', ".0000000Z");
    log.lines().map(|line| format!("{stamp} {line}\n")).collect()
}

#[test]
fn a_trial_proves_only_the_entry_that_it_lifted() {
    let (repo, expecting) = (Repo::new(), "; RUN: true\n; XFAIL: *\n");
    repo.write("test/lit.cfg", "config.name = 'LLVM'\n");
    repo.write("test/t.ll", expecting).write("test/u.ll", expecting).commit("2026-10-02", "Add");
    let ci = Ci::of(Scene { unskip: Unskip::in_dir(repo.path()), repo });
    let repo = &ci.scene.repo;
    repo.git(&["checkout", "-b", "try"]);
    repo.write("test/u.ll", "; RUN: true\n").commit("2026-11-01", "Try u.ll");
    repo.git(&["push", "origin", "try"]);
    let junit = r#"<testsuites time="1"><testsuite name="LLVM" tests="2" failures="0" skipped="0">
        <testcase classname="LLVM.LLVM" name="t.ll"/><testcase classname="LLVM.LLVM" name="u.ll"/>
        </testsuite></testsuites>"#;
    ci.runs(10..16, logging("Building"), &[Artifact::raw("junit.xml", junit)]);
    repo.git(&["checkout", "main"]);
    assert_eq!(ci.synced(), ["t.ll no-ticket 0", "u.ll ready 6"]);
}

#[test]
fn one_report_in_two_artifacts_is_one_job() {
    let ci = Ci::of(Scene::new());
    let twice =
        [Artifact::raw("junit", JUNIT), Artifact::zipped("test-results", &[("a.xml", JUNIT)])];
    ci.runs(10..13, logging("Building"), &twice);
    assert_eq!(ci.synced(), ["Unit_Copy no-ticket 3"]);
    ci.runs(13..16, logging(PASS), &twice);
    assert_eq!(ci.synced(), ["Unit_Copy ready 6"]);
}

#[test]
fn what_only_the_artifact_shows_outranks_the_pass_in_the_log() {
    for (inside, expected) in
        [("", "no-ticket 1"), ("<failure/>", "still-failing 0"), ("<skipped/>", "no-ticket 0")]
    {
        let ci = Ci::of(Scene::new());
        let junit = JUNIT.replace("/>", &format!(">{inside}</testcase>"));
        ci.runs(10..11, logging(PASS), &[Artifact::raw("junit", junit)]);
        assert_eq!(ci.synced(), [format!("Unit_Copy {expected}")]);
    }
}

#[test]
fn a_log_that_is_both_synced_and_imported_is_one_job_whichever_comes_first() {
    let ci = Ci::of(Scene::new());
    let import = |day: u32| {
        let at = format!("{day}T08:00:00Z");
        let log = stamped(format!("2026-11-{at}").parse().unwrap(), PASS);
        ci.scene.import(&log, &at, &["--commit=HEAD"]);
    };
    ci.runs(10..12, logging(PASS), &[]);
    import(10);
    assert_eq!(ci.synced(), ["Unit_Copy no-ticket 2"]);
    (10..12).for_each(import);
    assert_eq!(ci.listed(), ["Unit_Copy no-ticket 2"]);
    import(12);
    assert_eq!(ci.listed(), ["Unit_Copy no-ticket 3"]);
}

#[test]
fn a_hang_that_the_time_limit_ends_is_a_failure_and_a_cancel_is_not() {
    let out_of_time = "The job has exceeded the maximum execution time of 1h0m0s";
    let by_a_push = "Canceling since a higher priority waiting request for ci exists";
    for (seconds, annotation, expected, is_healthy) in [
        (3600, out_of_time, "still-failing", false),
        (3600, by_a_push, "still-failing", false),
        (120, out_of_time, "still-failing", false),
        (120, by_a_push, "ready", true),
    ] {
        let ci = Ci::of(Scene::new());
        let cancelled = |at: Time| {
            let log = stamped(at, "Test project /build\n    Start 1: Unit_Copy")
                + &stamped(at.plus_seconds(seconds), "##[error]The operation was canceled.");
            let (conclusion, annotations) = (Some("cancelled".into()), vec![annotation.into()]);
            Job { conclusion, annotations, ..Job::new("test", &log) }
        };
        for day in (5..20).step_by(3) {
            ci.runs(day..day + 1, cancelled, &[]);
            ci.runs(day + 1..day + 3, logging(PASS), &[]);
        }
        assert_has(&ci.synced()[0], expected);
        assert_eq!(ci.scene.row(&["tests"])["state"] == "healthy", is_healthy);
    }
}

#[test]
fn a_better_reader_reads_each_log_again_while_it_can_be_fetched() {
    let ci = Ci::of(Scene::new());
    ci.runs(10..16, logging(PASS), &[]);
    let database = ci.scene.unskip.home.path().join("own.db");
    let db = format!("--db={}", database.display());
    let jobs_after_sync = || {
        ci.scene.unskip.ok(&["sync", &db]);
        let proof = ci.scene.row(&["proof", "Unit_Copy", &db]);
        (proof["proof"]["jobs"].clone(), proof["credits"].as_array().unwrap().len())
    };
    assert_eq!(jobs_after_sync(), (6.into(), 6));

    // A changed log stands in for a reader that sees more in it.
    for (at, run) in ci.github.state().repo(REPO).runs.iter_mut().enumerate() {
        run.jobs[0].log = Some(PASS.replace("   Passed", "***Skipped"));
        run.jobs[0].expired = at == 0;
    }
    assert_eq!(jobs_after_sync(), (6.into(), 6));
    let older = "UPDATE job SET reader_version = 0; UPDATE ci_download SET reader_version = 0;
                 DELETE FROM ci_run; DELETE FROM ci_page; DELETE FROM document WHERE name GLOB 'ci/*'";
    rusqlite::Connection::open(&database).unwrap().execute_batch(older).unwrap();
    assert_eq!(jobs_after_sync(), (1.into(), 6));
}

#[test]
fn an_artifact_shares_the_ending_and_the_code_of_the_job_that_made_it() {
    let elsewhere = format!(
        "Syncing repository: {REPO}\n[command]/usr/bin/git log -1 --format=%H\n{}\n",
        "7".repeat(40)
    );
    let cancelled = format!("{PASS}##[error]The operation was canceled.\n");
    for (conclusion, log, members, passes) in [
        ("success", "Building", &[JUNIT][..], 1),
        ("success", "Building", &[JUNIT, JUNIT, PASS], 1),
        ("failure", "##[error]Process completed with exit code 139.", &[JUNIT], 0),
        ("timed_out", PASS, &[JUNIT], 0),
        ("success", &elsewhere, &[JUNIT], 0),
        ("success", "Building", &[JUNIT, &cancelled], 0),
    ] {
        let ci = Ci::of(Scene::new());
        let files = Vec::from_iter(["a", "b", "c"].into_iter().zip(members.iter().copied()));
        let job = |at| Job { conclusion: Some(conclusion.into()), ..logging(log)(at) };
        ci.runs(10..11, job, &[Artifact::zipped("junit", &files)]);
        ci.synced();
        assert_eq!(ci.scene.row(&["list"])["proof"]["passes"], passes, "{conclusion}: {log}");
    }
}
