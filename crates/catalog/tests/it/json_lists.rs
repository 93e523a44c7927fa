//! Edits to the JSON lists of older hip-tests branches.

use std::collections::BTreeSet;

use unskip_catalog::EditAction::{self, Enable};
use unskip_catalog::File;
use unskip_testkit::{corpus, repo::Repo};

use crate::one_file::*;
use crate::support::{disable, text};

fn list(name: &str, text: &str) -> File {
    File::new(format!("catch/hipTestMain/config/config_{name}"), text)
}

fn linux() -> File {
    list(
        "amd_linux",
        r#"#define COMMON
{ "DisabledTests": [
  #if defined COMMON
    "Unit_Twice",
    "=== GPU-5: these hang ===",
    "Unit_A",
    "Unit_Twice",
  #endif
  #if defined gfx908
    "Unit_Old",
    "Note: slow",
    "Unit_Slow",
  #endif
  #if defined gfx90a || defined gfx942 || defined gfx908
    "=== GPU-6 ===",
    "Unit_Shared",
  #endif
    "End of json"
] }
"#,
    )
}

#[test]
fn every_occurrence_goes_and_a_heading_with_its_last_entry() {
    assert_eq!(
        diff(&linux(), &[("Unit_Twice", "amd_linux", Enable)]),
        [r#"-    "Unit_Twice","#; 2]
    );
    let expected = [r#"-    "Note: slow","#, r#"-    "Unit_Slow","#];
    assert_eq!(diff(&linux(), &[("Unit_Slow", "gfx908", Enable)]), expected);
}

#[test]
fn one_architecture_leaves_a_shared_block_by_moving_the_entry() {
    let moved = |targets: &[&str]| {
        let edits: Vec<_> = targets.iter().map(|&it| ("Unit_Shared", it, Enable)).collect();
        edited(&linux(), &edits).files.remove(0)
    };
    let block = "  #if defined gfx90a || defined gfx942\n    \"=== GPU-6 ===\",\n    \
                 \"Unit_Shared\",\n  #endif\n    \"End of json\"";
    assert!(text(&moved(&["gfx908"])).contains(block));
    let joined = moved(&["gfx90a", "gfx942"]);
    assert_eq!(text(&joined).matches("#if").count(), 3);
    assert_eq!(entry(&joined, "Unit_Shared", "gfx908").heading.unwrap(), "GPU-6");
}

#[test]
fn commas_stay_right_in_plain_json() {
    let file = list("amd_wsl.json", "{\"DisabledTests\": [\n\t\"Unit_A\",\n\t\"Unit_B\"\n]}");
    let after = |file: &File, edits: &Edits| text(&edited(file, edits).files[0]).to_owned();
    let [a, b] = ["Unit_A", "Unit_B"].map(|test| (test, "amd_wsl", Enable));
    let c = ("Unit_C", "amd_wsl", disable("slow"));
    assert_eq!(after(&file, std::slice::from_ref(&b)), "{\"DisabledTests\": [\n\t\"Unit_A\"\n]}");
    assert_eq!(after(&file, &[a.clone(), b]), "{\"DisabledTests\": [\n]}");
    let expected = ["-\t\"Unit_B\"", "+\t\"Unit_B\",", "+\t\"=== slow ===\",", "+\t\"Unit_C\""];
    assert_eq!(diff(&file, std::slice::from_ref(&c)), expected);
    let row = list("amd_wsl.json", r#"{"DisabledTests": ["Unit_A"]}"#);
    assert_eq!(after(&row, &[a, c]), r#"{"DisabledTests": ["=== slow ===", "Unit_C"]}"#);
}

#[test]
fn a_reason_becomes_a_comment_that_compiles_and_matches_no_test() {
    let reason = "[GPU-123] flaky (a|*|b";
    let new = edited(&linux(), &[("Unit_New", "gfx1201", disable(reason))]).files.remove(0);
    assert!(text(&new).contains(r#""=== \\[GPU-123\\] flaky \\(a\\|\\*\\|b ===","#));
    assert_eq!(entry(&new, "Unit_New", "gfx1201").heading.unwrap(), reason);
    assert_eq!(faults(&new), faults(&linux()));
}

#[test]
fn a_new_ticket_leaves_the_neighbours_their_heading() {
    let ticket = EditAction::AddTicket { ticket: "GPU-9".into() };
    let new = edited(&linux(), &[("Unit_A", "amd_linux", ticket)]).files.remove(0);
    assert_eq!(entry(&new, "Unit_A", "amd_linux").heading.unwrap(), "GPU-9: GPU-5: these hang");
    assert!(text(&new).contains("hang ===\",\n    \"Unit_Twice\""));
}

#[test]
fn what_the_format_cannot_say_is_explained() {
    for (test, target, action, why) in [
        ("Unit_A", "gfx942", Enable, "#if !defined"),
        ("Unit_New", "asan", disable("x"), "no build has the label"),
        ("Unit_New(int)", "amd_linux", disable("x"), "regular expression"),
        ("some words", "amd_linux", disable("x"), "taken for a comment"),
        (
            "Unit_A",
            "amd_linux",
            EditAction::MarkUnsupported { reason: Some("x".into()) },
            "permanent",
        ),
    ] {
        let refusal = refusal(&linux(), &[(test, target, action)]);
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn lint_finds_duplicates_bad_comments_and_dashes() {
    let strings = "\"Unit_A\",\n\"Unit_A\",\n\"[GPU-123] flaky\",\n\"Unit_B – int\"";
    let file = list("amd_wsl.json", &format!("{{\"DisabledTests\": [\n{strings}]}}"));
    assert_eq!(faults(&file), ["duplicate-entry 3", "bad-pattern 4", "inert-label 5"]);
}

/// Each string of each block, read line by line. The lists nest no conditions.
fn independently(file: &File) -> Pairs {
    let platform = file.path().rsplit("config_").next().unwrap().trim_end_matches(".json");
    let body = text(file).split_once("\"DisabledTests\"").unwrap().1;
    let (mut targets, mut pairs, mut json) = (vec![platform], Pairs::new(), String::new());
    for line in body.lines().map(str::trim) {
        if line.starts_with('#') {
            targets = line.split(' ').filter(|word| word.starts_with("gfx")).collect();
            targets.extend(targets.is_empty().then_some(platform));
            continue;
        }
        json += line;
        let strings = line.split('"').skip(1).step_by(2).filter(|it| !it.starts_with("=== "));
        pairs.extend(strings.flat_map(|it| targets.iter().map(move |&on| (it.into(), on.into()))));
    }
    serde_json::from_str::<serde_json::Value>(&format!("{{\"list\"{json}")).unwrap();
    pairs
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_entry_is_enabled_and_nothing_else() {
    let repo = Repo::clone_of(&corpus().join("catalogs/hip-tests.bundle"));
    repo.git(&["checkout", "--quiet", "legacy"]);
    let mut enabled = 0;
    for path in repo.git(&["ls-files"]).lines() {
        let file = File::new(path, repo.read(path));
        let pairs = pairs_of(&file);
        assert!(pairs.is_subset(&independently(&file)));
        // Only shape tells a comment from a name, so the names are those that were read.
        let mut names: BTreeSet<_> = pairs.iter().map(|(test, _)| test.as_str()).collect();
        names.insert("Unit_New");
        let read = |file: &File| {
            independently(file).into_iter().filter(|(it, _)| names.contains(&**it)).collect()
        };
        for hand in dealt(&pairs, 3) {
            enable_exactly(&file, &hand, read);
            enabled += hand.len();
        }
        let targets: BTreeSet<_> = pairs.iter().map(|(_, target)| target).collect();
        targets.iter().for_each(|target| disable_exactly(&file, "Unit_New", target, read));
    }
    assert!(enabled > 3_000, "{enabled}");
}
