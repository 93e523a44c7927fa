//! What exit codes and CTest's words for them mean.

use unskip_model::Outcome;

/// Windows ends a program with these before its first instruction: a DLL is missing, lacks an
/// entry point, is built for another machine or fails to initialise.
const WINDOWS_LOADER_ERRORS: [u32; 4] = [0xc000_0135, 0xc000_0139, 0xc000_007b, 0xc000_0142];
/// SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL and SIGSEGV, as a shell reports them.
const SHELL_SIGNAL_CODES: [i64; 7] = [132, 133, 134, 135, 136, 137, 139];

/// What an exit code says by itself. A small negative code is a signal.
pub fn exit_outcome(code: i64) -> Outcome {
    // Windows status codes are printed both signed and unsigned.
    let status = code as u32;
    match code {
        0 => Outcome::Pass,
        _ if WINDOWS_LOADER_ERRORS.contains(&status) => Outcome::NotRun,
        _ if status >= 0x8000_0000 || SHELL_SIGNAL_CODES.contains(&code) => Outcome::Crash,
        _ => Outcome::Fail,
    }
}

/// The outcome of a failed test, from the cause that CTest gives: `SEGFAULT`, `Exit code 0x…`.
pub(crate) fn ctest_cause(cause: &str) -> Outcome {
    const CRASHES: [&str; 9] = [
        "SEGFAULT",
        "ILLEGAL",
        "INTERRUPT",
        "NUMERICAL",
        "OTHER_FAULT",
        "Subprocess ",
        "Child ",
        "Bus error",
        "SIG",
    ];
    if let Some(code) = cause.strip_prefix("Exit code 0x") {
        let code = code.get(..8).and_then(|code| i64::from_str_radix(code, 16).ok());
        let never_started = code.map(exit_outcome) == Some(Outcome::NotRun);
        return if never_started { Outcome::NotRun } else { Outcome::Crash };
    }
    match cause.trim() {
        "Timeout" => Outcome::Timeout,
        "BAD_COMMAND" | "Not Run" | "Failed to start" => Outcome::NotRun,
        cause if CRASHES.iter().any(|crash| cause.starts_with(crash)) => Outcome::Crash,
        _ => Outcome::Fail,
    }
}

/// The outcome of a test that CTest's XML calls not run, from the reason that it gives.
pub(crate) fn ctest_not_run(reason: &str) -> Outcome {
    if reason.starts_with("SKIP_") { Outcome::Skip } else { Outcome::NotRun }
}

/// How a failed lit test ended, from the lines that open its output.
pub(crate) fn lit_outcome(heading: &str) -> Option<Outcome> {
    if heading.trim_start().starts_with("Test has no 'RUN:' line") {
        return Some(Outcome::NotRun);
    }
    let mut lines = heading.lines().skip_while(|line| !line.starts_with("Exit Code: "));
    let code = lines.next()?.strip_prefix("Exit Code: ")?.trim().parse().ok()?;
    Some(match exit_outcome(code) {
        _ if lines.next().is_some_and(|line| line.starts_with("Timeout: ")) => Outcome::Timeout,
        Outcome::Pass => Outcome::Xpass,
        outcome => outcome,
    })
}
