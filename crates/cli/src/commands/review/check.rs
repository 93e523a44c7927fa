//! `unskip review --check`.

use unskip_engine::{
    Project, Result,
    views::review::{self, PolicyCheck},
};
use unskip_model::{Branch, wording};

use crate::{commands::Answer, output};

pub fn run(project: &Project, branch: &Branch, as_json: bool) -> Result<Answer> {
    let check = review::check(project, Some(branch))?;
    if as_json {
        output::json(&check.breaches);
    } else if !check.breaches.is_empty() {
        let rows = check.breaches.iter().map(|it| {
            let (test, target) = (it.disable.test.to_string(), it.disable.target.to_string());
            [it.rule.to_string(), test, target, it.message.clone()]
        });
        output::table(["rule", "test", "target", "why"], rows);
    }
    Ok(conclude(&check))
}

/// Counts the breaches of each rule.
pub fn conclude(PolicyCheck { breaches, unknowns, unreadable_files }: &PolicyCheck) -> Answer {
    unknowns.iter().for_each(|unknown| output::warning(unknown));
    if breaches.is_empty() && *unreadable_files > 0 {
        output::note("The check did not pass, since a part of the catalog cannot be read.");
        return Answer::No;
    }
    if breaches.is_empty() {
        output::note("No breach of the policy was found.");
        return Answer::Yes;
    }
    let by_rule = breaches.chunk_by(|one, other| one.rule == other.rule);
    let counts =
        wording::list(by_rule.map(|alike| format!("{} of {}", alike.len(), alike[0].rule)));
    output::note(format_args!("Breaches of the settings' `policy`: {counts}."));
    Answer::No
}
