//! Measures how alike the repeats of one job really are.

use std::collections::BTreeMap;

use super::{Claim, Run, tally::objection};

/// With fewer jobs of several repeats, or fewer failures, the estimate is mostly noise.
const MIN_JOBS: usize = 5;
const MIN_FAILURES: f64 = 3.0;

/// Fleiss and Cuzick's estimate of the intraclass correlation.
pub(super) fn measure<'a>(claim: Claim, runs: impl Iterator<Item = &'a Run<'a>>) -> Option<f64> {
    let mut groups = BTreeMap::<_, (f64, f64)>::new();
    for run in runs.filter(|run| objection(run.job).is_none()) {
        for attempt in run.attempts.iter().filter(|attempt| claim.ran(attempt)) {
            let (failures, size) = groups.entry((&run.job.key, &attempt.test)).or_default();
            *failures += f64::from(claim.failed(attempt));
            *size += 1.0;
        }
    }
    groups.retain(|_, (_, size)| *size > 1.0);
    let (failures, total) =
        groups.values().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    if groups.len() < MIN_JOBS || failures < MIN_FAILURES || failures == total {
        return None;
    }
    let rate = failures / total;
    let within: f64 = groups.values().map(|(failed, size)| failed * (size - failed) / size).sum();
    let if_independent = (total - groups.len() as f64) * rate * (1.0 - rate);
    Some((1.0 - within / if_independent).clamp(0.0, 1.0))
}
