//! A checkout's first `unskip.yaml`: what can be detected, and comments for what cannot.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::Write,
    path::PathBuf,
};

use regex::regex;
use serde::Serialize;
use serde_json::json;
use serde_yaml::Mapping;
use unskip_model::{Disable, Target};

use crate::{
    Error, Project, Result,
    project::{
        grouping::counts,
        settings::{FILE_NAME, LaneRule},
        upstream,
    },
    sources::{history, unread},
};

const CATALOGS: &str = "catalogs:\n";

/// These look like tickets, as in UTF-8.
const NO_PROJECTS: [&str; 8] = ["AVX", "CVE", "CUDA", "GFX", "IEEE", "ISO", "SHA", "UTF"];

#[derive(Debug, Serialize)]
pub struct FirstSettings {
    pub path: PathBuf,
    pub text: String,
}

pub fn first_settings(project: &Project) -> Result<FirstSettings> {
    let disables = history::disables(project, &project.branch)?;
    let mut sections = vec![
        "# Settings for Unskip. Every key is optional, and docs/settings.md lists them all.\n"
            .to_owned(),
        yaml("branch", &project.branch)?,
    ];
    if let Some(repo) = upstream::repo(project) {
        sections.push(yaml("github", json!({"repo": repo}))?);
    }

    let (known, cited) = (&project.settings.tickets.projects, cited_projects(&disables));
    if cited.iter().any(|key| !known.contains(key)) {
        // The list takes the place of the preset's.
        let all: BTreeSet<_> = known.iter().chain(&cited).collect();
        sections.push(yaml("tickets", json!({"projects": all}))?);
    }
    if !cited.is_empty() {
        let site = json!([{"url": "https://YOUR-SITE.atlassian.net", "projects": cited}]);
        sections.push(example("To read these tickets, name your Jira site", &yaml("jira", site)?));
    }

    let lists = unread::lists(project, &project.branch)?;
    let items = lists.iter().filter_map(|it| it.settings.as_ref()?.strip_prefix(CATALOGS));
    let items: String = items.collect();
    if !items.is_empty() {
        let about = "These files look like skip lists. To read them, check each target";
        sections.push(example(about, &format!("{CATALOGS}{items}")));
    }

    if let Some(target) = busiest_target(&disables, &project.settings.lanes) {
        let keys = [
            ("name", "my-lab"),
            ("target", target),
            ("ssh", "YOUR-HOST"),
            ("bin", "/path/to/tests"),
        ];
        let lab = Mapping::from_iter(keys.map(|(key, value)| (key.into(), value.into())));
        let about = "For `unskip prove`, name a machine that has a GPU and a build of the tests";
        sections.push(example(about, &yaml("labs", [lab])?));
    }
    Ok(FirstSettings { path: project.root().join(FILE_NAME), text: sections.join("\n") })
}

/// It would also hide settings that the window saved outside the checkout.
pub fn init(project: &Project, FirstSettings { path, text }: &FirstSettings) -> Result<()> {
    if let Some(present) = [project.settings_file.path(), path].into_iter().find(|it| it.exists()) {
        return Err(Error::refused(format!(
            "there are settings already, in {}",
            present.display()
        ))
        .with_hint("Edit that file. `unskip init --print` shows what was detected."));
    }
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| Error::writing(path, &error))
}

/// The Jira projects of which the reasons name more than one ticket.
fn cited_projects(disables: &[Disable]) -> Vec<String> {
    let key = regex!(r"\b([A-Z][A-Z0-9]+)-(\d+)\b");
    let mut numbers = BTreeMap::<_, BTreeSet<_>>::new();
    for found in disables.iter().flat_map(|it| key.captures_iter(&it.entry.reason)) {
        let (_, [project, number]) = found.extract();
        numbers.entry(project).or_default().insert(number);
    }
    numbers.retain(|project, numbers| numbers.len() > 1 && !NO_PROJECTS.contains(project));
    numbers.into_keys().map(str::to_owned).collect()
}

/// One that has a lane is surely a kind of machine.
fn busiest_target<'a>(disables: &'a [Disable], lanes: &[LaneRule]) -> Option<&'a Target> {
    let has_lane = |target| lanes.iter().any(|lane| lane.target == target);
    let targets = counts(disables.iter().map(|it| &it.entry.target)).into_iter();
    targets.max_by_key(|(it, count)| (has_lane(it.as_str()), *count)).map(|(target, _)| target)
}

fn yaml(key: &str, value: impl Serialize) -> Result<String> {
    serde_yaml::to_string(&BTreeMap::from([(key, value)]))
        .map_err(|error| Error::input(format!("`{key}` cannot be written: {error}")))
}

fn example(about: &str, yaml: &str) -> String {
    yaml.lines().fold(format!("# {about}:\n"), |text, line| text + "# " + line + "\n")
}
