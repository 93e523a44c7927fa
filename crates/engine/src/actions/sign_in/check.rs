//! Who a token signs in as, and what it can do. Nothing is written.

use serde::Serialize;
use ts_rs::TS;
use unskip_remote::{github::GitHub, jira::Jira};

use super::{Connection, Service, github};
use crate::{Project, Result, Task, project::upstream, sources::tickets::sites::Login};

/// Each with the permission that it takes, by its name in Jira's administration.
const JIRA_ACTIONS: [(&str, &str); 4] = [
    ("read tickets", "Browse projects"),
    ("comment", "Add comments"),
    ("file tickets", "Create issues"),
    ("link", "Link issues"),
];

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Ability {
    /// Such as `read logs`.
    pub action: String,
    pub allowed: Allowed,
    /// What it takes, unless it is allowed.
    pub needs: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Allowed {
    Yes,
    /// Only trying would tell. GitHub does not say what a fine-grained token may write.
    Maybe,
    No,
}

impl Ability {
    pub(super) fn new(action: &str, allowed: Allowed, needs: &str) -> Self {
        let needs = (allowed != Allowed::Yes).then(|| needs.to_owned());
        Self { action: action.to_owned(), allowed, needs }
    }
}

pub(super) fn connection(
    project: &Project,
    service: Service,
    login: Login,
    task: &Task,
) -> Result<Connection> {
    let token_from = Some(login.credential.source.to_string());
    let found = match service {
        Service::Jira(site) => {
            let client = site.connect_as(project, login, task)?;
            task.wait_for(on_jira(&client, &site.projects))?
        }
        Service::Github => {
            let waits = project.settings.github.waits();
            let client =
                GitHub::new(upstream::api_url(&project.settings)?, Some(login.credential), waits)?;
            let has_fork = project.settings.pull_request.fork.is_some();
            task.wait_for(github::check(&client, upstream::repo(project), has_fork))?
        }
    };
    Ok(Connection { service: service.name(), token_from, ..found })
}

async fn on_jira(client: &Jira, projects: &[String]) -> Result<Connection> {
    let account = Some(client.myself().await?.name);
    let (mut missing, mut lacking) = (Vec::new(), Vec::new());
    for project in projects {
        let names = client.missing_permissions(&project.to_uppercase()).await?;
        missing.extend(names.iter().map(|name| format!("{name} in {project}")));
        lacking.push(names);
    }
    let ability = |(action, permission): (&str, &str)| {
        // In a project that it cannot see, it can do nothing.
        let allows =
            |names: &Vec<&str>| !names.contains(&permission) && !names.contains(&JIRA_ACTIONS[0].1);
        let allowed = match lacking.iter().any(allows) {
            true => Allowed::Yes,
            false if lacking.is_empty() => Allowed::Maybe,
            false => Allowed::No,
        };
        Ability::new(action, allowed, permission)
    };
    let abilities = JIRA_ACTIONS.map(ability).into();
    Ok(Connection { account, missing, abilities, ..Connection::default() })
}
