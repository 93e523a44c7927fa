//! Random sequences of work and accidents, against a model that simply remembers the work.

#![cfg(target_os = "linux")]

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use serde_json::json;
use unskip_model::Time;

use super::*;

#[derive(Debug, Clone, Copy)]
enum Step {
    Decide,
    /// A teammate, whose clock is 8 hours ahead, decides and shares.
    TeammateDecides,
    Undo,
    Share,
    Fail,
    Kill,
    Move,
    WorkTree,
    NewBranch,
    ShallowClone,
    FullClone,
    Rebase,
    Squash,
    Rename,
    EmptyCatalog,
    Backup,
    Restore,
    DeleteDatabase,
    Sync,
    /// Compares Unskip's answers with the model.
    Look,
}

/// Each sequence has all of these, in an order of its own. A sync or a day would hide what the second
/// step of a pair does to the first.
const EPISODES: [&[Step]; 21] = {
    use Step::*;
    [
        &[Decide],
        &[TeammateDecides],
        &[TeammateDecides, Decide],
        &[Undo],
        &[Share],
        &[Fail],
        &[Kill],
        &[Move],
        &[WorkTree],
        &[NewBranch],
        &[ShallowClone],
        &[ShallowClone],
        &[FullClone],
        &[Rebase],
        &[Squash],
        &[Rename],
        &[EmptyCatalog],
        &[Backup],
        &[Fail, Restore],
        &[Sync, DeleteDatabase, Look],
        &[Sync],
    ]
};

#[derive(Default)]
struct Model {
    /// Each owner that is in force, the latest last, and whether I named them.
    owners: BTreeMap<&'static str, Vec<(String, bool)>>,
    failed_commits: BTreeMap<&'static str, BTreeSet<String>>,
}

struct World {
    /// Where the team commits, and from where it pushes.
    upstream: Repo,
    origin: Repo,
    /// The last is the one that my checkout belongs to.
    clones: Vec<Repo>,
    checkout: PathBuf,
    me: User,
    teammate: User,
    now: Time,
    model: Model,
    /// For the message of a failure.
    story: String,
}

