//! The log file. Nothing that is logged holds a secret.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, prelude::*};
use unskip_secrets::scrub;

use crate::Environment;

const MAX_BYTES: u64 = 4 << 20;
const OLD: &str = "old.log";

pub fn log_file(env: &Environment) -> PathBuf {
    env.data_dir().join("unskip.log")
}

/// Logs at the level that `UNSKIP_LOG` names, `info` by default. Work goes on if there can be no log.
pub fn start_log(env: &Environment) {
    let path = log_file(env);
    // Opened for each line, so that a command with nothing to log leaves nothing behind.
    let writer = move || -> Box<dyn Write> {
        match open(&path) {
            Ok(file) => Box::new(Scrubbing(file)),
            Err(_) => Box::new(io::sink()),
        }
    };
    let level = env.variable("UNSKIP_LOG").and_then(|level| level.parse().ok());
    // Only our own crates: an HTTP library's log could hold a signed address.
    let ours = Targets::new().with_target("unskip", level.unwrap_or(LevelFilter::INFO));
    let to_file = tracing_subscriber::fmt::layer().with_ansi(false).log_internal_errors(false);
    let _ = tracing_subscriber::registry().with(to_file.with_writer(writer)).with(ours).try_init();
}

/// It is given one whole entry at a time.
struct Scrubbing(File);

impl Write for Scrubbing {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.0.write_all(scrub(&String::from_utf8_lossy(entry)).as_bytes()).map(|()| entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Scrubs what an older release logged.
pub(crate) fn scrub_logs(env: &Environment) -> io::Result<()> {
    for path in [log_file(env).with_extension(OLD), log_file(env)] {
        if let Ok(text) = fs::read_to_string(&path)
            && let Cow::Owned(text) = scrub(&text)
        {
            fs::write(path, text)?;
        }
    }
    Ok(())
}

pub(crate) fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_BYTES) {
        fs::rename(path, path.with_extension(OLD))?;
    }
    File::options().create(true).append(true).open(path)
}
