use rusqlite::Connection;

use super::*;

#[test]
fn an_older_backup_is_given_the_failures_and_rulings_that_it_lacks() {
    let (repo, user) = (repository("gpu"), User::new());
    let (dir, backup) = (repo.path(), user.file("backup.db"));
    user.see_fail(dir, "Unit_B", &[]);
    user.ok(dir, &["backup", &backup]);
    user.see_fail(dir, "Unit_A", &[]);
    user.see_fail(dir, "Unit_C", &[]);
    let sql = "SELECT key FROM job ORDER BY id DESC";
    let job: String =
        Connection::open(user.database(dir)).unwrap().query_row(sql, [], |row| row.get(0)).unwrap();
    user.ok(dir, &["overrule", &job, "--set-aside", "--reason", "No power"]);
    let before = ["list", "set-aside"].map(|command| user.rows(dir, &[command]));

    for _ in 0..2 {
        let told = user.ok(dir, &["restore", &backup]).stdout;
        assert!(told.contains("2 jobs, 1 ruling and 0 decisions carried over"), "{told}");
        assert_eq!(["list", "set-aside"].map(|command| user.rows(dir, &[command])), before);
    }
    assert!(user.failing(dir).contains(&"Unit_A".to_owned()));
}

#[test]
fn a_database_that_is_open_elsewhere_is_not_replaced() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["sync"]);
    let window = Connection::open(user.database(repo.path())).unwrap();
    window.execute("DELETE FROM source", []).unwrap();
    assert_eq!(user.run(repo.path(), &["restore"]).code, 1);
    drop(window);
    user.ok(repo.path(), &["restore"]);
}

#[test]
fn a_shallow_clone_tells_its_own_backup_from_another_repository_s() {
    let (repo, other, user, teammate) =
        (repository("gpu"), repository("other"), User::new(), User::new());
    let (origin, ours, theirs) = (repo.publish(), user.file("ours.db"), user.file("theirs.db"));
    user.ok(repo.path(), &["backup", &ours]);
    user.ok(other.path(), &["backup", &theirs]);
    let shallow = origin.clone_with(&["--depth=1"]);
    assert_eq!(teammate.run(shallow.path(), &["restore", &theirs]).code, 2);
    teammate.ok(shallow.path(), &["restore", &ours]);
}

#[test]
fn a_database_that_is_deleted_or_emptied_is_refilled_from_its_backup() {
    let accidents: [fn(&Path); 2] =
        [|it| fs::remove_file(it).unwrap(), |it| fs::write(it, "").unwrap()];
    for accident in accidents {
        let (repo, user) = (repository("gpu"), User::new());
        user.ok(repo.path(), &["keep", "Unit_A"]);
        user.see_fail(repo.path(), "Unit_B", &[]);
        user.ok(repo.path(), &["sync"]);
        let database = user.database(repo.path());

        accident(&database);
        assert_eq!(user.check(repo.path(), "backups")["health"], "fault");
        accident(&database);
        assert!(user.ok(repo.path(), &["sync"]).stderr.contains("had lost 1 decision and 1 job"));
        assert_eq!(
            (user.kept(repo.path()), user.failing(repo.path())),
            (vec!["Unit_A".into()], vec!["Unit_B".into()])
        );
        assert_eq!(user.check(repo.path(), "backups")["health"], "ok");
    }
}

#[test]
fn five_generations_are_kept_and_none_loses_a_decision() {
    let (repo, mut user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["sync"]);
    let database = user.database(repo.path());
    let outdated = fs::read(&database).unwrap();
    user.ok(repo.path(), &["keep", "Unit_A"]);
    for day in 3..=9 {
        user = user.at(&format!("2026-12-0{day}"));
        user.ok(repo.path(), &["sync"]);
        fs::write(&database, &outdated).unwrap();
    }
    let check = user.check(repo.path(), "backups");
    assert!(check["finding"].as_str().unwrap().contains("holds decisions or jobs that"));

    fs::write(database.with_extension("db.backup"), "damaged").unwrap();
    assert!(user.ok(repo.path(), &["restore"]).stdout.contains("unskip.db.backup.1."));
    assert_eq!(user.kept(repo.path()), ["Unit_A"]);
    assert_eq!(
        [4, 5].map(|age| database.with_extension(format!("db.backup.{age}")).exists()),
        [true, false]
    );
}

#[test]
fn no_output_file_replaces_a_database() {
    let (repo, other, user) = (repository("gpu"), repository("other"), User::new());
    let (dir, foreign, fuller) = (repo.path(), user.file("foreign.db"), user.file("fuller.db"));
    for checkout in [dir, other.path()] {
        user.ok(checkout, &["keep", "Unit_A"]);
        user.ok(checkout, &["sync"]);
    }
    user.ok(other.path(), &["backup", &fuller]);
    Connection::open(&foreign).unwrap().execute("CREATE TABLE theirs (x)", []).unwrap();
    let own = user.database(dir);
    let beside = ["db.backup", "db-wal"].map(|ending| own.with_extension(ending));

    for file in [own.clone(), user.database(other.path()), foreign.into(), fuller.into()]
        .iter()
        .chain(&beside)
    {
        let (before, name) = (fs::read(file).ok(), file.to_str().unwrap());
        for args in [&["backup", name][..], &["review", "--format", "md", "-o", name]] {
            assert_eq!(user.run(dir, args).code, 2, "{args:?}");
        }
        assert!(*file == own || fs::read(file).ok() == before, "{name}");
    }
    assert_eq!(user.kept(dir), ["Unit_A"]);

    for args in
        [&["backup", &user.file("weekly.db")][..], &["review", "-o", &user.file("weekly.md")]]
    {
        user.ok(dir, args);
        user.ok(dir, args);
    }
}

