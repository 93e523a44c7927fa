//! Takes items out of directives, writes new ones, and lifts a folder's gate.

use unskip_model::{Entry, Kind, Matching};

use super::config::Config;
use super::features::can_hold;
use super::read;
use super::source::{self, Directive, Source, is_comment_marker, keyword};
use super::suite::{Governed, Suite};
use crate::edit::{in_turn, inexpressible};
use crate::references::cites_ticket;
use crate::text::{self, Lines, Splice};
use crate::{EVERYWHERE, Edit, EditAction, EditError, File, Rewrite};

pub(super) fn rewrite(files: &[&File], edits: &[Edit]) -> Result<Rewrite, EditError> {
    let before = read::evaluate(files);
    let entries = before.by_pair();
    in_turn(files, edits, |files, edit, notes| {
        let entry = entries.get(&(&edit.test, &edit.target)).copied();
        let suite = Suite::new(files);
        let is_home = |file: &&&File| match entry {
            Some(entry) => file.path() == entry.file,
            None => edit.test == suite.name(file),
        };
        let Some(file) = files.iter().find(is_home) else {
            return inexpressible(format!("{} is a folder; name a test in it", edit.test));
        };
        if let Some(entry) = entry.filter(|entry| entry.matching == Matching::Glob) {
            notes.push(format!("{} governs every test of {}.", entry.file, entry.test));
            return lift_gate(file, entry, &edit.action);
        }
        let governed = suite.governed_by(&suite.configs_of(file).unwrap_or_default());
        Editor { file, edit, governed, notes }.carry_out(entry.map(|entry| entry.kind))
    })
}

fn lift_gate(file: &File, entry: &Entry, action: &EditAction) -> Result<File, EditError> {
    let (path, config) = (file.path(), Config::of(file));
    let gates: Vec<_> = config.gates.iter().filter(|gate| entry.target == &*gate.target).collect();
    if !action.enables() {
        return inexpressible(format!("Unskip only lifts the gates of {path}; edit it by hand"));
    } else if entry.kind == Kind::Disabled {
        return inexpressible(format!("{} is off by its location; move a test out", entry.test));
    } else if !gates.iter().all(|gate| gate.is_understood()) {
        return inexpressible(format!("the gate in {path} is not a simple one; edit it by hand"));
    }
    let lines = Lines::new(file.text()?);
    let spans = gates.iter().map(|gate| lines.span(*gate.lines.start(), *gate.lines.end()));
    let lifted = file.spliced(spans.map(Splice::delete).collect())?;
    if super::config::code(file) != super::config::code(&lifted) {
        return inexpressible(format!("the gate in {path} shares its line; edit it by hand"));
    }
    Ok(lifted)
}

/// One edit to one test.
struct Editor<'a> {
    file: &'a File,
    edit: &'a Edit,
    governed: Governed<'a>,
    notes: &'a mut Vec<String>,
}

