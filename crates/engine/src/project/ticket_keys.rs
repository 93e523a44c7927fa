//! Which keys a project recognises.

use unskip_catalog::references::Linker;
use unskip_model::TicketKey;

use super::upstream;
use crate::{Error, Project, Result};

/// Finds tickets in text by this project's settings.
pub fn linker(project: &Project) -> Linker {
    let settings = &project.settings.tickets;
    let on_sites = project.settings.jira.iter().flat_map(|site| &site.projects);
    let github_url = upstream::web_url(&project.settings);
    Linker {
        projects: settings.projects.iter().chain(on_sites).cloned().collect(),
        umbrellas: settings.umbrellas.clone(),
        placeholders: settings.placeholders.clone(),
        repo: upstream::repo(project),
        repositories: settings.repositories.clone(),
        github_host: github_url.split_once("://").map(|(_, host)| host.to_owned()),
        awaiting_words: settings.awaiting_words.clone(),
    }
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
