//! Each name on each GPU, and the faults.

use std::collections::HashSet;

use unskip_model::{Entry, Matching};

use super::comments::{AS_IN, Comments};
use super::script::{Content, Script};
use crate::limits::Budget;
use crate::lint::{entries::on_line, rules};
use crate::{File, Finding, Problem};

/// The variable that holds what is meant to last has this in its name.
const PERMANENT: &str = "PERMANENT";

pub(super) fn is_permanent(script: &Script, home: usize) -> Option<String> {
    let mut permanent =
        script.assignments.iter().enumerate().filter(|(_, it)| it.name.contains(PERMANENT));
    // Its names may have been written out there.
    let source = format!("{AS_IN}{}", script.assignments[home].name);
    let cites =
        |line| script.page.words(script.page.above(line)).lines().any(|it| it.ends_with(&source));
    let (_, variable) =
        permanent.find(|(at, it)| script.reach(*at).contains(&home) || cites(it.line))?;
    Some(format!("It belongs to {}.", variable.name))
}

pub(super) fn entries(file: &File) -> Result<Vec<Entry>, Problem> {
    let script = Script::parse(file)?;
    let (comments, mut budget, mut entries) = (Comments::of(&script), Budget::of(file), Vec::new());
    for (target, at) in script.targets() {
        let (filter, reach, mut seen) = (&script.assignments[at], script.reach(at), HashSet::new());
        if filter.is_computed {
            let cause = "expected names and variables; Unskip never runs the script";
            return Err(file.problem(filter.line, cause));
        }
        for &(home, piece) in
            filter.excluded().iter().filter(|it| seen.insert(script.name_at(**it)))
        {
            let (name, range) =
                (script.name_at((home, piece)), &script.assignments[home].pieces[piece].range);
            let why = comments.why(&script, &reach, home, name);
            entries.push(budget.admit(Entry {
                matching: Matching::Glob,
                reason: why.reason,
                group: (home != at).then(|| script.assignments[home].name.to_owned()),
                by_design: is_permanent(&script, why.home),
                source: script.page.excerpt(range),
                ..file.entry(name.into(), target.into(), script.page.line_at(range.start))
            })?);
        }
    }
    // A test's GPUs stand together, as in other catalogs.
    entries.sort_by_key(|entry| entry.line);
    Ok(entries)
}

pub(super) fn findings(file: &File) -> Vec<Finding> {
    let Ok(script) = Script::parse(file) else { return Vec::new() };
    let (page, mut findings) = (&script.page, Vec::new());
    let mut note = |rule, line, message| {
        findings.push(on_line(rule, file, line, page.lines.get(line), message))
    };
    for (at, assignment) in script.assignments.iter().enumerate() {
        let is_used = script.assignments.iter().any(|it| it.variables().any(|used| used == at));
        if assignment.is_replaced && !is_used && !assignment.names.is_empty() {
            let message =
                format!("`{}` is given again below, and only the last one counts", assignment.name);
            note(&rules::DUPLICATE_KEY, assignment.line, message);
        }
        for piece in &assignment.pieces {
            let (line, written) =
                (page.line_at(piece.range.start), &page.text[piece.range.clone()]);
            match &piece.content {
                Content::Name(name, true) => note(
                    &rules::LOST_COMMA,
                    line,
                    format!("A colon is missing, so these names are one, `{name}`"),
                ),
                Content::Variable(None) if !written.is_empty() => note(
                    &rules::UNKNOWN_KEY,
                    line,
                    format!("`{written}` is not set above, so it excludes nothing"),
                ),
                _ => {}
            }
        }
    }
    findings
}
