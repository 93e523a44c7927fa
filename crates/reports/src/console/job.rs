//! What a log says about its job: the machine, the code and the command.

use regex::{RegexSet, regex};
use unskip_model::RepoName;

use super::line::Line;
use crate::{Checkout, Merge, Report, System, text::clip};

const MAX_ERRORS: usize = 20;
const MAX_ITEMS: usize = 4096;
const MAX_ITEM_BYTES: usize = 500;

#[derive(Default)]
pub(super) struct JobFacts<'a> {
    watched: Option<&'a RegexSet>,
    repo: Option<RepoName>,
    /// The abbreviated hash of the last merge that git moved to, and its parents.
    merge: Option<(String, Merge)>,
    expects_commit: bool,
}

impl<'a> JobFacts<'a> {
    pub fn new(watched: Option<&'a RegexSet>) -> Self {
        Self { watched, ..Self::default() }
    }

    pub fn line(&mut self, line: &Line, report: &mut Report) {
        let text = line.text.trim();
        if line.is_error || self.watched.is_some_and(|watched| watched.is_match(text)) {
            add(&mut report.job_errors, text, MAX_ERRORS);
        }
        if let Some(name) = text.strip_prefix("Runner name: ") {
            report.runner.get_or_insert_with(|| name.trim_matches('\'').to_owned());
        }
        report.cancelled |= line.cancels_job();
        report.picked_by_name |= picks_by_name(text);
        self.checkout(text, report);
        gpu(text, &mut report.gpus);
        match system(text) {
            Some(System::Unix) if report.system.is_some() => {}
            found => report.system = found.or(report.system),
        }
        if text.contains("ctest") {
            for exclusion in exclusions(text) {
                add(&mut report.exclusions, exclusion, MAX_ITEMS);
            }
        }
    }

    fn checkout(&mut self, text: &str, report: &mut Report) {
        if std::mem::take(&mut self.expects_commit) {
            let commit = text.trim_matches('\'');
            if regex!("^[0-9a-f]{40}$").is_match(commit) && report.checkouts.len() < MAX_ITEMS {
                // A reused work folder is first reset to the previous job's merge.
                let merge = self.merge.take().filter(|(short, _)| commit.starts_with(short));
                report.checkouts.push(Checkout {
                    repo: self.repo.take(),
                    commit: commit.into(),
                    merge: merge.map(|(_, merge)| merge),
                });
            }
        } else if let Some(repo) = text.strip_prefix("Syncing repository: ") {
            self.repo = Some(clip(repo, MAX_ITEM_BYTES).into());
        } else if let Some(subject) = text.strip_prefix("HEAD is now at ") {
            let merge = regex!("^([0-9a-f]+) Merge ([0-9a-f]{40}) into ([0-9a-f]{40})$");
            self.merge = merge.captures(subject).map(|found| {
                (found[1].to_owned(), Merge { head: found[2].into(), base: found[3].into() })
            });
        } else if text.starts_with("[command]") {
            self.expects_commit = text.contains(" log -1 ") && text.contains("%H");
        }
    }
}

fn add(items: &mut Vec<String>, item: &str, limit: usize) {
    let item = unskip_secrets::scrub(item);
    let item = clip(&item, MAX_ITEM_BYTES);
    if items.len() < limit && !items.iter().any(|known| known == item) {
        items.push(item.to_owned());
    }
}

/// GoogleTest and Catch2 print their filter. One with no wildcard, tag or exclusion is a list of names.
fn picks_by_name(text: &str) -> bool {
    let filter =
        text.strip_prefix("Note: Google Test filter = ").or(text.strip_prefix("Filters: "));
    filter.is_some_and(|filter| !filter.starts_with('-') && !filter.contains(['*', '[', '~']))
}

/// CTest's folder shows only Windows. One that starts with a slash may be MSYS's, or be redacted.
fn system(text: &str) -> Option<System> {
    let has_drive = |path: &str| regex!(r#"^"?[A-Za-z]:[/\\]"#).is_match(path);
    if let Some(program) = text.strip_prefix("shell: ").or_else(|| text.strip_prefix("[command]")) {
        let unix = program.starts_with('/').then_some(System::Unix);
        has_drive(program).then_some(System::Windows).or(unix)
    } else if text.strip_prefix("Test project ").is_some_and(has_drive) {
        Some(System::Windows)
    } else if text.starts_with("ROCk module ") && text.ends_with(" is loaded") {
        Some(System::Linux)
    } else {
        text.starts_with("WSL environment detected").then_some(System::Wsl)
    }
}

/// A job may list its devices more than once, or with both tools, so each list replaces the last.
fn gpu(text: &str, gpus: &mut Vec<String>) {
    let first_device = text.strip_prefix("device#").is_some_and(|number| number.trim() == "0");
    if text == "HSA Agents" || first_device {
        gpus.clear();
    }
    let name = text.strip_prefix("Name:").or_else(|| text.strip_prefix("gcnArchName:"));
    // The features that may follow, as in `gfx942:sramecc+:xnack-`, are not part of the name.
    let name = name.and_then(|name| name.trim().split(':').next());
    if let Some(name) = name.filter(|name| regex!("^gfx[0-9a-f]{3,5}$").is_match(name))
        && gpus.len() < MAX_ITEMS
    {
        gpus.push(name.to_owned());
    }
}

/// The exclusions of a `ctest` command, as a shell or Python echoes it.
fn exclusions(command: &str) -> Vec<&str> {
    let Some(program) = regex!(r#"(?:^|[\s/\\'"$])ctest(?:\.exe)?['",]*\s"#).find(command) else {
        return Vec::new();
    };
    let option =
        regex!(r#"(?:^|[\s'"])(?:-E|--exclude-regex)(?:['"]?,?\s+|=)('[^']*'|"[^"]*"|\S+)"#);
    let rest = &command[program.end()..];
    let arguments = regex!(r" (?:\|\|?|&&|;) |^\| ").split(rest).next().unwrap_or(rest);
    let values = option.captures_iter(arguments).filter_map(|found| found.get(1));
    values
        .map(|value| value.as_str().trim_matches(['\'', '"']))
        // A workflow's script is echoed before its variables are expanded.
        .filter(|value| !regex!(r"\$[{(A-Za-z_]").is_match(value))
        .flat_map(alternatives)
        .collect()
}

/// Splits a regular expression at each `|` that is outside all brackets.
fn alternatives(regex: &str) -> Vec<&str> {
    let (mut depth, mut escaped) = (0_usize, false);
    let at_top_level_bar = |c: char| {
        match c {
            _ if std::mem::take(&mut escaped) => return false,
            '\\' => escaped = true,
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == '|' && depth == 0
    };
    regex.split(at_top_level_bar).filter(|part| !part.is_empty()).collect()
}
