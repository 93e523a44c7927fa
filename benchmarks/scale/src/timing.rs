//! Times and peak memory, as a table.

use std::time::{Duration, Instant};

use crate::Result;

const REPEATS: usize = 40;

pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed())
}

pub fn heading(title: &str) {
    println!("{title:<40}{:>10}{:>10}", "median ms", "95th");
}

pub fn repeat<T, E: Into<Box<dyn std::error::Error>>>(
    name: &str,
    work: impl Fn(usize) -> std::result::Result<T, E>,
) -> Result<()> {
    report(name, (0..REPEATS).map(|repeat| time(|| work(repeat).map_err(Into::into))))
}

pub fn report(name: &str, times: impl Iterator<Item = Result<Duration>>) -> Result<()> {
    let mut times = times.collect::<Result<Vec<_>>>()?;
    times.sort();
    let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
    println!("  {name:<38}{:>10.1}{:>10.1}", at(50), at(95));
    Ok(())
}

/// Each figure covers everything that ran, so no one step needed more.
#[cfg(target_os = "linux")]
pub fn print_peak_memory() -> Result<()> {
    use nix::sys::resource::{UsageWho, getrusage};
    let mib = |who| getrusage(who).map(|usage| usage.max_rss() / 1024);
    let (own, commands) = (mib(UsageWho::RUSAGE_SELF)?, mib(UsageWho::RUSAGE_CHILDREN)?);
    println!("peak memory: {own} MiB in this process, at most {commands} MiB in a command");
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn print_peak_memory() -> Result<()> {
    println!("peak memory is measured on Linux only");
    Ok(())
}
