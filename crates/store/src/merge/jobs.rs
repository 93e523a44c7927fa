//! Jobs and what hangs on them. Row ids differ between databases, so they go by key and by name.

use std::collections::HashMap;

use roaring::RoaringBitmap;
use rusqlite::{params_from_iter, types::Value};
use unskip_model::{JobKey, TestName};

use super::{Merge, rows::Conflict};
use crate::{
    Result, Store,
    results::{JobId, StoredRuling},
};

/// How much of a job a database holds. One that was stored while it ran grows later, and a better
/// reader finds more.
#[derive(PartialEq, PartialOrd)]
struct Fullness {
    reader_version: u32,
    attempt_rows: u32,
}

pub(super) fn jobs(merge: &mut Merge<'_>) -> Result<()> {
    let (this, other) = (merge.this, merge.other);
    let mut facts = this.columns("job")?;
    facts.retain(|column| !["id", "key", "lane"].contains(&column.as_str()));
    let every_test = RoaringBitmap::from_iter(
        other.query("SELECT id FROM test", [], |row| row.get::<_, u32>(0))?,
    );

    for (key, id) in keys(other)? {
        merge.salvage(|merge| {
            let ours = this.job_id(&key)?;
            let is_fuller = match ours {
                Some(ours) => fullness(other, id)? > fullness(this, ours)?,
                None => true,
            };
            if is_fuller {
                let attempts = other.attempts(id, &every_test)?;
                let attempts: Vec<_> = attempts.into_iter().map(|stored| stored.attempt).collect();
                this.add_job(&other.job(id)?, &attempts)?;
                merge.merged.jobs += 1;
            }
            // A job that was imported again with its commit knows more than it did.
            if is_fuller || (has_commit(other, &key)? && !has_commit(this, &key)?) {
                copy_facts(merge, &key, &facts)?;
            }
            Ok(())
        })?;
    }
    if merge.merged.jobs > 0 {
        // They were given their lanes by the other's rules.
        this.execute("DELETE FROM document WHERE name = 'ci/lane-rules'", [])?;
    }
    Ok(())
}

fn keys(store: &Store) -> Result<Vec<(JobKey, JobId)>> {
    store.query("SELECT key, id FROM job ORDER BY id", [], |row| row.try_into())
}

fn fullness(store: &Store, job: JobId) -> Result<Option<Fullness>> {
    let sql = "SELECT reader_version, (SELECT count(*) FROM attempt WHERE job = ?1)
               FROM job WHERE id = ?1";
    store.query_one(sql, [job], |row| {
        Ok(Fullness { reader_version: row.get(0)?, attempt_rows: row.get(1)? })
    })
}

fn has_commit(store: &Store, key: &JobKey) -> Result<bool> {
    let sql = "SELECT 1 FROM job WHERE key = ? AND commit_id IS NOT NULL";
    Ok(store.query_one(sql, [key], |_| Ok(()))?.is_some())
}

fn copy_facts(Merge { this, other, .. }: &Merge<'_>, key: &JobKey, facts: &[String]) -> Result<()> {
    let (columns, slots) = (facts.join(", "), vec!["?"; facts.len()].join(", "));
    let update = format!("UPDATE job SET ({columns}) = ({slots}) WHERE key = ?");
    for row in other.values(&format!("SELECT {columns}, key FROM job WHERE key = ?"), [key])? {
        this.execute(&update, params_from_iter(row))?;
    }
    this.job_id(key)?.map_or(Ok(()), |job| this.unsettle_lane_of(job))
}

pub(super) fn circumstances(Merge { this, other, .. }: &mut Merge<'_>) -> Result<()> {
    let mut rows = Vec::new();
    for row in other.values("SELECT * FROM circumstances", [])? {
        // Its job may have been in a damaged part.
        if let Some(Value::Text(key)) = row.first()
            && this.job_id(&key.as_str().into())?.is_some()
        {
            rows.push(row);
        }
    }
    this.insert_rows("circumstances", rows, Conflict::Keep)
}

/// The latest ruling holds, so both sides' are put in order of time.
pub(super) fn rulings(Merge { this, other, merged, .. }: &mut Merge<'_>) -> Result<()> {
    let keys: HashMap<_, _> = keys(other)?.into_iter().map(|(key, id)| (id, key)).collect();
    let mut all = this.rulings()?;
    let (mut unmatched, mut new): (Vec<usize>, _) = ((0..all.len()).collect(), Vec::new());
    for theirs in other.rulings()? {
        let job = keys.get(&theirs.job).map(|key| this.job_id(key)).transpose()?.flatten();
        let name: Option<TestName> = theirs.test.map(|test| other.test_name(test)).transpose()?;
        let test = name.map(|name| this.test_id(&name)).transpose()?;
        let (Some(job), None | Some(Some(_))) = (job, test) else { continue };
        let theirs = StoredRuling { job, test: test.flatten(), ..theirs };
        match unmatched.iter().position(|&ours| is_same(&all[ours], &theirs)) {
            Some(place) => {
                let ours = &mut all[unmatched.remove(place)];
                if ours.reason.is_empty() {
                    ours.reason = theirs.reason;
                }
            }
            None => new.push(theirs),
        }
    }
    merged.rulings = new.len();
    if !new.is_empty() {
        all.extend(new);
        all.sort_by_key(|ruling| ruling.at);
    }
    this.execute("DELETE FROM ruling", [])?;
    all.iter().try_for_each(|ruling| this.add_ruling(ruling))
}

/// A copy for the public has no reasons.
fn is_same(one: &StoredRuling, other: &StoredRuling) -> bool {
    (one.job, one.test, one.set_aside, one.at, &one.author)
        == (other.job, other.test, other.set_aside, other.at, &other.author)
}
