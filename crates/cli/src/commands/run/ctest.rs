//! The flags for a CTest folder, which `run`, `diagnose` and `bisect` take in place of `--bin`.

use std::path::PathBuf;

use clap::Args;
use unskip_engine::{actions::local_run::Source, project::settings::LabSettings};

#[derive(Args)]
pub struct Ctest {
    /// A CTest folder, whose tests run with their own commands and properties
    #[arg(long, value_name = "DIR", group = "source")]
    ctest_dir: Option<PathBuf>,
    /// The configuration of a multi-configuration CTest folder, such as Release
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    ctest_config: Option<String>,
}

impl Ctest {
    /// With no path given, the tests are those of the lab's build.
    pub fn source(&self, bin: &[PathBuf], lab: Option<&LabSettings>) -> Source {
        let mut source = match (&self.ctest_dir, lab) {
            (Some(dir), _) => Source::Ctest { dir: dir.clone(), configuration: None },
            (None, Some(lab)) if bin.is_empty() => lab.source(),
            (None, _) => Source::Binaries { paths: bin.to_vec() },
        };
        if let Source::Ctest { configuration, .. } = &mut source {
            configuration.clone_from(&self.ctest_config);
        }
        source
    }
}
