//! Applies the fixes that findings carry.

use std::ops::Range;

use crate::{Dialects, EditError, File, Finding, Safety, editor::verify, text::Splice};

#[derive(Debug, Default)]
pub struct Fixed {
    /// The new version of each file that changed.
    pub files: Vec<File>,
    pub findings: Vec<Finding>,
}

impl Dialects {
    /// Fixes findings of one catalog, up to a level of safety. Of two that touch the same bytes, the
    /// second is left for another pass. A file whose fixes cannot be verified is left alone.
    pub fn fix(&self, files: &[File], findings: &[Finding], up_to: Safety) -> Fixed {
        let mut fixed = Fixed::default();
        for (index, file) in files.iter().enumerate() {
            let is_wanted = |finding: &&Finding| {
                finding.file == file.path() && finding.fix.is_some_and(|safety| safety <= up_to)
            };
            let chosen = apart(findings.iter().filter(is_wanted));
            if let Some(Ok(new)) =
                (!chosen.is_empty()).then(|| verified(self, files, index, &chosen))
            {
                fixed.files.push(new);
                fixed.findings.extend(chosen.into_iter().cloned());
            }
        }
        fixed
    }
}

fn apart<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<&'a Finding> {
    let mut taken: Vec<&Range<usize>> = Vec::new();
    let claims_its_bytes = |finding: &&'a Finding| {
        let overlaps = |Splice { range, .. }: &Splice| {
            taken.iter().any(|other| range.start < other.end && other.start < range.end)
        };
        let is_free = !finding.splices.iter().any(overlaps);
        taken.extend(finding.splices.iter().map(|splice| &splice.range));
        is_free
    };
    findings.filter(claims_its_bytes).collect()
}

/// Only the tests of unsafe fixes may be off anywhere else afterwards.
fn verified(
    dialects: &Dialects,
    files: &[File],
    index: usize,
    findings: &[&Finding],
) -> Result<File, EditError> {
    let splices = findings.iter().flat_map(|finding| finding.splices.clone()).collect();
    let new = files[index].spliced(splices)?;
    let mut newer = files.to_vec();
    newer[index] = new.clone();
    let (before, after) = (dialects.evaluate(files), dialects.evaluate(&newer));
    let is_unsafe = |finding: &&&Finding| finding.fix == Some(Safety::Unsafe);
    let tests: Vec<_> =
        findings.iter().filter(is_unsafe).filter_map(|it| it.test.as_ref()).collect();
    let free = before.entries().chain(after.entries()).filter(|entry| tests.contains(&&entry.test));
    let free: Vec<_> = free.map(|entry| entry.key()).collect();
    verify(&before, &after, &[], &free)?;
    Ok(new)
}
