use super::{CONFIGS, MEMORY, checkout, lines, memory_path};
use crate::support::Unskip;

fn queues(unskip: &Unskip) -> Vec<String> {
    lines(&unskip.rows(&["list"]), &["/queue"])
}

#[test]
fn decisions_move_disables_and_undo_takes_them_back_one_at_a_time() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    unskip.ok(&["snooze", "Unit_Copy", "--until", "2027-01-01"]);
    unskip.ok(&["keep", "Unit_Copy", "--target", "amd_wsl", "--reason", "no such device"]);
    assert_eq!(queues(&unskip), ["snoozed", "by-design", "stale"]);

    unskip.ok(&["undo", "Unit_Copy", "--target", "amd_wsl"]);
    assert_eq!(queues(&unskip), ["snoozed", "snoozed", "stale"]);
    unskip.ok(&["undo", "Unit_Copy"]);
    assert_eq!(queues(&unskip), ["stale", "no-ticket", "stale"]);
    assert_eq!(unskip.run(&["undo", "Unit_Copy"]).code, 1);
    assert!(unskip.ok(&["show", "Unit_Copy"]).contains("no such device"));
}

#[test]
fn a_ticket_is_linked_and_unlinked() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    unskip.ok(&["link", "Unit_Copy", "--target", "amd_wsl", "--ticket", "swdev-4002"]);
    unskip.ok(&["link", "Unit_Fill", "--ticket", "ROCM-77", "--remove"]);
    assert_eq!(
        lines(&unskip.rows(&["list"]), &["/tickets/0/key", "/tickets/0/source", "/queue"]),
        ["SWDEV-4001 entry stale", "SWDEV-4002 manual stale", "null null no-ticket"]
    );
}

#[test]
fn an_assigned_owner_comes_before_codeowners() {
    let repo = checkout();
    repo.write(".github/CODEOWNERS", "*.yaml @org/qa\n").commit("2026-02-11", "Add owners");
    let unskip = Unskip::in_dir(repo.path());
    unskip.ok(&["assign", "Unit_Fill", "--owner", "dev-2"]);
    assert_eq!(lines(&unskip.rows(&["list"]), &["/owner/name"]), ["@org/qa", "@org/qa", "dev-2"]);
}

#[test]
fn a_decision_outlives_a_move_and_lapses_with_its_disable() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    unskip.ok(&["keep", "Unit_Fill"]);

    let moved = format!("{CONFIGS}/unit/buffers.yaml");
    let text = MEMORY.replace("memory:", "buffers:");
    repo.remove(&memory_path()).write(&moved, &text).commit("2026-12-02", "Move the cases");
    assert_eq!(queues(&unskip)[2], "by-design");

    repo.write(&moved, text.replace("[amd_windows]", "[]")).commit("2026-12-03", "Re-enable");
    repo.write(&moved, &text).commit("2026-12-04", "Off again");
    assert_eq!(queues(&unskip)[2], "waiting");
}

#[test]
fn bad_input_decides_nothing() {
    let repo = checkout();
    let unskip = Unskip::in_dir(repo.path());
    for (args, message) in [
        (&["keep", "Unit_Copy", "Unit_Fil"][..], "Did you mean Unit_Fill"),
        (&["keep", "Unit_Alloc"], "is not disabled"),
        (&["keep", "Unit_Copy", "--target", "asan"], "It is off on amd_linux and amd_wsl"),
        (&["snooze", "Unit_Copy", "--until", "01/02/2027"], "year first"),
        (&["snooze", "Unit_Copy", "--until", "2020-01-01"], "not in the future"),
        (&["note", "Unit_Copy"], "needs some text"),
    ] {
        let output = unskip.run(args);
        assert!(output.code == 2 && output.stderr.contains(message), "{args:?}: {output:?}");
    }
    assert_eq!(queues(&unskip), ["stale", "no-ticket", "stale"]);
}
