//! A program that never got as far as its test.

use unskip_model::Outcome;
use unskip_reports::exit_outcome;

use crate::{
    helpers::CANNOT_START,
    loader::Lookup,
    transcript::{LineKind, Printed},
};

/// What kept a test from starting, in words.
pub(crate) enum StartProblem {
    /// Its program is missing, or a library of it. Other programs may still run.
    Program(String),
    /// A device or a fixture, which the other tests need too.
    Machine(String),
}

impl StartProblem {
    pub fn why(&self) -> &str {
        let (Self::Program(why) | Self::Machine(why)) = self;
        why
    }
}

/// Windows does not say which DLL it missed, so `missing_libraries` is asked then.
pub(crate) fn missing_infrastructure(
    code: i64,
    printed: &Printed,
    missing_libraries: impl FnOnce() -> Vec<Lookup>,
) -> Option<StartProblem> {
    if let Some((_, why)) =
        printed.line(LineKind::MissingModule).and_then(|it| it.split_once(CANNOT_START))
    {
        return Some(StartProblem::Program(unskip_secrets::scrub(why).into_owned()));
    }
    let launcher_said = printed.line(LineKind::MissingDll).filter(|_| code != 0);
    let loader_failed = exit_outcome(code) == Outcome::NotRun
        || launcher_said.is_some()
        || (code == 127 && printed.output.judge(Outcome::Fail) == Outcome::NotRun);
    let line = printed.line(LineKind::Infrastructure).or(launcher_said).map(str::to_owned);
    if !loader_failed {
        return line.map(StartProblem::Machine);
    }
    let said = || {
        let names: String = missing_libraries().iter().map(|it| format!(" {}", it.name)).collect();
        printed.output.failure(&format!("Missing DLL{names} ({})", describe_exit(code))).excerpt
    };
    Some(StartProblem::Program(line.unwrap_or_else(said)))
}

pub(crate) fn describe_exit(code: i64) -> String {
    match code {
        -64..0 => format!("ended by signal {}", -code),
        0..=255 => format!("exit code {code}"),
        _ => format!("exit code {:#x}", code as u32),
    }
}
