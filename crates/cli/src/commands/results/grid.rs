use std::cmp::Reverse;

use clap::Args;
use serde::Serialize;
use unskip_engine::{
    Error, Result,
    views::results::{self, DisableOffer, GridCell, GridJob, Mark, TestRow},
};
use unskip_model::TestName;

use super::lane_name;
use crate::{
    output::{self, BOLD, DIM},
    session::Session,
};

/// Show one test's results by lane and commit, and its latest failures
#[derive(Args)]
pub struct Grid {
    /// A test, or a template's case for all of its instances
    test: TestName,
    /// How many failures to quote
    #[arg(long, value_name = "N", default_value_t = 3)]
    failures: usize,
}

#[derive(Serialize)]
struct Report {
    states: Vec<TestRow>,
    grid: results::Grid,
    offer: Option<DisableOffer>,
}

impl Grid {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = super::fresh_project(session)?;
        let states = results::lane_states(&project, &self.test)?;
        if states.is_empty() {
            return Err(Error::input(format!(
                "{} has no results on {}",
                self.test,
                project.branch()
            ))
            .with_hint("`unskip tests --text PART` finds a test by part of its name."));
        }
        let grid = results::grid(&project, &self.test)?;
        let offer = results::disable_offer(&project, project.branch(), &self.test)?;
        session.report_one(&Report { states, grid, offer }, |report| {
            super::states::print_table(&report.states);
            print_grid(&report.grid);
            latest_failures(&report.grid).into_iter().take(self.failures).for_each(print_failure);
            report.offer.iter().for_each(print_offer);
        });
        Ok(())
    }
}

fn print_grid(grid: &results::Grid) {
    let (Some(first), Some(last)) = (grid.columns.first(), grid.columns.last()) else { return };
    let letter = |cell: &GridCell| match cell.mark {
        Some(mark) => mark.letter(),
        None if cell.jobs.is_empty() => ' ',
        None => 's',
    };
    let width = grid.lanes.iter().map(|row| row.lane.to_string().len()).max().unwrap_or(0);
    output::line(format_args!(
        "\n{BOLD}By commit, {} to {}{BOLD:#}",
        first.at.date(),
        last.at.date()
    ));
    for row in &grid.lanes {
        let cells: String = row.cells.iter().map(letter).collect();
        output::line(format_args!("{:width$}  {}", row.lane.to_string(), cells.trim_end()));
    }
    output::line(format_args!(
        "{DIM}. passed   F failed   m both   ~ set aside   s did not run{DIM:#}"
    ));
}

fn latest_failures(grid: &results::Grid) -> Vec<&GridJob> {
    let on_branch = grid.lanes.iter().flat_map(|row| &row.cells).flat_map(|cell| &cell.jobs);
    let mut failures: Vec<&GridJob> = on_branch.chain(&grid.pull_requests).collect();
    failures.retain(|job| job.mark.is_some_and(|mark| mark != Mark::Pass));
    failures.sort_by_key(|it| (it.job.pull_request.is_some(), Reverse(it.job.started_at)));
    failures
}

fn print_failure(GridJob { job, set_aside, attempts, .. }: &GridJob) {
    let mut facts = vec![job.started_at.to_string(), lane_name(job)];
    facts.extend(job.commit.as_ref().map(|commit| commit.short().to_owned()));
    facts.extend(job.pull_request.map(|number| format!("pull request {number}")));
    facts.extend(job.runner.clone());
    facts.extend(attempts.first().map(|attempt| attempt.outcome.to_string()));
    output::line(format_args!("\n{BOLD}{}{BOLD:#}\njob {}", facts.join(", "), job.key));
    job.url.iter().for_each(output::line);
    if let Some(why) = set_aside {
        output::line(format_args!("Set aside because {why}."));
    }
    if let Some(failure) = attempts.iter().find_map(|attempt| attempt.failure.as_ref()) {
        failure.excerpt.lines().for_each(|line| output::line(format_args!("    {line}")));
    }
}

fn print_offer(DisableOffer { test, targets, reason }: &DisableOffer) {
    let targets: String =
        targets.iter().map(|target| format!(" --target {}", quoted(target))).collect();
    output::line(format_args!(
        "\n{BOLD}To disable it where it fails{BOLD:#} (leave out --pr to see the diff):\n\
         unskip disable{targets} --reason {} --pr -- {}",
        quoted(reason),
        quoted(test)
    ));
}

/// As one word of a POSIX shell.
fn quoted(text: &str) -> String {
    if text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./:".contains(letter)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
