//! A second repository that excludes the same tests.

use unskip_engine::{
    Project, Task,
    actions::changes::{Destination, Preview, PullOptions, open_pull_request, preview},
    sources::blockers,
};
use unskip_testkit::{
    github::{GitHub, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use super::{checkout, enable};
use crate::support::Setup;

const ROCK: &str = "acme/TheRock";
const SCRIPT: &str = "build_tools/github_actions/test_executable_scripts/test_hiptests.py";
const LISTS: &str = r#"TEST_TO_IGNORE = {
    "gfx950-dcgpu": {
        "linux": [
            "Unit_Copy",
            "Unit_Wait - int",
            "Unit_Fill",
        ]
    },
}
"#;

fn rock() -> Repo {
    let rock = Repo::new();
    rock.write(SCRIPT, LISTS).write(".github/pull_request_template.md", "## Rock's motivation\n");
    rock.commit("2026-06-01", "Exclude");
    rock
}

fn enabling(project: &Project, test: &str, target: &str) -> Preview {
    preview(project, &enable(test, target), Destination::WorkTree, &Task::silent()).unwrap()
}

#[test]
fn only_an_exclusion_on_the_targets_own_system_blocks() {
    let (repo, rock) = (checkout(), rock());
    let path = rock.path().display();
    let setup = Setup::with_settings(&format!(
        "blockers:\n  repositories: [{{repo: {ROCK}, path: '{path}'}}]"
    ));
    let project = setup.open(repo.path());
    let blockers = |test, target| -> Vec<String> {
        let all = enabling(&project, test, target).blockers.into_iter().map(|it| it.why);
        all.filter(|why| why.contains("TheRock")).collect()
    };
    let sentence = "is still excluded on gfx950 Linux by TheRock";
    assert_eq!(
        blockers("Unit_Copy", "amd_linux"),
        [format!("It {sentence} (test_hiptests.py:4).")]
    );
    assert_eq!(
        blockers("Unit_Wait", "asan"),
        [format!("`Unit_Wait - int` {sentence} (test_hiptests.py:5).")]
    );
    assert_eq!(blockers("Unit_Fill", "amd_windows"), [""; 0]);
}

#[test]
fn the_companion_is_opened_there_from_a_clone_that_sync_makes() {
    let (repo, rock) = (checkout(), rock());
    let (origin, rock_origin) = (repo.publish(), rock.publish());
    let github = GitHub::start("acme/gpu", origin.path());
    github.state().repo(ROCK).bare = Some(rock_origin.path().to_owned());
    let source =
        format!("blockers:\n  repositories: [{{repo: {ROCK}, url: '{}'}}]", rock_origin.url());
    let setup =
        Setup::with_settings(&(github.settings() + &source)).with_variable(TOKEN_VARIABLE, TOKEN);
    let (project, task) = (setup.open(repo.path()), Task::silent());
    let unsynced = enabling(&project, "Unit_Copy", "amd_linux");
    assert!(unsynced.warnings.iter().any(|it| it.contains("has not been fetched")));

    assert_eq!(blockers::sync(&project, &task).unwrap(), "3 exclusions in acme/TheRock");
    let companion = enabling(&project, "Unit_Copy", "amd_linux").companions.remove(0);
    let pull = open_pull_request(&project, &companion, &PullOptions::default(), &task).unwrap();

    assert_eq!(
        rock_origin.git(&["diff", "--numstat", "main", &pull.head]),
        format!("0\t1\t{SCRIPT}")
    );
    assert!(pull.preview.unwrap().body.starts_with("## Rock's motivation"));
    assert!(pull.url.contains(ROCK) && github.pulls().is_empty());
}
