#![allow(clippy::unwrap_used)]

mod reading;
mod writing;

use unskip_git::Repository;
use unskip_testkit::repo::Repo;

fn open(repo: &Repo) -> Repository {
    Repository::discover(repo.path()).unwrap()
}

/// How many objects a partial clone has not fetched.
fn unfetched(repo: &Repo) -> usize {
    let objects = repo.git(&["rev-list", "--objects", "--missing=print", "--all"]);
    objects.lines().filter(|line| line.starts_with('?')).count()
}
