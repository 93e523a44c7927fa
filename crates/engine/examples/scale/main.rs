//! Builds a seeded project through the real path for results, and times what users wait for.
//!
//! `cargo run --release -p unskip-engine --example scale -- DIR MILLIONS_OF_ATTEMPTS [SHARDS]`
//!
//! The project stays in `DIR`, for `unskip -C DIR/checkout --db DIR/unskip.db`.

#![allow(clippy::print_stdout)]

mod history;

use std::{
    error::Error,
    fs,
    path::Path,
    time::{Duration, Instant},
};

use unskip_engine::{
    Environment, OpenOptions, Project, Task, board,
    results::{self, TestFilter},
};
use unskip_model::State;

use crate::history::{History, YEAR_END};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The newest rounds arrive a job at a time, as in a sync. There are at least 24 jobs in them.
const TIMED_ROUNDS: usize = 2;
const REPEATS: usize = 20;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (dir, millions, shards) = match &arguments[..] {
        [dir, millions] => (Path::new(dir), millions.parse::<usize>()?, 4),
        [dir, millions, shards] => (Path::new(dir), millions.parse()?, shards.parse()?),
        _ => return Err("usage: scale DIR MILLIONS_OF_ATTEMPTS [SHARDS]".into()),
    };
    fs::create_dir(dir).map_err(|error| format!("cannot make {}: {error}", dir.display()))?;
    let checkout = dir.join("checkout");
    fs::create_dir(&checkout)?;
    let history = History::create(&checkout, millions * 1_000_000, shards)?;
    let options = OpenOptions {
        dir: checkout,
        database: Some(dir.join("unskip.db")),
        offline: true,
        config: None,
    };
    let project = Project::open(&options, Environment::isolated(dir).at(YEAR_END))?;

    backfill(&project, &history)?;
    println!("{:<32}{:>10}{:>10}", "milliseconds", "median", "95th");
    add_jobs(&project, &history)?;
    query(&project, &history)?;
    drop(project);
    println!("database: {:.0} MB", fs::metadata(dir.join("unskip.db"))?.len() as f64 / 1e6);
    print_peak_memory()
}

/// Newest first, as a first sync brings them.
fn backfill(project: &Project, history: &History) -> Result<()> {
    let (mut jobs, mut attempts, mut failures, mut spent) = (0, 0, 0, Duration::ZERO);
    for (job, its_attempts) in
        (0..history.rounds - TIMED_ROUNDS).rev().flat_map(|round| history.jobs(round))
    {
        spent += time(|| results::record(project, &job, &its_attempts))?;
        jobs += 1;
        attempts += its_attempts.len();
        failures += its_attempts.iter().filter(|attempt| attempt.outcome.is_failure()).count();
    }
    println!("stored {attempts} attempts ({failures} failures) in {jobs} jobs: {spent:.1?}");
    println!("first states: {:.1?}", time(|| results::settle(project, &Task::silent()))?);
    Ok(())
}

fn add_jobs(project: &Project, history: &History) -> Result<()> {
    let jobs =
        (history.rounds - TIMED_ROUNDS..history.rounds).flat_map(|round| history.jobs(round));
    let times = jobs.map(|(job, attempts)| {
        time(|| {
            results::record(project, &job, &attempts)?;
            results::settle(project, &Task::silent())
        })
    });
    report("add a job, states included", times)
}

fn query(project: &Project, history: &History) -> Result<()> {
    // Every other one is disabled, so that its results lie months back.
    let test = |repeat: usize| {
        history.name(if repeat.is_multiple_of(2) { repeat * 19 } else { repeat * 450 })
    };
    let states = vec![State::Regressed, State::Broken, State::Flaky];
    let troubled = TestFilter { states, ..TestFilter::default() };
    unskip_engine::history::refresh(project, &Task::silent())?;
    repeat("list", |_| board::load(project, None))?;
    repeat("show", |at| board::detail(project, test(at), None))?;
    repeat("regressed, broken and flaky", |_| results::tests(project, &troubled))?;
    repeat("one test's states", |at| results::lane_states(project, test(at)))?;
    repeat("one test's grid", |at| results::grid(project, test(at)))?;
    repeat("failure groups", |_| results::failure_groups(project, None, 50))?;
    repeat("set-aside failures", |_| results::set_aside(project, 50))?;
    repeat("every test on every target", |_| results::tests(project, &TestFilter::default()))
}

fn repeat<T>(name: &str, work: impl Fn(usize) -> unskip_engine::Result<T>) -> Result<()> {
    report(name, (0..REPEATS).map(|repeat| time(|| work(repeat))))
}

fn time<T>(work: impl FnOnce() -> unskip_engine::Result<T>) -> Result<Duration> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed())
}

fn report(name: &str, times: impl Iterator<Item = Result<Duration>>) -> Result<()> {
    let mut times = times.collect::<Result<Vec<_>>>()?;
    times.sort();
    let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
    println!("{name:<32}{:>10.1}{:>10.1}", at(50), at(95));
    Ok(())
}

/// It covers everything above, so no one step needed more.
#[cfg(target_os = "linux")]
fn print_peak_memory() -> Result<()> {
    use nix::sys::resource::{UsageWho, getrusage};
    println!("peak memory: {} MiB", getrusage(UsageWho::RUSAGE_SELF)?.max_rss() / 1024);
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn print_peak_memory() -> Result<()> {
    println!("peak memory is measured on Linux only");
    Ok(())
}
