use unskip_catalog::EditAction::{self, Enable, Lift};
use unskip_catalog::{EditError, File};

use crate::support::{disable, edit, files, group, in_group, text};

/// `diff` is cases in which lines that go start with `-`, lines that come with `+`, the rest with a space.
#[track_caller]
fn check(edits: &[(&str, &str, EditAction)], diff: &str) {
    let side = |other: char| {
        let lines = diff.lines().filter(|line| !line.is_empty() && !line.starts_with(other));
        in_group(&lines.map(|line| &line[1..]).collect::<Vec<_>>().join("\n"))
    };
    let (before, after) = (side('+'), side('-'));
    let on_windows = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    for (before, after) in
        [(before.clone(), after.clone()), (on_windows(&before), on_windows(&after))]
    {
        assert_eq!(text(&edit(&files(before), edits).unwrap().files[0]), after);
    }
}

fn refusal(cases: &str, edits: &[(&str, &str, EditAction)]) -> EditError {
    edit(&files(in_group(cases)), edits).unwrap_err()
}

fn set_reason(reason: &str) -> EditAction {
    EditAction::SetReason { reason: reason.into() }
}

#[test]
fn a_partial_enable_takes_the_label_and_its_own_comment() {
    check(
        &[("A", "amd_linux", Enable), ("B", "gfx1200", Enable), ("C", "asan", Enable)],
        "
 A:
-  # (amd_linux) GPU-1
   # (amd_wsl) GPU-2
   # für alle
-  disabled: [amd_linux, amd_wsl]  # keep
+  disabled: [amd_wsl]  # keep
 B:
   # (amd_linux) GPU-3
-  disabled: [ 'gfx1201' , gfx1200 ]
+  disabled: [ 'gfx1201' ]
 C:
-  # (asan, linux) GPU-4
+  # (linux) GPU-4
   disabled:
     - linux
-    - asan  # leaks",
    );
}

#[test]
fn the_last_target_takes_the_key_and_its_comments() {
    check(
        &[
            ("A", "asan", Enable),
            ("A", "linux", Enable),
            ("B", "asan", Enable),
            ("C", "asan", Enable),
        ],
        "
 # a section
 A:
   # needs two GPUs
   <<: *level_2
-  # fails, see https://github.com/acme/gpu/issues/1
   tags: []
-  # slow
-  disabled: [asan, linux]  # very
 B:
   <<: *level_2
-  disabled:
-    # why
-    targets: [asan]
-    reason: >-
-      GPU-1
-      folded
   # about the tags
   tags: [x]
 C:
   <<: *level_2
-  disabled: [linux]
-  disabled: [asan]",
    );
}

#[test]
fn lists_over_several_lines_and_in_braces_stay_well_formed() {
    check(
        &[
            ("A", "asan", Enable),
            ("A", "linux", Enable),
            ("B", "asan", Enable),
            ("C", "asan", Enable),
        ],
        "
 A:
   disabled: [
-    asan,  # leaks
-    windows, linux,
+    windows,
     amd_wsl ]
-B: {level: 2, disabled: [asan], tags: []}
+B: {level: 2, tags: []}
 C:
-  disabled: {targets: [asan, linux], reason: GPU-1}
+  disabled: {targets: [linux], reason: GPU-1}",
    );
}

#[test]
fn a_case_that_borrows_its_list_overrides_it() {
    let cases = "
 A: &off
   disabled: [asan, linux]
-B: *off
+B:
+  <<: *off
+  disabled: [linux]
 C:
   <<: *off
+  disabled: []";
    check(&[("B", "asan", Enable), ("C", "asan", Enable), ("C", "linux", Enable)], cases);
    let error = refusal("A: &off\n  disabled: [asan, linux]\nB: *off", &[("A", "asan", Enable)]);
    assert_eq!(error, EditError::Unverified("it would also change B on asan".into()));
}

