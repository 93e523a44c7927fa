//! Chooses the file and the list for each edit, in either dialect.

use std::collections::HashSet;

use unskip_model::{Entry, Kind, Matching, wording};

use super::read;
use super::shape::{Added, New, Pairs, Wording, pair};
use super::source::Source;
use crate::edit::inexpressible;
use crate::{Edit, EditAction, EditError, Evaluation, Rewrite, node_file, node_id, text};

/// A word for `-k` may be given without its file, if only one has it.
pub(super) fn with_full_names(catalog: &Evaluation, edits: &[Edit]) -> Vec<Edit> {
    let listed: HashSet<_> = catalog.entries().map(|entry| &entry.test).collect();
    let named = |edit: &Edit| {
        let is_it = |entry: &&Entry| {
            entry.matching == Matching::Keyword
                && entry.target == edit.target
                && edit.test == node_id::keyword(&entry.test).1
        };
        let is_short = !listed.contains(&edit.test);
        let found = is_short.then(|| catalog.entries().filter(is_it).collect::<Vec<_>>());
        match found.as_deref() {
            Some([only]) => Edit { test: only.test.clone(), ..edit.clone() },
            _ => edit.clone(),
        }
    };
    edits.iter().map(named).collect()
}

pub(super) fn rewrite(sources: Vec<Source>, edits: &[Edit]) -> Result<Rewrite, EditError> {
    let originals: Vec<_> = sources.iter().map(|source| source.file.clone()).collect();
    let mut editor = Editor { sources, notes: Vec::new() };
    let enabling = edits.iter().filter(|edit| edit.action.enables());
    editor.remove(&enabling.map(|edit| (&edit.test, &edit.target)).collect())?;
    for edit in edits {
        match &edit.action {
            EditAction::Enable | EditAction::Lift => {}
            EditAction::Disable { reason } => {
                editor.add(edit, &[Kind::Disabled, Kind::Xfail], reason)?
            }
            EditAction::Require { reason } => editor.add(edit, &[Kind::Requires], reason)?,
            EditAction::MarkUnsupported { reason } => {
                editor.remove(&Pairs::from([(&edit.test, &edit.target)]))?;
                editor.add(edit, &[Kind::Unsupported], reason.as_deref().unwrap_or_default())?;
            }
            EditAction::SetReason { reason } => editor.reword(edit, Wording::Set(reason))?,
            EditAction::AddTicket { ticket } => editor.reword(edit, Wording::Add(ticket))?,
        }
    }
    editor.notes.dedup();
    let versions = editor.sources.into_iter().map(|source| source.file).zip(originals);
    let files = versions.filter(|(new, old)| new.bytes() != old.bytes()).map(|(new, _)| new);
    Ok(Rewrite { files: files.collect(), notes: editor.notes, ..Rewrite::default() })
}

/// The files, as far as they have been edited.
struct Editor<'a> {
    sources: Vec<Source<'a>>,
    notes: Vec<String>,
}

