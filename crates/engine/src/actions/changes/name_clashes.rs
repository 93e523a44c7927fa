//! GoogleTest tests in other files that already have the name which a re-enable gives.

use std::collections::BTreeMap;

use unskip_catalog::marks;
use unskip_model::{CatalogId, Matching, TestName};

use super::{draft::Draft, files};
use crate::{Project, Result};

/// No source says which files make one program, so the edit is not refused.
pub(super) fn warnings(project: &Project, draft: &Draft) -> Result<Vec<String>> {
    let mut renamed = BTreeMap::new();
    for item in draft.enabled() {
        if let Some(entry) = item.before.as_ref().filter(|it| it.matching == Matching::Gtest) {
            let name = TestName::from(entry.test.unmarked().into_owned());
            renamed.insert((item.catalog.clone(), name), &entry.file);
        }
    }
    let cases: Vec<_> = renamed.keys().filter_map(|it| Some(it.1.split_once('.')?.1)).collect();
    let mut warnings = Vec::new();
    for file in files::tests_with(&project.repo, &project.dialects, &cases)? {
        let (path, Some(catalog)) = (file.path(), marks::catalog_of(file.path())) else { continue };
        let text = String::from_utf8_lossy(file.bytes());
        let may_have = |(own, name): &(CatalogId, TestName)| {
            *own == catalog && name.split('.').all(|word| text.contains(word))
        };
        if !renamed.keys().any(may_have) {
            continue;
        }
        for name in project.dialects.evaluate([&file]).tests() {
            if renamed.get(&(catalog.clone(), name.clone())).is_some_and(|own| own.as_str() != path)
            {
                warnings.push(format!(
                    "{path} has a test {name} too. If both are in one program, rename one, or it will not build."
                ));
            }
        }
    }
    warnings.dedup();
    Ok(warnings)
}
