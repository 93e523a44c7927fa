//! Lists that settings or presets describe, in the general dialects `lines` and `keys`.

mod edit;
mod keys;
mod lines;
mod read;
mod rule;
mod settings;
mod shape;
mod source;
mod template;

use std::collections::BTreeSet;

use unskip_model::{CatalogId, Kind, Target};

use self::rule::Rule;
pub use self::settings::CatalogSettings;
use self::settings::ListDialect;
use self::source::Source;
use crate::{
    Dialect, Edit, EditError, Evaluation, File, Finding, Policy, Restated, Rewrite, Suite,
    blockers, edit::without_parts,
};

/// The lists of one preset, or of a project's own settings.
pub struct Lists {
    rules: Vec<Rule>,
    pathspecs: BTreeSet<String>,
}

impl Lists {
    /// Each has passed [`CatalogSettings::check`].
    pub fn new(settings: &[CatalogSettings]) -> Self {
        let rules: Vec<_> = settings.iter().map(Rule::new).collect();
        let own = rules.iter().flat_map(|rule| &rule.files).map(|glob| glob.pathspec());
        let gates = rules.iter().filter_map(Rule::gate_path).map(|it| format!(":(literal){it}"));
        Self { pathspecs: own.chain(gates).collect(), rules }
    }

    /// Unlike a preset's, these are meant for this project, so a key that is not there is a fault.
    pub fn own(settings: &[CatalogSettings]) -> Self {
        let mut lists = Self::new(settings);
        lists.rules.iter_mut().for_each(|rule| rule.is_own = true);
        lists
    }

    pub(crate) fn settings(&self) -> impl Iterator<Item = &CatalogSettings> {
        self.rules.iter().map(|rule| &rule.settings)
    }

    fn sources<'a>(&'a self, files: &[&'a File]) -> Vec<Source<'a>> {
        files.iter().filter_map(|file| Source::of(&self.rules, file, files)).collect()
    }

    /// The catalogs whose entries count only if this file names something.
    fn gated_by(&self, path: &str) -> Vec<CatalogId> {
        let mut catalogs = BTreeSet::new();
        for rule in self.rules.iter().filter(|rule| rule.gate_path() == Some(path)) {
            catalogs.extend(rule.name.as_plain().map(CatalogId::from));
            catalogs.extend(rule.files.iter().filter_map(|it| rule.catalog_of(it.as_plain()?)));
        }
        catalogs.into_iter().collect()
    }
}

impl Dialect for Lists {
    fn pathspecs(&self) -> Vec<&str> {
        self.pathspecs.iter().map(String::as_str).collect()
    }

    fn catalog_of(&self, path: &str) -> Option<CatalogId> {
        let own = self.rules.iter().find_map(|rule| rule.catalog_of(path));
        own.or_else(|| self.gated_by(path).into_iter().next())
    }

    fn also_in(&self, path: &str) -> Vec<CatalogId> {
        self.gated_by(path)
    }

    fn evaluate(&self, files: &[&File]) -> Evaluation {
        read::evaluate(&self.sources(files))
    }

    fn restate(&self, catalog: &Evaluation, edits: &[Edit]) -> Result<Restated, EditError> {
        Ok((without_parts(catalog, &edit::with_full_names(catalog, edits))?, Vec::new()))
    }

    fn edit(&self, files: &[&File], edits: &[Edit], _: &Policy) -> Result<Rewrite, EditError> {
        edit::rewrite(self.sources(files), edits)
    }

    fn lint(&self, files: &[&File], _: &Policy) -> Vec<Finding> {
        self.sources(files).iter().flat_map(read::findings).collect()
    }

    fn covers(&self, wide: &Target, narrow: &Target) -> bool {
        wide != narrow && blockers::includes_by_family(wide, narrow)
    }

    fn suite(&self, catalog: &CatalogId) -> Option<Suite> {
        let mut programs = self.rules.iter().filter(|rule| rule.settings.program == Some(true));
        programs.any(|rule| rule.name.read(catalog).is_some()).then_some(Suite::Program)
    }

    fn is_silent(&self, file: &File) -> bool {
        self.gated_by(file.path()).is_empty() && Source::of(&self.rules, file, &[]).is_none()
    }

    fn holds_code(&self) -> bool {
        self.settings().any(|it| it.dialect == ListDialect::Keys || it.only_if.is_some())
    }

    fn has_features(&self) -> bool {
        self.rules.iter().any(|rule| rule.kind() == Kind::Requires)
    }

    fn differ_only_in_entries(&self, old: &File, new: &File) -> bool {
        Source::of(&self.rules, old, &[]).is_some_and(|source| source.differs_only_in_entries(new))
    }
}
