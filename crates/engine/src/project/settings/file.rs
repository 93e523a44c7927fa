//! Finding and reading the settings file.

use std::{
    fmt::Display,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_yaml::Value;
use unskip_git::Repository;

use super::{Settings, preset};
use crate::{Error, Result};

const FILE_NAME: &str = "unskip.yaml";
const MAX_BYTES: u64 = 256 * 1024;

pub(crate) struct SettingsFile {
    pub(super) path: PathBuf,
    /// What the file says, without the preset. Null if there is no file.
    pub(super) own: Value,
    /// Where the user's approval is kept. A file from outside the checkout needs none.
    pub(super) approval: Option<PathBuf>,
}

impl SettingsFile {
    /// The file that was given, else the checkout's, else the user's own for this project.
    pub(crate) fn find(root: &Path, given: Option<&Path>, data_dir: &Path) -> Result<Self> {
        let in_checkout = root.join(FILE_NAME);
        let (path, approval) = match given {
            Some(path) => (path.to_owned(), None),
            None if in_checkout.exists() => (in_checkout, Some(data_dir.join("trusted.txt"))),
            None => (data_dir.join(FILE_NAME), None),
        };
        let own = if given.is_some() || path.exists() {
            parse(&path, &read_text(&path)?)?
        } else {
            Value::Null
        };
        Ok(Self { path, own, approval })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        preset::beneath(&self.own)
            .and_then(serde_yaml::from_value)
            .map_err(|error| invalid(&self.path, &error))
    }
}

/// The settings of a machine that has no checkout: the preset, and the file if one was given.
pub fn without_checkout(given: Option<&Path>) -> Result<Settings> {
    let own = given.map(|path| parse(path, &read_text(path)?)).transpose()?.unwrap_or_default();
    SettingsFile { path: given.unwrap_or(FILE_NAME.as_ref()).into(), own, approval: None }
        .settings()
}

/// For a command that needs no checkout: the file that was given, else that of the checkout around
/// `dir` if there is one.
pub fn at_hand(dir: &Path, given: Option<&Path>) -> Result<Settings> {
    let in_checkout = || Some(Repository::discover(dir).ok()?.root().join(FILE_NAME));
    let path = given.map(Path::to_owned).or_else(|| in_checkout().filter(|path| path.exists()));
    without_checkout(path.as_deref())
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Value> {
    // serde_yaml has no limit on what aliases expand to, and is very slow over deep nesting.
    unskip_catalog::check_yaml(&unskip_catalog::File::new(path.to_string_lossy(), text)).map_err(
        |problem| invalid(path, &format_args!("{} at line {}", problem.cause, problem.line)),
    )?;
    // Checked as settings before the preset is merged in, so that an error names its own line.
    serde_yaml::from_str::<Option<Settings>>(text)
        .and_then(|_| serde_yaml::from_str(text))
        .map_err(|error| invalid(path, &error))
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    let mut text = String::new();
    File::open(path)
        .map(|file| DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
        .and_then(|decoded| decoded.take(MAX_BYTES + 1).read_to_string(&mut text))
        .map_err(|error| Error::reading(path, &error))?;
    if text.len() as u64 > MAX_BYTES {
        let limit = MAX_BYTES / 1024;
        return Err(Error::input(format!("{} is over {limit} KiB", path.display())));
    }
    Ok(text)
}

fn invalid(path: &Path, error: &impl Display) -> Error {
    Error::input(format!("{}: {error}", path.display()))
        .with_hint("Correct the file. docs/settings.md lists every key.")
}
