use unskip_catalog::references::Linker;
use unskip_catalog::{File, Finding, RULES, Safety};

use crate::support::{files, fix, group, in_group, lint, policy, text};

fn findings(files: &[File]) -> Vec<Finding> {
    let linker = Linker {
        projects: vec!["GPU".into()],
        placeholders: vec!["GPU-1".into()],
        umbrellas: vec!["GPU-100".into()],
        ..Linker::default()
    };
    lint(files, &policy(), &linker)
}

/// Each finding as its rule and the text that it points at.
fn found(files: &[File]) -> Vec<String> {
    let told = |it: &Finding| format!("{} at {}", it.rule, &it.excerpt.text[it.highlight.clone()]);
    findings(files).iter().map(told).collect()
}

fn fixed(cases: &str, up_to: Safety) -> Option<String> {
    let files = files(in_group(cases));
    fix(&files, &findings(&files), up_to).files.first().map(|file| text(file).to_owned())
}

#[test]
fn each_fault_is_found_once_where_it_stands() {
    for (keys, expected) in [
        ("disabled: [amd_windows. amd_linux]", "unknown-label at amd_windows. amd_linux"),
        ("disabled: [nvidia]", "inert-label at nvidia"),
        ("disabled: [asan, linux]", "no-ticket at disabled: [asan, linux]"),
        ("# (asan) GPU-2\n  disabled: [asan, linux]", "no-ticket at disabled: [asan, linux]"),
        ("# https://github.com/a/b/pull/3\n  disabled: [asan]", "no-ticket at disabled: [asan]"),
        ("# GPU-1\n  disabled: [asan]", "placeholder-ticket at disabled: [asan]"),
        ("# GPU-XXXX\n  disabled: [asan]", "placeholder-ticket at disabled: [asan]"),
        ("disabled: {targets: [asan], reason: slow}", "reason-needs-ticket at reason"),
        ("# GPU-2\n  # (linux) é\n  disabled: [asan]", "stale-scope at # (linux) é"),
        ("# GPU-2\n  disabled: [asan, 'asan']", "duplicate-label at 'asan'"),
        ("# GPU-2\n  disabled: [windows, amd_windows]", "overlapping-labels at amd_windows"),
        ("# GPU-2\n  disabled: [linux, nvidia_linux]", "overlapping-labels at linux"),
        ("# GPU-2\n  disabled: [asan]\n  unsupported: [asan]", "overlapping-labels at asan"),
        ("disable: [asan]", "unknown-key at disable"),
        ("disabled: {target: [asan]}", "unknown-key at target"),
        ("tags: [a]\n  tags: [b]", "duplicate-key at tags"),
        ("level: 2\nA: *level_2", "duplicate-case at A"),
        ("level: *none", "syntax at level: *none"),
    ] {
        let text = in_group(&format!("A:\n  {keys}"));
        assert_eq!(found(&files(text.replace('\n', "\r\n"))), [expected], "{keys}");
    }
}

#[test]
fn faults_of_whole_files_are_found() {
    assert_eq!(found(&files("gg:\n  A:\n")), ["missing-group at gg"]);
    assert_eq!(found(&files("g:\n  A:\ng:\n  B:\n")), ["duplicate-key at g"]);
    let twice = [files("g:\n  A:\n"), vec![group("h", "h:\n  A:\n")]].concat();
    assert_eq!(found(&twice), ["duplicate-case at A"]);
}

#[test]
fn a_sound_catalog_has_no_findings() {
    let cases = "
A:
  <<: *level_2
  requires: [images]
  # (amd_linux) GPU-2
  # (amd_wsl) https://github.com/acme/gpu/issues/3
  disabled: [gfx1201, amd_wsl]
B:
  disabled: {targets: [amd_linux, amd_wsl, asan], reason: GPU-100 - untriaged}
  unsupported: {targets: []}";
    assert_eq!(found(&files(in_group(cases))), [""; 0]);
}

#[test]
fn safe_fixes_drop_only_what_says_nothing() {
    let faulty = "
A: *level_2
A:
  tags: []
  tags: []
  # (linux) gone
  disabled: [asan, windows, asan]";
    let mended = "A:\n  tags: []\n  disabled: [asan, windows]";
    assert_eq!(fixed(faulty, Safety::Safe), Some(in_group(mended)));
    for needs_a_person in [
        "A:\n  disabled: [asan]\nA: *level_2",
        "A:\n  disabled: [asan]\n  disabled: [linux]",
        "A: &a\n  level: 2\nA: *a",
        "A:\n  disabled: [asan. linux]",
    ] {
        assert_eq!(fixed(needs_a_person, Safety::Safe), None);
    }
}

#[test]
fn a_missing_comma_is_an_unsafe_fix() {
    let mended = fixed("A:\n  disabled: [asan. linux]", Safety::Unsafe);
    assert_eq!(mended, Some(in_group("A:\n  disabled: [asan, linux]")));
}

#[test]
fn every_rule_is_documented() {
    let page = include_str!("../../../../docs/lint.md");
    for rule in RULES {
        assert!(page.contains(&format!("### `{}`", rule.name)), "{}", rule.name);
    }
}
