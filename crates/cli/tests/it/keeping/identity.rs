//! A project is its repository, not its folder.

use sha2::{Digest, Sha256};

use super::*;

/// Where the first release kept the database of the checkout at `root`.
fn database_by_path(user: &User, root: &Path) -> String {
    let root = root.canonicalize().unwrap();
    let hash = Sha256::digest(root.to_str().unwrap());
    let hash: String = hash[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    user.file(&format!("data/projects/{}-{hash}/unskip.db", root.file_name().unwrap().display()))
}

/// Leaves a database as that release would have: one test kept, and another seen to fail.
fn use_older_release(user: &User, root: &Path, kept: &str, failing: &str) -> String {
    let (older, database) = (User::new(), database_by_path(user, root));
    older.ok(root, &["--db", &database, "keep", kept]);
    older.see_fail(root, failing, &["--db", &database]);
    database
}

fn moved(repo: &Repo) -> PathBuf {
    let to = repo.path().with_file_name("moved");
    fs::rename(repo.path(), &to).unwrap();
    to
}

fn second_work_tree(repo: &Repo) -> PathBuf {
    let tree = repo.path().with_file_name("second");
    repo.git(&["worktree", "add", "-b", "work", tree.to_str().unwrap()]);
    tree
}

#[test]
fn a_second_work_tree_any_clone_and_a_moved_checkout_are_one_project() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    repo.write("new", "").commit("2026-03-01", "Work that Unskip has not seen");
    assert_eq!(user.kept(repo.clone_with(&["--depth=1"]).path()), ["Unit_A"]);
    assert_eq!(user.kept(&second_work_tree(&repo)), ["Unit_A"]);

    let mirror = repo.clone_with(&[]).publish();
    assert_eq!(user.kept(mirror.clone_with(&[]).path()), ["Unit_A"]);
    squash(&repo, "2026-12-02");
    assert_eq!(user.kept(&moved(&repo)), ["Unit_A"]);
}

#[test]
fn a_new_clone_of_a_rewritten_repository_is_known_by_its_origin_however_that_is_spelled() {
    let (repo, user) = (repository("gpu"), User::new());
    repo.git(&["remote", "add", "origin", "https://me:secret@git.invalid/Acme/gpu.git"]);
    user.ok(repo.path(), &["--offline", "keep", "Unit_A"]);
    let rewritten = repository("rewritten");
    rewritten.git(&["remote", "add", "origin", "git@git.invalid:acme/gpu"]);
    assert_eq!(user.rows(rewritten.path(), &["--offline", "list"])[0]["queue"], "by-design");
}

#[test]
fn other_repositories_share_nothing() {
    let (repo, user) = (repository("gpu"), User::new());
    repo.write("own", "").commit("2026-03-01", "Own work");
    user.ok(repo.path(), &["keep", "Unit_A"]);

    let from_the_same_template = repository("gpu");
    from_the_same_template.write("other", "").commit("2026-03-01", "Other work");
    let importer = repository("monorepo");
    importer.git(&["fetch", &repo.url()]);
    importer.git(&["merge", "-sours", "--allow-unrelated-histories", "-mImport", "FETCH_HEAD"]);
    fs::remove_dir_all(repo.path()).unwrap();
    fs::rename(repository("in its place").path(), repo.path()).unwrap();
    for other in [&from_the_same_template, &importer, &repo] {
        assert!(user.kept(other.path()).is_empty());
    }
}

#[test]
fn a_wrong_remote_joins_no_two_projects() {
    let (one, two, user) = (repository("one"), repository("two"), User::new());
    let origin = two.publish();
    user.ok(one.path(), &["keep", "Unit_A"]);
    user.ok(two.path(), &["keep", "Unit_B"]);
    one.git(&["remote", "add", "origin", &origin.url()]);
    assert_eq!(user.kept(one.path()), ["Unit_A"]);
    assert_eq!(user.kept(two.path()), ["Unit_B"]);
}

