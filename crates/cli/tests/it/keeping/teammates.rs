use super::*;

/// My clone and I, and those of a teammate whose clock is 8 hours ahead.
fn team(origin: &Repo) -> [(Repo, User); 2] {
    let [mine, theirs] = [0; 2].map(|_| origin.clone_with(&[]));
    theirs.git(&["config", "user.name", "dev-2"]);
    [(mine, User::sharing()), (theirs, User::sharing().at("2026-12-01T20:00:00Z"))]
}

fn exchange(team: &[(Repo, User); 2]) {
    for (repo, user) in team.iter().chain(team) {
        user.ok(repo.path(), &["share"]);
    }
}

fn owners(team: &[(Repo, User); 2]) -> [Value; 2] {
    team.each_ref()
        .map(|(repo, user)| user.rows(repo.path(), &["list"])[0]["owner"]["name"].clone())
}

#[test]
fn a_decision_follows_those_that_its_author_had_seen() {
    let origin = repository("gpu").publish();
    let team = team(&origin);
    for (turn, (repo, user)) in team.iter().rev().cycle().take(4).enumerate() {
        let owner = format!("owner-{turn}");
        user.ok(repo.path(), &["assign", "Unit_A", "--owner", &owner]);
        exchange(&team);
        assert_eq!(owners(&team), [owner.as_str(); 2]);
    }
}

#[test]
fn undo_takes_mine_unless_i_name_theirs() {
    let origin = repository("gpu").publish();
    let team = team(&origin);
    let [(mine, me), (theirs, they)] = &team;
    me.ok(mine.path(), &["keep", "Unit_A"]);
    they.ok(theirs.path(), &["assign", "Unit_A", "--owner", "dev-2"]);
    exchange(&team);

    me.ok(mine.path(), &["undo", "Unit_A"]);
    assert!(me.kept(mine.path()).is_empty());
    let output = me.run(mine.path(), &["undo", "Unit_A"]);
    assert!(output.code == 1 && output.stderr.contains("are by dev-2"), "{output:?}");
    assert_eq!(owners(&team), ["dev-2"; 2]);

    me.ok(mine.path(), &["undo", "Unit_A", "--author", "dev-2"]);
    exchange(&team);
    assert_eq!(owners(&team), [Value::Null, Value::Null]);
}

#[test]
fn a_fix_that_is_dated_ahead_forgives_no_failure_that_follows_it() {
    let origin = repository("gpu").publish();
    let team = team(&origin);
    let [(mine, me), (theirs, they)] = &team;
    let failure = ctest_line("Unit_A", "***Failed");
    me.import(mine.path(), &failure, "HEAD", "2026-11-30", &[]);
    they.ok(theirs.path(), &["correct", "Unit_A", "--fix-landed"]);
    exchange(&team);
    assert_eq!(me.proof(mine.path(), "Unit_A")["failed_trials"], 0);
    me.import(mine.path(), &failure, "HEAD", crate::support::NOW, &[]);
    assert_eq!(me.proof(mine.path(), "Unit_A")["failed_trials"], 1);
}

#[test]
fn nor_does_a_disable_that_is_dated_ahead() {
    let (repo, me) = (Repo::new(), User::new());
    repo.write(CATALOG, catalog(&[])).commit("2026-01-05", "Start");
    repo.write(CATALOG, catalog(&TESTS)).commit("2026-11-30T20:00:00Z", "Turn the tests off");
    for (test, commit) in [("Unit_A", "HEAD"), ("Unit_B", "HEAD~")] {
        me.import(repo.path(), &ctest_line(test, "***Failed"), commit, "2026-11-30T13:00:00Z", &[]);
    }
    assert_eq!(me.failing(repo.path()), ["Unit_A"]);
    assert_eq!(me.proof(repo.path(), "Unit_A")["rate_source"]["kind"], "assumed");
}
