//! Secrets and private text stay on this machine. Every secret here is invented.

mod audiences;
mod edits;
#[cfg(target_os = "linux")]
mod running;
mod secrets;
mod sharing;

use std::{fs, io::Read, path::Path};

use flate2::read::DeflateDecoder;
use rusqlite::Connection;
use unskip_testkit::{
    github::{self, GitHub},
    repo::Repo,
};

use crate::support::Unskip;

const REPO: &str = "acme/gpu";
const CATALOG: &str = "catch/config/configs/unit/memory.yaml";
const CASES: &str = "\
memory:
  Unit_Copy:
    level: 2
    # acme/inner#1
    disabled: [amd_linux]
  Unit_Fill:
    level: 2
    disabled: [amd_linux]
";

struct Scene {
    repo: Repo,
    origin: Repo,
    github: GitHub,
}

impl Scene {
    fn new() -> Self {
        let repo = Repo::new();
        repo.write(CATALOG, CASES).commit("2026-10-01", "Turn tests off");
        let origin = repo.publish();
        Self { github: GitHub::start(REPO, origin.path()), repo, origin }
    }

    /// A triager with a data folder of their own.
    fn user(&self, settings: &str) -> Unskip {
        Unskip::in_dir(self.repo.path())
            .with_settings(&(self.github.settings() + settings))
            .with_variable(github::TOKEN_VARIABLE, github::TOKEN)
    }
}

fn in_home(unskip: &Unskip, name: &str) -> String {
    unskip.home.path().join(name).to_str().unwrap().to_owned()
}

/// Every byte of the files at or under a path, and the excerpts that any database there has packed.
fn on_disk(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|file| on_disk(file.unwrap().path())).collect();
    }
    // Reading a database removes its journal.
    let mut text = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    if text.starts_with("SQLite format 3") {
        let db = Connection::open(path).unwrap();
        let mut excerpts = db.prepare("SELECT deflated FROM excerpt").unwrap();
        for packed in excerpts.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap() {
            DeflateDecoder::new(&packed.unwrap()[..]).read_to_string(&mut text).unwrap();
        }
    }
    text
}

/// In any letter case, since the search index has its words in lower case.
#[track_caller]
fn assert_lacks(text: &str, secrets: &[&str]) {
    let text = text.to_lowercase();
    let found: Vec<_> = secrets.iter().filter(|it| text.contains(&it.to_lowercase())).collect();
    assert!(found.is_empty(), "{found:?} got through");
}
