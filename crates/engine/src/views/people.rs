//! The people whom a project knows, so that a slip of the finger makes no new one.

use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::Decision;
use unskip_triage::standing;

use crate::{
    Project, Result,
    views::board::{self, OwnerSource, person::plain},
};

const MAX_SUGGESTIONS: usize = 5;
const MIN_SIMILARITY: f64 = 0.6;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NameMatch {
    /// As the project spells it.
    Known { name: String },
    /// With the nearest known names, the nearest first.
    New { similar: Vec<String> },
}

/// Each once: owners, the latest first, then triagers, assignees, code owners and disables' authors.
fn known(project: &Project) -> Result<Vec<String>> {
    let all = project.store.decisions()?;
    let decisions = standing::in_force(&Vec::from_iter(&all));
    let owners = decisions.iter().rev().filter_map(|it| it.action.owner());
    let mut names = Vec::from_iter(owners.map(str::to_owned));
    names.push(project.user());
    names.extend(all.iter().map(|Decision { author, .. }| author.clone()));

    let rows = board::load(project, None)?.disables;
    for owner in rows.iter().filter_map(|row| row.owner.as_ref()) {
        match owner.source {
            OwnerSource::Codeowners => names.extend(owner.name.split_whitespace().map(Into::into)),
            OwnerSource::Ticket if !project.env.logs_are_public() => names.push(owner.name.clone()),
            OwnerSource::Ticket | OwnerSource::Decision => {}
        }
    }
    names.extend(rows.into_iter().map(|row| row.since.author));
    Ok(names.into_iter().filter(|name| !name.is_empty()).unique_by(|name| plain(name)).collect())
}

/// `me` is the user. Letter case and the order of a family name make no difference.
pub fn look_up(project: &Project, typed: &str) -> Result<NameMatch> {
    let wanted = plain(typed);
    if wanted == "me" {
        return Ok(NameMatch::Known { name: project.user() });
    }
    let known = known(project)?;
    if let Some(name) = known.iter().find(|name| plain(name) == wanted) {
        return Ok(NameMatch::Known { name: name.clone() });
    }
    let all = known.into_iter().map(|name| (closeness(&wanted, &name), name));
    let near = all.filter(|it| it.0 >= MIN_SIMILARITY).sorted_by(|a, b| b.0.total_cmp(&a.0));
    Ok(NameMatch::New { similar: near.take(MAX_SUGGESTIONS).map(|(_, name)| name).collect() })
}

/// People often type a given name alone.
fn closeness(typed: &str, name: &str) -> f64 {
    let name = plain(name);
    let holds_it = if name.contains(typed) { MIN_SIMILARITY } else { 0.0 };
    let parts = name.split_whitespace().chain([name.as_str()]);
    parts.map(|part| strsim::normalized_damerau_levenshtein(typed, part)).fold(holds_it, f64::max)
}
