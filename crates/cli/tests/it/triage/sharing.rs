use super::{checkout, lines};
use crate::support::Unskip;

const SHARING: &str = "sharing: {remote: origin}\n";

fn standing(unskip: &Unskip) -> Vec<String> {
    lines(&unskip.rows(&["list"]), &["/queue", "/owner/name"])
}

#[test]
fn two_databases_that_decided_offline_converge_through_a_bare_repository() {
    let repo = checkout();
    let remote = repo.publish();
    let other_clone = remote.clone_with(&[]);
    let one = Unskip::in_dir(repo.path()).with_settings(SHARING);
    let two = Unskip::in_dir(other_clone.path())
        .with_settings(SHARING)
        .with_variable("UNSKIP_NOW", "2026-12-02");

    one.ok(&["--offline", "assign", "Unit_Fill", "--owner", "dev-1"]);
    one.ok(&["--offline", "keep", "Unit_Copy"]);
    two.ok(&["--offline", "assign", "Unit_Fill", "--owner", "dev-2"]);

    one.ok(&["sync"]);
    assert!(one.ok(&["share", "--preview"]).contains("Would send 3 decisions"));
    assert_eq!(remote.git(&["branch", "--list", "unskip-decisions"]), "");

    two.ok(&["share"]);
    one.ok(&["share"]);
    two.ok(&["sync"]);
    assert_eq!(standing(&one), ["by-design null", "by-design null", "stale dev-2"]);
    assert_eq!(standing(&two), standing(&one));

    two.ok(&["undo", "Unit_Copy", "--target", "amd_wsl"]);
    two.ok(&["share"]);
    one.ok(&["sync"]);
    assert_eq!(standing(&one)[1], "no-ticket null");
    assert!(one.ok(&["share"]).contains("Sent 0 decisions"));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn decisions_are_never_pushed_onto_a_branch_of_code() {
    let repo = checkout();
    let remote = repo.publish();
    let unskip =
        Unskip::in_dir(repo.path()).with_settings("sharing: {remote: origin, branch: main}\n");
    unskip.ok(&["keep", "Unit_Fill"]);
    assert_eq!(unskip.run(&["share"]).code, 2);
    assert_eq!(remote.head(), repo.head());
}
