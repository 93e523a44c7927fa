//! Which keys a project recognises, and which tracker each belongs to.

use unskip_catalog::references::{LinkRules, Linker};
use unskip_model::TicketKey;

use super::settings::JiraSite;
use crate::{Error, Project, Result};

/// Finds tickets in text by this project's settings.
pub fn linker(project: &Project) -> Linker {
    let settings = &project.settings.tickets;
    let on_sites = project.settings.jira.iter().flat_map(|site| &site.projects);
    let remote = project.repo.remote_repo(unskip_git::ORIGIN);
    Linker::new(LinkRules {
        projects: settings.projects.iter().chain(on_sites).cloned().collect(),
        umbrellas: settings.umbrellas.clone(),
        placeholders: settings.placeholders.clone(),
        repo: remote.as_ref().map(|remote| remote.name.clone()),
        repositories: settings.repositories.clone(),
        github_host: remote.map(|remote| remote.host),
        awaiting_words: settings.awaiting_words.clone(),
    })
}

/// Reads a ticket as a user typed or pasted it.
pub fn parse_key(project: &Project, typed: &str) -> Result<TicketKey> {
    match linker(project).parse(typed) {
        Some(key) if key.starts_with('#') => {
            Err(Error::input(format!("the repository of {key} is not known"))
                .with_hint(format!("Write it as owner/name{key}, or set `github.repo`.")))
        }
        Some(key) => Ok(key),
        None => Err(Error::input(format!("`{}` is not a ticket", typed.escape_debug()))
            .with_hint("Write a Jira key (PROJ-123), owner/name#123, or the ticket's address.")),
    }
}

/// The site that lists a Jira project, or else the first that lists none.
pub(super) fn site_of<'a>(sites: &'a [JiraSite], jira_project: &str) -> Option<&'a JiraSite> {
    let lists_it = |site: &&JiraSite| {
        site.projects.iter().any(|listed| listed.eq_ignore_ascii_case(jira_project))
    };
    sites.iter().find(lists_it).or_else(|| sites.iter().find(|site| site.projects.is_empty()))
}
