//! `kfdtest.exclude` and its kin: Bash variables that add up to a GoogleTest filter for each GPU.

mod comments;
mod edit;
mod read;
mod script;

use unskip_model::{CatalogId, Target};

use crate::edit::inexpressible;
use crate::{Dialect, Edit, EditError, Evaluation, File, Finding, Policy, Rewrite, blockers};

const PROGRAMS: [&str; 4] = ["kfdtest", "amdsmitst", "rsmitst", "rdctst"];

pub(crate) struct KfdTest;

impl Dialect for KfdTest {
    fn pathspecs(&self) -> Vec<&str> {
        vec![":(glob)**/kfdtest.exclude", ":(glob)**/*tst.exclude"]
    }

    fn catalog_of(&self, path: &str) -> Option<CatalogId> {
        program(path).map(CatalogId::from)
    }

    fn evaluate(&self, files: &[&File]) -> Evaluation {
        blockers::evaluate(files, read::entries)
    }

    fn edit(&self, files: &[&File], edits: &[Edit], _: &Policy) -> Result<Rewrite, EditError> {
        match files {
            [file] => edit::rewrite(file, edits),
            _ => inexpressible("the repository has several copies of this file; edit them by hand"),
        }
    }

    fn lint(&self, files: &[&File], _: &Policy) -> Vec<Finding> {
        files.iter().flat_map(|file| read::findings(file)).collect()
    }

    /// Each filter is that of one GPU.
    fn covers(&self, _: &Target, _: &Target) -> bool {
        false
    }

    /// The file is run as a script.
    fn holds_code(&self) -> bool {
        true
    }

    fn differ_only_in_entries(&self, old: &File, new: &File) -> bool {
        let code = |file| script::Script::parse(file).ok().map(|script| script.code);
        code(old).is_some_and(|old| Some(old) == code(new))
    }
}

fn program(path: &str) -> Option<&str> {
    let name = path.rsplit('/').next()?.strip_suffix(".exclude")?;
    PROGRAMS.contains(&name).then_some(name)
}
