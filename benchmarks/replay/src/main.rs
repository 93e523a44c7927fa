//! Replays real test histories through the rules, and checks each verdict against what came next.

#![allow(clippy::print_stdout)]

mod history;
mod lists;
mod patterns;
mod proofs;
mod ranking;

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fmt, fs,
    path::{Path, PathBuf},
};

use clap::Parser;
use unskip_triage::states::StateRules;

use crate::{
    history::{HORIZON, Lane, Outcome},
    lists::Row,
    ranking::{ORDERS, Pairs},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Replays real test histories through Unskip's default rules.
#[derive(Parser)]
struct Arguments {
    /// Files with the columns test, system, time, outcome and, if known, cycle
    /// [default: every $UNSKIP_CORPUS/histories/*.csv.gz]
    #[arg(value_name = "FILE.csv.gz")]
    files: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { files } = Arguments::parse();
    for file in if files.is_empty() { corpus()? } else { files } {
        replay(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(())
}

fn corpus() -> Result<Vec<PathBuf>> {
    let corpus = env::var_os("UNSKIP_CORPUS").ok_or("name a history, or set UNSKIP_CORPUS")?;
    let entries = fs::read_dir(Path::new(&corpus).join("histories"))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.to_string_lossy().ends_with(".csv.gz"));
    files.sort();
    if files.is_empty() { Err("the corpus holds no history".into()) } else { Ok(files) }
}

fn replay(file: &Path) -> Result<()> {
    let rules = StateRules::default();
    let lanes = history::read(file, &rules)?;
    let lists: Vec<_> = lanes.iter().flat_map(|lane| lists::lists(lane, &rules)).collect();
    let jobs: usize = lanes.iter().map(|lane| lane.jobs.len()).sum();
    println!("## {}: {jobs} jobs, {} lists", file.display(), lists.len());
    print_states(&lists);
    print_patterns(&lists);
    print_ranking(&lists);
    print_proofs(&lanes);
    Ok(())
}

fn print_states(lists: &[Vec<Row>]) {
    let mut states = BTreeMap::<_, Share>::new();
    for row in lists.iter().flatten() {
        let Some(will_fail) = row.will_fail else { continue };
        let key = (row.verdict.finding.stopped.is_some(), row.verdict.state, row.label());
        states.entry(key).or_default().add(will_fail);
    }
    println!("\n| State | Fails in its next {HORIZON} runs |\n|---|--:|");
    for ((.., label), share) in states {
        println!("| {label} | {share} |");
    }
}

fn print_patterns(lists: &[Vec<Row>]) {
    println!("\n| History | Its states | Fails in its next {HORIZON} runs |\n|---|---|--:|");
    for (name, fits) in patterns::PATTERNS {
        let rows = || lists.iter().flatten().filter(|row| fits(row));
        let mut labels = BTreeMap::<_, u32>::new();
        rows().for_each(|row| *labels.entry(row.label()).or_default() += 1);
        let labels = Vec::from_iter(labels.iter().map(|(label, rows)| format!("{rows} {label}")));
        let failing = Share::of(rows().filter_map(|row| row.will_fail));
        println!("| {name} | {} | {failing} |", labels.join(", "));
    }
}

fn print_ranking(lists: &[Vec<Row>]) {
    println!("\n| Order | AUC: all that have failed | Those that pass now |\n|---|--:|--:|");
    for (name, order) in ORDERS {
        let auc = |only_passing: bool| {
            let fits = |row: &&Row| {
                row.will_fail.is_some()
                    && row.verdict.failures > 0
                    && !(only_passing && row.window.ends_with(&[true]))
            };
            let mut pairs = Pairs::default();
            for list in lists {
                pairs.add(
                    &Vec::from_iter(list.iter().filter(fits)),
                    |row| row.will_fail == Some(true),
                    order,
                );
            }
            pairs.auc().map_or_else(|| "none".to_owned(), |auc| format!("{auc:.3}"))
        };
        println!("| {name} | {} | {} |", auc(false), auc(true));
    }
}

fn print_proofs(lanes: &[Lane]) {
    let later = "Fails 5 of its next 100 | And at 3 separate times";
    println!("\n| Rule | Proofs | Fails in its next {HORIZON} runs | {later} |");
    println!("|---|--:|--:|--:|--:|");
    for (name, rule) in proofs::RULES {
        let futures =
            Vec::from_iter(lanes.iter().flat_map(|lane| proofs::after_proofs(lane, rule)));
        let share = |runs: usize, failures: usize, times: usize| {
            let fails = |next: &[Outcome]| {
                let spells = next.chunk_by(|one, other| one.failed == other.failed);
                next.iter().filter(|it| it.failed).count() >= failures
                    && spells.filter(|spell| spell[0].failed).count() >= times
            };
            Share::of(futures.iter().filter_map(|future| future.get(..runs)).map(fails))
        };
        let (soon, often, flakes) = (share(HORIZON, 1, 1), share(100, 5, 1), share(100, 5, 3));
        println!("| {name} | {} | {soon} | {often} | {flakes} |", futures.len());
    }
    println!();
}

#[derive(Default)]
struct Share {
    hits: u32,
    all: u32,
}

impl Share {
    fn of(hits: impl Iterator<Item = bool>) -> Self {
        let mut share = Self::default();
        hits.for_each(|hit| share.add(hit));
        share
    }

    fn add(&mut self, hit: bool) {
        self.hits += u32::from(hit);
        self.all += 1;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { hits, all: all @ ..50 } => write!(f, "{hits} of {all}"),
            Self { hits, all } => {
                write!(f, "{:.1}% of {all}", 100.0 * f64::from(hits) / f64::from(all))
            }
        }
    }
}
