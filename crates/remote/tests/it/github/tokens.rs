//! A token goes only to the host that it was given for.

use unskip_remote::{
    credentials::Lookup,
    github::{Destination, Download, Error},
};
use unskip_testkit::github::{Effect, Fault, GitHub as StandIn, Job, Run, SIGNATURE, TOKEN};

use super::{REPO, client, client_with, repo};

fn token_for(api_url: &str, variables: &[&'static str]) -> Option<String> {
    let variable = |name: &str| variables.iter().copied().find(|set| *set == name);
    let found = Lookup { variable: &variable, use_stores: false }.github(&api_url.parse().unwrap());
    found.map(|credential| credential.token.expose().to_owned())
}

#[test]
fn each_server_has_its_own_variables() {
    let all = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN"];
    assert_eq!(token_for("https://api.github.com/", &all).unwrap(), "GH_TOKEN");
    assert_eq!(token_for("https://api.github.com", &all[1..]).unwrap(), "GITHUB_TOKEN");
    assert_eq!(token_for("https://api.github.com", &all[2..]), None);
    for other in [
        "https://git.example.com/api/v3",
        "http://api.github.com",
        "https://api.github.com:444",
        "https://api.github.com.example.com",
    ] {
        assert_eq!(token_for(other, &all[..2]), None, "{other}");
        assert_eq!(token_for(other, &all).unwrap(), "GH_ENTERPRISE_TOKEN");
    }
}

#[tokio::test]
async fn a_redirect_to_another_server_is_not_followed() {
    let (server, other) = (StandIn::start_without_git(REPO), StandIn::start_without_git(REPO));
    server.inject(Fault::once(
        "GET",
        "/user",
        Effect::Redirect(format!("{}/user", other.api_url())),
    ));
    let error = client(&server).user().await.unwrap_err();
    assert!(error.to_string().contains("redirects to"), "{error}");
    assert!(other.exchanges().is_empty());
}

#[tokio::test]
async fn storage_sees_no_token_and_its_address_is_in_no_message() {
    let server = StandIn::start_without_git(REPO);
    let run = server.add_run(REPO, Run::default().with(Job::new("test", "the whole log")));
    let job = server.with_run(run, |run| run.jobs[0].id);
    let (github, file) = (client(&server), tempfile::tempfile().unwrap());
    let to = Destination { file: &file, limit: 100 };

    server.inject(Fault::once("GET", "_storage", Effect::CutOff));
    assert_eq!(github.log(&repo(), job, to).await.unwrap(), Download::Complete);
    assert_eq!(std::io::read_to_string(&file).unwrap(), "the whole log");
    assert_eq!(
        github.log(&repo(), job, Destination { limit: 5, ..to }).await.unwrap(),
        Download::TooLarge
    );
    for exchange in server.exchanges() {
        assert_eq!(
            exchange.request.header("authorization").is_none(),
            exchange.request.path.starts_with("/_storage")
        );
    }

    server.inject(Fault::always("GET", "_storage", Effect::CutOff));
    let error = github.log(&repo(), job, to).await.unwrap_err();
    assert!(!format!("{error} {error:?}").contains(SIGNATURE));
    server.assert_conforms();
}

#[tokio::test]
async fn a_token_is_in_no_message_even_when_the_server_quotes_it() {
    let server = StandIn::start_without_git(REPO);
    server.inject(Fault::once("GET", "/user", Effect::Echo));
    let github = client(&server);
    let said = format!("{:?} {:?}", github.user().await.unwrap_err(), github.credential());
    assert!(said.contains("[token]") && !said.contains(TOKEN), "{said}");
}

#[tokio::test]
async fn a_wrong_token_is_told_from_none() {
    let server = StandIn::start_without_git(REPO);
    assert!(matches!(client_with(&server, " ").user().await, Err(Error::NoToken { .. })));
    for wrong in ["expired", "two\nlines"] {
        assert!(matches!(client_with(&server, wrong).user().await, Err(Error::BadToken { .. })));
    }
}
