use unskip_git::Error;
use unskip_model::CommitId;
use unskip_testkit::repo::Repo;

use crate::{open, unfetched};

#[test]
fn the_log_follows_first_parents_whatever_the_users_settings() {
    let repo = Repo::new();
    let first: CommitId = repo.write("a b/é.yaml", "1").commit("2026-01-01", "Add").into();
    repo.git(&["switch", "--create", "side"]);
    let side: CommitId = repo.write("a b/é.yaml", "2").commit("2026-01-02", "Side").into();
    repo.git(&["switch", "main"]);
    repo.write("other", "x").commit("2026-01-03", "Other");
    repo.git_at("2026-01-04", &["merge", "side", "--message", "Merge\n\n:body"]);
    for (key, value) in
        [("log.showRoot", "false"), ("log.diffMerges", "cc"), ("color.ui", "always")]
    {
        repo.git(&["config", key, value]);
    }

    let (git, head) = (open(&repo), repo.head().into());
    let log: Vec<_> = git.log(None, &head, &["*.yaml"]).unwrap().map(Result::unwrap).collect();
    let [merge, root] = &log[..] else { panic!("{log:?}") };
    assert_eq!((merge.commit.at.date(), merge.body.trim()), ("2026-01-04".into(), ":body"));
    assert_eq!(merge.changes[0].path, "a b/é.yaml");
    assert_eq!(merge.changes[0].before, root.changes[0].after);
    assert_eq!(git.parents(&head).unwrap()[1], side);
    assert!(git.parents(&first).unwrap().is_empty());
    assert!(git.is_first_parent(&first, &head).unwrap());
    assert!(git.is_ancestor(&side, &head).unwrap() && !git.is_first_parent(&side, &head).unwrap());
    assert!(git.graph(Some(&first), &head).unwrap().last().unwrap().1.contains(&side));

    let absent = CommitId::from("1".repeat(40));
    assert_eq!(git.commits(std::slice::from_ref(&absent)).unwrap(), []);
    assert_eq!(git.commits(&[absent, side]).unwrap()[0].subject, "Side");
}

#[test]
fn a_branch_means_origins_copy_then_the_local_one_then_a_tag() {
    let repo = Repo::new();
    assert_eq!(open(&repo).branch_head(&"main".into()).unwrap(), None);
    let pushed = repo.commit("2026-01-01", "Pushed");
    repo.publish();
    let local = repo.commit("2026-01-02", "Local");
    repo.git(&["branch", "mine"]);
    repo.git(&["tag", "--annotate", "v1", "--message", "v1"]);

    let head = |name: &str| open(&repo).branch_head(&name.into()).unwrap();
    repo.git(&["branch", "--set-upstream-to=origin/main", "mine"]);
    for name in ["main", "mine@{upstream}"] {
        assert_eq!(head(name), Some(pushed.as_str().into()), "{name}");
    }
    for name in ["mine", "v1", "HEAD"] {
        assert_eq!(head(name), Some(local.as_str().into()), "{name}");
    }
    for name in ["--all", "main..mine", "^main", "mai*"] {
        assert_eq!(head(name), None, "{name}");
    }
}

#[test]
fn only_a_branch_of_exactly_that_name_counts_as_fetched() {
    let repo = Repo::new();
    repo.commit("2026-01-01", "First");
    repo.git(&["branch", "release/7"]);
    repo.publish();

    let first = |names: &[&str]| open(&repo).first_fetched(names).unwrap();
    assert_eq!(first(&["trunk", "release/7", "main"]), Some("release/7".into()));
    assert_eq!(first(&["release", "ma*"]), None);
}

#[test]
fn the_last_value_of_a_setting_counts() {
    let repo = Repo::new();
    repo.git(&["config", "Unskip.Note", "first"]);
    repo.git(&["config", "--add", "unskip.note", "two\nlines"]);
    repo.git(&["remote", "add", "Up.Stream", "git@github.example:acme/gpu.git"]);

    let git = open(&repo);
    assert_eq!(git.config("unskip.note").as_deref(), Some("two\nlines"));
    assert_eq!(git.config("unskip.other"), None);
    assert!(git.remote_url("Up.Stream").is_some() && git.remote_url("up.stream").is_none());
    assert_eq!(git.remote_names(), ["acme/gpu"]);
}

#[test]
fn remembered_answers_end_with_its_own_fetch_or_setting() {
    let upstream = Repo::new();
    let first = upstream.commit("2026-01-01", "First");
    let clone = Repo::clone_of(upstream.path());
    let (git, main) = (open(&clone).remembering(), "main".into());
    assert_eq!(git.branch_head(&main).unwrap(), Some(first.as_str().into()));

    upstream.commit("2026-01-02", "Second");
    clone.git(&["fetch", "origin"]);
    assert_eq!(git.branch_head(&main).unwrap(), Some(first.into()));
    let third = upstream.commit("2026-01-03", "Third");
    assert_eq!(git.clone().fetch("origin", &main).unwrap(), Some(third.as_str().into()));
    assert_eq!(git.branch_head(&main).unwrap(), Some(third.into()));

    assert_eq!(git.config("unskip.note"), None);
    git.set_config("unskip.note", "set").unwrap();
    assert_eq!(git.config("unskip.note").as_deref(), Some("set"));
}

#[test]
fn a_blobless_clone_fetches_only_what_is_read() {
    let source = Repo::new();
    source.write("a.yaml", "a").write("b.yaml", "b").write("big.cc", "c");
    let head = source.commit("2026-01-01", "Add").into();
    let clone = source.clone_with(&["--filter=blob:none", "--no-checkout"]);
    let git = open(&clone).offline();

    assert_eq!(git.resolve(&"1".repeat(40)).unwrap(), None);
    assert_eq!(git.commits(&["1".repeat(40).into()]).unwrap(), []);
    let files = git.read_files(&head, &["*.yaml"]).unwrap();
    assert_eq!(files, [("a.yaml".into(), b"a".into()), ("b.yaml".into(), b"b".into())].into());
    assert_eq!(unfetched(&clone), 1);
    let packs = clone.git(&["count-objects", "--verbose"]);
    assert!(packs.contains("packs: 2"), "one for the clone and one for the batch: {packs}");

    clone.git(&["remote", "set-url", "origin", "http://127.0.0.1:1/gone.git"]);
    assert_eq!(git.read_files(&head, &["a.yaml"]).unwrap()["a.yaml"], b"a");
    assert!(matches!(git.read_files(&head, &["big.cc"]), Err(Error::BlobsNotFetched(1))));
}

#[test]
fn a_submodule_is_a_pin_and_not_a_file() {
    let repo = Repo::new();
    let pin = repo.commit("2026-01-01", "Empty");
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{pin},libs/sub")]);
    repo.git(&["commit", "--message", "Pin"]);

    let (git, head, pin) = (open(&repo), repo.head().into(), CommitId::from(pin));
    assert_eq!(git.changes(&pin, &head, &[]).unwrap()[0].path, "libs/sub");

    assert_eq!(git.list_files(&head, &[]).unwrap(), []);
}
