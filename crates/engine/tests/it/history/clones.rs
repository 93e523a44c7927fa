use std::sync::OnceLock;

use unskip_engine::ErrorKind;

use super::*;

const WHOLE: [&str; 2] = ["Unit_A asan 2026-01-02", "Unit_B asan 2026-01-04"];

fn source() -> Repo {
    let repo = Repo::new();
    repo.write(MEMORY, memory(&["Unit_A"])).write("src/big.cc", "1").commit("2026-01-01", "Add");
    repo.write(MEMORY, memory(&["Unit_A: asan"])).commit("2026-01-02", "Disable A");
    repo.write("src/big.cc", "2").commit("2026-01-03", "Other work");
    repo.write(MEMORY, memory(&["Unit_A: asan", "Unit_B: asan"])).commit("2026-01-04", "Disable B");
    repo
}

fn sync(project: &Project) -> Vec<String> {
    warnings(|task| history::sync(project, task).unwrap())
}

#[test]
fn a_shallow_clone_says_at_least_until_it_is_deepened() {
    let (source, setup) = (source(), Setup::new());
    let clone = source.clone_with(&["--depth=2"]);
    assert_eq!(summary(&refreshed(&setup, &clone)), ["Unit_A asan 2026-01-03?", WHOLE[1]]);
    clone.git(&["fetch", "--unshallow"]);
    assert_eq!(summary(&refreshed(&setup, &clone)), WHOLE);
}

#[test]
fn a_sparse_blobless_clone_fetches_the_catalog_in_one_batch_and_nothing_else() {
    let source = source();
    let clone = source.clone_with(&["--filter=blob:none", "--sparse"]);
    assert_eq!(summary(&refreshed(&Setup::new(), &clone)), WHOLE);
    let objects = clone.git(&["rev-list", "--objects", "--missing=print", "--all"]);
    assert_eq!(objects.matches('?').count(), 2, "both versions of big.cc");
    assert!(clone.git(&["count-objects", "--verbose"]).contains("packs: 2"));
}

#[test]
fn a_second_sync_reads_only_new_commits() {
    let (source, setup) = (source(), Setup::new());
    let clone = source.clone_with(&[]);
    let project = refreshed(&setup, &clone);
    assert_eq!(notices(|task| history::refresh(&project, task).unwrap()), []);

    source.write(MEMORY, memory(&["Unit_A: asan"])).commit("2026-01-05", "Remove B");
    let totals =
        notices(|task| history::sync(&project, task).unwrap()).into_iter().filter_map(|notice| {
            if let Notice::Progress { total, .. } = notice { total } else { None }
        });
    assert_eq!(totals.collect::<Vec<_>>(), [1]);
    assert_eq!(summary(&project), [WHOLE[0], "Unit_B asan 2026-01-04 2026-01-05 test_removed"]);
}

#[test]
fn a_force_push_rebuilds_the_history() {
    let (source, setup) = (source(), Setup::new());
    let clone = source.clone_with(&[]);
    let project = refreshed(&setup, &clone);
    source.git(&["reset", "--hard", "HEAD~3"]);
    source.write(MEMORY, memory(&["Unit_A: asan"])).commit("2026-02-02", "Disable A again");

    assert_eq!(sync(&project)[0], "main has been rewritten, so its history is read again");
    assert_eq!(summary(&project), ["Unit_A asan 2026-02-02"]);
}

#[test]
fn only_what_is_pushed_counts_and_the_user_is_told() {
    let (source, setup) = (source(), Setup::new());
    let clone = source.clone_with(&[]);
    clone.write(MEMORY, memory(&["Unit_A"])).commit("2026-02-01", "Enable");
    let project = setup.open(clone.path());
    assert!(sync(&project)[0].contains("1 catalog commit that origin/main lacks"));
    assert_eq!(summary(&project), WHOLE);
}

#[test]
fn a_remote_that_is_gone_costs_only_what_is_new() {
    let (clone, setup) = (source().clone_with(&[]), Setup::new());
    let project = setup.open(clone.path());
    assert_eq!(history::sync(&project, &Task::silent()).unwrap_err().kind, ErrorKind::Source);
    assert_eq!(summary(&project), WHOLE);
}

#[test]
fn followed_branches_have_histories_of_their_own() {
    let source = source();
    let clone = source.clone_with(&["--single-branch"]);
    source.git(&["branch", "release/7.1", "HEAD~1"]);
    let setup = Setup::with_settings("follow: [release/7.1, release/0.1]");
    let project = setup.open(clone.path());

    assert_eq!(sync(&project), ["the followed branch release/0.1 is not in this clone"]);
    assert_eq!(history::disables(&project, &"release/7.1".into()).unwrap().len(), 1);
    assert_eq!(summary(&project), WHOLE);
}

#[test]
fn a_tag_a_detached_head_and_an_empty_repository_can_be_read() {
    let repo = source();
    repo.git(&["tag", "v1", "HEAD~1"]);
    assert_eq!(summary(&refreshed(&Setup::with_settings("branch: v1"), &repo)), WHOLE[..1]);
    repo.git(&["switch", "--detach", "v1"]);
    assert_eq!(summary(&refreshed(&Setup::new(), &repo)), WHOLE[..1]);
    assert!(summary(&refreshed(&Setup::new(), &Repo::new())).is_empty());

    let setup = Setup::with_settings("branch: devlop");
    let error = history::refresh(&setup.open(repo.path()), &Task::silent()).unwrap_err();
    assert_eq!(error.message, "this clone has no branch, tag or commit `devlop`");
}

#[test]
fn a_cancelled_reading_stores_nothing() {
    let (repo, setup) = (source(), Setup::new());
    let project = setup.open(repo.path());
    let handle = Arc::new(OnceLock::<Task>::new());
    let listener = Arc::clone(&handle);
    let task = handle.get_or_init(|| {
        Task::new(move |notice| {
            if matches!(notice, Notice::Progress { done: 1, total: Some(_), .. }) {
                listener.get().unwrap().cancel();
            }
        })
    });
    assert_eq!(history::refresh(&project, task).unwrap_err().kind, ErrorKind::Cancelled);
    assert_eq!(history::head(&project, project.branch()).unwrap(), None);
    assert_eq!(summary(&refreshed(&setup, &repo)), WHOLE);
}
