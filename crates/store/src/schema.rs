//! Brings a database's schema up to date.

use std::path::Path;

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::{Error, Result, copies};

const MIGRATIONS: &[M<'static>] = &[
    M::up(include_str!("../../../migrations/01-project.sql")),
    M::up(include_str!("../../../migrations/02-history.sql")),
    M::up(include_str!("../../../migrations/03-results.sql")),
    M::up(include_str!("../../../migrations/04-ci.sql")),
    M::up(include_str!("../../../migrations/05-tickets.sql")),
    M::up(include_str!("../../../migrations/06-evidence.sql")),
    M::up(include_str!("../../../migrations/07-trials.sql")),
    M::up(include_str!("../../../migrations/08-provenance.sql")),
    M::up(include_str!("../../../migrations/09-keeping.sql")),
];

/// "Unsk", in the file's header. It tells our databases from other programs'.
pub(crate) const APPLICATION_ID: u32 = 0x556e_736b;

pub(crate) fn prepare(db: &mut Connection, path: &Path) -> Result<()> {
    prepare_with(db, path, MIGRATIONS)
}

fn prepare_with(db: &mut Connection, path: &Path, migrations: &[M<'_>]) -> Result<()> {
    let journal: String = db.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    if version(db, migrations)? == migrations.len() && journal == "wal" {
        return Ok(());
    }

    let _lock = copies::lock(path)?;
    let found = version(db, migrations)?;
    if (1..migrations.len()).contains(&found) {
        copies::copy(db, &copies::beside(path, &format!(".format-{found}")))?;
    }
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    db.pragma_update(None, "journal_mode", "WAL")?;
    Ok(Migrations::from_slice(migrations).to_latest(db)?)
}

pub(crate) fn is_ours(db: &Connection) -> Result<bool> {
    let id: i64 = db.pragma_query_value(None, "application_id", |row| row.get(0))?;
    Ok(id == i64::from(APPLICATION_ID))
}

/// How many migrations have been applied. It refuses, having written nothing, a file that is not ours to change.
fn version(db: &Connection, migrations: &[M<'_>]) -> Result<usize> {
    let (id, found, objects): (i64, u32, u32) = db.query_one(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    let (found, known) = (found as usize, migrations.len());
    if id != i64::from(APPLICATION_ID) && objects > 0 {
        return Err(Error::Foreign);
    }
    if found > known {
        return Err(Error::TooNew { found, known });
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(path: &Path, migrations: &[M<'_>]) -> Result<Connection> {
        let mut db = Connection::open(path)?;
        prepare_with(&mut db, path, migrations).map(|()| db)
    }

    fn tables(path: &Path) -> u32 {
        let db = Connection::open(path).unwrap();
        db.query_one("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0)).unwrap()
    }

    const FIRST: M<'static> = M::up("CREATE TABLE a (x)");
    const SECOND: M<'static> = M::up("CREATE TABLE b (x)");

    #[test]
    fn an_upgrade_is_backed_up_first_and_one_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("unskip.db");
        open(&path, &[FIRST]).unwrap();

        assert!(open(&path, &[FIRST, SECOND, M::up("NOT SQL")]).is_err());
        assert_eq!(tables(&path), 1);
        open(&path, &[FIRST, SECOND]).unwrap();
        assert_eq!((tables(&path), tables(&copies::beside(&path, ".format-1"))), (2, 1));
    }

    #[test]
    fn a_newer_database_and_another_programs_are_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let (newer, foreign) = (folder.path().join("newer.db"), folder.path().join("foreign.db"));
        open(&newer, &[FIRST, SECOND]).unwrap();
        Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE theirs (x)").unwrap();
        let bytes = || [&newer, &foreign].map(|path| std::fs::read(path).unwrap());
        let before = bytes();

        assert!(matches!(open(&newer, &[FIRST]), Err(Error::TooNew { found: 2, known: 1 })));
        assert!(matches!(open(&foreign, &[FIRST]), Err(Error::Foreign)));
        assert!(bytes() == before);
    }
}
