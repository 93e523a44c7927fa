//! Which files belong to a suite, and which configs govern each.

use std::collections::HashMap;
use std::sync::Arc;

use super::config::Config;
use super::features;
use crate::{File, text::file_name};

pub(super) const SUITE_CONFIGS: [&str; 2] = ["lit.cfg", "lit.cfg.py"];
const LOCAL_CONFIGS: [&str; 2] = ["lit.local.cfg", "lit.local.cfg.py"];

pub(crate) fn starts_suite(path: &str) -> bool {
    SUITE_CONFIGS.contains(&file_name(path))
}

pub(super) fn is_config(file: &File) -> bool {
    is_config_path(file.path())
}

pub(super) fn is_config_path(path: &str) -> bool {
    starts_suite(path) || LOCAL_CONFIGS.contains(&file_name(path))
}

/// The nearest first, each with its slash, and last the top, which is empty.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

pub(super) struct Suite<'a> {
    root: &'a str,
    /// By folder.
    configs: HashMap<&'a str, Vec<&'a File>>,
}

impl<'a> Suite<'a> {
    pub fn new(files: &[&'a File]) -> Self {
        let mut configs = HashMap::<_, Vec<_>>::new();
        for &file in files.iter().filter(|file| is_config(file)) {
            let folder = folders_above(file.path()).next().unwrap_or_default();
            configs.entry(folder).or_default().push(file);
        }
        let roots = configs.iter().filter(|(_, own)| own.iter().any(|it| starts_suite(it.path())));
        let root = roots.map(|(&folder, _)| folder).min_by_key(|it| it.len()).unwrap_or_default();
        Self { root, configs }
    }

    pub fn name<'f>(&self, file: &'f File) -> &'f str {
        file.path().strip_prefix(self.root).unwrap_or(file.path())
    }

    pub fn governed_by(&self, configs: &[&'a File]) -> Governed<'a> {
        let configs = configs.iter().map(|&file| (file, Config::of(file))).collect();
        Governed { root: self.root, configs }
    }

    /// The configs that lit loads for a file, the nearest first. None if it is in no suite.
    pub fn configs_of(&self, file: &File) -> Option<Vec<&'a File>> {
        let mut found = Vec::new();
        for configs in folders_above(file.path()).filter_map(|folder| self.configs.get(folder)) {
            found.extend(configs.iter().rev());
            if configs.iter().any(|config| starts_suite(config.path())) {
                return Some(found);
            }
        }
        None
    }
}

/// What the configs of one file say together.
pub(super) struct Governed<'a> {
    root: &'a str,
    configs: Vec<(&'a File, Arc<Config>)>,
}

impl<'a> Governed<'a> {
    /// A file's path inside its suite.
    pub fn name<'f>(&self, file: &'f File) -> &'f str {
        file.path().strip_prefix(self.root).unwrap_or(file.path())
    }

    pub fn configs(&self) -> impl Iterator<Item = (&'a File, &Config)> {
        self.configs.iter().map(|(file, config)| (*file, &**config))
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
        let name = self.name(file);
        let suffixes = self.configs().find_map(|(by, it)| Some((by, it.suffixes.as_ref()?)));
        if let Some((by, Some(suffixes))) = suffixes
            && !suffixes.iter().any(|suffix| name.ends_with(suffix))
        {
            return Some(format!("`config.suffixes` in {} leaves it out", by.path()));
        }
        let (by, excludes) =
            self.configs().find_map(|(by, it)| Some((by, it.excludes.as_ref()?)))?;
        let below = file.path().strip_prefix(folders_above(by.path()).next()?)?;
        let excluded =
            excludes.iter().flatten().find(|it| below.split('/').any(|part| part == *it))?;
        Some(format!("`config.excludes` in {} has {excluded}", by.path()))
    }
}
