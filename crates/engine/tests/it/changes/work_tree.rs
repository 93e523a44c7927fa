use std::fs;

use unskip_engine::{
    ErrorKind, Task,
    actions::changes::{Destination, preview, write},
    sources::change_set::{Change, ChangeSet, EditAction},
};

use super::{MEMORY, MEMORY_CASES, STREAM, STREAM_CASES, checkout, enable};
use crate::support::Setup;

fn across_files() -> ChangeSet {
    ChangeSet::of([
        Change::new("Unit_Copy", "amd_linux", EditAction::Enable),
        Change::new("Unit_Free", "asan", EditAction::Disable { reason: "SWDEV-300 leaks".into() }),
        Change::new("Unit_Wait", "asan", EditAction::MarkUnsupported { reason: None }),
        Change::new("Unit_Copy", "amd_wsl", EditAction::AddTicket { ticket: "swdev-400".into() }),
    ])
}

#[test]
fn a_preview_changes_nothing_and_its_diff_is_what_gets_written() {
    let (repo, setup, task) = (checkout(), Setup::new(), Task::silent());
    let project = setup.open(repo.path());
    let shown = preview(&project, &across_files(), Destination::WorkTree, &task).unwrap();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    write(&project, &across_files(), Some(&shown.fingerprint), &task).unwrap();
    assert!(repo.read(MEMORY).contains("    # SWDEV-400\n    disabled: [amd_wsl]\n"));
    assert!(repo.read(STREAM).contains("    unsupported:\n      targets: [asan]\n"));
    let patch = setup.home.path().join("patch");
    fs::write(&patch, shown.diff).unwrap();
    repo.git(&["apply", "--reverse", patch.to_str().unwrap()]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn nothing_is_written_if_one_file_changed_since_the_preview() {
    let (repo, setup, task) = (checkout(), Setup::new(), Task::silent());
    let project = setup.open(repo.path());
    let shown = preview(&project, &across_files(), Destination::WorkTree, &task).unwrap();
    repo.write(STREAM, format!("{STREAM_CASES}# mine\n"));

    let error = write(&project, &across_files(), Some(&shown.fingerprint), &task).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
    assert!(error.message.contains("has changed since the preview"), "{error}");
    assert_eq!(repo.read(MEMORY), MEMORY_CASES);
}

#[test]
fn a_blocker_is_named_and_can_be_lifted() {
    let (repo, setup, task) = (checkout(), Setup::new(), Task::silent());
    let project = setup.open(repo.path());
    let mut set = enable("Unit_Fill", "amd_windows");
    let blockers = preview(&project, &set, Destination::WorkTree, &task).unwrap().blockers;
    assert_eq!(blockers[0].lift, Some(("Unit_Fill".into(), "windows".into())));

    set.lift_blockers = true;
    assert_eq!(write(&project, &set, None, &task).unwrap().blockers, []);
    assert!(!repo.read(MEMORY).contains("windows"));
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_out_of_the_checkout_is_not_followed() {
        let (repo, setup) = (checkout(), Setup::new());
        let (folder, outside) =
            (repo.path().join("catch/config/configs/unit"), setup.home.path().join("unit"));
        fs::create_dir(&outside).unwrap();
        fs::write(outside.join("memory.yaml"), MEMORY_CASES).unwrap();
        let attempt = || {
            let set = enable("Unit_Copy", "amd_linux");
            let error = write(&setup.open(repo.path()), &set, None, &Task::silent()).unwrap_err();
            assert!(error.message.contains("leaves the checkout"), "{error}");
            assert_eq!(fs::read_to_string(outside.join("memory.yaml")).unwrap(), MEMORY_CASES);
        };

        fs::remove_file(folder.join("memory.yaml")).unwrap();
        symlink(outside.join("memory.yaml"), folder.join("memory.yaml")).unwrap();
        attempt();
        fs::remove_dir_all(&folder).unwrap();
        symlink(&outside, &folder).unwrap();
        attempt();
    }

    #[test]
    fn a_file_keeps_its_mode_and_a_read_only_one_stops_them_all() {
        let (repo, setup, task) = (checkout(), Setup::new(), Task::silent());
        let project = setup.open(repo.path());
        let stream = repo.path().join(STREAM);
        fs::set_permissions(&stream, PermissionsExt::from_mode(0o444)).unwrap();
        assert!(
            write(&project, &across_files(), None, &task)
                .unwrap_err()
                .message
                .contains("read-only")
        );
        assert_eq!(repo.git(&["status", "--porcelain"]), "");

        fs::set_permissions(&stream, PermissionsExt::from_mode(0o664)).unwrap();
        write(&project, &across_files(), None, &task).unwrap();
        assert_eq!(fs::metadata(stream).unwrap().permissions().mode() & 0o777, 0o664);
    }
}

#[test]
fn a_test_that_two_catalogs_have_is_not_guessed() {
    let (repo, setup) = (checkout(), Setup::new());
    for suite in ["a", "b"] {
        repo.write(&format!("{suite}/test/lit.cfg"), "");
        repo.write(&format!("{suite}/test/t.ll"), "; XFAIL: *\n");
    }
    repo.commit("2026-07-01", "Add two suites");
    let (project, mut set) = (setup.open(repo.path()), enable("t.ll", "*"));
    let error = preview(&project, &set, Destination::WorkTree, &Task::silent()).unwrap_err();
    assert!(error.message.ends_with("lit:a/test and lit:b/test"), "{error}");

    set.changes[0].catalog = Some("lit:b/test".into());
    let shown = preview(&project, &set, Destination::WorkTree, &Task::silent()).unwrap();
    assert_eq!(shown.files[0].path, "b/test/t.ll");
}
