//! Remote links on Jira tickets.

use unskip_model::TicketKey;
use unskip_remote::{
    rich_text::{printable, web_address},
    ticket::RemoteLink,
};

use super::{marker, read_back};
use crate::{
    Error, Project, Result, Task,
    project::{
        settings::{JiraSite, Settings},
        ticket_keys::linker,
    },
    sources::tickets::{cut, sites::require_site},
};

const MAX_TITLE_CHARS: usize = 250;

/// The link as it would be added. With no title, a pull request goes by its key.
pub fn preview_remote_link(
    project: &Project,
    ticket: &TicketKey,
    link: &RemoteLink,
) -> Result<RemoteLink> {
    site(&project.settings, ticket)?;
    let url = web_address(link.url.trim()).ok_or_else(|| {
        Error::input("a link needs an address that starts with https:// or http://")
    })?;
    let title = match printable(&link.title).trim() {
        "" => linker(project).parse(&url).map_or_else(|| url.clone(), |key| key.to_string()),
        title => title.replace('\n', " "),
    };
    Ok(RemoteLink { title: cut(&title, MAX_TITLE_CHARS), url })
}

/// Adding an address again only changes its title.
pub fn add_remote_link(
    project: &Project,
    ticket: &TicketKey,
    link: &RemoteLink,
    task: &Task,
) -> Result<RemoteLink> {
    let link = preview_remote_link(project, ticket, link)?;
    let client = site(&project.settings, ticket)?.connect(project, task)?;
    let global_id = marker(project, [link.url.as_str()]);
    task.ask(client.upsert_remote_link(ticket, &global_id, &link))?;
    read_back(project, ticket, task)?;
    Ok(link)
}

fn site<'a>(settings: &'a Settings, ticket: &TicketKey) -> Result<&'a JiraSite> {
    let name = ticket.jira_project().ok_or_else(|| {
        Error::input("only Jira has remote links")
            .with_hint("On GitHub, name the address in a comment.")
    })?;
    require_site(settings, name)
}
