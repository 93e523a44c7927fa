//! No verdict depends on the order in which commits, jobs and decisions arrive, or on how often.

use rand::{
    RngExt, SeedableRng,
    rngs::ChaCha8Rng,
    seq::{IndexedRandom, SliceRandom},
};
use serde_json::{Value, json};
use unskip_engine::{
    Project, Task, evidence,
    sources::{history, ingest, summaries},
    views::{board, watch},
};
use unskip_model::{Action, Attempt, Decision, DisableKey, Job, JobOrigin, Outcome, Target, Time};
use unskip_store::Store;
use unskip_testkit::repo::Repo;

use crate::support::Setup;

const TESTS: [&str; 4] = ["Unit_Early", "Unit_Late", "Unit_Lucky", "Unit_Watched"];
/// Which tests are off at each commit. They are a day apart.
const HISTORY: [&[usize]; 6] = [&[3], &[0, 2, 3], &[0, 2, 3], &[0, 1, 2], &[0, 1, 2], &[0, 1, 2]];
const SETTINGS: &str = "rules: { proof: { default_rate: 0.2, min_rate: 0.2 } }";

#[derive(Clone)]
enum Arrival {
    NextCommit,
    Job(Box<Job>, Vec<Attempt>),
    Decision(Box<Decision>),
}

#[test]
fn verdicts_are_the_same_in_any_order_and_with_repeats() {
    let (origin, mut seen) = (Repo::new(), String::new());
    let commits: Vec<_> = (0..HISTORY.len()).map(|at| commit(&origin, at)).collect();
    for seed in 0..5 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut arrivals = vec![Arrival::NextCommit; HISTORY.len() - 1];
        arrivals.extend((0..24).map(|number| invent_job(number, &commits, &mut random)));
        arrivals.extend((0..3).map(|number| invent_decision(number, &mut random)));
        let in_order = verdicts_after(&origin, &arrivals, || false);

        arrivals.extend_from_within(HISTORY.len()..HISTORY.len() + 8);
        arrivals.shuffle(&mut random);
        let shuffled = verdicts_after(&origin, &arrivals, || random.random_bool(0.15));
        assert_eq!(shuffled, in_order, "seed {seed}");
        seen += &in_order.to_string();
    }
    for verdict in ["ready", "still-failing", "before-disable", "no-commit", "held", "relapsed"] {
        assert!(seen.contains(&format!("\"{verdict}\"")), "no history gave {verdict}");
    }
}

fn commit(origin: &Repo, at: usize) -> String {
    let entry = |(number, test)| {
        let targets = if HISTORY[at].contains(&number) { "amd_linux" } else { "" };
        format!("  {test}:\n    level: 2\n    disabled: [{targets}]\n")
    };
    let catalog = "math:\n".to_owned() + &String::from_iter(TESTS.iter().enumerate().map(entry));
    origin.write("catch/config/configs/unit/math.yaml", catalog).write("work", at.to_string());
    let commit = origin.commit(&format!("2026-10-2{at}"), "Work");
    origin.git(&["tag", &format!("c{at}")]);
    commit
}

fn some_time(random: &mut ChaCha8Rng) -> Time {
    let start: Time = "2026-11-01".parse().unwrap();
    start.plus_days(random.random_range(0..12)).plus_seconds(1800 * random.random_range(0..3))
}

fn invent_job(number: u32, commits: &[String], random: &mut ChaCha8Rng) -> Arrival {
    let origin = *[JobOrigin::Ci, JobOrigin::Import].choose(random).unwrap();
    let job = Job {
        lane: Some(Target::from("amd_linux").into()),
        commit: commits
            .choose(random)
            .filter(|_| !number.is_multiple_of(8))
            .map(|it| it.as_str().into()),
        runner: Some(format!("machine-{}", random.random_range(0..3))),
        ..Job::new(format!("job-{number}"), origin, "main".into(), some_time(random))
    };
    let mut attempts = Vec::new();
    for (test, failure_rate) in TESTS.into_iter().zip([0.1, 0.05, 0.0, 0.05]) {
        attempts.extend(vec![Attempt::new(test, Outcome::Pass); 10]);
        attempts
            .extend(random.random_bool(failure_rate).then(|| Attempt::new(test, Outcome::Fail)));
    }
    Arrival::Job(job.into(), attempts)
}

fn invent_decision(number: u32, random: &mut ChaCha8Rng) -> Arrival {
    let excuse = Action::Excuse { job: format!("job-{}", random.random_range(0..24)).into() };
    let (test, target) = (TESTS[random.random_range(0..2)].into(), "amd_linux".into());
    Arrival::Decision(Box::new(Decision {
        id: format!("decision-{number}").into(),
        at: some_time(random),
        author: "dev-1".to_owned(),
        disable: DisableKey { branch: "main".into(), catalog: "hip-tests".into(), test, target },
        action: [Action::FixLanded, Action::CertainFailure, excuse][number as usize].clone(),
        reason: String::new(),
        basis: None,
    }))
}

fn verdicts_after(origin: &Repo, arrivals: &[Arrival], mut looks: impl FnMut() -> bool) -> Value {
    let (clone, setup, mut commits) = (Repo::new(), Setup::with_settings(SETTINGS), 0..);
    let mut pull = || {
        let tag = format!("c{}", commits.next().unwrap());
        clone.git(&["fetch", "--no-tags", origin.path().to_str().unwrap(), &tag]);
        clone.git(&["reset", "--hard", "FETCH_HEAD"]);
    };
    pull();
    let project = setup.open(clone.path());
    for arrival in arrivals {
        match arrival {
            Arrival::NextCommit => pull(),
            Arrival::Job(job, attempts) => drop(ingest::record(&project, job, attempts).unwrap()),
            Arrival::Decision(decision) => {
                let store = Store::open(project.database()).unwrap();
                store.add_decisions(std::slice::from_ref(decision)).unwrap();
            }
        }
        if looks() {
            verdicts(&project);
        }
    }
    verdicts(&project)
}

fn verdicts(project: &Project) -> Value {
    history::refresh(project, &Task::silent()).unwrap();
    summaries::settle(project, &Task::silent()).unwrap();
    let disables = history::disables(project, project.branch()).unwrap();
    json!({
        "proofs": evidence::explain(project, &disables).unwrap(),
        "queues": board::load(project, None).unwrap().disables,
        "watch": watch::rows(project, None).unwrap(),
    })
}