#[test]
fn every_sync_backs_up_new_work_and_an_older_restore_does_not_lose_it() {
    let (repo, user) = (repository("gpu"), User::new());
    let (dir, older) = (repo.path(), user.file("older.db"));
    user.ok(dir, &["sync"]);
    user.ok(dir, &["backup", &older]);
    user.ok(dir, &["keep", "Unit_A"]);
    user.see_fail(dir, "Unit_B", &[]);
    user.ok(dir, &["sync"]);

    fs::remove_file(user.database(dir)).unwrap();
    user.ok(dir, &["restore", &older]);
    assert_eq!([user.kept(dir), user.failing(dir)], [["Unit_A"], ["Unit_B"]]);
}

#[test]
fn a_failure_that_only_a_daily_copy_has_is_taken_back() {
    let (repo, user) = (repository("gpu"), User::new());
    user.ok(repo.path(), &["sync"]);
    let database = user.database(repo.path());
    let outdated = fs::read(&database).unwrap();
    user.see_fail(repo.path(), "Unit_B", &[]);
    user.ok(repo.path(), &["sync"]);
    fs::write(&database, outdated).unwrap();
    assert!(user.ok(repo.path(), &["sync"]).stderr.contains("had lost 1 job"));
    assert_eq!(user.failing(repo.path()), ["Unit_B"]);
}

#[test]
fn a_job_keeps_the_commit_that_only_one_database_knows() {
    let (repo, one, two) = (repository("gpu"), User::new(), User::new());
    let (dir, log) = (repo.path(), one.file("ctest.log"));
    one.import(dir, &ctest_line("Unit_A", "   Passed"), "HEAD", "2026-11-30", &[]);
    two.ok(dir, &["import", &log, "--target=amd_linux", "--at=2026-11-30"]);
    for user in [&one, &two] {
        user.ok(dir, &["backup", &user.file("backup.db")]);
    }
    for (user, other) in [(&one, &two), (&two, &one)] {
        user.ok(dir, &["restore", &other.file("backup.db")]);
        assert_eq!(user.proof(dir, "Unit_A")["proof"]["jobs"], 1);
    }
}

#[test]
fn a_ruling_that_overrules_one_from_a_fast_clock_still_does_after_a_merge() {
    let (repo, ahead) = (repository("gpu"), User::new().at("2026-12-01T20:00:00Z"));
    let (dir, backup, me) = (repo.path(), ahead.file("backup.db"), User::new());
    ahead.see_fail(dir, "Unit_A", &[]);
    let job = ahead.proof(dir, "Unit_A")["credits"][0]["job"].take();
    ahead.ok(dir, &["overrule", job.as_str().unwrap(), "--set-aside", "--reason=No power"]);
    ahead.ok(dir, &["backup", &backup]);
    me.ok(dir, &["restore", &backup]);
    me.ok(dir, &["overrule", job.as_str().unwrap(), "--count", "--reason=It had power"]);
    me.ok(dir, &["restore", &backup]);
    assert_eq!(me.failing(dir), ["Unit_A"]);
}

#[test]
fn decisions_rulings_and_failures_outlive_the_database_with_or_without_a_sync() {
    for (syncs, since) in [(true, "since the backup of 2026-12-01"), (false, "made no backup")] {
        let (repo, user) = (repository("gpu"), User::new());
        let (dir, database) = (repo.path(), user.database(repo.path()));
        if syncs {
            user.ok(dir, &["sync"]);
        }
        user.ok(dir, &["keep", "Unit_A"]);
        user.see_fail(dir, "Unit_B", &[]);
        user.see_fail(dir, "Unit_C", &[]);
        let job = user.proof(dir, "Unit_C")["credits"][0]["job"].take();
        user.ok(dir, &["overrule", job.as_str().unwrap(), "--set-aside", "--reason=No power"]);
        let before = user.rows(dir, &["list"]);

        for _ in 0..2 {
            fs::remove_file(&database).unwrap();
            let told = user.ok(dir, &["list"]).stderr;
            assert!(
                told.contains("1 decision, 2 jobs and 1 ruling") && told.contains(since),
                "{told}"
            );
            assert_eq!(user.rows(dir, &["list"]), before);
        }
        user.ok(dir, &["sync"]);
        assert_eq!(fs::read_dir(database.with_extension("db.recent")).unwrap().count(), 0);
    }
}

#[test]
fn a_backup_replaces_no_other_file_and_no_backup_that_has_more_text() {
    let (repo, user) = (repository("gpu"), User::new());
    let (dir, file) = (repo.path(), user.file("weekly"));
    user.ok(dir, &["note", "Unit_A", "--reason=Private"]);
    let assert_refused = |why: &str| {
        let (before, output) =
            (fs::read(&file).unwrap(), user.run(dir, &["backup", "--public", &file]));
        assert!(output.code == 2 && output.stderr.contains(why), "{output:?}");
        assert!(fs::read(&file).unwrap() == before);
    };
    fs::write(&file, "some: yaml").unwrap();
    assert_refused("is not a backup");

    fs::write(&file, "").unwrap();
    user.ok(dir, &["backup", "--public", &file]);
    user.ok(dir, &["backup", "--public", &file]);
    user.ok(dir, &["backup", &file]);
    assert_refused("holds notes or reasons");
}
