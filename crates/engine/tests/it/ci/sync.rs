//! What a sync reads, and what it keeps.

use unskip_engine::sources::ci::{CiJobState, Exclusions};
use unskip_model::Outcome;
use unskip_testkit::github::Artifact;

use super::*;

const AT: &str = "2026-11-10T10:00:00Z";

fn outcomes(jobs: &[(StoredJob, Vec<Attempt>)]) -> Vec<(&str, Outcome)> {
    jobs.iter()
        .flat_map(|(_, attempts)| attempts)
        .map(|it| (it.test.as_str(), it.outcome))
        .collect()
}

#[test]
fn a_late_partial_rerun_adds_only_the_job_that_ran_again() {
    let world = World::new();
    let run = world
        .push(AT)
        .with(shard(1, &log("Unit_A", "***Failed")))
        .with(shard(2, &passing("Unit_B")));
    let id = world.github.add_run(REPO, run);
    let setup = world.setup(ONE_SOURCE);
    let project = world.open(&setup);
    assert_eq!(sync(&project).unwrap().to_string(), "2 new jobs");

    let asked = world.github.exchanges().len();
    assert_eq!(sync(&project).unwrap().jobs, 0);
    let again = world.github.exchanges().split_off(asked);
    assert!(!again.is_empty() && again.iter().all(|it| it.status == 304));

    world.github.with_run(id, |run| run.rerun(&shard_name(1), "2026-12-01T09:00:00Z"));
    assert_eq!(sync(&project).unwrap().jobs, 0);
    world.github.with_run(id, |run| run.finish("success", &passing("Unit_A")));
    assert_eq!(sync(&project).unwrap().jobs, 1);
    assert_eq!(
        outcomes(&stored(&project)),
        [("Unit_A", Outcome::Fail), ("Unit_B", Outcome::Pass), ("Unit_A", Outcome::Pass)]
    );
    assert_eq!(world.github.count("GET", "/logs$"), 3);
    assert_eq!(world.synced(ONE_SOURCE), stored(&project));
}

#[test]
fn jobs_without_results_are_listed_with_their_reasons_and_not_asked_for_again() {
    let world = World::new();
    let run = world
        .push(AT)
        .with(Job { expired: true, ..shard(1, "") })
        .with(shard(2, "Unable to open /dev/kfd read-write\n"))
        .with(Job { log: None, ..shard(3, "") })
        .with(Job { conclusion: Some("skipped".into()), ..shard(4, "") })
        .with(Job::new("Linux (hip-tests | gfx94X-dcgpu) / Build", &passing("Unit_A")));
    world.github.add_run(REPO, run);
    let setup = world.setup(ONE_SOURCE);
    let project = world.open(&setup);
    for _ in 0..4 {
        sync(&project).unwrap();
    }
    let jobs = ci::jobs(&project).unwrap();
    let states: Vec<_> = jobs.iter().map(|job| job.state).collect();
    assert_eq!(states, [CiJobState::Expired, CiJobState::NoResults, CiJobState::Missing]);
    assert!(jobs[1].note.as_ref().unwrap().contains("/dev/kfd"));
    assert_eq!((stored(&project).len(), world.github.count("GET", "/logs$")), (0, 1 + 1 + 3));
}

#[test]
fn the_test_under_way_in_a_cancelled_job_did_not_fail_unless_time_ran_out() {
    let world = World::new();
    let cancelled = |number, error: &str| {
        let log = format!("    Start 1: Unit_A\n##[error]{error}\n");
        Job { conclusion: Some("cancelled".into()), ..shard(number, &log) }
    };
    let run = world.push(AT).with(cancelled(1, "The operation was canceled."));
    world.github.add_run(
        REPO,
        run.with(cancelled(2, "The job has exceeded the maximum execution time of 3h30m0s")),
    );
    assert_eq!(
        outcomes(&world.synced(ONE_SOURCE)),
        [("Unit_A", Outcome::NotRun), ("Unit_A", Outcome::Unfinished)]
    );
}

