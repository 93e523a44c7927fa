//! The lines by which a sanitizer, a shell, a launcher or the loader tells how a program ended.

use unskip_model::Outcome;

use crate::{exit_outcome, text::pattern};

/// A sanitizer's report is a failure and a death by signal is a crash, whatever the tests said.
pub(crate) fn fault(line: &str) -> Option<Outcome> {
    let report = pattern!(concat!(
        r"(?:ERROR|WARNING|SUMMARY|FATAL): [A-Za-z]+Sanitizer: |Sanitizer:DEADLYSIGNAL|",
        r":[0-9]+: runtime error: |== ERROR SUMMARY: [1-9]"
    ));
    let last_words = pattern!(concat!(
        r"^(?:Memory access fault by GPU|HW Exception by GPU|terminate called |Fatal Python error: |",
        r"Windows fatal exception: |double free or corruption|free\(\): )"
    ));
    if is_death(line) || last_words.is_match(line) {
        return Some(Outcome::Crash);
    }
    report.is_match(line).then_some(Outcome::Fail)
}

/// Whether the line says that the program was ended by a signal, and so prints no more.
pub(crate) fn is_death(line: &str) -> bool {
    let by_launcher = pattern!(concat!(
        r"(?:exited on|[Tt]erminated (?:by|with)|[Kk]illed by) signal:? (?:[1-9]|SIG)|",
        r"died with <Signals\.|the monitored command dumped core|\*\*\* Process received signal|",
        r"BAD TERMINATION OF ONE OF|^zsh: (?:segmentation fault|abort|bus error|killed|illegal)"
    ));
    death_notice(line).is_some() || by_launcher.is_match(line)
}

/// The cause in the line that a shell, make, Slurm or a sanitizer prints when a program dies.
pub(crate) fn death_notice(line: &str) -> Option<&str> {
    let notice = pattern!(concat!(
        r"(?:^|: (?:line [0-9]+: +)?[0-9]+ |^==[0-9]+==|: tasks? [0-9,-]+: |\*\*\* \[.*\] )",
        "(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|",
        r"Killed|Terminated|Trace/breakpoint trap|Abort trap|Bad system call|ABORTING)",
        r"(?:$|  |: [0-9]+(?:$| )| \(core dumped\))"
    ));
    notice.is_match(line).then(|| Some(notice.captures(line)?.get(1)?.as_str()))?
}

/// The exit code that a wrapper, a launcher or a CI system reports, unless it is 0.
pub(crate) fn exit_code(line: &str) -> Option<i64> {
    let notice = pattern!(concat!(
        r"(?i-u)(?:\b(?:exit(?:ed with)?|return(?:ed)?)[ _]?(?:code|status)(?: was| is)?[ :=]+|",
        r"\bexited with |\*\*\* \[[[:print:]]*\] Error )(0x[0-9a-f]+|-?[0-9]+)\b"
    ));
    if line.contains("terminated normally, but") {
        return Some(1);
    }
    let code = notice.is_match(line).then(|| notice.captures(line))??[1].to_lowercase();
    let code = code.strip_prefix("0x").map_or(code.parse(), |hex| i64::from_str_radix(hex, 16));
    code.ok().filter(|code| *code != 0)
}

/// Whether the line says that a library is missing or does not fit, so that a program cannot start.
pub(crate) fn is_loader_error(line: &str) -> bool {
    let message = pattern!(concat!(
        r": error while loading shared libraries|: symbol lookup error|^Error loading shared library|",
        r": version `[^']+' not found \(required by|Library not loaded: |:import_dll Library |",
        r"execution cannot proceed because|\.dll was not found"
    ));
    message.is_match(line) || ends_unstarted(line)
}

/// Such a line also shows that this ended the test, and not only some helper of it.
pub(crate) fn ends_unstarted(line: &str) -> bool {
    pattern!(r"(?:Import|OS)Error: .*(?:cannot open shared object file|DLL load failed)")
        .is_match(line)
        || exit_code(line).is_some_and(|code| exit_outcome(code) == Outcome::NotRun)
}