#[test]
fn a_flat_file_gets_flat_entries() {
    let off = disable("GPU-9: it\nhangs");
    check(
        &["A", "B", "C", "D"].map(|test| (test, "amd_wsl", off.clone())),
        "
 A: *level_2
-A: *level_2  # the last
+A:  # the last
+  <<: *level_2
+  # GPU-9: it hangs
+  disabled: [amd_wsl]
 B:
   # GPU-1
+  # (amd_wsl) GPU-9: it hangs
-  disabled: [\"asan\"]
+  disabled: [\"asan\", \"amd_wsl\"]
 C:
+  # GPU-9: it hangs
+  disabled: [amd_wsl]
 D:
+  # (amd_wsl) GPU-9: it hangs
   disabled:
   - asan
+  - amd_wsl",
    );
}

#[test]
fn a_mapping_file_gets_mappings() {
    let off = disable("GPU-9 \"it's\" #1");
    check(
        &["A", "B", "C"].map(|test| (test, "amd_wsl", off.clone())),
        r#"
 A:
   disabled:
-    targets: [asan]
-    reason: 'GPU-1 leaks'
+    targets: [asan, amd_wsl]
+    reason: 'GPU-1 leaks. amd_wsl: GPU-9 "it''s" #1'
 B:
-  disabled: []
+  disabled:
+    targets: [amd_wsl]
+    reason: "GPU-9 \"it's\" #1"
   tags: []
-C: *level_2
+C:
+  <<: *level_2
+  disabled:
+    targets: [amd_wsl]
+    reason: "GPU-9 \"it's\" #1""#,
    );
}

#[test]
fn a_file_with_no_entry_takes_the_form_of_the_checkout() {
    let written_beside = |other: &str| {
        let mut files = files(in_group("A: *level_2"));
        files.push(group("h", format!("h:\n  B:\n    disabled: {other}\n")));
        text(&edit(&files, &[("A", "asan", disable("GPU-1"))]).unwrap().files[0]).to_owned()
    };
    assert!(written_beside("[asan]").ends_with("    disabled: [asan]\n"));
    assert!(written_beside("{targets: [asan]}").ends_with("      reason: \"GPU-1\"\n"));
}

#[test]
fn reasons_are_rewritten_and_tickets_added_for_the_named_targets_alone() {
    let ticket = || EditAction::AddTicket { ticket: "GPU-12".into() };
    check(
        &[
            ("A", "asan", set_reason("new")),
            ("B", "asan", set_reason("new")),
            ("C", "asan", set_reason("GPU-2 new")),
            ("D", "asan", ticket()),
            ("E", "asan", ticket()),
        ],
        r#"
 A:
-  # old
+  # new
   disabled: [asan]
 B:
-  # old
-  # (asan) older
+  # (linux) old
+  # (asan) new
   disabled: [asan, linux]
 C:
   disabled:
-    reason: |
-      GPU-1
-      old
+    reason: "GPU-2 new"
     targets: [asan]
 D:
   # GPU-123, GPU-12a
+  # (asan) GPU-12
   disabled: [asan, linux]
 E:
   disabled:
     targets: [asan]
-    reason: "GPU-1 caf\u00e9."  # keep
+    reason: "GPU-1 caf\u00e9. GPU-12"  # keep"#,
    );
}

#[test]
fn an_entry_moves_to_unsupported_only_where_the_build_knows_that_key() {
    let mark = [("A", "asan", EditAction::MarkUnsupported { reason: None })];
    check(
        &mark,
        r#"
 A:
   <<: *level_2
-  disabled:
+  unsupported:
     targets: [asan]
     reason: "GPU-1 never built""#,
    );
    let error = refusal("A:\n  # GPU-1\n  disabled: [asan]", &mark);
    assert!(error.to_string().contains("would run the test"), "{error}");
}

#[test]
fn enable_leaves_unsupported_and_lift_does_not() {
    check(&[("A", "asan", Enable)], " A:\n-  disabled: [asan]\n   unsupported: [asan]");
    check(&[("A", "asan", Lift)], " A:\n   level: 2\n-  disabled: [asan]\n-  unsupported: [asan]");
}

#[test]
fn a_template_instance_means_its_case() {
    check(&[("A - pair<int>", "asan", Enable)], " A:\n   level: 2\n-  disabled: [asan]");
}

#[test]
fn a_case_in_two_files_is_enabled_in_both() {
    let mut files = files(in_group("A:\n  level: 2\n  disabled: [asan]"));
    files.push(group("h", "h:\n  A:\n    level: 2\n    disabled: [asan]\n"));
    let edited = edit(&files, &[("A", "asan", Enable)]).unwrap();
    assert_eq!((edited.files.len(), edited.after.entries().count()), (2, 0));
}

#[test]
fn prose_about_a_removed_target_is_pointed_out() {
    let stale = |comment: &str, others: &str| {
        let cases = format!("A:\n  # {comment}\n  disabled: [amd_windows, {others}]");
        edit(&files(in_group(&cases)), &[("A", "amd_windows", Enable)]).unwrap().stale_reasons
    };
    assert_eq!(stale("fails (amd_windows)", "asan, linux")[0].targets, ["asan", "linux"]);
    assert_eq!(stale("Windows hangs", "asan").len(), 1);
    assert_eq!(stale("Windows hangs", "nvidia_windows"), []);
    assert_eq!(stale("(amd_windows) Windows hangs", "asan"), []);
}

#[test]
fn an_architecture_that_stays_off_is_named() {
    let files = files(in_group("A:\n  disabled: [amd_linux, gfx942, amd_windows]"));
    let notes = edit(&files, &[("A", "amd_linux", Enable)]).unwrap().notes;
    assert_eq!(notes, ["Within amd_linux, A stays off on gfx942."]);
}

#[test]
fn requests_that_make_no_sense_are_refused_with_their_cause() {
    let cases = "Unit_Copy:\n  disabled: {targets: [asan], reason: GPU-1}";
    let refused = |target, action| refusal(cases, &[("Unit_Copy", target, action)]);
    assert!(matches!(refusal(cases, &[("unit_cpoy", "asan", Enable)]),
        EditError::UnknownTest { near, .. } if near == ["Unit_Copy"]));
    assert!(
        matches!(refused("linux", Enable), EditError::NotDisabled { off_on, .. } if off_on == ["asan"])
    );
    assert!(matches!(refused("asan", disable("GPU-2")), EditError::AlreadyOff { .. }));
    assert!(matches!(refused("amd_linx", disable("GPU-2")),
        EditError::UnknownTarget { near, .. } if near == ["amd_linux"]));
    assert!(matches!(refused("linux", disable("GPU-XXXX")), EditError::ReasonNeedsKey { .. }));
    assert!(matches!(refused("asan", set_reason("no key")), EditError::ReasonNeedsKey { .. }));
    assert!(matches!(refused("linux", disable(" \n")), EditError::EmptyReason(_)));
    assert!(matches!(refused("linux", disable(&"x".repeat(4001))), EditError::LongReason(_)));
    let both = [("Unit_Copy", "asan", Enable), ("Unit_Copy", "asan", set_reason("GPU-2"))];
    assert!(matches!(refusal(cases, &both), EditError::Contradictory { .. }));
}

#[test]
fn a_broken_file_stops_only_the_edits_of_its_own_tests() {
    let mut files: Vec<File> = files(in_group("A:\n  level: 2\n  disabled: [asan]"));
    files.push(group("h", "h:\n  Unit_B:\n    disabled: [asan\n"));
    assert!(edit(&files, &[("A", "asan", Enable)]).is_ok());
    assert!(matches!(edit(&files, &[("Unit_B", "asan", Enable)]), Err(EditError::Broken(_))));
}
