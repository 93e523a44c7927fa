//! What is known of particular projects, as settings that the user's own are laid over. Each preset
//! is a file in `presets`, which also says which repositories it is for.

use std::{
    sync::{Arc, LazyLock, Once},
    thread,
};

use serde::Deserialize;
use serde_yaml::{Mapping, Value};
use unskip_catalog::{CatalogSettings, Lists, Pattern};
use unskip_model::{CatalogId, Matching, RepoName};

/// In the order in which they lie over each other.
static PRESETS: LazyLock<Vec<(&str, Preset)>> = LazyLock::new(|| {
    let read = |(name, text)| (name, Preset::read(text).expect("presets are tested"));
    let mut presets: Vec<(_, Preset)> =
        include!(concat!(env!("OUT_DIR"), "/presets.rs")).map(read).into();
    presets.sort_by_key(|(name, preset)| (!preset.always, *name));
    presets
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Preset {
    always: bool,
    /// Globs, in either letter case, for the `owner/name` of a repository that it is for.
    repositories: Vec<String>,
    /// The same for a catalog that such a repository holds.
    catalogs: Vec<String>,
    /// Another preset, which applies wherever this one does.
    over: Option<String>,
    settings: Value,
    /// They are known by their paths, and so are read in any repository.
    lists: Vec<CatalogSettings>,
}

impl Preset {
    fn read(text: &str) -> serde_yaml::Result<Self> {
        let mut value: Value = serde_yaml::from_str(text)?;
        value.apply_merge()?;
        serde_yaml::from_value(value)
    }
}

/// Reads them while the caller waits for git. Without a thread, they are read on first use.
pub(crate) fn preload_presets() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(thread::Builder::new().spawn(lists)));
}

pub(super) fn lists() -> Vec<Arc<Lists>> {
    static LISTS: LazyLock<Vec<Arc<Lists>>> = LazyLock::new(|| {
        let with_lists = PRESETS.iter().filter(|(_, preset)| !preset.lists.is_empty());
        with_lists.map(|(_, preset)| Arc::new(Lists::new(&preset.lists))).collect()
    });
    LISTS.clone()
}

pub(super) fn names() -> Vec<&'static str> {
    PRESETS.iter().map(|(name, _)| *name).collect()
}

/// Those for a repository that goes by one of these names, or holds one of these catalogs.
pub(super) fn fitting(repositories: &[RepoName], catalogs: &[CatalogId]) -> Vec<String> {
    let fits = |globs: &[String], name: &str| {
        let name = name.to_lowercase().into();
        globs
            .iter()
            .any(|glob| Pattern::new(&glob.to_lowercase().into(), Matching::Glob).matches(&name))
    };
    let is_for_it = |preset: &Preset| {
        catalogs.iter().any(|catalog| fits(&preset.catalogs, catalog))
            || repositories.iter().any(|name| fits(&preset.repositories, name))
    };
    PRESETS.iter().filter(|(_, it)| is_for_it(it)).map(|(name, _)| (*name).to_owned()).collect()
}

pub(super) fn beneath(own: &Value, chosen: &[String]) -> Value {
    let mut merged = Value::Mapping(Mapping::new());
    let is_chosen = |name: &str| chosen.iter().any(|it| it == name);
    for (name, preset) in &*PRESETS {
        let mut above = PRESETS.iter().filter(|(_, it)| it.over.as_deref() == Some(name));
        if preset.always || is_chosen(name) || above.any(|(name, _)| is_chosen(name)) {
            overlay(&mut merged, &preset.settings);
        }
    }
    overlay(&mut merged, own);
    merged
}

/// Mappings merge key by key. A key with no value changes nothing; anything else replaces.
fn overlay(base: &mut Value, top: &Value) {
    match (base, top) {
        (_, Value::Null) => {}
        (Value::Mapping(base), Value::Mapping(top)) => {
            for (key, value) in top.iter().filter(|(_, value)| !value.is_null()) {
                let empty = || Value::Mapping(Mapping::new());
                overlay(base.entry(key.clone()).or_insert_with(empty), value);
            }
        }
        (base, top) => *base = top.clone(),
    }
}
