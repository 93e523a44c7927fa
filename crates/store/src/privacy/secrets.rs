//! Scrubs what was stored before a secret could be recognised.
//!
//! It works on any released format, so that the copies kept for going back need no upgrade.

use std::{borrow::Cow, collections::BTreeMap, fs, path::Path};

use aho_corasick::{AhoCorasick, MatchKind};
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, params};
use unskip_secrets::{scrub, scrub_derived, scrub_json};

use super::without_triggers;
use crate::{Result, Store, copies, results::Deflated, schema::APPLICATION_ID};

/// The columns with text from outside. Names of tests, targets and jobs are left alone, since
/// they tie rows to each other and to the catalog.
const TEXT: [(&str, &[&str]); 8] = [
    ("ci_download", &["title", "url", "note"]),
    ("decision", &["reason"]),
    ("history_commit", &["subject", "body"]),
    ("job", &["url", "disqualified"]),
    ("ruling", &["reason"]),
    ("set_aside", &["why"]),
    ("source", &["problem"]),
    ("ticket_passage", &["url", "text"]),
];
const JSON: [(&str, &[&str]); 9] = [
    ("ci_download", &["state"]),
    ("circumstances", &["circumstances"]),
    ("document", &["body"]),
    ("history_commit", &["pull"]),
    ("job_excuses", &["excuses"]),
    ("set_aside", &["cause"]),
    ("summary", &["finding"]),
    ("ticket", &["facts", "body"]),
    ("trial", &["body"]),
];
/// The copies that Unskip keeps beside a database.
const COPIES: [&str; 3] = [".backup", ".before-", ".format-"];

/// Each signature that held a part of a secret, and what it is now.
type Rewritten = BTreeMap<String, String>;

impl Store {
    /// Afterwards no secret and nothing that was deleted is in a row, the search index, a free
    /// page or the journal.
    pub fn scrub(&self) -> Result<()> {
        scrub_all(&self.db)
    }

    /// The same for the copies beside the database. One that is damaged stays as it is.
    pub fn scrub_copies(&self) -> Result<()> {
        let _lock = copies::lock(self.path())?;
        let name = self.path().file_name().unwrap_or_default().to_string_lossy();
        let folder = self.path().with_file_name(".");
        for file in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_copy = |suffix: &str| COPIES.iter().any(|start| suffix.starts_with(start));
            if file.file_name().to_string_lossy().strip_prefix(&*name).is_some_and(is_copy)
                && let Ok(Some(copy)) = open_if_whole(&file.path())
            {
                scrub_all(&copy)?;
            }
        }
        Ok(())
    }
}

fn open_if_whole(path: &Path) -> rusqlite::Result<Option<Connection>> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let id: u32 = db.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let check = || db.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0));
    Ok((id == APPLICATION_ID && check()? == "ok").then_some(db))
}

fn scrub_all(db: &Connection) -> Result<()> {
    without_triggers(db, || {
        let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
        let signatures = scrub_failures(db)?;
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let inside = |text: &str| quoted(text)[1..quoted(text).len() - 1].to_owned();
        let in_json = signatures.iter().map(|(old, new)| (inside(old), inside(new))).collect();
        scrub_columns(db, &TEXT, &signatures, scrub)?;
        scrub_columns(db, &JSON, &in_json, scrub_json)?;
        db.execute("INSERT INTO ticket_search (ticket_search) VALUES ('rebuild')", [])?;
        Ok(transaction.commit()?)
    })?;
    Ok(db.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")?)
}

fn scrub_failures(db: &Connection) -> Result<Rewritten> {
    let (mut excerpts, mut signatures) = (Vec::new(), Rewritten::new());
    let mut statement = db.prepare(
        "SELECT excerpt.id, deflated, text FROM attempt
         JOIN excerpt ON excerpt.id = attempt.excerpt
         JOIN signature ON signature.id = attempt.signature",
    )?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let (id, Deflated(excerpt), old): (i64, Deflated<String>, String) = row.try_into()?;
        let new = scrub_derived(signatures.get(&old).unwrap_or(&old), &excerpt);
        if new != old {
            signatures.insert(old, new);
        }
        if let Cow::Owned(excerpt) = scrub(&excerpt) {
            excerpts.push((id, excerpt));
        }
    }
    for (id, excerpt) in excerpts {
        let sql = "UPDATE excerpt SET deflated = ? WHERE id = ?";
        db.prepare_cached(sql)?.execute(params![Deflated(excerpt.as_str()), id])?;
    }
    merge_signatures(db, &signatures)?;
    Ok(signatures)
}

/// Failures that differed only in their secrets come to share a signature.
fn merge_signatures(db: &Connection, signatures: &Rewritten) -> Result<()> {
    if signatures.is_empty() {
        return Ok(());
    }
    db.execute("CREATE TEMP TABLE merged (old INTEGER PRIMARY KEY, new INTEGER)", [])?;
    for (old, new) in signatures {
        db.execute("INSERT OR IGNORE INTO signature (text) VALUES (?)", [new])?;
        db.execute(
            "INSERT INTO merged SELECT old.id, new.id FROM signature old, signature new
             WHERE old.text = ? AND new.text = ?",
            [old, new],
        )?;
    }
    Ok(db.execute_batch(
        "UPDATE attempt SET signature = new FROM merged WHERE signature = old;
         DELETE FROM signature WHERE id IN (SELECT old FROM merged EXCEPT SELECT new FROM merged);
         DROP TABLE merged;",
    )?)
}

fn scrub_columns(
    db: &Connection,
    tables: &[(&str, &[&str])],
    signatures: &Rewritten,
    scrub: fn(&str) -> Cow<'_, str>,
) -> Result<()> {
    let old = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(signatures.keys())
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    let new: Vec<&String> = signatures.values().collect();
    for (table, column) in tables.iter().flat_map(|(of, all)| all.iter().map(move |it| (*of, *it)))
    {
        if !db.column_exists(None::<&str>, table, column)? {
            continue;
        }
        db.execute("CREATE TEMP TABLE changed (old TEXT PRIMARY KEY, new TEXT)", [])?;
        let select = format!("SELECT {column} FROM {table} WHERE {column} IS NOT NULL");
        for text in db.prepare(&select)?.query_map([], |row| row.get::<_, String>(0))? {
            let text = text?;
            let scrubbed = scrub(&old.replace_all(&text, &new)).into_owned();
            if scrubbed != text {
                db.execute("INSERT OR IGNORE INTO changed VALUES (?, ?)", [text, scrubbed])?;
            }
        }
        db.execute_batch(&format!(
            "UPDATE {table} SET {column} = changed.new FROM changed WHERE {column} = changed.old;
             DROP TABLE changed;"
        ))?;
    }
    Ok(())
}