#[test]
fn an_artifact_adds_only_what_its_jobs_log_lacks() {
    let world = World::new();
    let mut run = world.push(AT).with(shard(1, &passing("Unit_A")));
    let report = r#"<testsuite><testcase name="Unit_A"/><testcase name="Unit_B"><failure/></testcase></testsuite>"#;
    run.artifacts = vec![
        Artifact::raw("junit.xml", report),
        Artifact { expired: true, ..Artifact::raw("test-results", report) },
        Artifact::raw("binaries", report),
    ];
    world.github.add_run(REPO, run);
    let jobs = world.synced(ONE_SOURCE);
    assert_eq!(outcomes(&jobs), [("Unit_A", Outcome::Pass), ("Unit_B", Outcome::Fail)]);
    assert_eq!((&jobs[0].0.lane, world.github.count("GET", "/zip$")), (&jobs[1].0.lane, 1));
}

#[test]
fn the_runner_is_kept_and_exclusions_block_their_own_lane() {
    let world = World::new();
    let log = format!("++ Exec [/w]$ ctest --exclude-regex 'Unit_X|Unit_Y'\n{}", passing("Unit_A"));
    world.github.add_run(
        REPO,
        world.push(AT).with(Job { labels: vec!["pool-1".into()], ..shard(1, &log) }),
    );
    let setup = world.setup(ONE_SOURCE);
    let project = world.open(&setup);
    sync(&project).unwrap();
    let job = stored(&project).remove(0).0;
    assert_eq!((job.runner.unwrap(), job.labels), ("runner-1".into(), vec!["pool-1".into()]));
    let exclusions = Exclusions::load(&project).unwrap();
    let blocked = [
        ("Unit_X_Longer", "amd_linux"),
        ("Unit_Y", "gfx942"),
        ("Unit_X", "amd_windows"),
        ("Unit_A", "amd_linux"),
    ]
    .map(|(test, target)| {
        exclusions.blockers(&test.into(), unskip_model::Matching::Case, &target.into()).len()
    });
    assert_eq!(blocked, [1, 1, 0, 0]);
}

#[test]
fn another_project_reads_all_of_its_own_jobs_and_nothing_of_rocms() {
    let mut world = World::new();
    world.github = GitHub::start("acme/gpu", world.bare.path());
    let run = Run { workflow: "ci.yml".into(), ..world.push(AT) };
    world.github.add_run("acme/gpu", run.with(Job::new("build", &passing("Unit_A"))));
    let setup = world.setup("");
    let project = world.open(&setup);
    assert_eq!((sync(&project).unwrap().unmapped, world.github.count("GET", "ROCm")), (1, 0));

    let rules = "[{ job: build, target: linux }]";
    let preview =
        ci::preview_lanes(&project, &serde_yaml::from_str::<Vec<_>>(rules).unwrap()).unwrap();
    std::fs::write(
        setup.home.path().join("unskip.yaml"),
        format!("{}lanes: {rules}", world.github.settings()),
    )
    .unwrap();
    let project = world.open(&setup);
    sync(&project).unwrap();
    assert_eq!(stored(&project)[0].0.lane, Some(unskip_model::Target::from("linux").into()));
    assert_eq!(
        (&preview[0].after, world.github.count("GET", "/logs$")),
        (&stored(&project)[0].0.lane, 1)
    );
}

#[test]
fn a_misspelt_workflow_is_named_and_costs_only_itself() {
    let world = World::new();
    world.github.add_run(REPO, world.push(AT).with(shard(1, &passing("Unit_A"))));
    let setup = world.setup(&format!("ci: [{{ workflows: [typo.yml, {WORKFLOW}] }}]"));
    let error = sync(&world.open(&setup)).unwrap_err();
    assert_eq!(error.message, "GitHub has no ROCm/rocm-systems typo.yml (kept: 1 new job)");
}
