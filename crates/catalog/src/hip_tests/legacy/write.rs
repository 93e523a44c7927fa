//! The splices that take strings out of a list and put them in, commas included.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::Value;
use unskip_model::TestName;

use super::builds::Builds;
use super::list::{List, Piece};
use super::shape::{self, Shape};
use crate::text::{self, Splice};
use crate::yaml::write::Writer;

impl List<'_> {
    /// Takes out names, by their place among the pieces, and each heading that has none left.
    pub fn remove(&self, names: &BTreeSet<usize>) -> Vec<Splice> {
        let mut leaving = names.clone();
        let indexes: Vec<usize> = (0..self.pieces.len()).collect();
        let continues = |&above: &usize, &below: &usize| {
            let (above, below) = (&self.pieces[above], &self.pieces[below]);
            above.block == below.block
                && matches!(
                    (above.shape, below.shape),
                    (Shape::Comment, Shape::Comment | Shape::Name) | (Shape::Name, Shape::Name)
                )
        };
        for run in indexes.chunk_by(continues) {
            let mut own = run.iter().filter(|&&it| self.pieces[it].shape == Shape::Name).peekable();
            if own.peek().is_some() && own.all(|index| names.contains(index)) {
                leaving.extend(run);
            }
        }

        let mut splices: Vec<_> = leaving.iter().map(|&it| self.delete(&self.pieces[it])).collect();
        if leaving.iter().any(|&index| self.comma_after(&self.pieces[index]).is_none()) {
            let kept = indexes.iter().rfind(|index| !leaving.contains(index));
            let comma = kept.and_then(|&index| self.comma_after(&self.pieces[index]));
            splices.extend(comma.map(|at| Splice::delete(at..at + 1)));
        }
        splices
    }

    fn delete(&self, piece: &Piece) -> Splice {
        let end = self.comma_after(piece).map_or(piece.span.end, |comma| comma + 1);
        if self.fills_its_line(&(piece.span.start..end)) {
            return self.writer().delete_lines(&(piece.span.start..end));
        }
        Splice::delete(
            piece.span.start..self.text.len() - self.text[end..].trim_start_matches(' ').len(),
        )
    }

    /// Lists names for some architectures, or for all if none is given.
    pub fn add(
        &self,
        architectures: &[String],
        comment: Option<&str>,
        names: &[TestName],
    ) -> Splice {
        let wanted = self.builds(architectures);
        let is_home = |piece: &&Piece| Some(piece.builds) == wanted && piece.shape == Shape::Name;
        let last = self.pieces.iter().rfind(is_home);
        let heading = last.and_then(|last| {
            self.listings
                .iter()
                .rfind(|it| self.pieces[it.piece].span == last.span)?
                .heading
                .as_deref()
        });
        let said = comment.filter(|_| comment != heading).into_iter().flat_map(str::lines);
        let strings = said.map(shape::decorated).chain(names.iter().map(ToString::to_string));
        let strings: Vec<String> = strings.map(|it| Value::String(it).to_string()).collect();
        match last {
            // With no comment of their own, they must not come under another's.
            Some(last) if comment.is_none() && heading.is_some() => {
                let first = self.pieces.iter().find(|piece| piece.block == last.block);
                self.before(first.unwrap_or(last), &strings)
            }
            Some(last) => self.after(last, &strings),
            None if architectures.is_empty() => self.at_the_end(&strings),
            None => self.in_new_block(architectures, &strings),
        }
    }

    /// `None` if the file does not name them all yet.
    fn builds(&self, architectures: &[String]) -> Option<Builds> {
        let index = |name| self.architectures.iter().position(|known| known == name);
        let start = if architectures.is_empty() { Builds::ALL } else { Builds::empty() };
        architectures
            .iter()
            .try_fold(start, |all, name| Some(all | Builds::of_architecture(index(name)?)))
    }

    fn after(&self, piece: &Piece, strings: &[String]) -> Splice {
        match self.comma_after(piece) {
            Some(comma) if self.fills_its_line(&(piece.span.start..comma + 1)) => {
                self.insert(self.lines.number_at(comma) + 1, &self.rows(piece, strings))
            }
            _ => {
                let gap = self.gap(piece);
                Splice::insert(
                    piece.span.end,
                    strings.iter().flat_map(|it| [",", &gap, it]).collect::<String>(),
                )
            }
        }
    }

    fn before(&self, piece: &Piece, strings: &[String]) -> Splice {
        let gap = self.gap(piece);
        Splice::insert(
            piece.span.start,
            strings.iter().flat_map(|it| [it, ",", &gap]).collect::<String>(),
        )
    }

    /// For a list with no name that every build sees.
    fn at_the_end(&self, strings: &[String]) -> Splice {
        match self.pieces.iter().rfind(|piece| piece.builds == Builds::ALL) {
            Some(end) if end.shape == Shape::Divider => self.before(end, strings),
            Some(comment) => self.after(comment, strings),
            None => Splice::insert(self.opening(), strings.join(", ")),
        }
    }

    /// Above the last string that every build sees, so that each of its own can end in a comma.
    fn in_new_block(&self, architectures: &[String], strings: &[String]) -> Splice {
        let conditions: Vec<_> =
            architectures.iter().map(|name| format!("defined {name}")).collect();
        let last =
            self.pieces.last().filter(|it| it.shape == Shape::Divider && it.builds == Builds::ALL);
        let line = last.map_or(self.lines.number_at(self.opening()) + 1, |it| {
            self.lines.number_at(it.span.start)
        });
        let mut above = self.text[..self.lines.start(line)].lines().rev();
        let endif = above.find(|line| line.trim_start().starts_with("#endif")).unwrap_or_default();
        let indent = &endif[..endif.len() - endif.trim_start().len()];
        let mut rows = vec![format!("{indent}#if {}", conditions.join(" || "))];
        match self.pieces.last() {
            Some(model) => rows.extend(self.rows(model, strings)),
            None => rows.push(strings.join(", ")),
        }
        rows.push(format!("{indent}#endif"));
        self.insert(line, &rows)
    }

    /// Just inside the list's bracket.
    fn opening(&self) -> usize {
        let key = self.text.find("\"DisabledTests\"").unwrap_or_default();
        key + self.text[key..].find('[').map_or(0, |at| at + 1)
    }

    fn rows(&self, model: &Piece, strings: &[String]) -> Vec<String> {
        let indent = self.indent(model.span.start).unwrap_or_default();
        strings.iter().map(|string| format!("{indent}{string},")).collect()
    }

    /// What separates two strings where this one stands.
    fn gap(&self, piece: &Piece) -> String {
        let own_line = |indent| [text::line_end(self.text), indent].concat();
        self.indent(piece.span.start).map_or(" ".to_owned(), own_line)
    }

    /// `None` if something else stands before it on its line.
    fn indent(&self, offset: usize) -> Option<&str> {
        let before = self.lines.before(offset);
        before.trim().is_empty().then_some(before)
    }

    fn fills_its_line(&self, range: &Range<usize>) -> bool {
        let rest = self.text[range.end..].lines().next().unwrap_or_default().trim();
        self.indent(range.start).is_some() && (rest.is_empty() || rest.starts_with("//"))
    }

    fn comma_after(&self, piece: &Piece) -> Option<usize> {
        let rest = self.text[piece.span.end..].trim_start();
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }

    fn insert(&self, above: u32, rows: &[String]) -> Splice {
        self.writer().insert_lines(above, 0, rows)
    }

    fn writer(&self) -> Writer<'_> {
        Writer { text: self.text, lines: &self.lines }
    }
}
