//! Finds the faults of a catalog in any dialect, and fixes them.

mod fix;
mod tickets;

pub use self::fix::Fixed;
use crate::lint::{entries, rules};
use crate::{Dialects, File, Finding, Policy, references::Linker, text::Lines};

impl Dialects {
    /// Every fault in the files of one catalog, in order of file and line.
    pub fn lint<'a>(
        &self,
        files: impl IntoIterator<Item = &'a File>,
        policy: &Policy,
        linker: &Linker,
    ) -> Vec<Finding> {
        let files: Vec<&File> = files.into_iter().collect();
        let Some(dialect) = self.of(&files) else { return Vec::new() };
        let catalog = dialect.evaluate(&files);
        let mut findings = dialect.lint(&files, policy);
        findings.extend(tickets::findings(&catalog, linker, &findings));
        for problem in catalog.problems() {
            for file in files.iter().filter(|file| file.path() == problem.file) {
                let written = Lines::new(file.text().unwrap_or_default()).get(problem.line);
                let finding = entries::on_line(
                    &rules::SYNTAX,
                    file,
                    problem.line,
                    written,
                    problem.cause.clone(),
                );
                findings.push(Finding {
                    severity: dialect.broken_file(),
                    subjects: Vec::new(),
                    ..finding
                });
            }
        }
        findings.sort_by(|a, b| (&a.file, a.line, a.rule).cmp(&(&b.file, b.line, b.rule)));
        findings
    }
}
