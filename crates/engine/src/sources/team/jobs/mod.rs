//! Jobs with their attempts: the evidence.

mod batch;
mod origin;
mod outline;

use std::collections::HashSet;

use itertools::Itertools;
use unskip_model::{Code, Job, JobOrigin};
use unskip_store::results::StoredJob;
use unskip_triage::states::Excuser;

use self::{
    batch::{Batch, SharedJob},
    origin::Origins,
    outline::Outline,
};
use super::{
    ShareOptions,
    kind::{Kind, Records},
};
use crate::{
    Project, Result,
    sources::{
        ingest::{self, Account, Ingest},
        jobs::ALL_TIME,
    },
};

/// Past this, a job goes without its output, so that its file can still be read.
const MAX_OUTPUT_BYTES: usize = 4 << 20;

pub(super) struct Jobs;

impl Kind for Jobs {
    const FOLDER: &str = "jobs";
    const NOUN: Option<&str> = Some("job");
    type Record = Batch;

    fn take_in(project: &Project, theirs: &Records<Batch>) -> Result<usize> {
        let (store, ingest, origins) =
            (&project.store, Ingest::new(project), Origins::of(project)?);
        let mut changed = HashSet::new();
        for received in received(project, &origins, &theirs.read)? {
            if let Some(id) = store.job_id(&received.job.key)?
                && Outline::of(store, id)?.covers(&received.shared.outline)
                && received.adds_nothing_to(&store.job(id)?)
            {
                continue;
            }
            let mut account = received.account();
            // A job that could not be read may hold the failure that these passes would hide.
            if !theirs.is_whole {
                account.keep_only_failed_tests();
            }
            if origins.take_in(&ingest, account, received.shared.origin.as_ref())? {
                changed.insert(received.job.key);
            }
        }
        Ok(changed.len())
    }

    fn unsent(project: &Project, theirs: &[Batch], options: ShareOptions) -> Result<Vec<Batch>> {
        let (store, origins) = (&project.store, Origins::of(project)?);
        let excuser = project.excuser()?;
        let received = received(project, &origins, theirs)?.into_iter();
        let mut by_key = received.into_group_map_by(|it| it.job.key.clone());
        let ruled: HashSet<_> = store.rulings()?.into_iter().map(|ruling| ruling.job).collect();
        let mut batches = batch::Packer::default();
        for StoredJob { id, job } in store.jobs_since(ALL_TIME.start)? {
            // Ordinary pull requests have most of the jobs, and say nothing of any disable.
            let is_pull_s = job.origin == JobOrigin::Ci && job.code == Code::Other;
            if ingest::is_disputed(&job.key) || (is_pull_s && !ruled.contains(&id)) {
                continue;
            }
            let mut outline = Outline::of(store, id)?;
            if !options.with_output {
                outline.outputs = 0;
            }
            let mut accounts = by_key.remove(&job.key).unwrap_or_default();
            accounts.retain(|received| !ingest::contradicts(&received.job, &job));
            let has_all = |received: &Received| {
                received.shared.outline.covers(&outline)
                    && ingest::joined(&received.job, &job, outline.has_failure) == received.job
            };
            if accounts.iter().any(has_all) {
                continue;
            }
            let mut ours = Account::load(store, id)?;
            let is_whole = (options.with_output && output_bytes(&ours) <= MAX_OUTPUT_BYTES)
                || !withhold_output(&mut ours, excuser);
            if !is_whole {
                outline.outputs = 0;
            }
            if joined(&accounts).is_none_or(|mut known| known.join(&ours)) {
                let origin = origins.origin_of(&job, is_whole)?;
                batches.add(ours, outline, origin);
            }
        }
        Ok(batches.finish())
    }

    fn size(batch: &Batch) -> usize {
        batch.jobs().len()
    }
}

/// One account on the branch.
struct Received<'a> {
    /// With the branch and the lane that it has in this clone.
    job: Job,
    shared: &'a SharedJob,
    batch: &'a Batch,
}

impl Received<'_> {
    fn account(&self) -> Account {
        let circumstances = self.shared.circumstances.clone();
        Account { job: self.job.clone(), attempts: self.batch.attempts(self.shared), circumstances }
    }

    fn adds_nothing_to(&self, ours: &Job) -> bool {
        !ingest::contradicts(ours, &self.job)
            && ingest::joined(ours, &self.job, self.shared.outline.has_failure) == *ours
    }
}

/// Oldest first, so that every clone takes the same one of two reports for the first.
fn received<'a>(
    project: &Project,
    origins: &Origins,
    batches: &'a [Batch],
) -> Result<Vec<Received<'a>>> {
    let (renames, mut all) = (project.store.renames()?, Vec::new());
    for batch in batches {
        for shared in batch.jobs() {
            let branch = renames.present_name(&shared.job.branch).clone();
            let lane = origins.lane(&shared.job, shared.origin.as_ref());
            all.push(Received { job: Job { branch, lane, ..shared.job.clone() }, shared, batch });
        }
    }
    all.sort_by_cached_key(|received| (received.job.started_at, received.job.key.clone()));
    Ok(all)
}

fn joined(accounts: &[Received]) -> Option<Account> {
    accounts.iter().map(Received::account).reduce(|mut all, more| {
        all.join(&more);
        all
    })
}

fn output_bytes(account: &Account) -> usize {
    let outputs = account.attempts.iter().filter_map(|attempt| attempt.failure.as_ref());
    outputs.map(|failure| failure.excerpt.len() + failure.signature.len()).sum()
}

/// Says whether there was any.
fn withhold_output(account: &mut Account, excuser: &Excuser) -> bool {
    let had_output = account.attempts.iter().any(|attempt| attempt.failure.is_some());
    account.attempts.iter_mut().for_each(|attempt| attempt.failure = excuser.withheld(attempt));
    had_output
}
