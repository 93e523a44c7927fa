//! Which files upstream loads, and which definitions each is read with.

use std::sync::Arc;

use crate::yaml::{self, Document, Outside};
use crate::{File, Problem};

const FOLDER: &str = "config/configs/";
const DEFINITIONS: &str = "definitions.yaml";

/// The groups that upstream loads from outside `unit/`.
const TOP_GROUPS: &[&str] =
    &["ABM", "TypeQualifiers", "contract", "multiproc", "performance", "perftests", "stress"];

/// Where a file stands in the catalog.
pub(super) struct Place<'a> {
    folder: &'a str,
    /// `None` for the definitions.
    pub group: Option<&'a str>,
}

pub(super) fn place(path: &str) -> Option<Place<'_>> {
    let at = path.rfind(FOLDER).filter(|&at| at == 0 || path[..at].ends_with('/'))?;
    let (folder, name) = path.split_at(at + FOLDER.len());
    if name == DEFINITIONS {
        return Some(Place { folder, group: None });
    }
    let stem = name.strip_suffix(".yaml")?;
    let unit = stem.strip_prefix("unit/").filter(|group| !group.contains('/'));
    let group = unit.or(TOP_GROUPS.contains(&stem).then_some(stem))?;
    Some(Place { folder, group: Some(group) })
}

/// A group's file, with the file whose anchors it uses.
#[derive(Clone, Copy)]
pub(super) struct GroupFile<'a> {
    pub file: &'a File,
    pub name: &'a str,
    pub definitions: Option<&'a File>,
}

pub(super) fn group_files<'a>(files: &[&'a File]) -> Vec<GroupFile<'a>> {
    let definitions: Vec<&File> = definition_files(files).collect();
    let group_file = |&file: &&'a File| {
        let Place { folder, group } = place(file.path())?;
        let beside = |other: &&File| other.path().strip_prefix(folder) == Some(DEFINITIONS);
        Some(GroupFile {
            file,
            name: group?,
            definitions: definitions.iter().copied().find(beside),
        })
    };
    files.iter().filter_map(group_file).collect()
}

pub(super) fn definition_files<'a>(files: &[&'a File]) -> impl Iterator<Item = &'a File> {
    let defines = |file: &&File| place(file.path()).is_some_and(|place| place.group.is_none());
    files.iter().copied().filter(defines)
}

pub(super) fn parse_definitions(file: &File) -> Arc<Result<Document, Problem>> {
    file.memo(&[], || yaml::parse(file, Outside::None))
}

impl GroupFile<'_> {
    /// The definitions only hold levels, so a group is still read when they are broken or missing.
    pub fn parse(&self) -> Result<Document, Problem> {
        match self.definitions.map(parse_definitions).as_deref() {
            Some(Ok(definitions)) => yaml::parse(self.file, Outside::Anchors(&definitions.anchors)),
            _ => yaml::parse(self.file, Outside::Unreadable),
        }
    }
}
