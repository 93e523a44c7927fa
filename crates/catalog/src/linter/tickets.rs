//! The rules about tickets, which hold for every dialect.

use unskip_model::{Entry, Kind, TicketRole, TicketSource, wording};

use crate::lint::{self, rules};
use crate::{Evaluation, Finding, Rule, references::Linker};

#[derive(PartialEq)]
enum Fault {
    NoTicket,
    Placeholder(String),
}

/// One finding for each test and fault, however many targets share it.
pub(super) fn findings(catalog: &Evaluation, linker: &Linker, known: &[Finding]) -> Vec<Finding> {
    let mut faults: Vec<(Fault, Vec<&Entry>)> = Vec::new();
    for entry in catalog.entries() {
        let Some(fault) = fault(entry, linker) else { continue };
        let mut same_test = faults.iter_mut().rev().take_while(|(_, of)| of[0].test == entry.test);
        match same_test.find(|(other, _)| *other == fault) {
            Some((_, entries)) => entries.push(entry),
            None => faults.push((fault, vec![entry])),
        }
    }
    let is_told = |entry: &Entry| {
        let mut stricter =
            known.iter().filter(|known| known.rule == rules::REASON_NEEDS_TICKET.name);
        stricter.any(|known| known.test.as_ref() == Some(&entry.test))
    };
    let to_finding = |(fault, entries): (Fault, Vec<&Entry>)| match fault {
        Fault::NoTicket if is_told(entries[0]) => None,
        Fault::NoTicket => Some(finding(&rules::NO_TICKET, &entries, "no ticket")),
        Fault::Placeholder(key) => {
            Some(finding(&rules::PLACEHOLDER_TICKET, &entries, &format!("the placeholder {key}")))
        }
    };
    faults.into_iter().filter_map(to_finding).collect()
}

/// An umbrella passes, since upstream tells people to use one. A cited pull request tracks nothing.
fn fault(entry: &Entry, linker: &Linker) -> Option<Fault> {
    let links = linker.links(&entry.reason, TicketSource::Entry);
    let with_role = |role| links.iter().find(|link| link.role == role);
    if links.iter().any(|link| link.decides_queue()) {
        return None;
    }
    let placeholder = with_role(TicketRole::Placeholder).map(|link| link.key.as_str());
    if let Some(key) = placeholder.or_else(|| linker.unfilled(&entry.reason)) {
        return Some(Fault::Placeholder(key.to_owned()));
    }
    let is_debt =
        entry.inert.is_none() && entry.by_design.is_none() && entry.kind != Kind::Unsupported;
    (is_debt && with_role(TicketRole::Umbrella).is_none()).then_some(Fault::NoTicket)
}

fn finding(rule: &Rule, entries: &[&Entry], with: &str) -> Finding {
    let targets: Vec<String> = entries.iter().map(|entry| entry.target.to_string()).collect();
    let message = format!("{} is off on {} with {with}", entries[0].test, wording::list(&targets));
    Finding { subjects: targets, ..lint::entries::finding(rule, entries[0], message) }
}
