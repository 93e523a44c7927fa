//! The real names of a lit suite's folders.

use std::{collections::HashMap, sync::Arc};

/// lit's JUnit writes `_` for a dot in a folder's name, and its log does not.
#[derive(Debug, Clone, Default)]
pub struct DottedFolders(Arc<HashMap<String, String>>);

impl DottedFolders {
    /// From the paths of files, each relative to its suite. A spelling that fits two folders is
    /// left as it is.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut fits = HashMap::new();
        for (folder, _) in paths.into_iter().filter_map(|path| path.rsplit_once('/')) {
            let only = fits.entry(folder.replace('.', "_")).or_insert(Some(folder));
            *only = only.filter(|only| *only == folder);
        }
        let dotted = fits.into_iter().filter_map(|(spelling, only)| {
            Some((spelling, only.filter(|folder| folder.contains('.'))?.to_owned()))
        });
        Self(Arc::new(dotted.collect()))
    }

    pub(crate) fn restore(&self, path: &str) -> String {
        let real =
            path.rsplit_once('/').and_then(|(folder, file)| Some((self.0.get(folder)?, file)));
        real.map_or_else(|| path.to_owned(), |(folder, file)| format!("{folder}/{file}"))
    }
}
