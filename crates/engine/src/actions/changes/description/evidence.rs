//! The table that says what each re-enabled test has passed on.

use unskip_model::{
    markdown::{self, code_in_cell},
    wording::count,
};

use super::sections::table;
use crate::{
    actions::changes::{
        background::{Background, Known},
        draft::{Draft, Item},
    },
    evidence::Coverage,
};

/// A longer list would crowd the other tests out of the description.
const MAX_NAMED: usize = 4;

pub(super) fn evidence(draft: &Draft, background: &Background) -> String {
    if draft.enabled().next().is_none() {
        return "No test is turned on, so there is no result to report.".to_owned();
    }
    let finding = |item: &Item| background.of(item).and_then(finding);
    if draft.enabled().all(|item| finding(item).is_none()) {
        return "There is no evidence yet: no recent run on record shows these tests passing or failing on these targets."
            .to_owned();
    }
    let cells = |item| {
        let finding = finding(item).unwrap_or_else(|| "No evidence.".to_owned());
        let [gpus, machines, commits, dates] =
            background.of(item).map(|known| covered(&known.coverage)).unwrap_or_default();
        (item, [markdown::text(&finding), gpus, machines, commits, dates])
    };
    table(["Evidence", "GPUs", "Machines", "Commits", "Dates"], draft.enabled().map(cells))
}

fn finding(known: &Known) -> Option<String> {
    let fix = known.fix.map(|attempts| format!("{attempts}."));
    fix.into_iter().chain(proof(known)).reduce(|fix, proof| format!("{fix} {proof}"))
}

fn proof(Known { proof, failed_at, .. }: &Known) -> Option<String> {
    match failed_at {
        Some(at) => Some(format!("Failed in its newest run, on {}.", at.date())),
        None if proof.passes == 0 => None,
        None if proof.complete => {
            let summary = format!("Proof complete: {}.", proof.summary);
            Some([&[summary], &proof.context[..]].concat().join(" "))
        }
        None => Some(format!("Proof incomplete: {}.", proof.summary)),
    }
}

fn covered(coverage: &Coverage) -> [String; 4] {
    let Some((first, last)) = coverage.first.zip(coverage.last) else { return Default::default() };
    let mut gpus = names(&coverage.gpus);
    if !coverage.runtimes.is_empty() {
        gpus += &format!(" (runtime {})", names(&coverage.runtimes));
    }
    let commits = match &coverage.commits[..] {
        all @ [oldest, .., newest] if all.len() > MAX_NAMED => {
            format!("{}, from {} to {}", count(all.len(), "commit"), oldest.short(), newest.short())
        }
        few => Vec::from_iter(few.iter().map(|commit| commit.short())).join(", "),
    };
    let (first, last) = (first.date(), last.date());
    let dates = if first == last { first.to_string() } else { format!("{first} to {last}") };
    [gpus, names(&coverage.machines), commits, dates]
}

fn names(all: &[String]) -> String {
    let named =
        Vec::from_iter(all.iter().take(MAX_NAMED).map(|name| code_in_cell(name))).join(", ");
    match all.len() {
        0 => "unknown".to_owned(),
        1..=MAX_NAMED => named,
        len => format!("{named} and {} more", len - MAX_NAMED),
    }
}
