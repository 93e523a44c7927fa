use super::Scene;
use crate::support::Unskip;

/// A remote `team` with this address, which git takes to the scene's own repository.
fn aim_at(scene: &Scene, key: &str, path: &str) {
    let address = format!("{}/{path}.git", scene.github.web_url());
    let rule = format!("url.{}.insteadOf", scene.origin.path().display());
    scene.repo.git(&["config", "--add", &rule, &address]);
    scene.repo.git(&["config", &format!("remote.team.{key}"), &address]);
}

fn with_a_note(scene: &Scene) -> Unskip {
    let unskip = scene.user("sharing: {remote: team}");
    unskip.ok(&["note", "Unit_Fill", "--reason", "for customer-zeta"]);
    unskip
}

#[track_caller]
fn assert_refused(scene: &Scene, unskip: &Unskip, why: &str) {
    let before = scene.origin.git(&["show-ref"]);
    let output = unskip.run(&["share"]);
    assert!(output.code == 1 && output.stderr.contains(why), "{output:?}");
    assert_eq!(scene.origin.git(&["show-ref"]), before);
}

#[test]
fn a_public_remote_gets_nothing_until_this_user_has_accepted_it() {
    let scene = Scene::new();
    aim_at(&scene, "url", "acme/gpu");
    let unskip = with_a_note(&scene);
    assert_refused(&scene, &unskip, "acme/gpu is public");
    assert_eq!(unskip.rows(&["share", "--preview"])[0]["needs_accepting"], true);

    assert!(unskip.ok(&["share", "--accept-remote"]).contains("Sent 1 decision"));
    unskip.ok(&["keep", "Unit_Fill"]);
    assert!(unskip.ok(&["share"]).contains("Sent 1 decision"));
    assert_refused(&scene, &with_a_note(&scene), "acme/gpu is public");

    aim_at(&scene, "url", "group/subgroup/triage");
    unskip.ok(&["keep", "Unit_Copy"]);
    assert_refused(&scene, &unskip, "is not known to be private");
}

#[test]
fn a_private_remote_needs_no_accepting_unless_pushes_go_elsewhere() {
    let scene = Scene::new();
    scene.github.state().repo("acme/triage").private = true;
    aim_at(&scene, "url", "acme/triage");
    let unskip = with_a_note(&scene);
    assert!(unskip.ok(&["share"]).contains("Sent 1 decision"));

    aim_at(&scene, "pushurl", "acme/gpu");
    unskip.ok(&["keep", "Unit_Fill"]);
    assert_refused(&scene, &unskip, "acme/gpu is public");
}
