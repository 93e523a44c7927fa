//! What became of each log and artifact.

use rusqlite::{Row, params};
use unskip_model::{JobKey, Lane, RepoName, Time, workflow::CiJobState};

use crate::{Result, Store, json::Json};

#[derive(Debug, Clone, PartialEq)]
pub struct DownloadRecord {
    pub key: JobKey,
    pub repo: RepoName,
    pub name: String,
    pub title: String,
    pub labels: Vec<String>,
    pub started_at: Time,
    pub url: Option<String>,
    pub state: CiJobState,
    pub note: Option<String>,
    pub tries: u32,
    pub reader_version: u32,
}

/// What the newest job of a lane kept from running.
#[derive(Debug, Clone, PartialEq)]
pub struct LaneExclusions {
    pub lane: Lane,
    pub patterns: Vec<String>,
    pub at: Time,
}

impl Store {
    pub fn save_ci_download(&self, record: &DownloadRecord) -> Result<()> {
        self.execute(
            "REPLACE INTO ci_download VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                record.key,
                record.repo,
                record.name,
                record.title,
                Json(&record.labels),
                record.started_at,
                record.url,
                Json(&record.state),
                record.note,
                record.tries,
                record.reader_version,
            ],
        )
    }

    pub fn ci_download(&self, key: &JobKey) -> Result<Option<DownloadRecord>> {
        self.query_one("SELECT * FROM ci_download WHERE key = ?", [key], read_download)
    }

    /// Newest first.
    pub fn ci_downloads(&self) -> Result<Vec<DownloadRecord>> {
        self.query("SELECT * FROM ci_download ORDER BY started_at DESC, key", [], read_download)
    }

    /// Jobs of other code are passed over, since a pull request can change the command.
    pub fn latest_exclusions(&self, since: Time) -> Result<Vec<LaneExclusions>> {
        let sql = "SELECT target, family, backend, exclusions, started_at FROM lane
                   JOIN job ON job.id = (
                       SELECT id FROM job WHERE job.lane = lane.id AND started_at >= ?
                       AND origin = 'ci' AND code != 'other' ORDER BY started_at DESC LIMIT 1)
                   ORDER BY 1, 2, 3";
        self.query(sql, [since], |row| {
            let lane = Lane { target: row.get(0)?, family: row.get(1)?, backend: row.get(2)? };
            Ok(LaneExclusions { lane, patterns: row.get::<_, Json<_>>(3)?.0, at: row.get(4)? })
        })
    }
}

fn read_download(row: &Row<'_>) -> rusqlite::Result<DownloadRecord> {
    Ok(DownloadRecord {
        key: row.get("key")?,
        repo: row.get("repo")?,
        name: row.get("name")?,
        title: row.get("title")?,
        labels: row.get::<_, Json<_>>("labels")?.0,
        started_at: row.get("started_at")?,
        url: row.get("url")?,
        state: row.get::<_, Json<CiJobState>>("state")?.0,
        note: row.get("note")?,
        tries: row.get("tries")?,
        reader_version: row.get("reader_version")?,
    })
}
