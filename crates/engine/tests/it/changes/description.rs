use unskip_engine::{
    Task,
    actions::changes::{Destination, Preview, preview},
    sources::{
        change_set::{Change, ChangeSet, EditAction},
        ingest,
        tickets::{self, TicketBook},
    },
};
use unskip_model::{Attempt, Job, JobOrigin, Outcome, Target};
use unskip_testkit::repo::Repo;

use super::{MEMORY, MEMORY_CASES, checkout, enable};
use crate::support::Setup;

fn described(repo: &Repo, setup: &Setup, set: &ChangeSet) -> Preview {
    preview(&setup.open(repo.path()), set, Destination::PullRequest, &Task::silent()).unwrap()
}

#[test]
fn with_no_template_in_the_repository_the_preset_gives_the_sections() {
    let Preview { title, body, .. } =
        described(&checkout(), &Setup::new(), &enable("Unit_Copy", "amd_linux"));
    assert_eq!(title, "fix(hip-tests): re-enable Unit_Copy on amd_linux");
    insta::assert_snapshot!(body, @r"
    ## Motivation

    Re-enable 1 test on `amd_linux`.

    ## Technical Details

    | Test | Target | Change | Off since | Reason |
    |---|---|---|---|---|
    | `Unit_Copy` | `amd_linux` | re-enabled | 2026-06-01 or before | SWDEV-100 hangs |

    ## Issue Tracking

    JIRA ID: SWDEV-100

    ## Test Plan

    Check in this pull request's CI that each test ran and passed on its target. A green job alone does not show that it ran.

    ## Test Result

    There is no evidence yet: no recent run on record shows these tests passing or failing on these targets.

    ## Submission Checklist

    - [x] Only the test catalog changes.
    - [ ] This follows the project's contributing guidelines.
    ");
}

#[test]
fn the_repositorys_own_template_comes_first() {
    let repo = checkout();
    repo.write(
        ".github/PULL_REQUEST_TEMPLATE.md",
        "## Why\n<!-- JIRA ID: X-1 -->\n## Checklist\n- [ ] Ours\n",
    );
    repo.commit("2026-06-02", "Add a template");
    let body = described(&repo, &Setup::new(), &enable("Unit_Copy", "amd_linux")).body;
    assert!(
        body.starts_with("## Why\n\nRe-enable 1 test") && body.ends_with("- [ ] Ours\n"),
        "{body}"
    );
    assert!(body.contains("\nJIRA ID: SWDEV-100\n") && !body.contains("X-1"), "{body}");
}

#[test]
fn an_entry_with_no_ticket_takes_the_given_one_or_cites_its_pull_request() {
    let (repo, setup) = (checkout(), Setup::new());
    let off = format!("{MEMORY_CASES}    disabled: [asan]\n");
    repo.write(MEMORY, off).commit("2026-07-01", "Skip a leaking test (#42)");
    let mut set = enable("Unit_Free", "asan");
    assert!(described(&repo, &setup, &set).body.contains("\nDisabled by #42\n"));

    set.ticket = Some("ROCM-9".into());
    let body = described(&repo, &setup, &set).body;
    assert!(body.contains("\nJIRA ID: ROCM-9\n") && !body.contains("#42"), "{body}");
}

#[test]
fn of_a_ticket_only_the_key_appears() {
    let (repo, setup) = (checkout(), Setup::new());
    let (project, export) = (setup.open(repo.path()), setup.home.path().join("jira.csv"));
    std::fs::write(&export, "Issue key,Summary,Status\nSWDEV-100,Unreleased chip hangs,Open\n")
        .unwrap();
    tickets::import_csv(&project, &export, &Default::default(), &Task::silent()).unwrap();
    let book = TicketBook::load(&project).unwrap();
    assert_eq!(book.summary(&"SWDEV-100".into()), Some("Unreleased chip hangs"));

    let shown = format!("{:?}", described(&repo, &setup, &enable("Unit_Copy", "amd_linux")));
    assert!(shown.contains("JIRA ID: SWDEV-100") && !shown.contains("Unreleased"), "{shown}");
}

#[test]
fn an_earlier_bounce_is_shown() {
    let repo = checkout();
    repo.write(MEMORY, MEMORY_CASES.replace("amd_linux, ", "")).commit("2026-07-01", "Try it");
    repo.write(MEMORY, MEMORY_CASES).commit("2026-07-12", "It still hangs");
    let Preview { bounces, body, .. } =
        described(&repo, &Setup::new(), &enable("Unit_Copy", "amd_linux"));
    assert_eq!(bounces[0].sentence, "re-enabled 2026-07-01, off again 11 days later");
    assert!(body.contains(&bounces[0].sentence));
}

#[test]
fn the_evidence_is_told_as_it_stands() {
    let (repo, setup) = (checkout(), Setup::new());
    let after_a_run = |day: &str, outcome| {
        let job = Job {
            name: "trial".into(),
            lane: Some(Target::from("amd_linux").into()),
            commit: Some(repo.head().into()),
            ..Job::new(day, JobOrigin::Import, "main".into(), day.parse().unwrap())
        };
        ingest::record(&setup.open(repo.path()), &job, &[Attempt::new("Unit_Copy", outcome)])
            .unwrap();
        described(&repo, &setup, &enable("Unit_Copy", "amd_linux")).body
    };
    assert!(after_a_run("2026-11-27", Outcome::Skip).contains("There is no evidence yet"));
    assert!(after_a_run("2026-11-28", Outcome::Pass).contains("Proof incomplete: 1 of "));
    assert!(
        after_a_run("2026-11-29", Outcome::Fail)
            .contains("Failed in its newest run, on 2026-11-29.")
    );
}

#[test]
fn hundreds_of_changes_fit_githubs_limits_and_reasons_stay_text() {
    let repo = Repo::new();
    let name = |number| format!("Unit_{number}_{}", "LongName".repeat(9));
    let case = |number| {
        format!(
            "  {}:\n    # SWDEV-{number} @team fixes #1 | <b>\n    disabled: [asan]\n",
            name(number)
        )
    };
    let cases: String = (100..700).map(case).collect();
    repo.write(MEMORY, format!("memory:\n{cases}")).commit("2026-06-01", "Add the catalog");
    let set = ChangeSet::of((100..700).map(|it| Change::new(name(it), "asan", EditAction::Enable)));
    let Preview { title, body, .. } = described(&repo, &Setup::new(), &set);
    assert_eq!(title, "fix(hip-tests): re-enable 600 tests on asan");
    assert!(body.contains(" more.") && body.len() < 65_536);
    assert!(["@team", "fixes #1", "<b>"].iter().all(|markup| !body.contains(markup)));
}
