//! The `re-enable-test` workflow, which fans `unskip run` out over GPU runners.

mod collect;

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use unskip_model::Branch;

pub(super) use self::collect::{Collector, collect};
use crate::{Error, Project, Result};

const TEMPLATE: &str = include_str!("re-enable-test.yml");

/// The workflow's file, from the settings `trials.prebuilt`.
pub fn text(project: &Project) -> Result<String> {
    let settings = &project.settings.trials.prebuilt;
    if settings.runners.is_empty() {
        return Err(Error::input("the workflow has no runners")
            .with_hint("Name at least one in `trials.prebuilt.runners`."));
    }
    let quoted = |text: &str| Value::from(text).to_string();
    let values = [
        ("<SCHEDULE>", quoted(&settings.schedule)),
        ("<BRANCH>", quoted(&project.branch)),
        ("<BUILD_WORKFLOW>", quoted(&settings.build_workflow)),
        ("<RUNNERS>", quoted(&json!(settings.runners).to_string())),
        ("<CTEST_DIR>", quoted(settings.ctest_dir.as_deref().unwrap_or_default())),
        ("<JOBS>", settings.jobs.to_string()),
        ("<REPEAT>", project.settings.rules.proof.planned_repeats.to_string()),
        ("<INSTALL>", script(&settings.install)),
        ("<FETCH>", script(&settings.fetch)),
    ];
    if values.iter().any(|(_, value)| value.contains("${{")) {
        return Err(Error::input("`trials.prebuilt` holds `${{`, which GitHub would expand")
            .with_hint("Use the shell's variables in its place."));
    }
    let fill = |line: &str| {
        let filled = values
            .iter()
            .find_map(|(name, value)| Some(line.strip_suffix(name)?.to_owned() + value));
        filled.unwrap_or_else(|| line.to_owned()) + "\n"
    };
    Ok(TEMPLATE.lines().map(fill).collect())
}

/// Shell lines as the value of a step's `run`.
fn script(lines: &str) -> String {
    let lines = if lines.trim().is_empty() { "true" } else { lines.trim() };
    let indented = lines.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    indented.fold("|".to_owned(), |block, line| format!("{block}\n          {line}"))
}

/// Writes it into the work tree. One that has been changed by hand stays, unless `replace` is set.
pub fn write(project: &Project, replace: bool) -> Result<PathBuf> {
    let (text, path) = (text(project)?, project.root().join(path(project)?));
    if path.ancestors().take(3).any(|part| part.is_symlink()) {
        return Err(Error::refused(format!("{} is reached by a link", path.display())));
    }
    if !replace && fs::read(&path).is_ok_and(|present| present != text.as_bytes()) {
        return Err(Error::refused(format!("{} exists, and differs", path.display())).with_hint(
            "Compare it with `unskip trial workflow`, and pass --force to replace it.",
        ));
    }
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&path, text))
        .map_err(|error| Error::writing(&path, &error))?;
    Ok(path)
}

fn path(project: &Project) -> Result<String> {
    let name = &project.settings.trials.prebuilt.workflow;
    if name.contains(['/', '\\']) || !(name.ends_with(".yml") || name.ends_with(".yaml")) {
        return Err(Error::input(format!("`{name}` is not the name of a workflow's file"))
            .with_hint("Set `trials.prebuilt.workflow` to a name such as re-enable-test.yml."));
    }
    Ok(format!(".github/workflows/{name}"))
}

fn is_committed(project: &Project, branch: &Branch) -> Result<bool> {
    let Some(head) = project.repo.branch_head(branch)? else { return Ok(false) };
    Ok(!project.repo.list_files(&head, &[&path(project)?])?.is_empty())
}

pub(super) fn require_committed(project: &Project, branch: &Branch) -> Result<()> {
    if *branch != project.branch {
        return Err(Error::refused(format!("the workflow tries {} only", project.branch)));
    }
    if is_committed(project, branch)? {
        return Ok(());
    }
    Err(Error::refused(format!("{branch} has no {}", path(project)?))
        .with_hint("Write it with `unskip trial workflow --write`, and merge it."))
}
