//! The one place where git is started.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use crate::{Error, Result};

/// Git in `dir`, speaking English and never waiting at a prompt.
pub(crate) fn git(dir: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(dir).env("LC_ALL", "C").env("GIT_TERMINAL_PROMPT", "0");
    command.stdin(Stdio::null());
    command
}

/// What git prints, less the final line end.
pub(crate) fn output(dir: &Path, args: &[&str]) -> Result<String> {
    let output = git(dir).args(args).output().map_err(Error::Start)?;
    if !output.status.success() {
        return Err(Error::Failed {
            command: args.first().copied().unwrap_or_default().to_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        });
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
