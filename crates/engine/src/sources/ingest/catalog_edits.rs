//! Commits that change which tests are off, and nothing else.

use std::collections::BTreeSet;

use unskip_catalog::{Dialects, File, in_source};
use unskip_git::{FileChange, ORIGIN, Repository};
use unskip_model::{CommitId, Entry, Job, Kind, LiftedEntry, Time};

use crate::{Project, Result, project::grouping::grouped, sources::history};

/// Where a catalog's file is a test or a script too, its two versions are compared.
pub(crate) fn only_entries_differ(
    repo: &Repository,
    dialects: &Dialects,
    from: &CommitId,
    to: &CommitId,
) -> Result<bool> {
    for FileChange { path, before, after } in repo.changes(from, to, &[])? {
        let list = dialects.at(&path);
        if list.is_some_and(|dialect| !dialect.holds_code()) {
            continue;
        }
        let (Some(before), Some(after)) = (before, after) else { return Ok(false) };
        let mut versions = Vec::new();
        for bytes in repo.read_blobs(&[before, after])? {
            versions.extend(bytes?.map(|bytes| File::new(&path, bytes)));
        }
        let is_plain = match (&versions[..], list) {
            ([old, new], Some(dialect)) => dialect.differ_only_in_entries(old, new),
            ([old, new], None) => in_source::differ_only_in_entries(old, new),
            _ => false,
        };
        if !is_plain {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The entries that `from` has and `to` does not.
pub(crate) fn lifted(
    repo: &Repository,
    dialects: &Dialects,
    from: &CommitId,
    to: &CommitId,
) -> Result<Vec<LiftedEntry>> {
    let changes = repo.changes(from, to, &[])?;
    let changed: BTreeSet<_> = changes.iter().map(|it| it.path.as_str()).collect();
    let is_changed = |path: &str| changed.contains(path);
    let [old, new] =
        [from, to].map(|commit| history::catalogs_at(repo, dialects, commit, &is_changed));
    let (old, new, mut lifted) = (old?, new?, Vec::new());
    let edited =
        old.iter().chain(&new).filter(|(_, files)| files.iter().any(|it| is_changed(it.path())));
    for catalog in BTreeSet::from_iter(edited.map(|(catalog, _)| catalog)) {
        let read =
            |files: &history::Catalogs| dialects.evaluate(files.get(catalog).into_iter().flatten());
        let (old, new) = (read(&old), read(&new));
        let (before, after) = (old.by_pair(), new.by_pair());
        let added = after.iter().filter(|(pair, _)| !before.contains_key(pair));
        let expected_anew: Vec<_> = added.filter(|(_, it)| it.kind == Kind::Xfail).collect();
        let is_lifted = |entry: &&Entry| {
            !after.contains_key(&(&entry.test, &entry.target))
                && !expected_anew.iter().any(|(_, it)| it.test == entry.test)
                && !new.problems().any(|problem| problem.file == entry.file)
        };
        lifted.extend(old.entries().filter(is_lifted).map(|entry| LiftedEntry {
            catalog: catalog.clone(),
            test: entry.test.clone(),
            target: entry.target.clone(),
        }));
    }
    Ok(lifted)
}

/// Records what each trial on CI lifted, where that is not yet known. Commits of jobs from `since` on
/// are fetched for it. Gives the reason why one of them could not be, and the next call tries again.
pub(crate) fn read_missing_edits(project: &Project, since: Time) -> Result<Option<String>> {
    let Project { store, repo, .. } = project;
    let jobs = store.jobs_with_unread_edits()?.into_iter().map(|stored| stored.job);
    let jobs = jobs.filter_map(|job| Some((job.commit.clone().zip(job.base_commit.clone())?, job)));
    let mut problem = None;
    for ((commit, base), jobs) in grouped(jobs) {
        if jobs.iter().any(|job| job.started_at >= since)
            && let Err(error) =
                [&commit, &base].iter().try_for_each(|it| repo.fetch_commit(ORIGIN, it))
        {
            problem = Some(format!("cannot fetch commit {}: {error}", commit.short()));
        }
        if repo.commits(&[commit.clone(), base.clone()])?.len() < 2 {
            continue;
        }
        // A pull request is tested merged with its base, which may have moved on since they parted.
        let Some(parting) = repo.merge_base(&commit, &base)? else { continue };
        let lifted = Some(lifted(repo, &project.dialects, &parting, &commit)?);
        for job in jobs {
            store.update_job(&Job { lifted: lifted.clone(), ..job })?;
        }
    }
    Ok(problem)
}
