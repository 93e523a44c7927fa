//! `unskip ticket import`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use unskip_engine::{
    Result,
    sources::tickets::{self, CsvOptions, DateOrder},
};
use unskip_model::wording::count;

use crate::{output, session::Session};

/// Read tickets from Jira's CSV export, for a site that cannot be reached
#[derive(Args)]
pub struct Import {
    /// The CSV file that Jira exported
    file: PathBuf,
    /// How to read 01/02/2026, if no other date in the file shows it
    #[arg(long)]
    date_order: Option<Order>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    DayFirst,
    MonthFirst,
}

impl Import {
    pub fn run(self, session: &Session) -> Result<()> {
        let project = &session.fresh_project()?;
        let date_order = self.date_order.map(|order| match order {
            Order::DayFirst => DateOrder::DayFirst,
            Order::MonthFirst => DateOrder::MonthFirst,
        });
        let report =
            tickets::import_csv(project, &self.file, &CsvOptions { date_order }, &session.task)?;
        report.warnings.iter().for_each(|warning| output::warning(warning));
        session.report_one(&report, |report| {
            output::line(format_args!("Imported {}.", count(report.imported.len(), "ticket")));
            if !report.outdated.is_empty() {
                let outdated = count(report.outdated.len(), "ticket");
                output::line(format_args!(
                    "Left out {outdated} of which a newer version is stored."
                ));
            }
        });
        Ok(())
    }
}
