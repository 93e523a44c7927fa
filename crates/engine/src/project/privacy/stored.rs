//! Secrets that an older release stored.

use std::path::{Path, PathBuf};

use unskip_secrets::remember;
use walkdir::WalkDir;

use crate::{
    Error, Project, Result,
    project::{adopt::MERGED, log},
};

/// How the names of the copies beside a database go on.
const COPIES: [&str; 3] = [".backup", ".before-", ".format-"];

/// Scrubs the database, its copies and the log, once for each version of the patterns, and again
/// after an older database was merged in.
///
/// On a full disk it fails, and is tried again next time. The project opens all the same, since
/// whatever is printed or sent is scrubbed on its way out.
pub(crate) fn scrub_stored(project: &Project) {
    remember_named_in_settings(project);
    if let Err(error) = scrub_once(project) {
        tracing::warn!("what is stored could not be scrubbed of secrets: {error}");
    }
}

/// The settings may name variables whose own names do not show what they hold.
fn remember_named_in_settings(Project { settings, env, .. }: &Project) {
    let of_jira = settings.jira.iter().filter_map(|site| site.token_env.as_ref());
    let names = of_jira.chain(&settings.run.hidden_variables);
    names.filter_map(|name| env.variable(name)).for_each(remember);
}

fn scrub_once(Project { store, env, data_dir, .. }: &Project) -> Result<()> {
    if store.is_scrubbed()? {
        return Ok(());
    }
    if !store.is_new() {
        store.scrub()?;
    }
    store.scrub_copies(&copies(store.path(), data_dir))?;
    log::scrub_logs(env).map_err(|error| Error::writing(&log::log_file(env), &error))?;
    Ok(store.set_scrubbed(true)?)
}

/// Those beside it, and the databases that were merged into it, with theirs.
fn copies(database: &Path, data_dir: &Path) -> Vec<PathBuf> {
    let own = database.file_name().unwrap_or_default().to_string_lossy();
    let is_copy = |name: &str| {
        name.strip_prefix(&*own).is_some_and(|rest| COPIES.iter().any(|it| rest.starts_with(it)))
    };
    let beside = WalkDir::new(database.with_file_name(".")).max_depth(1).into_iter().flatten();
    let beside = beside.filter(|file| is_copy(&file.file_name().to_string_lossy()));
    let merged = WalkDir::new(data_dir.join(MERGED)).max_depth(2).into_iter().flatten();
    beside.chain(merged).map(|file| file.into_path()).filter(|path| path.is_file()).collect()
}
