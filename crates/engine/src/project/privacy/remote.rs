//! Whether a git remote is one that the team's reasons may go to.

use std::{
    collections::BTreeSet,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use unskip_git::{RemoteRepo, Repository, is_folder};
use unskip_secrets::scrub;

use crate::{
    Error, ErrorKind, Project, Result, Task,
    project::{digest::sha256, upstream},
};

/// Why others than the team may be able to read a remote.
pub struct Exposure {
    pub why: String,
    pub is_accepted: bool,
    /// A hash of its addresses, which may hold a password. A remote that moves is asked about again.
    identity: String,
    place: String,
}

impl Exposure {
    /// None if every address that a push goes to is a folder, or private by GitHub's word, and
    /// the project has no other sharing remote.
    pub fn of(project: &Project, remote: &str, task: &Task) -> Result<Option<Self>> {
        let addresses = project.repo.push_addresses(remote)?;
        note_first(project)?;
        let (identity, place) =
            (sha256(addresses.join("\n"), 32), place(&project.repo, &addresses));
        let is_known = has_line(&known_file(project), &place);
        for address in addresses.iter().filter(|address| !is_folder(address)) {
            let repo = RemoteRepo::parse(address);
            let name = repo.as_ref().map_or_else(|| scrub(address), |it| it.name.as_str().into());
            let why = match repo.as_ref().map(|repo| is_private(project, repo, task)).transpose()? {
                Some(Some(true)) => continue,
                Some(Some(false)) => format!("{name} is public: anyone can read"),
                _ => format!("{name} is not known to be private: others may be able to read"),
            };
            return Ok(Some(Self {
                why: format!("{why} these decisions and results, with their reasons and notes"),
                is_accepted: is_known && has_line(&accepted_file(project), &identity),
                identity,
                place,
            }));
        }
        let why = format!(
            "{} is a new sharing remote for this project: the decisions, notes and results of all its clones, forks included, would go there",
            scrub(remote)
        );
        Ok((!is_known).then_some(Self { why, is_accepted: false, identity, place }))
    }

    pub fn require_accepted(&self) -> Result<()> {
        if self.is_accepted {
            return Ok(());
        }
        Err(Error::refused(format!("nothing was sent, since {}", self.why)).with_hint(
            "Set `sharing.remote` to your team's private repository, or accept this one with `unskip share --accept-remote`.",
        ))
    }

    pub fn accept(&self, project: &Project) -> Result<()> {
        add_line(&accepted_file(project), &self.identity)?;
        add_line(&known_file(project), &self.place)
    }
}

/// The sharing remote under which a project's first decisions are made or exchanged is its own.
pub(crate) fn note_first(project: &Project) -> Result<()> {
    let file = known_file(project);
    match project.settings.sharing.remote.as_deref().filter(|_| !file.exists()) {
        Some(remote) => {
            add_line(&file, &place(&project.repo, &project.repo.push_addresses(remote)?))
        }
        None => Ok(()),
    }
}

/// After this, no remote becomes the project's own by being the first.
pub(crate) fn ask_from_now_on(project: &Project) -> Result<()> {
    add_line(&known_file(project), "")
}

/// A hash of where pushes end up, which is the same for every protocol and spelling.
fn place(repo: &Repository, addresses: &[String]) -> String {
    let plain = |address: &String| match RemoteRepo::parse(address) {
        Some(RemoteRepo { host, name }) => format!("{host}/{name}").to_lowercase(),
        None => (repo.root().join(address.trim_start_matches("file://")).canonicalize())
            .map_or_else(|_| address.clone(), |folder| folder.display().to_string()),
    };
    let places = BTreeSet::from_iter(addresses.iter().map(plain));
    sha256(Vec::from_iter(places).join("\n"), 32)
}

fn has_line(file: &Path, line: &str) -> bool {
    fs::read_to_string(file).unwrap_or_default().lines().any(|it| it == line)
}

fn add_line(path: &Path, line: &str) -> Result<()> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::File::options().create(true).append(true).open(path))
        .and_then(|mut file| writeln!(file, "{line}"))
        .map_err(|error| Error::writing(path, &error))
}

fn known_file(project: &Project) -> PathBuf {
    project.data_dir.join("sharing-remotes")
}

/// It is the user's own, and so neither in the settings nor in the database, which get passed on.
fn accepted_file(project: &Project) -> PathBuf {
    project.env.data_dir().join("accepted-remotes")
}

/// None if the project's GitHub does not say.
fn is_private(project: &Project, repo: &RemoteRepo, task: &Task) -> Result<Option<bool>> {
    let site = url::Url::parse(&upstream::web_url(&project.settings)).ok();
    if site.is_none_or(|url| url.host_str() != Some(&repo.host)) {
        return Ok(None);
    }
    let answer = upstream::client(project)
        .and_then(|github| task.wait_for(async { Ok(github.repository(&repo.name).await?) }));
    match answer {
        Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
        answer => Ok(answer.ok().and_then(|it| it.is_private)),
    }
}
