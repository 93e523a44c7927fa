//! A lane's stored jobs, as the rules for states take them.

use roaring::RoaringBitmap;
use unskip_model::Branch;
use unskip_store::results::{LaneId, StoredRuling};
use unskip_triage::states::{Bits, Counted, Digest, LaneJob, Ruling, counted};

use crate::{Project, Result};

/// The jobs that bear on a lane's states, and every test that it has reported.
pub(crate) fn load_lane(
    project: &Project,
    lane: LaneId,
    branch: &Branch,
) -> Result<(Vec<LaneJob>, RoaringBitmap)> {
    let Project { store, settings, .. } = project;
    let rulings = store.rulings()?;
    let (mut jobs, mut ever_seen) = (Vec::new(), Bits::default());
    for stored in store.timeline(lane, branch)? {
        let (job, passed) = (stored.job, Bits::from(stored.passed));
        // The wrong machine does not even show which tests the lane has.
        if job.disqualified.is_none() {
            ever_seen.add_all(&passed);
            let others = [&stored.failed, &stored.mixed, &stored.skipped, &stored.not_run];
            others.into_iter().flatten().for_each(|test| ever_seen.insert(test));
        }
        let Some(Counted { role, passes }) = counted(&job, &settings.rules.proof) else {
            continue;
        };
        let Digest { excuses, unstarted, repeats } = match stored.digest {
            Some(digest) => digest,
            None if stored.detailed.is_subset(&stored.skipped) => Digest::default(),
            None => {
                let excuser = project.excuser()?;
                let attempts = store.attempts(stored.id, &(stored.detailed - &stored.skipped))?;
                let digest = Digest::of(excuser, attempts.iter().map(|it| (it.test, &it.attempt)));
                store.save_digest(stored.id, &digest)?;
                digest
            }
        };
        jobs.push(LaneJob {
            id: stored.id,
            role,
            started_at: job.started_at,
            commit: job.commit,
            position: stored.position,
            runner: job.runner,
            pool: pool(&job.labels),
            passed: if passes { passed } else { Bits::default() },
            failed: stored.failed,
            mixed: stored.mixed,
            skipped: stored.skipped,
            unstarted,
            repeats,
            excuses,
            rulings: rulings.iter().filter(|it| it.job == stored.id).map(ruling).collect(),
        });
    }
    Ok((jobs, ever_seen.iter().collect()))
}

/// Runners with the same labels are one pool.
pub(crate) fn pool(labels: &[String]) -> Option<String> {
    (!labels.is_empty()).then(|| labels.join(", "))
}

fn ruling(stored: &StoredRuling) -> Ruling {
    let StoredRuling { test, set_aside, author, reason, at, .. } = stored;
    let reason = if reason.is_empty() { String::new() } else { format!(": {reason}") };
    Ruling {
        test: *test,
        set_aside: *set_aside,
        why: format!("{author} decided this on {}{reason}", at.date()),
    }
}
