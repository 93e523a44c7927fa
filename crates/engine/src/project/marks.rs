//! What a project is recognised by. Each is a digest, so that it can travel in a backup.

use std::{fs, io::Write, path::Path};

use unskip_git::{Origin, Repository};
use unskip_store::records::Marks;

use super::digest::sha256;

/// A random name in git's folder. It outlives a move and any rewrite, and is not cloned.
const CLONE_ID: &str = "unskip-id";

pub(crate) fn of(repo: &Repository) -> Marks {
    let own = repo.common_dir();
    if !own.join(CLONE_ID).exists() {
        // A clone that cannot be written to goes by its place.
        let _ = give_id(own);
    }
    let origin = repo.origin().map(|origin| match origin {
        Origin::Hosted(address) => sha256(address, 16),
        Origin::Folder(common_dir) => of_clone(&common_dir),
    });
    Marks { clone: of_clone(own), origin }
}

fn give_id(common_dir: &Path) -> std::io::Result<()> {
    // With the usual permissions, and not a temporary file's: others may use this clone too.
    let mut file =
        tempfile::Builder::new().make_in(common_dir, |path| fs::File::create_new(path))?;
    writeln!(file, "{}", uuid::Uuid::new_v4())?;
    Ok(file.persist_noclobber(common_dir.join(CLONE_ID)).map(drop)?)
}

fn of_clone(common_dir: &Path) -> String {
    let id = fs::read(common_dir.join(CLONE_ID));
    sha256(id.as_deref().unwrap_or(common_dir.as_os_str().as_encoded_bytes()), 16)
}
