//! A lane's stored jobs, as the rules for states take them.

use std::{cell::LazyCell, collections::BTreeMap};

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};
use unskip_model::{Branch, Outcome};
use unskip_store::results::{JobId, LaneId, StoredRuling, TestId};
use unskip_triage::states::{Attempts, Bits, Excuse, Excuser, LaneJob, Ruling, Unstarted};

use super::counting::{Counted, counted};
use crate::{Project, Result};

/// The jobs that bear on a lane's states, and every test that it has reported.
pub(crate) fn load_lane(
    project: &Project,
    lane: LaneId,
    branch: &Branch,
) -> Result<(Vec<LaneJob>, RoaringBitmap)> {
    let excuser = LazyCell::new(|| Ok(Excuser::new(&project.settings.results.infrastructure)?));
    let rulings = project.store.rulings()?;
    let (mut jobs, mut reported) = (Vec::new(), RoaringBitmap::new());
    let mut ever_passed = Bits::default();
    for stored in project.store.timeline::<Digest>(lane, branch)? {
        let (job, passed) = (project.store.job(stored.id)?, Bits::from(stored.passed));
        // The wrong machine does not even show which tests the lane has.
        if job.disqualified.is_none() {
            ever_passed.add_all(&passed);
            reported |= &stored.failed | &stored.mixed | &stored.skipped | stored.not_run;
        }
        let Some(Counted { role, passes }) = counted(project, &job) else { continue };
        let Digest { excuses, unstarted, repeats } = match stored.digest {
            Some(digest) => digest,
            None if stored.detailed.is_subset(&stored.skipped) => Digest::default(),
            None => {
                let excuser: &Result<Excuser<'_>> = &excuser;
                let excuser = excuser.as_ref().map_err(Clone::clone)?;
                Digest::make(project, excuser, stored.id, &(stored.detailed - &stored.skipped))?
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
    reported.extend(ever_passed.iter());
    Ok((jobs, reported))
}

/// What a job's attempts say that its sets of tests cannot. It is worked out once and kept.
#[derive(Default, Serialize, Deserialize)]
struct Digest {
    excuses: Vec<Excuse>,
    unstarted: Vec<Unstarted>,
    repeats: BTreeMap<TestId, Attempts>,
}

impl Digest {
    fn make(
        project: &Project,
        excuser: &Excuser<'_>,
        job: JobId,
        tests: &RoaringBitmap,
    ) -> Result<Self> {
        let stored = project.store.attempts(job, tests)?;
        let attempts = || stored.iter().map(|stored| (stored.test, &stored.attempt));
        let mut repeats = BTreeMap::<TestId, Attempts>::new();
        let mut not_started = BTreeMap::new();
        for (test, attempt) in attempts() {
            if attempt.outcome == Outcome::Pass || attempt.outcome.is_failure() {
                *repeats.entry(test).or_default() += Attempts::one(attempt.outcome.is_failure());
            } else if attempt.outcome == Outcome::NotRun && attempt.failure.is_some() {
                // With nothing to say, it was only left out or cut off.
                not_started.insert(test, attempt);
            }
        }
        let mut by_meaning = BTreeMap::<_, Vec<TestId>>::new();
        for (test, attempt) in not_started {
            by_meaning.entry(excuser.meaning(attempt)).or_default().push(test);
        }
        repeats.retain(|_, attempts| attempts.total > 1);
        let unstarted = by_meaning.into_iter().map(|(meaning, tests)| Unstarted { meaning, tests });
        let digest =
            Self { excuses: excuser.excuses(attempts()), unstarted: unstarted.collect(), repeats };
        project.store.save_digest(job, &digest)?;
        Ok(digest)
    }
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
        why: format!("{author} ruled so on {}{reason}", at.date()),
    }
}