#[test]
fn every_decision_and_failure_is_in_force_after_any_sequence_of_accidents() {
    let seeds = std::env::var("UNSKIP_SEEDS").map_or(2, |number| number.parse().unwrap());
    for seed in 0..seeds {
        let (mut random, mut episodes) = (ChaCha8Rng::seed_from_u64(seed), EPISODES);
        episodes.shuffle(&mut random);
        let (first, last) = ([Step::Decide, Step::Fail], [Step::Look, Step::Sync, Step::Look]);
        let (mut world, mut number) = (World::new(seed), 0);
        for episode in [&first[..]].into_iter().chain(episodes).chain([&last[..]]) {
            let test = TESTS[random.random_range(..2_usize)];
            // A look lets Unskip catch up, so several accidents have to happen between two.
            let look = random.random_ratio(1, 4).then_some(Step::Look);
            for step in episode.iter().copied().chain(look) {
                number += 1;
                world = world.later().take(step, number, test);
            }
        }
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let upstream = repository("gpu");
        let origin = upstream.publish();
        let clone = origin.clone_with(&[]);
        let me = User(User::with_gpu().0.with_settings(SHARING));
        me.ok(clone.path(), &["backup", &me.file("backup.db")]);
        Self {
            checkout: clone.path().to_owned(),
            clones: vec![clone],
            upstream,
            origin,
            me,
            teammate: User::sharing(),
            now: "2026-11-01T00:00:00Z".parse().unwrap(),
            model: Model::default(),
            story: format!("seed {seed}:"),
        }
    }

    /// By less than the teammate's clock is ahead.
    fn later(self) -> Self {
        let now = self.now.plus_seconds(3 * 60 * 60);
        let me = self.me.at(&String::from(now));
        let teammate = self.teammate.at(&String::from(now.plus_seconds(8 * 60 * 60)));
        Self { now, me, teammate, ..self }
    }

    fn take(mut self, step: Step, number: usize, test: &'static str) -> Self {
        self.story += &format!(" {step:?}");
        let (name, now) = (format!("n{number}"), String::from(self.now));
        let (me, dir, upstream) = (&self.me, &self.checkout.clone(), &self.upstream);
        let git = |args: &[&str]| upstream.git(&[&["-C", dir.to_str().unwrap()], args].concat());
        let owners = self.model.owners.entry(test).or_default();
        match step {
            Step::Decide => {
                me.ok(dir, &["assign", test, "--owner", &name]);
                owners.push((name, true));
            }
            Step::TeammateDecides => {
                let theirs = self.origin.clone_with(&[]);
                theirs.git(&["config", "user.name", "dev-2"]);
                me.ok(dir, &["share"]);
                for args in [&["sync"][..], &["assign", test, "--owner", &name], &["share"]] {
                    self.teammate.ok(theirs.path(), args);
                }
                me.ok(dir, &["sync"]);
                owners.push((name, false));
            }
            Step::Undo => {
                let mine = owners.iter().rposition(|(_, is_mine)| *is_mine);
                let code = me.run(dir, &["undo", test]).code;
                assert_eq!(code, i32::from(mine.is_none()), "{}", self.story);
                mine.map(|place| owners.remove(place));
            }
            Step::Share => drop(me.ok(dir, &["share"])),
            Step::Fail | Step::Kill => {
                let commit = upstream.write(&name, "").commit(&now, "Try a fix");
                upstream.push();
                me.ok(dir, &["sync"]);
                match step {
                    Step::Kill => me.fail_and_die(dir, test, &commit, &[]),
                    _ => me.import(dir, &ctest_line(test, "***Failed"), &commit, &now, &[]),
                }
                self.model.failed_commits.entry(test).or_default().insert(commit);
            }
            Step::Move => {
                self.checkout = dir.with_file_name(name);
                fs::rename(dir, &self.checkout).unwrap();
            }
            Step::WorkTree => {
                self.checkout = dir.with_file_name(&name);
                git(&["worktree", "add", "-b", &name, self.checkout.to_str().unwrap()]);
            }
            Step::NewBranch => {
                git(&["remote", "set-head", "origin", "--delete"]);
                git(&["checkout", "-b", &name]);
            }
            Step::ShallowClone | Step::FullClone => {
                let depth = matches!(step, Step::ShallowClone).then_some("--depth=1");
                let clone = self.origin.clone_with(depth.as_slice());
                self.checkout = clone.path().to_owned();
                self.clones.push(clone);
            }
            Step::Rebase | Step::Squash => {
                let rewrite = if matches!(step, Step::Rebase) { rebase } else { squash };
                rewrite(upstream, &now);
                force_push(upstream);
            }
            Step::Rename => {
                self.origin.git(&["branch", "--move", "main", &name]);
                upstream.git(&["branch", "--move", &name]);
            }
            Step::EmptyCatalog => {
                upstream.write(CATALOG, "").commit(&now, "Oops");
                upstream.push();
                me.ok(dir, &["sync"]);
                let soon = String::from(self.now.plus_seconds(15 * 60));
                upstream.write(CATALOG, catalog(&TESTS)).commit(&soon, "Put it back");
                upstream.push();
                me.ok(dir, &["sync"]);
            }
            Step::Backup => drop(me.ok(dir, &["backup", &me.file("backup.db")])),
            Step::Restore => drop(me.ok(dir, &["restore", &me.file("backup.db")])),
            Step::DeleteDatabase => fs::remove_file(me.database(dir)).unwrap(),
            Step::Sync => drop(me.ok(dir, &["sync"])),
            Step::Look => self.check(),
        }
        self
    }

    fn check(&self) {
        let Self { me, checkout: dir, model, story, .. } = self;
        let rows = me.rows(dir, &["list"]);
        for test in &TESTS[..2] {
            let row = rows.iter().find(|row| row["test"] == *test).expect(story);
            let found = json!({
                "owner": row["owner"]["name"],
                "since": row["since"]["date"],
                "is_failing": row["queue"] == "still-failing",
                "failed_trials": me.proof(dir, test)["failed_trials"],
            });
            let failed_trials = model.failed_commits.get(test).map_or(0, BTreeSet::len);
            let expected = json!({
                "owner": model.owners.get(test).and_then(|all| all.last()).map(|it| &it.0),
                "since": "2026-02-10",
                "is_failing": failed_trials > 0,
                "failed_trials": failed_trials,
            });
            assert_eq!(found, expected, "{test}, {story}");
        }
        let lapsed =
            Vec::from_iter(me.rows(dir, &["decisions"]).iter().map(|it| it["lapsed"].clone()));
        assert_eq!(lapsed, vec![Value::Null; model.owners.values().flatten().count()], "{story}");
    }
}
