//! Results from GitHub Actions.

mod connection;
pub mod settings;

pub use connection::{api_url, client, credential, repo, require_repo, web_url};
