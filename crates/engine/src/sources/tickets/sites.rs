//! Which Jira site holds a project, and with what token it is reached.

use std::time::Duration;

use unskip_remote::{
    credentials::{Credential, Lookup, Token, TokenSource},
    github::Waits,
    jira::{self, Deployment, Jira, Site},
};
use unskip_store::{Store, records};
use url::Url;

use crate::{
    Error, Project, Result, Task,
    project::settings::{JiraSite, Settings},
};

const TOKEN_VARIABLE: &str = "JIRA_API_TOKEN";
const EMAIL_VARIABLE: &str = "JIRA_EMAIL";

/// A token, with the address of its account where the site wants one.
pub(crate) struct Login {
    pub credential: Credential,
    pub email: Option<String>,
}

/// The site that lists a Jira project, or else the first that lists none.
pub(crate) fn site_of<'a>(sites: &'a [JiraSite], jira_project: &str) -> Option<&'a JiraSite> {
    let lists_it = |site: &&JiraSite| {
        site.projects.iter().any(|listed| listed.eq_ignore_ascii_case(jira_project))
    };
    sites.iter().find(lists_it).or_else(|| sites.iter().find(|site| site.projects.is_empty()))
}

pub(crate) fn require_site<'a>(settings: &'a Settings, jira_project: &str) -> Result<&'a JiraSite> {
    site_of(&settings.jira, jira_project).ok_or_else(|| {
        Error::input(format!("no Jira site is set for the project {jira_project}"))
            .with_hint("Add the site's `url` and `projects` under `jira` in unskip.yaml.")
    })
}

impl JiraSite {
    /// Its host and context path: what people call it, and never a password.
    pub fn name(&self) -> String {
        let url = address("url", &self.url);
        url.map_or_else(
            |_| "no valid address".to_owned(),
            |url| format!("{}{}", url.authority(), url.path().trim_end_matches('/')),
        )
    }

    /// Where its token goes, and so what the keyring files it under.
    pub(crate) fn api_address(&self) -> Result<Url> {
        match &self.api_url {
            Some(api_url) => address("api_url", api_url),
            None => address("url", &self.url),
        }
    }

    /// With several sites there is no default, which would send one site's token to another.
    pub(crate) fn token_variable(&self, settings: &Settings) -> Option<&str> {
        self.token_env.as_deref().or((settings.jira.len() == 1).then_some(TOKEN_VARIABLE))
    }

    pub(crate) fn email_variable(&self) -> &str {
        self.email_env.as_deref().unwrap_or(EMAIL_VARIABLE)
    }

    /// A client with the token that was given for this site.
    pub(crate) fn connect(&self, project: &Project, task: &Task) -> Result<Jira> {
        self.connect_as(project, self.login(project)?, task)
    }

    pub(crate) fn login(&self, project: &Project) -> Result<Login> {
        project.allow_network()?;
        let (env, variable) = (&project.env, self.token_variable(&project.settings));
        let use_stores = env.uses_credential_stores();
        let lookup = Lookup { variable: &|name| env.variable(name), use_stores };
        let credential = lookup.site(&self.api_address()?, variable).ok_or_else(|| {
            let set = variable.map_or("name a variable in the site's `token_env`".into(), |name| {
                format!("set {name}")
            });
            Error::unavailable(format!("there is no Jira token for {}", self.name()))
                .with_hint(format!("Run `unskip auth login {}`, or {set}.", self.name()))
        })?;
        let login = Login::from_stored(credential);
        let email =
            login.email.or_else(|| Some(env.variable(self.email_variable())?.trim().into()));
        Ok(Login { email, ..login })
    }