impl Editor<'_> {
    fn remove(&mut self, pairs: &Pairs) -> Result<(), EditError> {
        for source in &mut self.sources {
            if read::part(source).entries.iter().any(|entry| pairs.contains(&pair(entry))) {
                source.file = source.remove(pairs)?;
            }
        }
        Ok(())
    }

    fn reword(
        &mut self,
        Edit { test, target, .. }: &Edit,
        wording: Wording,
    ) -> Result<(), EditError> {
        for source in &mut self.sources {
            let part = read::part(source);
            let Some(entry) = part.entries.iter().find(|it| pair(it) == (test, target)) else {
                continue;
            };
            if !matches!(wording, Wording::Add(ticket) if text::has_word(&entry.reason, ticket)) {
                source.file = source.reword((test, target), wording)?;
            }
            break;
        }
        Ok(())
    }

    /// To a list of the first of these kinds that there is for its target.
    fn add(&mut self, edit: &Edit, kinds: &[Kind], reason: &str) -> Result<(), EditError> {
        let Edit { test, target, .. } = edit;
        let fits = || self.sources.iter().flat_map(|source| &source.fits);
        if !fits().any(|fit| kinds.contains(&fit.rule.kind())) {
            return inexpressible(match kinds {
                [Kind::Unsupported] => {
                    "this list cannot say that an exclusion is permanent; record a `keep` decision"
                        .into()
                }
                _ => format!("this catalog has no list of the kind `{}`", kinds[0]),
            });
        }
        let reason = text::one_line(reason);
        for &kind in kinds {
            let mut homes = Vec::new();
            for (at, source) in self.sources.iter().enumerate() {
                homes.extend(add_to(source, edit, kind, &reason)?.map(|added| (at, added)));
            }
            if let Some((at, Added { file, notes })) = self.likeliest(edit, homes)? {
                self.sources[at].file = file;
                self.notes.extend(notes);
                return Ok(());
            }
        }
        if fits().any(|fit| fit.rule.settings.test.as_deref().is_some_and(|it| it.contains("::")))
            && !test.contains("::")
        {
            return inexpressible(format!("this list needs the test's file too: FILE::{test}"));
        }
        let parts: Vec<_> = self.sources.iter().map(read::part).collect();
        if let Some(problem) = parts.iter().flat_map(|part| &part.problems).next() {
            return Err(problem.clone().into());
        }
        let known = || parts.iter().flat_map(|part| &part.entries).map(|it| it.target.as_str());
        let mut near = text::near(target, known().collect::<HashSet<_>>());
        near.extend(known().next().filter(|_| near.is_empty()).map(str::to_owned));
        Err(EditError::UnknownTarget { target: target.clone(), near })
    }

    /// A file named as one that lists the test or its module, or else the one that settings name.
    fn likeliest(
        &self,
        Edit { test, .. }: &Edit,
        mut homes: Vec<(usize, Added)>,
    ) -> Result<Option<(usize, Added)>, EditError> {
        let is_kin = |source: &&Source| {
            read::part(source).entries.iter().any(|entry| node_file(&entry.test) == node_file(test))
        };
        let kin: HashSet<_> = self.sources.iter().filter(is_kin).map(Source::name).collect();
        let rank = |at: usize| {
            let source = &self.sources[at];
            let is_named = |it: &Option<String>| it.as_deref() == Some(source.name());
            (
                kin.contains(source.name()),
                source.fits.iter().any(|it| is_named(&it.rule.settings.add_to)),
            )
        };
        let best = homes.iter().map(|(at, _)| rank(*at)).max();
        homes.retain(|(at, _)| Some(rank(*at)) == best);
        if homes.len() > 1 {
            let names = wording::list(homes.iter().map(|(_, added)| added.file.path()));
            return inexpressible(format!(
                "it is not known which file should list {test}: {names}"
            ));
        }
        Ok(homes.pop())
    }
}

/// Absent if the file is broken, or has no list for the target.
fn add_to(
    source: &Source,
    edit: &Edit,
    kind: Kind,
    reason: &str,
) -> Result<Option<Added>, EditError> {
    let Edit { test, target, .. } = edit;
    if !read::part(source).problems.is_empty() {
        return Ok(None);
    }
    for fit in source.fits.iter().filter(|fit| fit.rule.kind() == kind) {
        for words in &fit.words_for(test, target) {
            let Some(mut added) = source.add(&New { fit, words, reason })? else {
                continue;
            };
            added.notes.extend(check_name(edit, fit.matching(test))?);
            return Ok(Some(added));
        }
    }
    Ok(None)
}

/// Refuses what would break the whole filter, and warns of what else a name covers.
fn check_name(Edit { test, .. }: &Edit, matching: Matching) -> Result<Option<String>, EditError> {
    if let Some((_, why)) = read::fault(test, matching) {
        return inexpressible(why);
    }
    let is_one_word = !test.contains([' ', '(', ')', '"', '\'']);
    if test.contains(text::is_unprintable) || (matching == Matching::Keyword && !is_one_word) {
        return inexpressible(format!("`{test}` is not a pattern that the list could pass on"));
    }
    let is_unanchored = matches!(matching, Matching::Substring | Matching::Keyword);
    Ok(is_unanchored
        .then(|| format!("`{test}` excludes every test whose name contains a match of it.")))
}
