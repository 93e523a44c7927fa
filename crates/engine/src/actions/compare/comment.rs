//! A comparison as GitHub's Markdown, and the one comment that a pull request gets.

use unskip_model::{
    markdown::{code_in_cell, text},
    wording::{count, list},
};
use unskip_remote::rich_text::web_address;
use unskip_secrets::scrub;

use crate::{
    Project, Result, Task,
    actions::changes::lines_within,
    project::upstream,
    sources::tickets::cut,
    views::results::{Blame, PullFailure, PullResults},
};

const MARKER: &str = "unskip-compare";
/// GitHub takes 65,536 characters.
const MAX_TABLE_BYTES: usize = 60_000;
const MAX_WHY_CHARS: usize = 400;

/// Posts [`comment_text`], or edits the comment that was posted before. Gives its address.
pub fn keep_comment(project: &Project, results: &PullResults, task: &Task) -> Result<String> {
    let (client, repo) = (upstream::client(project)?, upstream::require_repo(project)?);
    let (number, body) = (results.number, comment_text(results));
    Ok(task.ask(client.upsert_comment(&repo, number, MARKER, &body))?.html_url)
}

pub fn comment_text(results: &PullResults) -> String {
    let commit =
        results.commit.as_ref().map(|it| format!(" of {}", it.short())).unwrap_or_default();
    let base = results.base_commit.as_ref().map_or("its base", |it| it.short());
    let jobs = count(results.jobs, "job");
    let rows = Vec::from_iter(&results.failures);
    format!(
        "{}\n\nUnskip compared {jobs}{commit} with {base}, and keeps this comment up to date.",
        markdown(&rows)
    )
}

/// The verdict and its table. `rows` are in order of their blame.
pub fn markdown(rows: &[&PullFailure]) -> String {
    let verdict = match rows.iter().map(|row| row.blame).min() {
        Some(Blame::New) => "**This change has new failures.**",
        Some(blame) if blame.is_unexplained() => {
            "**Some tests do not show that this change is safe.**"
        }
        _ => "**No new failures.**",
    };
    if rows.is_empty() {
        return verdict.to_owned();
    }
    let kinds = rows.chunk_by(|one, other| one.blame == other.blame);
    let kinds = list(kinds.map(|kind| format!("{} {}", kind.len(), kind[0].blame)));
    let line = |row: &&PullFailure| {
        let lane =
            row.job.lane.as_ref().map(|lane| code_in_cell(&lane.to_string())).unwrap_or_default();
        let url = row.job.url.as_deref().and_then(web_address);
        let blame =
            url.map_or_else(|| row.blame.to_string(), |url| format!("[{}](<{url}>)", row.blame));
        // Whoever set a failure aside wrote the reason for the team, not for the public.
        let why = if row.blame == Blame::SetAside { "It was set aside." } else { &row.why };
        format!(
            "| {} | {lane} | {blame} | {} |",
            code_in_cell(&row.test),
            text(&cut(why, MAX_WHY_CHARS))
        )
    };
    let table = lines_within(MAX_TABLE_BYTES, rows.iter().map(line));
    scrub(&format!(
        "{verdict} {kinds}.\n\n| Test | Lane | Verdict | Why |\n|---|---|---|---|\n{table}"
    ))
    .into_owned()
}
