//! The flags that say how `diagnose` and `bisect` run their test.

use std::{path::PathBuf, time::Duration};

use clap::Args;
use unskip_engine::{
    actions::local_run::{Request, RunOptions},
    project::settings::LabSettings,
};
use unskip_model::{Branch, CatalogId, Target, TestName};

use crate::commands::{
    assignment,
    run::{ctest::Ctest, prove::seconds_in},
};

#[derive(Args)]
pub struct Job {
    /// The test's name. A template's name stands for all its instances
    test: TestName,
    /// The catalog's target that the machine stands for
    #[arg(long)]
    target: Target,
    /// A Catch2 or GoogleTest program, a test file of pytest or lit, or a folder of any of these. Or
    /// the pytest, lit or Python to use. May be repeated
    #[arg(long, value_name = "PATH", group = "source")]
    bin: Vec<PathBuf>,
    #[command(flatten)]
    ctest: Ctest,
    /// An attempt that takes longer has hung
    ///
    /// By default, the test's usual limit. `diagnose` cuts that down to fit its budget.
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Use only these GPUs, counted from 0
    #[arg(long, value_name = "N", value_delimiter = ',')]
    gpu: Vec<usize>,
    /// Give the test, and a build, this variable. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    env: Vec<(String, String)>,
    /// The followed branch that the code is from [default: the catalog's]
    #[arg(long)]
    branch: Option<Branch>,
    /// The test program's catalog, where each program has its own
    #[arg(long, value_name = "ID")]
    catalog: Option<CatalogId>,
}

impl Job {
    pub fn options(self, lab: Option<&LabSettings>) -> RunOptions {
        let request = Request {
            timeout_seconds: self.timeout,
            gpus: self.gpu,
            variables: self.env.into_iter().collect(),
            ..Request::new(vec![self.test], self.target, self.ctest.source(&self.bin, lab))
        };
        let (branch, catalog) = (self.branch, self.catalog);
        RunOptions { request, branch, catalog, commit: None, evidence_file: None, quiet: true }
    }
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    match seconds_in(text)? {
        0 => Err("it must be above 0"),
        seconds => Ok(Duration::from_secs(seconds.into())),
    }
}
