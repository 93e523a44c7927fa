//! Where a test is written.

use std::cmp::Reverse;

use regex::regex;
use unskip_model::{Branch, CommitId, SourceLines, TestName, wording};

use super::SourceExcerpt;
use crate::{Project, Result, project::upstream};

const SOURCES: [&str; 11] =
    ["*.c", "*.cc", "*.cpp", "*.cxx", "*.cu", "*.hip", "*.h", "*.hh", "*.hpp", "*.py", "*.cmake"];
const MOST_FILES: usize = 50;
const MOST_LINES: usize = 200;

/// From its definition on, at the branch's head. A pattern has none, nor has a generated name.
pub fn source(
    project: &Project,
    branch: &Branch,
    test: &TestName,
) -> Result<Option<SourceExcerpt>> {
    let Some(head) = project.repo.branch_head(branch)? else { return Ok(None) };
    let test = test.without_suite();
    let found = match own_file(project, &head, &test)? {
        Some((file, text)) => Some((file, text, 0)),
        None => definition(project, &head, &test)?,
    };
    Ok(found.map(|(file, text, skipped)| {
        let lines = Vec::from_iter(text.lines().skip(skipped).take(MOST_LINES));
        let first_line = skipped as u32 + 1;
        SourceExcerpt {
            url: upstream::page(project, &format!("blob/{head}/{file}#L{first_line}")),
            lines: SourceLines { first_line, text: lines.join("\n") },
            file,
        }
    }))
}

/// For a test that is a file, as in lit. Its name is the end of its path.
fn own_file(
    project: &Project,
    head: &CommitId,
    test: &TestName,
) -> Result<Option<(String, String)>> {
    let is_path = test.is_plain() && test.contains('.') && !test.contains("::");
    if !is_path || test.starts_with('/') || test.contains("..") {
        return Ok(None);
    }
    let files = project.repo.list_files(head, &[&format!(":(glob)**/{test}")])?;
    let [only] = &files[..] else { return Ok(None) };
    Ok(read(project, head, std::slice::from_ref(&only.path))?.pop())
}

/// The file, its text, and how many lines come before the definition.
fn definition(
    project: &Project,
    head: &CommitId,
    test: &TestName,
) -> Result<Option<(String, String, usize)>> {
    let Some((word, scopes)) = words_of(test.case()) else { return Ok(None) };
    let mut paths = project.repo.paths_with_word(head, word, &SOURCES)?;
    let in_path = |path: &str| scopes.iter().filter(|scope| path.contains(**scope)).count();
    paths.sort_by_key(|path| Reverse(in_path(path)));
    paths.truncate(MOST_FILES);

    // What stands just before a test's name where Catch2, GoogleTest, CTest or pytest defines it.
    let defines = regex!(
        r#"(?:(?:TEST|SCENARIO)\w*\s*\(\s*(?:\w+\s*,\s*)?"?|add_test\s*\(\s*(?:NAME\s+)?"?|\b(?:def|class)\s+)$"#
    );
    let files = read(project, head, &paths)?;
    let mut places = Vec::new();
    for (path, text) in &files {
        for (at, _) in text.match_indices(word) {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            // The macro may be on the line above.
            let from = before.rmatch_indices('\n').nth(1).map_or(0, |(at, _)| at);
            let opening = defines.find(&before[from..]);
            let Some(opening) = opening.filter(|_| !after.starts_with(wording::is_in_a_name))
            else {
                continue;
            };
            let names_scope = |scope: &&&str| wording::names(opening.as_str(), scope);
            let fit = scopes.iter().filter(names_scope).count() + in_path(path);
            // Many suites have a test called `Basic`.
            if fit > 0 || scopes.is_empty() {
                places.push((Reverse(fit), path, text, from + opening.start()));
            }
        }
    }
    let best = places.into_iter().min_by_key(|place| place.0);
    Ok(best
        .map(|(_, path, text, at)| (path.clone(), text.clone(), text[..at].matches('\n').count())))
}

/// The name that its definition has, and its suite, class or file.
fn words_of(name: &str) -> Option<(&str, Vec<&str>)> {
    let name = name.split('[').next()?;
    let (scope, word) = match (name.rsplit_once("::"), name.split_once('.')) {
        (Some(parts), _) => parts,
        (None, Some((suite, case))) if !name.contains(' ') => (suite, case.split('/').next()?),
        _ => ("", name),
    };
    let is_scope = |part: &&str| part.contains(char::is_alphabetic);
    let scopes = scope.split([':', '/']).filter(is_scope).collect();
    (!word.is_empty() && !word.contains(['*', '\n'])).then_some((word, scopes))
}

fn read(project: &Project, head: &CommitId, paths: &[String]) -> Result<Vec<(String, String)>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let pathspecs = Vec::from_iter(paths.iter().map(|path| format!(":(literal){path}")));
    let files =
        project.repo.read_files(head, &Vec::from_iter(pathspecs.iter().map(String::as_str)))?;
    let text = |(path, bytes): (_, Vec<u8>)| (path, String::from_utf8_lossy(&bytes).into_owned());
    Ok(files.into_iter().map(text).collect())
}
