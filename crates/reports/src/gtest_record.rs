//! What GoogleTest's XML and JSON reports have in common.

/// A failure's message as the console shows it, so that both give one signature.
pub(crate) fn failure_text(message: &str) -> String {
    let (place, rest) = message.split_once('\n').unwrap_or(("unknown file", message));
    format!("{place}: Failure\n{rest}\n")
}

/// When a global set-up fails or skips, GoogleTest runs nothing and still reports every test as
/// completed. Only the start time, the epoch in the machine's time zone, gives that away.
pub(crate) fn never_started(timestamp: &str) -> bool {
    timestamp.starts_with("1970-01-01") || timestamp.starts_with("1969-12-31")
}

pub(crate) const NEVER_STARTED: &str = "GoogleTest never started it";
