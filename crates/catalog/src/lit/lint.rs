//! Directives that do something other than they seem to.

use std::collections::HashMap;

use unskip_model::{Entry, Kind};

use super::features::is_expression;
use super::source::keyword;
use super::suite::{Governed, Suite};
use super::{NOTHING, read};
use crate::lint::rules;
use crate::{File, Finding, Rule};

pub(super) fn findings(files: &[&File]) -> Vec<Finding> {
    let suite = Suite::new(files);
    let by_path: HashMap<_, _> = files.iter().map(|&file| (file.path(), file)).collect();
    let finding = |entry: &Entry| {
        let file = by_path.get(entry.file.as_str())?;
        let (rule, message) = fault(entry, file, &Governed::by(&suite.configs_of(file)?))?;
        Some(Finding {
            test: Some(entry.test.clone()),
            message,
            subjects: vec![entry.target.to_string()],
            ..Finding::on_line(rule, &entry.file, entry.line, entry.source.clone())
        })
    };
    read::evaluate(files).entries().filter_map(finding).collect()
}

fn fault(entry: &Entry, file: &File, governed: &Governed) -> Option<(&'static Rule, String)> {
    let Entry { test, target, kind, .. } = entry;
    let keyword = keyword(*kind);
    let is_directive = !super::suite::is_config(file);
    if let Some(why) = governed.hides(file).filter(|_| is_directive) {
        return Some((
            &rules::UNDISCOVERED_TEST,
            format!("lit never reads `{keyword}:` in {test}, since {why}"),
        ));
    }
    Some(match kind {
        _ if *target == NOTHING => {
            (&rules::EMPTY_DIRECTIVE, format!("`{keyword}:` in {test} has an empty item"))
        }
        _ if is_directive && is_expression(target) && !governed.is_newer_lit() => {
            (&rules::BOOLEAN_EXPRESSION, format!("an older lit takes `{target}` for one name"))
        }
        Kind::Requires if entry.by_design.is_none() => (
            &rules::UNDEFINED_FEATURE,
            format!("no config defines `{target}`, so {test} never runs"),
        ),
        Kind::Unsupported if entry.inert.is_some() => (
            &rules::UNDEFINED_FEATURE,
            format!("no config defines `{target}`, so {test} always runs"),
        ),
        _ => return None,
    })
}
