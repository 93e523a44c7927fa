//! Replays real test histories through the rules, and checks each verdict against what came next.

#![allow(clippy::print_stdout)]

mod history;
mod lists;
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
    history::HORIZON,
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
    print_ranking(&lists);
    Ok(())
}

fn print_states(lists: &[Vec<Row>]) {
    let mut states = BTreeMap::<_, Share>::new();
    for Row { verdict, will_fail, .. } in lists.iter().flatten() {
        let stopped = verdict.finding.stopped.is_some();
        states.entry((stopped, verdict.state)).or_default().add(*will_fail);
    }
    println!("\n| State | Fails in its next {HORIZON} runs |\n|---|--:|");
    for ((stopped, state), share) in states {
        println!("| {} | {share} |", if stopped { "no longer run" } else { state.as_str() });
    }
}

fn print_ranking(lists: &[Vec<Row>]) {
    println!("\n| Order | AUC: all that have failed | Those that pass now |\n|---|--:|--:|");
    for (name, order) in ORDERS {
        let auc = |only_passing: bool| {
            let fits = |row: &&Row| {
                row.verdict.failures > 0 && !(only_passing && row.window.ends_with(&[true]))
            };
            let mut pairs = Pairs::default();
            for list in lists {
                pairs.add(&Vec::from_iter(list.iter().filter(fits)), |row| row.will_fail, order);
            }
            pairs.auc().map_or_else(|| "none".to_owned(), |auc| format!("{auc:.3}"))
        };
        println!("| {name} | {} | {} |", auc(false), auc(true));
    }
    println!();
}

#[derive(Default)]
struct Share {
    hits: u32,
    all: u32,
}

impl Share {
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
