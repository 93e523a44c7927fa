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
    M::up(include_str!("../../../migrations/10-snapshot.sql")),
    M::up(include_str!("../../../migrations/11-last-reason.sql")),
];

/// "Unsk", in the file's header. It tells our databases from other programs'.
pub(crate) const APPLICATION_ID: u32 = 0x556e_736b;

/// Gives the format that it had, which is 0 for a new one.
pub(crate) fn prepare(db: &mut Connection, path: &Path) -> Result<usize> {
    prepare_with(db, path, MIGRATIONS)
}

fn prepare_with(db: &mut Connection, path: &Path, migrations: &[M<'_>]) -> Result<usize> {
    let journal: String = db.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    if version(db, migrations)? == migrations.len() && journal == "wal" {
        return Ok(migrations.len());
    }

    let _lock = copies::lock(path)?;
    let found = version(db, migrations)?;
    if (1..migrations.len()).contains(&found) {
        copies::copy(db, &copies::beside(path, &format!(".format-{found}")))?;
    }
    db.pragma_update(None, "journal_mode", "WAL")?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    Migrations::from_slice(migrations).to_latest(db)?;
    Ok(found)
}

pub(crate) fn is_latest(db: &Connection) -> bool {
    version(db, MIGRATIONS).is_ok_and(|found| found == MIGRATIONS.len())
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
        prepare_with(&mut db, path, migrations).map(|_| db)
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
    fn the_runs_and_durations_of_format_7_are_carried_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("unskip.db");
        let db = open(&path, &MIGRATIONS[..7]).unwrap();
        let file = |job, format| serde_json::json!({ "name": job, "format": format, "job": job });
        let runs = serde_json::json!([
            { "at": "1970-01-01T00:10:00Z", "files": [file("a", "log"), file("b", "xml")] },
            { "at": "1970-01-01T00:20:00Z", "files": [file("c", "log")] },
        ]);
        db.execute("INSERT INTO document VALUES ('import/runs/t', ?)", [runs.to_string()]).unwrap();
        let totals = (0..600_u64).flat_map(|test| [2, 2 * test]).flat_map(u64::to_le_bytes);
        db.execute("INSERT INTO lane (id, target) VALUES (1, 'asan')", []).unwrap();
        db.execute("INSERT INTO lane_durations VALUES (1, ?)", [Vec::from_iter(totals)]).unwrap();
        drop(db);

        let store = crate::Store::open(&path).unwrap();
        let first = |job: &str, format| {
            let (job, at) = (&job.into(), unskip_model::Time::from_unix(600));
            let file = crate::results::ImportFile {
                is_timed: false,
                tests: "t",
                job,
                name: job,
                format,
                at,
            };
            store.place_import(&file, 600).unwrap().1
        };
        let files = [("b", "xml"), ("d", "xml"), ("e", "xml"), ("f", "log"), ("g", "log")];
        assert_eq!(files.map(|(job, format)| first(job, format)), ["a", "c", "e", "e", "g"]);
        let means = store.mean_durations(&"asan".into()).unwrap();
        assert_eq!(means, (0..600).map(|test| (test, test)).collect());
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
