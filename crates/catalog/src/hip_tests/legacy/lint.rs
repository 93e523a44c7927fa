//! The faults of the JSON lists.

use std::collections::{BTreeSet, HashMap};

use super::builds::Builds;
use super::list::{List, Listing, Piece};
use super::{evaluate, loaded};
use crate::lint::{entries, rules};
use crate::{File, Finding, Rule, Safety, overlap};

pub(crate) fn findings(files: &[&File]) -> Vec<Finding> {
    let mut findings: Vec<_> = evaluate(files).entries().filter_map(entries::needless).collect();
    for (platform, file) in loaded(files) {
        let Ok(list) = List::read(file, platform) else { continue };
        findings.extend(list.pieces.iter().filter_map(|piece| bad_string(file, &list, piece)));
        let mut seen: HashMap<(&str, Builds), u32> = HashMap::new();
        for listing in &list.listings {
            let first = *seen.entry((&listing.name, listing.builds)).or_insert(listing.line);
            findings
                .extend((first != listing.line).then(|| duplicate(file, &list, listing, first)));
        }
    }
    findings
}

/// Upstream compiles comments too, and throws before any test runs.
fn bad_string(file: &File, list: &List, piece: &Piece) -> Option<Finding> {
    let string: String = serde_json::from_str(&list.text[piece.span.clone()]).ok()?;
    let may_be_bad = string.contains(['(', ')', '[', '{', '\\', '+', '?']);
    let fault = overlap::regex_fault(&may_be_bad.then(|| string.replace('*', ".*"))?)?;
    let message =
        format!("Every string is compiled as a regular expression, and this fails: {fault}");
    Some(at(&rules::BAD_PATTERN, file, list, piece, message))
}

/// One with a heading is left to a person, since that may hold the only ticket.
fn duplicate(file: &File, list: &List, listing: &Listing, first: u32) -> Finding {
    let message = format!("{} is already listed at line {first}", listing.name);
    let piece = &list.pieces[listing.piece];
    let finding = at(&rules::DUPLICATE_ENTRY, file, list, piece, message);
    let finding = Finding { test: Some(listing.name.clone()), ..finding };
    match listing.heading {
        Some(_) => finding,
        None => finding.fixed_by(Safety::Safe, list.remove(&BTreeSet::from([listing.piece]))),
    }
}

fn at(rule: &Rule, file: &File, list: &List, piece: &Piece, message: String) -> Finding {
    let line = list.lines.number_at(piece.span.start);
    entries::on_line(rule, file, line, list.excerpt(piece), message)
}
