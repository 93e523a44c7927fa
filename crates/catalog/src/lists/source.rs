//! A file with the rules that describe it.

use super::rule::{Fit, Rule};
use super::settings::ListDialect;
use super::shape::{Added, New, Pair, Pairs, Reading, Wording};
use super::{keys, lines};
use crate::literal::Format;
use crate::{EditError, File, Problem, text};

pub(super) struct Source<'a> {
    pub file: File,
    /// At least one. Where two describe the same line or key, the first has it.
    pub fits: Vec<Fit<'a>>,
    dialect: ListDialect,
}

impl<'a> Source<'a> {
    /// Absent for a file that no rule describes, and for a script with none of the variables.
    pub fn of(rules: &'a [Rule], file: &File, others: &[&'a File]) -> Option<Self> {
        let mut fits: Vec<_> = rules.iter().filter_map(|rule| rule.fit(file, others)).collect();
        let dialect = fits.first()?.rule.settings.dialect;
        fits.retain(|fit| fit.rule.settings.dialect == dialect);
        let is_no_list = dialect == ListDialect::Keys && lacks_variables(file, &fits);
        (!is_no_list).then(|| Self { file: file.clone(), fits, dialect })
    }

    pub fn is_own(&self) -> bool {
        self.fits.iter().any(|fit| fit.rule.is_own)
    }

    pub fn name(&self) -> &str {
        text::file_name(self.file.path())
    }

    pub fn read(&self) -> Result<Reading, Problem> {
        match self.dialect {
            ListDialect::Lines => lines::read(&self.file, &self.fits),
            ListDialect::Keys => keys::read(&self.file, &self.fits),
        }
    }

    /// Says so, if the file has no list where the project's settings put one.
    pub fn lacks_list(&self) -> Option<Problem> {
        (self.dialect == ListDialect::Keys).then(|| keys::lacks_list(&self.file, &self.fits))?
    }

    /// Takes out every occurrence of each.
    pub fn remove(&self, pairs: &Pairs) -> Result<File, EditError> {
        match self.dialect {
            ListDialect::Lines => lines::remove(&self.file, &self.fits, pairs),
            ListDialect::Keys => keys::remove(&self.file, &self.fits, pairs),
        }
    }

    /// Absent if the file has no place for these words.
    pub fn add(&self, new: &New) -> Result<Option<Added>, EditError> {
        match self.dialect {
            ListDialect::Lines => lines::add(&self.file, &self.fits, new),
            ListDialect::Keys => keys::add(&self.file, &self.fits, new),
        }
    }

    pub fn reword(&self, of: Pair, wording: Wording) -> Result<File, EditError> {
        match self.dialect {
            ListDialect::Lines => lines::reword(&self.file, &self.fits, of, wording),
            ListDialect::Keys => keys::reword(&self.file, &self.fits, of, wording),
        }
    }

    pub fn differs_only_in_entries(&self, new: &File) -> bool {
        self.dialect == ListDialect::Lines
            || keys::differ_only_in_entries(&self.file, new, &self.fits)
    }
}

/// A file that is not text may hold lists too, and has to be reported. So has one that the
/// project's settings name in full.
fn lacks_variables(file: &File, fits: &[Fit]) -> bool {
    let keys = fits.iter().flat_map(|fit| &fit.rule.keys);
    let mut variables = keys.map(|steps| steps.first().map_or("", |step| step.start()));
    let is_named = |fit: &Fit| {
        fit.rule.is_own && fit.rule.files.iter().any(|it| it.as_plain() == Some(file.path()))
    };
    keys::format(file, &fits[0]) == Format::Python
        && !fits.iter().any(is_named)
        && file.text().is_ok_and(|text| !variables.any(|name| text.contains(name)))
}
