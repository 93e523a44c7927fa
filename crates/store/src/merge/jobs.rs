//! Jobs and what hangs on them. Row ids differ between databases, so they go by key and by name.

use roaring::RoaringBitmap;
use rusqlite::types::Value;
use unskip_model::{Code, Job, JobOrigin, TestName, Time};

use super::{Merge, rows::Conflict};
use crate::{
    Result, Store, records,
    results::{JobId, StoredRuling},
};

/// How much of a job a database holds. One that was stored while it ran grows later, and a better
/// reader finds more.
#[derive(PartialEq, PartialOrd)]
struct Fullness {
    reader_version: u32,
    attempt_rows: u32,
    /// A teammate shares a job without them.
    outputs: u32,
}

pub(super) fn jobs(merge: &mut Merge<'_>) -> Result<()> {
    let (this, other) = (merge.this, merge.other);
    let every_test = RoaringBitmap::from_iter(
        other.query("SELECT id FROM test", [], |row| row.get::<_, u32>(0))?,
    );

    for id in other.query("SELECT id FROM job ORDER BY id", [], |row| row.get::<_, JobId>(0))? {
        merge.salvage(|merge| {
            let mut theirs = other.job(id)?;
            let place = counterpart(this, &theirs)?;
            let ours = place.map(|place| this.job(place)).transpose()?;
            let is_fuller = match place.zip(ours.as_ref()) {
                // GitHub knows more of a job than whoever imported its log.
                Some((place, ours)) if ours.key != theirs.key => {
                    if theirs.origin != JobOrigin::Ci {
                        return Ok(());
                    }
                    this.set_job_key(place, &theirs.key).map(|()| true)?
                }
                Some((place, _)) => fullness(other, id)? > fullness(this, place)?,
                None => true,
            };
            if let Some(ours) = ours.as_ref().filter(|ours| ours.key == theirs.key) {
                theirs = match is_fuller {
                    true => with_best_code(theirs, ours),
                    false => with_best_code(ours.clone(), &theirs),
                };
            }
            if is_fuller {
                let attempts = other.attempts(id, &every_test)?;
                let attempts: Vec<_> = attempts.into_iter().map(|stored| stored.attempt).collect();
                this.add_job(&theirs, &attempts)?;
                merge.merged.jobs += 1;
            } else if ours.as_ref() != Some(&theirs) {
                this.update_job(&theirs)?;
            }
            Ok(())
        })?;
    }
    if merge.merged.jobs > 0 {
        // They were given their lanes by the other's rules.
        this.execute("DELETE FROM document WHERE name = ?", [records::lane_rules().name])?;
    }
    Ok(())
}

fn fullness(store: &Store, job: JobId) -> Result<Option<Fullness>> {
    let sql = "SELECT reader_version, (SELECT count(*) FROM attempt WHERE job = ?1),
                   (SELECT count(excerpt) FROM attempt WHERE job = ?1)
               FROM job WHERE id = ?1";
    store.query_one(sql, [job], |row| {
        let (reader_version, attempt_rows, outputs) = row.try_into()?;
        Ok(Fullness { reader_version, attempt_rows, outputs })
    })
}

/// The same execution here, which has another key if one was synced and the other imported.
fn counterpart(store: &Store, job: &Job) -> Result<Option<JobId>> {
    match store.job_id(&job.key)? {
        None => Ok(store.copy_of(job)?.map(|copy| copy.id)),
        found => Ok(found),
    }
}

/// One may have been imported again with its commit, or seen by a clone that had that commit.
fn with_best_code(job: Job, other: &Job) -> Job {
    let knowledge = |job: &Job| {
        let is_branch_s = matches!(job.code, Code::Branch | Code::CatalogEdits);
        (job.commit.is_some(), is_branch_s, job.lifted.is_some())
    };
    if knowledge(other) <= knowledge(&job) {
        return job;
    }
    let Job { commit, code, base_commit, lifted, .. } = other.clone();
    Job { commit, code, base_commit, lifted, ..job }
}

/// A job that was stored while it ran does not list the tests that were left out.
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
    let is_fuller = "length(excluded.circumstances) > length(circumstances)";
    this.insert_rows("circumstances", rows, Conflict::TakeIf(is_fuller))
}

/// The latest ruling holds. Each side's keep their order, whatever the clocks said, and times decide
/// between the sides.
pub(super) fn rulings(Merge { this, other, merged, .. }: &mut Merge<'_>) -> Result<()> {
    let mut all = in_order(this.rulings()?);
    let (mut unmatched, mut new): (Vec<usize>, _) = ((0..all.len()).collect(), Vec::new());
    for (turn, theirs) in in_order(other.rulings()?) {
        let job = counterpart(this, &other.job(theirs.job)?)?;
        let name: Option<TestName> = theirs.test.map(|test| other.test_name(test)).transpose()?;
        let test = name.map(|name| this.test_id(&name)).transpose()?;
        let (Some(job), None | Some(Some(_))) = (job, test) else { continue };
        let theirs = StoredRuling { job, test: test.flatten(), ..theirs };
        match unmatched.iter().position(|&ours| is_same(&all[ours].1, &theirs)) {
            Some(place) => {
                let (_, ours) = &mut all[unmatched.remove(place)];
                if ours.reason.is_empty() {
                    ours.reason = theirs.reason;
                }
            }
            None => new.push((turn, theirs)),
        }
    }
    merged.rulings = new.len();
    all.extend(new);
    all.sort_by_key(|(turn, _)| *turn);
    this.execute("DELETE FROM ruling", [])?;
    all.iter().try_for_each(|(_, ruling)| this.add_ruling(ruling))
}

/// Each with a time that is not before that of any earlier one.
fn in_order(rulings: Vec<StoredRuling>) -> Vec<(Time, StoredRuling)> {
    let mut latest = Time::from_unix(0);
    let with_turn = |ruling: StoredRuling| {
        latest = latest.max(ruling.at);
        (latest, ruling)
    };
    rulings.into_iter().map(with_turn).collect()
}

/// A copy for the public has no reasons.
fn is_same(one: &StoredRuling, other: &StoredRuling) -> bool {
    (one.job, one.test, one.set_aside, one.at, &one.author)
        == (other.job, other.test, other.set_aside, other.at, &other.author)
}
