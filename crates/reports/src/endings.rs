//! The lines by which a sanitizer, a shell, a launcher or the loader tells how a program ended.

use unskip_model::{Outcome, pattern};

use crate::exit_outcome;

const SANITIZER_REPORT: &str = concat!(
    r"(?:ERROR|WARNING|SUMMARY|FATAL): [A-Za-z]+Sanitizer: |Sanitizer:DEADLYSIGNAL|",
    r":[0-9]+: runtime error: |== ERROR SUMMARY: [1-9]"
);
/// What a runtime prints before it aborts the program.
const LAST_WORDS: &str = concat!(
    r"Memory access fault by GPU|HW Exception by GPU|^terminate called |Fatal Python error: |",
    r"Windows fatal exception: |^double free or corruption|^corrupted (?:double|size)|",
    r"^(?:free|malloc|malloc_consolidate|realloc|munmap_chunk)\(\): (?:invalid|corrupted|double|una)|",
    r"^\*\*\* (?:stack smashing|buffer overflow) detected"
);
/// From a shell, make, Slurm or a sanitizer.
const DEATH_NOTICE: &str = concat!(
    r"(?:^|: (?:line [0-9]+: +)?[0-9]+ |^==[0-9]+==|: tasks? [0-9,-]+: |\*\*\* \[[[:print:]]*\] )",
    "(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|",
    r"Killed|Terminated|Trace/breakpoint trap|Abort trap|Bad system call|ABORTING)",
    r"(?:$|  |: [0-9]+(?:$| )| \(core dumped\))"
);
const DEATH_BY_LAUNCHER: &str = concat!(
    r"(?:exited on|[Tt]erminated (?:by|with)|[Kk]illed by) signal:? (?:[1-9]|SIG)|",
    r"died with <Signals\.|the monitored command dumped core|\*\*\* Process received signal|",
    r"BAD TERMINATION OF ONE OF|uncaught target signal|^zsh: (?:segmentation fault|abort|bus error|killed|illegal)"
);
const EXIT_CODE: &str = concat!(
    r"(?i-u:(?:\b(?:exit(?:ed with)?|return(?:ed)?)[ _]?(?:code|status)(?: was| is)?[ :=]+|",
    r"\bexited with |\*\*\* \[[[:print:]]*\] Error )(0x[0-9a-f]+|-?[0-9]+)\b)"
);
/// Open MPI gives the code only some lines later.
const RANK_FAILED: &str = "terminated normally, but";
const LOADER_ERROR: &str = concat!(
    r": error while loading shared libraries|: symbol lookup error|^Error loading shared library|",
    r"' not found \(required by|Library not loaded: |:import_dll Library |",
    r"execution cannot proceed because|\.dll was not found"
);
const IMPORT_ERROR: &str =
    r"(?:Import|OS)Error: .*(?:cannot open shared object file|DLL load failed)";

/// A pattern for every line that this module knows, so that one search rules out all others.
pub(crate) fn any() -> String {
    let faults = [SANITIZER_REPORT, LAST_WORDS, DEATH_NOTICE, DEATH_BY_LAUNCHER].join("|");
    [&faults, EXIT_CODE, RANK_FAILED, LOADER_ERROR, IMPORT_ERROR].join("|")
}

pub(crate) fn tells_of_end(line: &str) -> bool {
    pattern!(&any()).is_match(line)
}

/// A sanitizer's report is a failure and a death by signal is a crash, whatever the tests said.
pub(crate) fn fault(line: &str) -> Option<Outcome> {
    if is_death(line) || pattern!(LAST_WORDS).is_match(line) {
        return Some(Outcome::Crash);
    }
    pattern!(SANITIZER_REPORT).is_match(line).then_some(Outcome::Fail)
}

/// Whether the line says that the program was ended by a signal, and so prints no more.
pub(crate) fn is_death(line: &str) -> bool {
    death_notice(line).is_some() || pattern!(DEATH_BY_LAUNCHER).is_match(line)
}

/// The cause in the line that is printed when a program dies.
pub(crate) fn death_notice(line: &str) -> Option<&str> {
    let notice = pattern!(DEATH_NOTICE);
    notice.is_match(line).then(|| Some(notice.captures(line)?.get(1)?.as_str()))?
}

/// The exit code that a wrapper, a launcher or a CI system reports, unless it is 0.
pub(crate) fn exit_code(line: &str) -> Option<i64> {
    if line.contains(RANK_FAILED) {
        return Some(1);
    }
    let notice = pattern!(EXIT_CODE);
    let code = notice.is_match(line).then(|| notice.captures(line))??[1].to_lowercase();
    let code = code.strip_prefix("0x").map_or(code.parse(), |hex| i64::from_str_radix(hex, 16));
    code.ok().filter(|code| *code != 0)
}

/// Whether the line says that a library is missing or does not fit, so that a program cannot start.
pub(crate) fn is_loader_error(line: &str) -> bool {
    pattern!(LOADER_ERROR).is_match(line) || ends_unstarted(line)
}

/// Such a line also shows that this ended the test, and not only some helper of it.
pub(crate) fn ends_unstarted(line: &str) -> bool {
    pattern!(IMPORT_ERROR).is_match(line)
        || exit_code(line).is_some_and(|code| exit_outcome(code) == Outcome::NotRun)
}
