//! Triagers' rulings on failures.
//!
//! The last ruling on a failure holds, so every clone must put them in one order. A ruling follows
//! those that its author had seen. Where two authors had not seen each other's, the failure counts.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use unskip_model::{Job, TestName, Time};
use unskip_store::{
    Store,
    results::{JobId, StoredRuling},
};

use super::{
    ShareOptions,
    kind::{Kind, Records},
};
use crate::{Project, Result, project::digest::sha256};

pub(super) struct Rulings;

#[derive(Serialize, Deserialize)]
pub(super) struct RuledJob {
    /// Whole, since another clone may know the same execution by another key.
    job: Job,
    rulings: Vec<Ruling>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Ruling {
    /// Unique among those of its job.
    id: String,
    /// How many on its job its author had seen.
    turn: usize,
    /// Those of them that counted a failure which this one sets aside.
    overrules: Vec<String>,
    test: Option<TestName>,
    set_aside: bool,
    at: Time,
    author: String,
    reason: String,
}

type ByJob = BTreeMap<JobId, Vec<Ruling>>;

impl Kind for Rulings {
    const FOLDER: &str = "rulings";
    const NOUN: Option<&str> = Some("ruling");
    type Record = RuledJob;

    fn take_in(Project { store, .. }: &Project, theirs: &Records<RuledJob>) -> Result<usize> {
        let (mut own, mut new) = (own(store)?, 0);
        for (job, mut arrived) in by_job(store, &theirs.read)? {
            let ours = own.remove(&job).unwrap_or_default();
            if !theirs.is_whole {
                // One that could not be read may count the failure again.
                arrived.retain(|it| !it.set_aside || ours.iter().any(|known| known.id == it.id));
            }
            let all = in_order(arrived.into_iter().chain(ours.iter().cloned()));
            let told = |it: &Ruling| (it.id.clone(), it.reason.clone());
            if !all.iter().map(told).eq(ours.iter().map(told)) {
                new += all.len() - ours.len();
                let all = all.into_iter().map(|ruling| stored(store, job, ruling));
                store.replace_rulings(job, &all.collect::<Result<Vec<_>>>()?)?;
            }
        }
        Ok(new)
    }

    fn unsent(project: &Project, theirs: &[RuledJob], _: ShareOptions) -> Result<Vec<RuledJob>> {
        let (theirs, mut unsent) = (by_job(&project.store, theirs)?, Vec::new());
        for (job, mut rulings) in own(&project.store)? {
            let told = theirs.get(&job).map_or(&[][..], Vec::as_slice);
            rulings.retain_mut(|ours| match told.iter().find(|it| it.id == ours.id) {
                // It was sent from a copy for the public, which has no reasons.
                Some(sent) if sent.reason.is_empty() && !ours.reason.is_empty() => {
                    *ours = Ruling { reason: ours.reason.clone(), ..sent.clone() };
                    true
                }
                sent => sent.is_none(),
            });
            if !rulings.is_empty() {
                unsent.push(RuledJob { job: project.store.job(job)?, rulings });
            }
        }
        Ok(unsent)
    }

    fn size(record: &RuledJob) -> usize {
        record.rulings.len()
    }
}

fn own(store: &Store) -> Result<ByJob> {
    let mut by_job = ByJob::new();
    for StoredRuling { job, test, set_aside, at, author, reason } in store.rulings()? {
        let (earlier, test) =
            (by_job.entry(job).or_default(), test.map(|it| store.test_name(it)).transpose()?);
        let facts = format!("{}\n{set_aside}\n{at}\n{author}", test.as_deref().unwrap_or_default());
        let name = sha256(facts, 8);
        // A script can rule one way, the other, and the first again within a second.
        let id = format!("{name}-{}", earlier.iter().filter(|it| it.id.starts_with(&name)).count());
        let overlaps = |it: &Ruling| it.test.is_none() || test.is_none() || it.test == test;
        let overruled = earlier.iter().filter(|it| set_aside && !it.set_aside && overlaps(it));
        let (turn, overrules) = (earlier.len(), overruled.map(|it| it.id.clone()).collect());
        earlier.push(Ruling { id, turn, overrules, test, set_aside, at, author, reason });
    }
    Ok(by_job)
}

/// Those on jobs and tests that this database has, each once.
fn by_job(store: &Store, records: &[RuledJob]) -> Result<ByJob> {
    let mut by_job = ByJob::new();
    for RuledJob { job, rulings } in records {
        let Some(job) = store.same_execution(job)? else { continue };
        for ruling in rulings {
            // Stored without its test, it would be a ruling on the whole job.
            if ruling.test.as_ref().map(|it| store.test_id(it)).transpose()? != Some(None) {
                by_job.entry(job).or_default().push(ruling.clone());
            }
        }
    }
    Ok(by_job.into_iter().map(|(job, rulings)| (job, in_order(rulings))).collect())
}

/// Of several copies, the first gives a ruling its place, and any may give its reason.
fn in_order(rulings: impl IntoIterator<Item = Ruling>) -> Vec<Ruling> {
    let mut by_id = BTreeMap::<_, Ruling>::new();
    for ruling in rulings {
        let reason = ruling.reason.clone();
        let first = by_id.entry(ruling.id.clone()).or_insert(ruling);
        if first.reason.is_empty() {
            first.reason = reason;
        }
    }
    let mut all = Vec::from_iter(by_id.into_values());
    let overruled: HashSet<_> = all.iter().flat_map(|it| it.overrules.clone()).collect();
    all.sort_by_key(|it| (!it.set_aside && !overruled.contains(&it.id), it.turn, !it.set_aside));
    all
}

fn stored(store: &Store, job: JobId, ruling: Ruling) -> Result<StoredRuling> {
    let Ruling { test, set_aside, at, author, reason, .. } = ruling;
    let test = test.map(|name| store.test_id(&name)).transpose()?.flatten();
    Ok(StoredRuling { job, test, set_aside, at, author, reason })
}