impl Editor<'_> {
    /// `kind` is that of the entry, if there is one.
    fn carry_out(mut self, kind: Option<Kind>) -> Result<File, EditError> {
        let Edit { test, target, action } = self.edit;
        let source = Source::scan(self.file.text()?);
        match action {
            EditAction::Enable if kind == Some(Kind::Disabled) => {
                self.remove(Some(Kind::Unsupported))
            }
            EditAction::Enable => self.remove(kind),
            EditAction::Lift => self.remove(None),
            EditAction::Disable { reason } => {
                self.require_effect(*target == EVERYWHERE)?;
                self.notes.push(format!(
                    "{test} still runs under `XFAIL:`, and fails the run whenever it passes."
                ));
                self.add(self.file, Kind::Xfail, reason)
            }
            EditAction::Require { reason } => {
                self.require_effect(false)?;
                self.add(self.file, Kind::Requires, reason)
            }
            EditAction::MarkUnsupported { .. } if kind == Some(Kind::Requires) => inexpressible(
                format!("{test} requires {target}, and `UNSUPPORTED:` would say the opposite"),
            ),
            EditAction::MarkUnsupported { .. } if kind == Some(Kind::Disabled) => inexpressible(
                format!("{test} already has `UNSUPPORTED:`; record a `keep` decision"),
            ),
            EditAction::MarkUnsupported { .. } if *target == EVERYWHERE => {
                inexpressible("`UNSUPPORTED:` has no `*`; record a `keep` decision")
            }
            EditAction::MarkUnsupported { reason } => {
                self.require_effect(false)?;
                self.mark_unsupported(&source, reason.as_deref().unwrap_or_default())
            }
            EditAction::SetReason { reason } => self.explain(&source, reason, true),
            EditAction::AddTicket { ticket } => self.explain(&source, ticket, false),
        }
    }

    /// In place, where the line has nothing else to say and the reason stays.
    fn mark_unsupported(&mut self, source: &Source, reason: &str) -> Result<File, EditError> {
        match self.find(source, Some(Kind::Xfail)) {
            Some((it, _))
                if it.items.len() == 1
                    && text::one_line(&source.reason(it)) == reason
                    && source.annotations(it).is_empty()
                    && !(cites_ticket(reason) && source.counts_lines()) =>
            {
                let start = source.lines.start(it.line) + it.marker.len();
                let word = start..start + keyword(Kind::Xfail).len();
                let intent = intent(source, it.marker, Kind::Unsupported, reason);
                let intent = Splice::insert(source.lines.boundary(it.line + 1), intent);
                Ok(self
                    .file
                    .spliced(vec![Splice::replace(word, keyword(Kind::Unsupported)), intent])?)
            }
            _ => {
                let without = self.remove(Some(Kind::Xfail))?;
                self.add(&without, Kind::Unsupported, reason)
            }
        }
    }

    fn require_effect(&self, needs_no_feature: bool) -> Result<(), EditError> {
        let Edit { test, target, .. } = self.edit;
        if let Some(why) = self.governed.hides(self.file) {
            return inexpressible(format!("lit never finds {test}, since {why}"));
        }
        let is_one_item = !target.contains(|it| it == ',' || text::is_unprintable(it));
        if needs_no_feature || (is_one_item && can_hold(target, |it| self.governed.defines(it))) {
            return Ok(());
        }
        let near = vec![format!("`{EVERYWHERE}`"), "a feature that lit.cfg defines".to_owned()];
        Err(EditError::UnknownTarget { target: target.clone(), near })
    }

    fn find<'s, 't>(
        &self,
        source: &'s Source<'t>,
        kind: Option<Kind>,
    ) -> Option<(&'s Directive<'t>, usize)> {
        let mut directives =
            source.directives.iter().filter(|it| kind.is_none_or(|kind| it.kind == kind));
        directives.find_map(|directive| {
            Some((directive, directive.targets.iter().position(|it| self.edit.target == *it)?))
        })
    }

    /// Removes every occurrence, of one kind or of all.
    fn remove(&mut self, kind: Option<Kind>) -> Result<File, EditError> {
        let mut file = self.file.clone();
        loop {
            let source = Source::scan(file.text()?);
            let Some((directive, index)) = self.find(&source, kind) else {
                return Ok(file.clone());
            };
            let bytes = |index: usize| &directive.items[index].1;
            let delete = |bytes| file.spliced(vec![Splice::delete(bytes)]);
            file = match (index, directive.items.len()) {
                (_, 1) => self.remove_line(&file, &source, directive)?,
                (0, _) => delete(bytes(0).start..bytes(1).start)?,
                _ => delete(bytes(index - 1).end..bytes(index).end)?,
            };
        }
    }

    /// An empty directive would turn the test off, so the last item takes the keyword along.
    fn remove_line(
        &mut self,
        file: &File,
        source: &Source,
        directive: &Directive,
    ) -> Result<File, EditError> {
        let Directive { line, marker, .. } = *directive;
        let test = &self.edit.test;
        if !is_comment_marker(marker) {
            return inexpressible(format!("line {line} of {test} holds more than a directive"));
        }
        let comments = source.reason_lines(directive);
        let with_comments = [&comments[..], &[line]].concat();
        let delete =
            |&line: &u32| Splice::delete(source.lines.start(line)..source.lines.boundary(line + 1));
        let empty = |&line: &u32| {
            let (start, text) = (source.lines.start(line), source.lines.get(line));
            Splice::delete(
                start + text.find(marker.trim()).unwrap_or(0) + marker.trim().len()
                    ..start + text.len(),
            )
        };
        // An annotation goes unless it is shared. A comment goes where it would pass to another directive.
        let annotated = source.annotations(directive).into_iter().map(|it| it.line).chain([line]);
        let choices = [annotated.collect(), vec![line], with_comments];
        let mut ways: Vec<Vec<_>> =
            choices.iter().map(|it| it.iter().map(empty).collect()).collect();
        if source.counts_lines() {
            self.notes.push(format!("{test} checks line numbers, so line {line} is left empty."));
        } else {
            ways.splice(..0, choices.iter().map(|it| it.iter().map(delete).collect()));
        }
        let edited = self.spliced_harmlessly(file, ways)?;
        let text = edited.text()?;
        if let Some(comment) = comments.first().map(|&first| source.lines.get(first).trim())
            && text.contains(comment)
        {
            // Quoted, since the edit moves lines.
            self.notes.push(format!(
                "{test} still has the comment `{comment}`. Delete it if it is out of date."
            ));
        }
        Ok(edited)
    }

    /// Below the opening `RUN:` lines, or at the end where no line may move.
    fn add(&self, file: &File, kind: Kind, reason: &str) -> Result<File, EditError> {
        let Edit { test, target, .. } = self.edit;
        let source = Source::scan(file.text()?);
        let Some((run, marker)) = source.run.filter(|(_, marker)| is_comment_marker(marker)) else {
            return inexpressible(format!(
                "{test} has no plain `RUN:` line to take the comment style of"
            ));
        };
        let at = match (source.counts_lines(), source.end) {
            (false, _) => source.lines.boundary(run + 1),
            (true, None) => source.text.len() + usize::from(!source.text.ends_with('\n')),
            (true, Some(_)) => return Err(self.lines_would_move()),
        };
        let comment =
            if reason.is_empty() { String::new() } else { comment(&source, marker, reason)? };
        let directive =
            format!("{marker}{}: {target}{}", keyword(kind), text::line_end(source.text));
        let (lines, gap) = (
            comment + &directive + &intent(&source, marker, kind, reason),
            marker.trim_end().to_owned() + text::line_end(source.text),
        );
        let ways = [lines.clone(), format!("{lines}{gap}"), format!("{gap}{lines}{gap}")];
        self.spliced_harmlessly(file, ways.map(|lines| vec![Splice::insert(at, lines)]).into())
    }

    /// By the first of these ways that leaves the other entries' reasons alone, or else by the last.
    fn spliced_harmlessly(&self, file: &File, ways: Vec<Vec<Splice>>) -> Result<File, EditError> {
        let mut edited = file.clone();
        for way in ways {
            edited = file.spliced(way)?;
            if self.other_reasons(&edited)? == self.other_reasons(file)? {
                break;
            }
        }
        Ok(edited)
    }

    fn other_reasons(&self, file: &File) -> Result<Vec<String>, EditError> {
        let source = Source::scan(file.text()?);
        let has_other = |it: &&Directive| it.targets.iter().any(|it| self.edit.target != *it);
        Ok(source.directives.iter().filter(has_other).map(|it| source.reason(it)).collect())
    }

    /// An item that shares its line or its comment moves to a place of its own.
    fn explain(&mut self, source: &Source, words: &str, replaces: bool) -> Result<File, EditError> {
        let Some((directive, _)) = self.find(source, None) else { return Ok(self.file.clone()) };
        if !replaces && text::has_word(&source.reason(directive), words) {
            return Ok(self.file.clone());
        }
        let old = if replaces { source.reason_lines(directive) } else { Vec::new() };
        let at = old.first().copied().unwrap_or(directive.line);
        let is_last = source.text[source.lines.start(directive.line + 1)..].trim().is_empty();
        if old.len() != 1 && !is_last && source.counts_lines() {
            return Err(self.lines_would_move());
        }
        let new = Splice::insert(source.lines.start(at), comment(source, directive.marker, words)?);
        let gone = old.iter().map(|&line| Splice::delete(source.lines.span(line, line)));
        let in_place = self.file.spliced(gone.chain([new]).collect())?;
        if self.other_reasons(&in_place)? == self.other_reasons(self.file)? {
            return Ok(in_place);
        }
        let kept = if replaces { String::new() } else { source.reason(directive) };
        let without = self.remove(Some(directive.kind))?;
        self.add(&without, directive.kind, format!("{kept} {words}").trim())
    }

    fn lines_would_move(&self) -> EditError {
        let test = &self.edit.test;
        EditError::Inexpressible(format!("{test} checks line numbers, which this edit would move"))
    }
}

/// A reason stays text: one that lit or FileCheck would obey is refused.
fn comment(source: &Source, marker: &str, words: &str) -> Result<String, EditError> {
    let words = text::one_line(words);
    if source::is_instruction(&words) {
        return inexpressible(format!(
            "lit or FileCheck could take `{words}` for a directive; reword it"
        ));
    } else if marker.trim().is_empty() || !is_comment_marker(marker) {
        return inexpressible("the test has no comment marker to write a reason with");
    }
    Ok(format!("{} {words}{}", marker.trim_end(), text::line_end(source.text)))
}

/// The line that keeps an `UNSUPPORTED:` by design although its reason cites a ticket, if it does.
fn intent(source: &Source, marker: &str, kind: Kind, reason: &str) -> String {
    match kind == Kind::Unsupported && cites_ticket(reason) {
        true => format!(
            "{marker}UNSUPPORTED-INTENDED: No fix is planned.{}",
            text::line_end(source.text)
        ),
        false => String::new(),
    }
}
