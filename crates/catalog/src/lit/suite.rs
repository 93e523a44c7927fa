//! Which files belong to a suite, and which configs govern each.

use std::collections::HashMap;
use std::sync::Arc;

use super::config::Config;
use super::features;
use crate::File;

const ROOTS: [&str; 2] = ["test", "tests"];
pub(super) const SUITE_CONFIGS: [&str; 2] = ["lit.cfg", "lit.cfg.py"];
const LOCAL_CONFIGS: [&str; 2] = ["lit.local.cfg", "lit.local.cfg.py"];

/// A path has to tell by itself whether it may be a test, before any config is read.
const SUFFIXES: [&str; 24] = [
    "ll", "test", "txt", "td", "hlsl", "hlsl2spv", "c", "cc", "cpp", "cxx", "cppm", "cu", "hip",
    "cl", "m", "mm", "s", "S", "mir", "mlir", "spvasm", "f90", "f", "sh",
];

/// A path, cut at the folder of its suite.
pub(super) struct Place<'a> {
    pub root: &'a str,
    pub name: &'a str,
}

impl<'a> Place<'a> {
    pub fn of(path: &'a str) -> Option<Self> {
        let (folders, file) = path.rsplit_once('/')?;
        let is_test = file.rsplit_once('.').is_some_and(|(_, suffix)| SUFFIXES.contains(&suffix));
        if !(is_test || is_config_name(file)) || folders.split('/').any(|it| it == "Inputs") {
            return None;
        }
        let mut cuts = path.match_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let (root, name) = cuts.find(|(root, _)| ROOTS.contains(&file_name(root)))?;
        Some(Self { root, name })
    }

    pub fn starts_suite(&self) -> bool {
        SUITE_CONFIGS.contains(&self.name)
    }
}

pub(super) fn name(file: &File) -> &str {
    Place::of(file.path()).map_or(file.path(), |place| place.name)
}

pub(super) fn is_config(file: &File) -> bool {
    is_config_name(file_name(file.path()))
}

fn is_config_name(name: &str) -> bool {
    SUITE_CONFIGS.contains(&name) || LOCAL_CONFIGS.contains(&name)
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

/// The configs of a suite, by folder.
pub(super) struct Suite<'a>(HashMap<&'a str, Vec<&'a File>>);

impl<'a> Suite<'a> {
    pub fn new(files: &[&'a File]) -> Self {
        let mut configs = HashMap::<_, Vec<_>>::new();
        for &file in files.iter().filter(|file| is_config(file)) {
            let folder = folders_above(file.path()).next().unwrap_or_default();
            configs.entry(folder).or_default().push(file);
        }
        Self(configs)
    }

    /// The configs that lit loads for a file, the nearest first. None if it is in no suite.
    pub fn configs_of(&self, file: &File) -> Option<Vec<&'a File>> {
        let mut found = Vec::new();
        for configs in folders_above(file.path()).filter_map(|folder| self.0.get(folder)) {
            found.extend(configs.iter().rev());
            if configs.iter().any(|config| SUITE_CONFIGS.contains(&file_name(config.path()))) {
                return Some(found);
            }
        }
        None
    }
}

/// What the configs of one file say together.
pub(super) struct Governed<'a>(Vec<(&'a File, Arc<Config>)>);

impl<'a> Governed<'a> {
    pub fn by(configs: &[&'a File]) -> Self {
        Self(configs.iter().map(|&file| (file, Config::of(file))).collect())
    }

    pub fn configs(&self) -> impl Iterator<Item = (&'a File, &Config)> {
        self.0.iter().map(|(file, config)| (*file, &**config))
    }

    /// Whether the suite has the config file that came with lit's boolean expressions.
    pub fn is_newer_lit(&self) -> bool {
        self.configs().any(|(file, _)| file_name(file.path()) == "lit.cfg.py")
    }

    /// A config that does not parse may define anything.
    pub fn defines(&self, feature: &str) -> bool {
        features::is_built_in(feature, self.is_newer_lit())
            || self.configs().any(|(_, it)| it.problem.is_some() || it.features.include(feature))
    }

    /// Why lit never finds a file, if a plain assignment says so.
    pub fn hides(&self, file: &File) -> Option<String> {
        let name = name(file);
        let suffixes = self.configs().find_map(|(by, it)| Some((by, it.suffixes.as_ref()?)));
        if let Some((by, Some(suffixes))) = suffixes
            && !suffixes.iter().any(|suffix| name.ends_with(suffix))
        {
            return Some(format!("`config.suffixes` in {} leaves it out", by.path()));
        }
        let (by, excludes) =
            self.configs().find_map(|(by, it)| Some((by, it.excludes.as_ref()?)))?;
        let below = &file.path()[by.path().rfind('/')? + 1..];
        let excluded =
            excludes.iter().flatten().find(|it| below.split('/').any(|part| part == *it))?;
        Some(format!("`config.excludes` in {} has {excluded}", by.path()))
    }
}
