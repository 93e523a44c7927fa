//! The interface that every catalog format implements, and the list of formats.

use unskip_model::{CatalogId, Target};

use crate::hip_tests::HipTests;
use crate::{Edit, EditError, Evaluation, File, Finding, Rewrite};

/// One format of catalog. Its methods are given all the files of one catalog at one version.
pub trait Dialect: Sync {
    /// Git pathspecs that cover every file of this dialect. They may cover more.
    fn pathspecs(&self) -> &'static [&'static str];

    /// The catalog that a path from the repository's root belongs to, if it is of this dialect.
    fn catalog_of(&self, path: &str) -> Option<CatalogId>;

    /// What the files turn off. A file that cannot be read gives a problem, and the rest still count.
    fn evaluate(&self, files: &[&File]) -> Evaluation;

    /// Carries out edits that [`crate::edit`] has found to make sense, and will verify afterwards.
    fn edit(&self, files: &[&File], edits: &[Edit], policy: &Policy) -> Result<Rewrite, EditError>;

    /// The faults that are particular to this format. Broken files and tickets are judged for it.
    fn lint(&self, files: &[&File], policy: &Policy) -> Vec<Finding>;

    /// Whether the target `wide` includes the different target `narrow`.
    fn covers(&self, _wide: &Target, _narrow: &Target) -> bool {
        false
    }

    /// Whether a file turns nothing off and affects no other, so that it may be left out.
    fn is_silent(&self, _file: &File) -> bool {
        false
    }
}

/// What a project demands of its entries.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// The Jira projects of which upstream's build wants a key in every `reason:`. Empty for none.
    pub reason_projects: Vec<String>,
}

impl Policy {
    /// Searches as upstream's check does, with no regard for what stands around the key.
    pub(crate) fn accepts_reason(&self, reason: &str) -> bool {
        let is_cited = |project: &String| {
            let is_number = |rest: &str| rest.starts_with(|digit: char| digit.is_ascii_digit());
            reason.split(&format!("{project}-")).skip(1).any(is_number)
        };
        self.reason_projects.is_empty() || self.reason_projects.iter().any(is_cited)
    }
}

/// Every dialect. A path belongs to the first that claims it.
pub static DIALECTS: &[&dyn Dialect] = &[&HipTests];

/// Git pathspecs that cover the files of every dialect. [`catalog_of`] has the last word.
pub fn pathspecs() -> Vec<&'static str> {
    DIALECTS.iter().flat_map(|dialect| dialect.pathspecs()).copied().collect()
}

/// The catalog that a path from the repository's root belongs to.
pub fn catalog_of(path: &str) -> Option<CatalogId> {
    DIALECTS.iter().find_map(|dialect| dialect.catalog_of(path))
}

/// Evaluates the files of one catalog. Files that were evaluated before are not parsed again.
pub fn evaluate<'a>(files: impl IntoIterator<Item = &'a File>) -> Evaluation {
    let files: Vec<&File> = files.into_iter().collect();
    dialect_of(&files).map(|dialect| dialect.evaluate(&files)).unwrap_or_default()
}

pub(crate) fn dialect_of(files: &[&File]) -> Option<&'static dyn Dialect> {
    let path = files.first()?.path();
    DIALECTS.iter().copied().find(|dialect| dialect.catalog_of(path).is_some())
}
