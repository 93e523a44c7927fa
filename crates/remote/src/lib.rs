//! GitHub and Jira clients. They know the services, and nothing of triage.

pub mod credentials;
pub mod github;
pub mod issues;
pub mod jira;
pub mod rich_text;
pub mod ticket;
