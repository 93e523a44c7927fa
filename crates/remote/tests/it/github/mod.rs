//! The real client against the stand-in. Every test's traffic is checked against GitHub's description.

mod actions;
mod pulls;
mod tokens;
mod transport;

use std::time::Duration;

use unskip_model::RepoName;
use unskip_remote::{
    credentials::{Credential, Token, TokenSource},
    github::{GitHub, Waits},
};
use unskip_testkit::github::{GitHub as StandIn, TOKEN};

const REPO: &str = "acme/gpu";

fn repo() -> RepoName {
    REPO.into()
}

fn client(server: &StandIn) -> GitHub {
    client_with(server, TOKEN)
}

fn client_with(server: &StandIn, token: &str) -> GitHub {
    let credential = Token::new(token).map(|token| Credential { token, source: TokenSource::Gh });
    let waits = Waits {
        timeout: Duration::from_secs(30),
        retries: 2,
        retry_pause: Duration::ZERO,
        longest_wait: Duration::from_secs(5),
    };
    GitHub::new(server.api_url().parse().unwrap(), credential, waits).unwrap()
}
