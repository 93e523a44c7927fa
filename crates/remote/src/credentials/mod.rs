//! Finds the token for a host: in the environment, then from `gh`, then in the system's keyring.

mod gh;
pub mod keyring;
mod token;

use url::Url;

pub use token::Token;

/// A token, and where it was found.
#[derive(Debug, Clone)]
pub struct Credential {
    pub token: Token,
    pub source: TokenSource,
}

#[derive(Debug, Clone, PartialEq, Eq, strum::Display)]
pub enum TokenSource {
    #[strum(transparent)]
    Variable(String),
    #[strum(to_string = "gh")]
    Gh,
    #[strum(to_string = "the keyring")]
    Keyring,
    /// Given just now, and not yet kept anywhere.
    #[strum(to_string = "the sign-in")]
    Typed,
}

/// The places in which tokens may be looked for.
pub struct Lookup<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<&'a str>,
    /// Whether `gh` and the keyring may be asked.
    pub use_stores: bool,
}

impl Lookup<'_> {
    /// The token that was given for this GitHub server, and no other server's.
    pub fn github(&self, api_url: &Url) -> Option<Credential> {
        let from_gh = || {
            let token = self.use_stores.then(|| gh::token(api_url))??;
            Some(Credential { token, source: TokenSource::Gh })
        };
        github_variables(api_url)
            .iter()
            .find_map(|name| self.in_variable(name))
            .or_else(from_gh)
            .or_else(|| self.in_keyring(api_url))
    }

    /// The token of any other site: its variable, where it has one, and then the keyring.
    pub fn site(&self, url: &Url, variable: Option<&str>) -> Option<Credential> {
        variable.and_then(|name| self.in_variable(name)).or_else(|| self.in_keyring(url))
    }

    fn in_variable(&self, name: &str) -> Option<Credential> {
        let token = Token::new((self.variable)(name)?)?;
        Some(Credential { token, source: TokenSource::Variable(name.to_owned()) })
    }

    fn in_keyring(&self, url: &Url) -> Option<Credential> {
        let token = self.use_stores.then(|| keyring::load(url))??;
        Some(Credential { token, source: TokenSource::Keyring })
    }
}

/// The variables that hold this server's token, in the order in which `gh` reads them.
pub fn github_variables(api_url: &Url) -> [&'static str; 2] {
    if is_github_com(api_url) {
        ["GH_TOKEN", "GITHUB_TOKEN"]
    } else {
        ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
    }
}

pub fn is_github_com(api_url: &Url) -> bool {
    api_url.origin().ascii_serialization() == "https://api.github.com"
}
