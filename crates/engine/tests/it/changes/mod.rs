mod companion;
mod description;
mod pull_request;
mod work_tree;

use unskip_engine::sources::change_set::{Change, ChangeSet, EditAction};
use unskip_testkit::repo::Repo;

const MEMORY: &str = "catch/config/configs/unit/memory.yaml";
const STREAM: &str = "catch/config/configs/unit/stream.yaml";

const MEMORY_CASES: &str = "\
memory:
  Unit_Copy:
    level: 2
    # (amd_linux) SWDEV-100 hangs
    disabled: [amd_linux, amd_wsl]
  Unit_Fill:
    level: 2
    disabled: [windows, amd_windows]
  Unit_Free:
    level: 2
";

const STREAM_CASES: &str = "\
stream:
  Unit_Wait:
    level: 2
    disabled:
      targets: [amd_windows, asan]
      reason: \"ROCM-200 - slow on Windows\"
";

fn checkout() -> Repo {
    let repo = Repo::new();
    repo.write(MEMORY, MEMORY_CASES).write(STREAM, STREAM_CASES);
    repo.commit("2026-06-01", "Add the catalog (#7)");
    repo
}

fn enable(test: &str, target: &str) -> ChangeSet {
    ChangeSet::of([Change::new(test, target, EditAction::Enable)])
}