#[test]
fn databases_that_were_kept_by_path_are_merged_even_after_a_move() {
    let (repo, other, user) = (repository("gpu"), repository("other"), User::new());
    let clone = repo.clone_with(&[]);
    use_older_release(&user, repo.path(), "Unit_A", "Unit_C");
    let second = use_older_release(&user, clone.path(), "Unit_B", "Unit_B");
    fs::write(Path::new(&second).with_file_name("unskip.yaml"), "follow: [absent]").unwrap();
    use_older_release(&user, other.path(), "Unit_C", "Unit_A");
    drop(clone);

    let root = moved(&repo);
    let warnings = user.ok(&root, &["list"]).stderr;
    assert!(warnings.contains("1 decision and 1 job") && warnings.contains("absent"), "{warnings}");
    assert_eq!(user.kept(&root), ["Unit_A", "Unit_B"]);
    user.ok(&root, &["undo", "Unit_B"]);
    assert_eq!(user.failing(&root), ["Unit_B", "Unit_C"]);
    assert_eq!(user.check(&root, "other databases")["health"], "ok");
    assert_eq!(user.kept(other.path()), ["Unit_C"]);
}

#[test]
fn the_released_format_is_merged_whole() {
    let fixture = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/7"));
    let (repo, user, alone) =
        (Repo::clone_of(&fixture.join("demo.bundle")), User::new(), User::new());
    let (second, unmerged) = (second_work_tree(&repo), alone.file("unmerged.db"));
    user.ok(repo.path(), &["--offline", "list"]);
    let by_path = PathBuf::from(database_by_path(&user, &second));
    fs::create_dir_all(by_path.parent().unwrap()).unwrap();
    for copy in [&by_path, Path::new(&unmerged)] {
        fs::copy(fixture.join("unskip.db"), copy).unwrap();
    }

    for command in [
        "tests",
        "list",
        "failures",
        "jobs",
        "decisions",
        "ticket list",
        "ticket search lock",
        "trial list --all",
    ] {
        let args = Vec::from_iter(["--offline"].into_iter().chain(command.split(' ')));
        let expected = alone.rows(repo.path(), &[&["--db", &unmerged], &args[..]].concat());
        assert!(user.rows(repo.path(), &args) == expected, "{command}");
    }
    assert!(!by_path.exists());
}

#[test]
fn doctor_names_a_database_that_could_not_be_merged() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let stray = use_older_release(&user, &second_work_tree(&repo), "Unit_B", "Unit_C");
    let bytes = fs::read(&stray).unwrap();
    fs::write(&stray, [&bytes[..100], &[0xa5; 9000]].concat()).unwrap();
    let check = user.check(repo.path(), "other databases");
    assert!(check["health"] == "fault" && check["finding"].as_str().unwrap().contains(&stray));

    fs::write(&stray, bytes).unwrap();
    assert_eq!(user.kept(repo.path()), ["Unit_A", "Unit_B"]);
}

#[test]
fn a_folder_whose_database_was_deleted_is_adopted_by_its_backup() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let clone = repo.clone_with(&[]);
    let database = use_older_release(&user, clone.path(), "Unit_B", "Unit_C");
    User::new().ok(clone.path(), &["--db", &database, "sync"]);
    fs::remove_file(database).unwrap();
    assert_eq!(user.kept(repo.path()), ["Unit_A", "Unit_B"]);
    assert_eq!(user.failing(repo.path()), ["Unit_C"]);
}

#[test]
fn secrets_in_a_merged_database_are_scrubbed_there_and_here() {
    let (repo, user, secret) = (repository("gpu"), User::new(), "hunter2-hunter2");
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let older = use_older_release(&user, &second_work_tree(&repo), "Unit_B", "Unit_C");
    let leak = format!(
        "DELETE FROM document WHERE name LIKE 'privacy/%';
         INSERT INTO source (name, tried_at, problem) VALUES ('x', 0, 'https://me:{secret}@git.invalid/gpu')"
    );
    rusqlite::Connection::open(older).unwrap().execute_batch(&leak).unwrap();

    assert_eq!(user.kept(repo.path()), ["Unit_A", "Unit_B"]);
    let mut paths = vec![PathBuf::from(user.file("data"))];
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let bytes = fs::read(&path).unwrap();
                assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{}", path.display());
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_failure_of_a_killed_run_moves_with_its_database() {
    let (repo, user) = (repository("gpu"), User::with_gpu());
    user.ok(repo.path(), &["keep", "Unit_A"]);
    let tree = second_work_tree(&repo);
    let (older, database) = (User::with_gpu(), database_by_path(&user, &tree));
    older.fail_and_die(&tree, "Unit_B", "HEAD", &["--db", &database]);
    assert_eq!(user.failing(repo.path()), ["Unit_B"]);
}
