use clap::Args;
use unskip_engine::{
    Result,
    views::results::simulation::{self, Score, Truth},
};

use crate::{output, session::Session};

/// Score this project's rules for "flaky" on invented histories whose causes are known
#[derive(Args)]
pub struct Simulate {
    /// The first seed
    #[arg(long, default_value_t = 5000)]
    seed: u32,
    /// How many histories, each of 2,000 tests and 100 jobs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=5000))]
    histories: u16,
    /// Run each failing test once more
    #[arg(long)]
    retry: bool,
}

impl Simulate {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = session.project()?;
        let first = u64::from(self.seed);
        let seeds = first..first + u64::from(self.histories);
        let scores = simulation::simulate(&project.settings().rules.states, seeds, self.retry);
        session.report(&scores, |scores| {
            let header = ["called flaky", "tests", "unskip", "flip count", "pass on retry"];
            output::table(header, scores.iter().map(cells));
        });
        Ok(())
    }
}

fn cells(score: &Score) -> [String; 5] {
    let truth = match score.truth {
        Truth::FlakesAt20Percent => "20% flakes",
        Truth::FlakesAt5Percent => "5% flakes",
        Truth::Healthy => "Healthy",
        Truth::RegressedThenMended => "Regressed, then mended",
        Truth::Broken => "Broken",
    };
    let [unskip, flip_count, pass_on_retry] = [score.unskip, score.flip_count, score.pass_on_retry]
        .map(|called| format!("{:.2}%", 100.0 * f64::from(called) / f64::from(score.tests)));
    [truth.to_owned(), score.tests.to_string(), unskip, flip_count, pass_on_retry]
}
