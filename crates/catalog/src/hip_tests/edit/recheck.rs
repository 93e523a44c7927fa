//! Loads an edited group as upstream does, with a parser that had no part in the edit.

use std::collections::{BTreeMap, BTreeSet};

use unskip_model::Kind;

use crate::hip_tests::layout::GroupFile;
use crate::hip_tests::read;
use crate::yaml::plain::Plain;
use crate::{EditError, File};

/// Checks that the second parser sees the same disables as the first, and no other change.
pub(super) fn recheck(source: GroupFile, edited: &File) -> Result<(), EditError> {
    let path = source.file.path();
    let edited = GroupFile { file: edited, ..source };
    let (before, after) = (Loaded::from(source)?, Loaded::from(edited)?);
    if before.other_keys != after.other_keys {
        return Err(EditError::Unverified(format!("it would change other keys in {path}")));
    }
    let part = read::part(edited);
    let ours = part.entries.iter().map(|entry| (entry.test.to_string(), entry.target.to_string()));
    if after.off != ours.collect() {
        return Err(EditError::Unverified(format!("two YAML parsers read {path} differently")));
    }
    Ok(())
}

#[derive(Default)]
struct Loaded {
    off: BTreeSet<(String, String)>,
    other_keys: BTreeMap<String, BTreeMap<String, Plain>>,
}

impl Loaded {
    fn from(source: GroupFile) -> Result<Self, EditError> {
        let definitions = source.definitions.map(File::text).transpose()?.unwrap_or_default();
        let text = format!("{definitions}\n{}", after_document_start(source.file.text()?));
        let mut document: Plain = serde_yaml::from_str(&text).map_err(|error| {
            let path = source.file.path();
            EditError::Unverified(format!("{path} does not load after definitions.yaml: {error}"))
        })?;
        let mut loaded = Self::default();
        for (name, mut case) in document.take(source.name).into_map() {
            for kind in [Kind::Disabled, Kind::Unsupported] {
                let labels = match case.take(kind.as_str()) {
                    mut mapping @ Plain::Map(_) => mapping.take("targets"),
                    list => list,
                };
                let labels = labels.into_items().into_iter().map(Plain::into_text);
                loaded.off.extend(labels.map(|label| (name.clone(), label)));
            }
            loaded.other_keys.insert(name, case.into_map());
        }
        Ok(loaded)
    }
}

fn after_document_start(text: &str) -> &str {
    text.strip_prefix("---").or_else(|| Some(text.split_once("\n---")?.1)).unwrap_or(text)
}
