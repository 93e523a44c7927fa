//! Whether a commit changes which tests are off, and nothing else.

use unskip_catalog::{File, dialect_at};
use unskip_git::FileChange;
use unskip_model::CommitId;

use crate::{Project, Result};

/// Where a catalog's file is a test or a script too, its two versions are compared.
pub(crate) fn only_entries_differ(
    project: &Project,
    from: &CommitId,
    to: &CommitId,
) -> Result<bool> {
    for FileChange { path, before, after } in project.repo.changes(from, to, &[])? {
        let Some(dialect) = dialect_at(&path) else { return Ok(false) };
        if !dialect.holds_code() {
            continue;
        }
        let (Some(before), Some(after)) = (before, after) else { return Ok(false) };
        let mut versions = Vec::new();
        for bytes in project.repo.read_blobs(&[before, after])? {
            versions.extend(bytes?.map(|bytes| File::new(&path, bytes)));
        }
        if !matches!(&versions[..], [old, new] if dialect.differ_only_in_entries(old, new)) {
            return Ok(false);
        }
    }
    Ok(true)
}
