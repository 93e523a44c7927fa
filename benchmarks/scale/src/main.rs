//! Builds a seeded project through the real path for results, and times what users wait for.

#![allow(clippy::print_stdout)]

mod history;
mod timing;

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use clap::Parser;
use unskip_engine::{
    Environment, OpenOptions, Project, Task, evidence,
    sources::{ci, ingest, summaries},
    views::{
        board,
        results::{self, TestFilter},
        review::{self, ReviewRequest},
        watch,
    },
};
use unskip_model::{State, TestName};

use crate::{
    history::{History, YEAR_END},
    timing::{heading, repeat, report, time},
};

/// The window's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The newest rounds arrive a job at a time, as in a sync. There are at least 24 jobs in them.
const TIMED_ROUNDS: usize = 2;

/// Measures Unskip on a generated year of CI results. `unskip` must stand beside this program.
#[derive(Parser)]
struct Arguments {
    /// Where the project is made. One that is there already is only queried
    dir: PathBuf,
    /// Millions of attempts
    millions: usize,
    /// Jobs among which a lane's tests are dealt
    #[arg(long, default_value_t = 4)]
    shards: usize,
}

fn main() -> Result<()> {
    let Arguments { dir, millions, shards } = Arguments::parse();
    let (checkout, database) = (dir.join("checkout"), dir.join("unskip.db"));
    let history = if database.exists() {
        None
    } else {
        fs::create_dir_all(&checkout)?;
        Some(History::create(&checkout, millions * 1_000_000, shards)?)
    };
    let options = OpenOptions {
        dir: checkout,
        database: Some(database.clone()),
        offline: true,
        ..OpenOptions::default()
    };
    let project = unskip_engine::open(&options, Environment::isolated(&dir).at(YEAR_END))?;

    unskip_engine::sources::history::refresh(&project, &Task::silent())?;
    if let Some(history) = history {
        backfill(&project, &history)?;
        add_jobs(&project, &history)?;
    }
    query_as_the_window(&project)?;
    drop(project);
    run_commands(&dir)?;
    println!("database: {:.0} MB", fs::metadata(database)?.len() as f64 / 1e6);
    timing::print_peak_memory()
}

/// Newest first, as a first sync brings them.
fn backfill(project: &Project, history: &History) -> Result<()> {
    let (mut jobs, mut attempts, mut failures, mut spent) = (0, 0, 0, Duration::ZERO);
    let of_ci = (0..history.rounds - TIMED_ROUNDS).rev().flat_map(|round| history.jobs(round));
    for (job, its_attempts) in of_ci.chain(history.trials()) {
        spent += time(|| Ok(ingest::record(project, &job, &its_attempts)?))?;
        jobs += 1;
        attempts += its_attempts.len();
        failures += its_attempts.iter().filter(|attempt| attempt.outcome.is_failure()).count();
    }
    println!("stored {attempts} attempts ({failures} failures) in {jobs} jobs: {spent:.1?}");
    println!("first states: {:.1?}", time(|| Ok(summaries::settle(project, &Task::silent())?))?);
    Ok(())
}

/// Each is followed by a look at the views, whose snapshot the job has partly outdated.
fn add_jobs(project: &Project, history: &History) -> Result<()> {
    let look = || Ok((board::load(project, None)?, watch::rows(project, None)?));
    println!("first snapshot: {:.1?}", time(look)?);
    let (mut adding, mut boards, mut watches) = (Vec::new(), Vec::new(), Vec::new());
    for round in history.rounds - TIMED_ROUNDS..history.rounds {
        for (job, attempts) in history.jobs(round) {
            adding.push(time(|| {
                ingest::record(project, &job, &attempts)?;
                Ok(summaries::settle(project, &Task::silent())?)
            }));
            boards.push(time(|| Ok(board::load(project, None)?)));
            watches.push(time(|| Ok(watch::rows(project, None)?)));
        }
    }
    heading("Writing");
    report("add a job, states included", adding.into_iter())?;
    report("the board after it", boards.into_iter())?;
    report("the watch after it", watches.into_iter())
}

/// Every other one is disabled or was, so that its results lie up to a year back.
fn some_test(repeat: usize) -> TestName {
    history::name(if repeat.is_multiple_of(2) { repeat * 9 + 2 } else { repeat * 230 })
}

fn query_as_the_window(project: &Project) -> Result<()> {
    let in_states =
        |states: &[State]| TestFilter { states: states.into(), ..TestFilter::default() };
    let ailing = in_states(&[State::Regressed, State::Broken, State::Flaky]);
    let disables = unskip_engine::sources::history::disables(project, project.branch())?;
    let (silent, request) = (Task::silent(), ReviewRequest::default());

    heading("The window's queries");
    repeat("the board", |_| board::load(project, None))?;
    repeat("regressed, broken and flaky tests", |_| results::tests(project, &ailing))?;
    repeat("the watch", |_| watch::rows(project, None))?;
    repeat("one test's detail", |at| board::detail(project, &some_test(at), None))?;
    repeat("one test's grid", |at| results::grid(project, &some_test(at)))?;
    repeat("one disable's proof", |at| evidence::explain(project, &disables[at * 9..][..1]))?;
    repeat("the overview", |_| review::overview(project, None))?;
    repeat("the weekly review", |_| review::weekly(project, &request))?;
    repeat("failure groups", |_| results::failure_groups(project, None, 50))?;
    repeat("set-aside failures", |_| results::set_aside(project, 50))?;
    repeat("lanes", |_| ci::coverage(project, &silent))?;
    repeat("the worst 500 tests", |_| results::worst_tests(project, &TestFilter::default(), 500))
}

fn run_commands(dir: &Path) -> Result<()> {
    let program = env::current_exe()?.with_file_name("unskip");
    let run = |arguments: &[&str]| -> Result<()> {
        let output = (Command::new(&program).current_dir(dir))
            .args(["-C", "checkout", "--db", "unskip.db", "--offline"])
            .args(arguments)
            .envs([("UNSKIP_DATA_DIR", "data"), ("UNSKIP_NOW", &YEAR_END.to_string())])
            .output()
            .map_err(|error| format!("cannot run {}: {error}", program.display()))?;
        output.status.success().then_some(()).ok_or(String::from_utf8(output.stderr)?.into())
    };
    heading("Commands, from start to exit");
    repeat("list --json", |_| run(&["list", "--json"]))?;
    repeat("show", |at| run(&["show", &some_test(at)]))?;
    repeat("tests --state flaky --json", |_| run(&["tests", "--state", "flaky", "--json"]))?;
    repeat("review", |_| run(&["review"]))?;
    report("tests --json, of every test", [time(|| run(&["tests", "--json"]))].into_iter())
}
