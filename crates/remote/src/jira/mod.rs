//! Jira Cloud and Jira Data Center.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "JiraDeployment")]
pub enum Deployment {
    Cloud,
    DataCenter,
}
