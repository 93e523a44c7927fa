//! Results reach the entries of lit and of TheRock.

use unskip_model::{Attempt, Lane, Outcome};

use super::scene::{Scene, plain};

#[test]
fn an_unexpected_pass_on_any_lane_is_evidence_against_xfail_everywhere() {
    let scene = Scene::new();
    scene
        .repo
        .write("test/lit.cfg", "")
        .write("test/a/t.ll", "; XFAIL: *\n")
        .commit("2026-02-01", "Add");
    scene.job("2026-11-20", &[Attempt::new("a/t.ll", Outcome::Xpass)], plain);
    assert_eq!(scene.evidence()[0].proof.passes, 1);
    scene.job("2026-11-21", &[Attempt::new("a/t.ll", Outcome::Xfail)], plain);
    assert!(scene.evidence()[0].newest.unwrap().failed);
}

#[test]
fn a_lane_speaks_only_for_its_own_system_and_family_in_therock() {
    let scene = Scene::new();
    let lists = "TEST_TO_IGNORE = {'gfx94X-dcgpu': {'linux': ['Add'], 'windows': ['Add']}, 'gfx950-dcgpu': {'linux': ['Add']}}";
    let path = "build_tools/github_actions/test_executable_scripts/test_hiptests.py";
    scene.repo.write(path, lists).commit("2026-02-01", "Add");
    let lane = Lane { target: "amd_linux".into(), family: Some("gfx94X".into()), backend: None };
    scene
        .job("2026-11-20", &[Attempt::new("Unit_Add", Outcome::Pass)], |job| job.lane = Some(lane));
    let passes: Vec<_> = scene.evidence().iter().map(|it| it.proof.passes).collect();
    assert_eq!(passes, [1, 0, 0]);
}
