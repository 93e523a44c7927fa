//! Secrets that an older release stored.

use unskip_secrets::{VERSION, remember};

use crate::{Error, Project, Result, upkeep};

/// The version of the patterns that everything stored has been through.
const SCRUBBED: &str = "privacy/scrubbed";

/// Scrubs the database, its copies and the log, once for each version of the patterns.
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

fn scrub_once(Project { store, env, .. }: &Project) -> Result<()> {
    if store.document(SCRUBBED)? >= Some(VERSION) {
        return Ok(());
    }
    store.scrub()?;
    store.scrub_copies()?;
    upkeep::scrub_logs(env).map_err(|error| Error::writing(&upkeep::log_file(env), &error))?;
    Ok(store.save_document(SCRUBBED, &VERSION)?)
}
