//! Catch2's rows, folded into their cases.
//!
//! Catch2 writes a row per section, named `Case/Section`, and the row of the case itself is
//! missing or green while a section fails.

use unskip_model::{Attempt, Outcome};

use crate::sink::Sink;

const MAX_ROWS: usize = 100_000;

#[derive(Default)]
pub(super) struct Folder {
    /// Consecutive rows of one class whose names agree up to the first slash.
    rows: Vec<Attempt>,
    class: Option<String>,
    /// Version 3 writes a row for a case whose assertions are all in sections.
    writes_parents: bool,
    /// A `REQUIRE`, an exception, a skip or a crash ended a case before version 3 has counted its assertions.
    was_cut_short: bool,
    /// A row of this group may have been lost.
    is_doubtful: bool,
    /// The lost row may have belonged to the next group instead.
    next_is_doubtful: bool,
}

impl Folder {
    /// Says which row comes next, which ends the group unless it belongs there.
    pub fn announce(&mut self, name: &str, class: &str, is_unreadable: bool, sink: &mut Sink) {
        self.is_doubtful |= is_unreadable;
        let is_other_class = !is_unreadable && self.class.as_deref().is_some_and(|it| it != class);
        if self.rows.first().is_some_and(|first| is_other_class || root(&first.test) != root(name))
        {
            self.flush(sink);
        }
        match is_unreadable {
            true => self.class = None,
            false => class.clone_into(self.class.get_or_insert_default()),
        }
        self.is_doubtful |= std::mem::replace(&mut self.next_is_doubtful, is_unreadable);
    }

    pub fn push(&mut self, row: Attempt, writes_parents: bool, was_cut_short: bool) {
        self.writes_parents = writes_parents;
        self.was_cut_short |= was_cut_short;
        if self.rows.len() == MAX_ROWS {
            self.rows = fold(root(&row.test), &self.rows).into_iter().collect();
        }
        self.rows.push(row);
    }

    pub fn damage(&mut self, is_between_rows: bool) {
        self.is_doubtful = true;
        self.next_is_doubtful |= is_between_rows;
    }

    pub fn flush(&mut self, sink: &mut Sink) {
        let is_doubtful = std::mem::take(&mut self.is_doubtful);
        let mut rows = self.rows.as_slice();
        while let Some((name, length)) = self.next_case(rows) {
            let (own, rest) = rows.split_at(length);
            let case = fold(name, own);
            case.filter(|case| !(is_doubtful && case.outcome == Outcome::Pass))
                .into_iter()
                .for_each(|case| sink.push(case));
            rows = rest;
        }
        self.rows.clear();
        self.was_cut_short = false;
    }

    /// The name of the case that `rows` start with, and how many of them are its own.
    /// A case's own name can hold a slash, and the file does not say which slashes are which.
    fn next_case<'a>(&self, rows: &'a [Attempt]) -> Option<(&'a str, usize)> {
        let (first, others) = rows.split_first()?;
        let is_section = |row: &&Attempt| {
            row.test.strip_prefix(first.test.as_str()).is_some_and(|rest| rest.starts_with('/'))
        };
        let sections = others.iter().take_while(is_section).count();
        let is_parent = match first.outcome {
            _ if !first.test.contains('/') => true,
            _ if self.writes_parents => !self.was_cut_short,
            Outcome::Pass => others.is_empty(),
            _ => false,
        };
        Some(if is_parent { (&first.test, 1 + sections) } else { (root(&first.test), rows.len()) })
    }
}

fn root(name: &str) -> &str {
    name.split_once('/').map_or(name, |(root, _)| root)
}

/// A case ends as its worst row does.
fn fold(name: &str, rows: &[Attempt]) -> Option<Attempt> {
    const WORST_FIRST: [Outcome; 5] =
        [Outcome::Crash, Outcome::Fail, Outcome::Unfinished, Outcome::Xfail, Outcome::Skip];
    let rank = |row: &&Attempt| match WORST_FIRST.iter().position(|bad| *bad == row.outcome) {
        Some(rank) => rank,
        None => WORST_FIRST.len() + usize::from(row.outcome == Outcome::Pass),
    };
    let worst = rows.iter().min_by_key(rank)?;
    // A row's time includes that of its sections.
    let own_row = rows.iter().find(|row| row.test == name);
    let sum = || rows.iter().filter_map(|row| row.duration_ms).reduce(u32::saturating_add);
    let duration_ms = own_row.map_or_else(sum, |row| row.duration_ms);
    Some(Attempt { test: name.into(), duration_ms, ..worst.clone() })
}
