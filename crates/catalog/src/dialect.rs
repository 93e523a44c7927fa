//! The interface that every catalog format implements.

use unskip_model::{CatalogId, Target};

use crate::{
    EVERYWHERE, Edit, EditError, Evaluation, File, Finding, Restated, Rewrite, lint::Severity,
};

/// One format of catalog. Its methods are given all the files of one catalog at one version.
pub trait Dialect: Send + Sync {
    /// Git pathspecs that cover every file of this dialect. They may cover more. There are none if
    /// the tests' [own files](crate::in_source) are the catalog.
    fn pathspecs(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The catalog that a path from the repository's root belongs to, if it is of this dialect.
    fn catalog_of(&self, _path: &str) -> Option<CatalogId> {
        None
    }

    /// The other catalogs of this dialect that need the file to be read.
    fn also_in(&self, _path: &str) -> Vec<CatalogId> {
        Vec::new()
    }

    /// What the files turn off. A file that cannot be read gives a problem, and the rest still count.
    fn evaluate(&self, files: &[&File]) -> Evaluation;

    /// Puts edits in the format's own terms before they are checked, with notes on how.
    fn restate(&self, _catalog: &Evaluation, edits: &[Edit]) -> Result<Restated, EditError> {
        Ok((edits.to_vec(), Vec::new()))
    }

    /// Carries out edits that [`crate::edit`] has found to make sense, and will verify afterwards.
    fn edit(&self, files: &[&File], edits: &[Edit], policy: &Policy) -> Result<Rewrite, EditError>;

    /// The faults that are particular to this format. Broken files and tickets are judged for it.
    fn lint(&self, _files: &[&File], _policy: &Policy) -> Vec<Finding> {
        Vec::new()
    }

    /// How bad a file is that cannot be read. One that only a search has found may be a template.
    fn broken_file(&self) -> Severity {
        Severity::Error
    }

    /// Whether the target `wide` includes the different target `narrow`.
    fn covers(&self, wide: &Target, narrow: &Target) -> bool {
        *wide == EVERYWHERE && wide != narrow
    }

    /// Where a repository can have several catalogs whose tests share names: what tells them apart.
    fn suite(&self, _catalog: &CatalogId) -> Option<Suite> {
        None
    }

    /// Whether a file turns nothing off and affects no other, so that it may be left out.
    fn is_silent(&self, _file: &File) -> bool {
        false
    }

    /// A hash of what bears on a file's entries, which costs far less than reading it. Of several
    /// versions in a row that have one gist, history reads only the first and the last.
    fn gist(&self, _file: &File) -> Option<u64> {
        None
    }

    /// Whether its files hold tests or code as well, so that a change to one may alter what runs.
    fn holds_code(&self) -> bool {
        false
    }

    /// Whether a test can say which features it needs. Only then does it get an edit that says so.
    fn has_features(&self) -> bool {
        false
    }

    /// Where they do: whether two versions of a file differ in nothing but entries and reasons.
    fn differ_only_in_entries(&self, _old: &File, _new: &File) -> bool {
        !self.holds_code()
    }
}

/// How the results of one catalog's tests are told from those of its neighbours.
pub enum Suite {
    /// Results carry a name, which `name_in` reads from one of the `configs`.
    Named { configs: Vec<String>, name_in: fn(&File) -> Option<String> },
    /// The catalog is that of one test program, and results do not say which program gave them.
    Program,
    /// The catalog is the source of some test programs. Only a name that another has too is in doubt.
    Source,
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
