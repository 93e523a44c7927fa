//! Comparisons and submodule pointers, from the real repositories.

use serde_json::{Value, json};

use super::{
    exchange::{Answer, Reply},
    render::{self, Padding},
    routes::Call,
};

const FILE_CAP: usize = 300;

pub(super) fn compare(call: &Call<'_>, range: &str) -> Answer {
    let range = range.replace("%2F", "/");
    let ((base, head), git) =
        range.split_once("...").zip(call.repo().git()).ok_or_else(Reply::not_found)?;
    let merge_base = git.run(&["merge-base", base, head]).ok_or_else(Reply::not_found)?;
    let (site, changes) = (&call.state.site, git.changes(base, head).unwrap());
    let commit = |sha: &str| {
        let facts = json!({ "url": site.api, "message": "", "comment_count": 0, "tree": { "sha": sha, "url": site.api } });
        json!({ "sha": sha, "node_id": sha, "url": site.api, "parents": [], "commit": facts.pad("author committer", Value::Null) })
            .links("html comments")
            .pad("author committer", Value::Null)
    };
    let count = |range: String| git.run(&["rev-list", &range]).unwrap().lines().count();
    let (ahead, behind) = (count(format!("{base}..{head}")), count(format!("{head}..{base}")));
    let files: Vec<_> = changes
        .iter()
        .take(FILE_CAP)
        .map(|(path, patch)| render::file(site, path, patch))
        .collect();
    let body = json!({
        "url": site.api, "files": files, "commits": [], "merge_base_commit": commit(&merge_base),
        "base_commit": commit(&git.run(&["rev-parse", base]).unwrap()),
        "ahead_by": ahead, "behind_by": behind, "total_commits": ahead,
        "status": match (ahead, behind) { (0, 0) => "identical", (0, _) => "behind", (_, 0) => "ahead", _ => "diverged" },
    });
    Ok(Reply::json(200, &body.links("html permalink diff patch")))
}

/// Of a repository's contents, only submodules are served.
pub(super) fn submodule(call: &Call<'_>, path: &str) -> Answer {
    let commit = call.request.param("ref").unwrap_or("HEAD");
    let entry = call.repo().git().and_then(|git| git.run(&["ls-tree", commit, "--", path]));
    let sha = entry.as_deref().and_then(|it| it.strip_prefix("160000 commit ")?.split('\t').next());
    let (sha, url) = (sha.ok_or_else(Reply::not_found)?, &call.state.site.api);
    let body = json!({
        "type": "submodule", "sha": sha, "name": path, "path": path, "size": 0, "url": url,
        "_links": { "git": null, "html": null, "self": url },
    });
    Ok(Reply::json(200, &body.links("git html download submodule_git")))
}
