//! Whether a git remote is one that the team's reasons may go to.

use std::{fs, io::Write, path::PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};
use unskip_git::{RemoteRepo, is_folder};
use unskip_remote::github::Route;
use unskip_secrets::scrub;

use crate::{
    Error, ErrorKind, Project, Result, Task,
    project::{digest::hex, upstream},
};

/// Why others than the team may be able to read a remote.
pub struct Exposure {
    pub why: String,
    pub is_accepted: bool,
    /// A hash of its addresses, which may hold a password. A remote that moves is asked about again.
    identity: String,
}

impl Exposure {
    /// None if every address that a push goes to is a folder, or private by GitHub's word.
    pub fn of(project: &Project, remote: &str, task: &Task) -> Result<Option<Self>> {
        let addresses = project.repo.push_addresses(remote)?;
        for address in addresses.iter().filter(|address| !is_folder(address)) {
            let repo = RemoteRepo::parse(address);
            let name = repo.as_ref().map_or_else(|| scrub(address), |it| it.name.as_str().into());
            let why = match repo.as_ref().map(|repo| is_private(project, repo, task)).transpose()? {
                Some(Some(true)) => continue,
                Some(Some(false)) => format!("{name} is public: anyone can read"),
                _ => format!("{name} is not known to be private: others may be able to read"),
            };
            let identity = hex(&Sha256::digest(addresses.join("\n")));
            let accepted = fs::read_to_string(accepted_file(project)).unwrap_or_default();
            return Ok(Some(Self {
                why: format!("{why} these decisions, with their reasons and notes"),
                is_accepted: accepted.lines().any(|line| line == identity),
                identity,
            }));
        }
        Ok(None)
    }

    pub fn require_accepted(&self) -> Result<()> {
        if self.is_accepted {
            return Ok(());
        }
        Err(Error::refused(format!("nothing was sent, since {}", self.why)).with_hint(
            "Set `sharing.remote` to a private repository, or accept this one with `unskip share --accept-remote`.",
        ))
    }

    pub fn accept(&self, project: &Project) -> Result<()> {
        let path = accepted_file(project);
        fs::create_dir_all(project.env.data_dir())
            .and_then(|()| fs::File::options().create(true).append(true).open(&path))
            .and_then(|mut file| writeln!(file, "{}", self.identity))
            .map_err(|error| Error::writing(&path, &error))
    }
}

/// It is the user's own, and so neither in the settings nor in the database, which get passed on.
fn accepted_file(project: &Project) -> PathBuf {
    project.env.data_dir().join("accepted-remotes")
}

/// None if the project's GitHub does not say.
fn is_private(project: &Project, repo: &RemoteRepo, task: &Task) -> Result<Option<bool>> {
    #[derive(Deserialize)]
    struct Visibility {
        private: bool,
    }

    let site = url::Url::parse(&upstream::web_url(project)).ok();
    if site.is_none_or(|url| url.host_str() != Some(&repo.host)) {
        return Ok(None);
    }
    let answer = upstream::client(project).and_then(|github| {
        task.wait_for(async { Ok(github.get::<Visibility>(Route::repo(&repo.name)).await?) })
    });
    match answer {
        Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
        answer => Ok(answer.ok().map(|it| it.private)),
    }
}
