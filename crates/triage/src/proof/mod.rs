//! The confidence that clean jobs give. `docs/proof.md` states the rules.

mod assess;
mod correlation;
mod family;
mod fit;
mod odds;
mod rules;
mod summary;
mod tally;

pub use assess::{Assessment, JobCredit, Newest, RateSource, assess, failure_rate};
pub use family::Family;
pub use fit::{Claim, Run, lane_serves, may_serve, speaks_for};
pub use odds::Progress;
pub use rules::ProofRules;
pub(crate) use summary::percent;
pub(crate) use tally::{Effect, Tally};

#[cfg(test)]
pub(crate) mod fixtures;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;