    pub(crate) fn connect_as(&self, project: &Project, login: Login, task: &Task) -> Result<Jira> {
        project.allow_network()?;
        let settings = &project.settings.tickets;
        let waits = Waits {
            timeout: Duration::from_secs(settings.timeout_seconds.into()),
            longest_wait: Duration::from_secs(settings.max_wait_seconds.into()),
            ..Waits::default()
        };
        let (url, api_url) = (address("url", &self.url)?, self.api_address()?);
        let site = Site { url, api_url, credential: login.credential, email: login.email, waits };
        let deployment = match self.deployment {
            Some(deployment) => deployment,
            None => deployment(&project.store, &project.settings, &site, task)?,
        };
        Ok(Jira::new(site, deployment)?)
    }
}

impl Login {
    /// The keyring holds one secret for a site: on Cloud, `email:token`.
    pub fn to_stored(&self) -> Token {
        let token = &self.credential.token;
        let joined = self.email.as_ref().map(|email| format!("{email}:{}", token.expose()));
        joined.as_deref().and_then(Token::new).unwrap_or_else(|| token.clone())
    }

    fn from_stored(credential: Credential) -> Self {
        let parts =
            credential.token.expose().split_once(':').filter(|(email, _)| email.contains('@'));
        match parts.and_then(|(email, token)| Some((email.to_owned(), Token::new(token)?))) {
            Some((email, token)) => {
                Self { credential: Credential { token, ..credential }, email: Some(email) }
            }
            None => Self { credential, email: None },
        }
    }
}

/// What the site's name or the site itself says. Its answer is remembered.
fn deployment(store: &Store, settings: &Settings, site: &Site, task: &Task) -> Result<Deployment> {
    if site.url.host_str().is_some_and(|host| host.ends_with(".atlassian.net")) {
        return Ok(Deployment::Cloud);
    }
    if let Some(deployment) = store.get(records::jira_deployment(site.api_url.as_str()))? {
        return Ok(deployment);
    }
    let client = Jira::new(site.clone(), Deployment::DataCenter)?;
    if let Some(deployment) = task.wait_for(async { Ok(client.ask_deployment().await?) })? {
        store.put(records::jira_deployment(site.api_url.as_str()), &deployment)?;
        return Ok(deployment);
    }
    let email_is_for_it = site.email.is_some() && settings.jira.len() == 1;
    Ok(if email_is_for_it { Deployment::Cloud } else { Deployment::DataCenter })
}

/// The messages leave the value out, since it may hold a password.
fn address(key: &str, text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let is_bare = |url: &Url| !url.authority().contains('@') && url.query().is_none();
    url.filter(is_bare).ok_or_else(|| {
        Error::input(format!(
            "a Jira site's `{key}` must be a web address with no user, password or query"
        ))
        .with_hint("Write it as https://example.atlassian.net or https://example.com/jira.")
    })
}

impl From<jira::Error> for Error {
    fn from(error: jira::Error) -> Self {
        Self { hint: next_step(&error), ..Self::unavailable(error.to_string()) }
    }
}

fn next_step(error: &jira::Error) -> Option<String> {
    use jira::Error::*;
    let hint = match error {
        BadToken { from: TokenSource::Variable(name), .. } => {
            return Some(format!("Put a new one in {name}. What was read before has been kept."));
        }
        BadToken { .. } => {
            "Run `unskip auth login` with a new one. What was read before has been kept."
        }
        NoEmail { .. } => "Set JIRA_EMAIL, or run `unskip auth login` with --email.",
        Captcha { .. } => "Sign in to Jira once in a browser, then try again.",
        SignOnPage { .. } | Unexpected { .. } => {
            "Check the site's `url` and your VPN. If its API is closed to you, use `unskip ticket import` on a CSV export."
        }
        Unreachable { .. } => {
            "Check the network and your VPN, or use `unskip ticket import` on a CSV export."
        }
        Interrupted { .. } | Status { status: 500.., .. } => "Try again. It is safe to repeat.",
        RateLimited { .. } => "Try again then. What is done so far has been kept.",
        Status { status: 403 | 404, .. } => {
            "`unskip auth status` names the permissions that are missing."
        }
        Status { .. } => return None,
    };
    Some(hint.to_owned())
}
