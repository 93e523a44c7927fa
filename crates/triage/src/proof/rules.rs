//! `rules.proof` in the settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use ts_rs::TS;
use unskip_model::Target;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(export)]
pub struct ProofRules {
    /// The confidence that completes a first trial's proof.
    #[serde(deserialize_with = "chance")]
    pub confidence: f64,
    /// The fewest jobs that complete a proof.
    pub min_jobs: u32,
    /// Evidence older than this lapses.
    pub lapse_days: u32,
    /// How alike the repeats of one job are assumed to be.
    #[serde(deserialize_with = "chance")]
    pub correlation: f64,
    /// The failure rate to rule out where nothing is known from before the disable.
    #[serde(deserialize_with = "chance")]
    pub default_rate: f64,
    /// The lowest failure rate to rule out.
    #[serde(deserialize_with = "chance")]
    pub min_rate: f64,
    /// The highest, which is also that of a failure known to have been certain.
    #[serde(deserialize_with = "chance")]
    pub max_rate: f64,
    /// The normal quantile of the Wilson bound on the old rate. The default is one-sided 90%.
    pub rate_z: f64,
    /// How many of the last jobs before the disable give the old rate.
    pub history_jobs: u32,
    /// The repeats in a job that forecasts assume until there is a job to go by.
    pub planned_repeats: u32,
    /// Tags of tests that prove nothing on one GPU.
    pub multi_gpu_tags: Vec<String>,
    /// For a target that is no lane's own, the lanes' targets that can speak for it. A key may end
    /// in `*`.
    pub served_by: BTreeMap<String, Vec<Target>>,
}

impl Default for ProofRules {
    fn default() -> Self {
        Self {
            confidence: 0.95,
            min_jobs: 3,
            lapse_days: 30,
            correlation: 0.2,
            default_rate: 0.05,
            min_rate: 0.01,
            max_rate: 0.2,
            rate_z: 1.281_551_565_5,
            history_jobs: 100,
            planned_repeats: 20,
            multi_gpu_tags: vec!["multigpu".to_owned()],
            served_by: BTreeMap::new(),
        }
    }
}

impl ProofRules {
    pub fn needs_several_gpus(&self, tags: &[String]) -> bool {
        tags.iter().any(|tag| self.multi_gpu_tags.iter().any(|it| it.eq_ignore_ascii_case(tag)))
    }
}

fn chance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(deserializer)?;
    if value > 0.0 && value < 1.0 {
        return Ok(value);
    }
    Err(D::Error::custom(format!("{value} is not above 0 and below 1 (write 95% as 0.95)")))
}
