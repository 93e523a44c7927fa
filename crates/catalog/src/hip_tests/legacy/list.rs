//! The names in one list, each with the builds that see it.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use serde::Deserialize;
use serde_json::value::RawValue;
use unskip_model::TestName;

use super::{
    builds::Builds,
    preprocess::Preprocessed,
    shape::{self, Shape, undecorated},
};
use crate::{File, Problem, limits::Budget, text::Lines};

const MAX_EXCERPT_BYTES: usize = 500;

pub(super) struct List<'a> {
    pub text: &'a str,
    pub lines: Lines<'a>,
    /// Those that the file's conditions name.
    pub architectures: Vec<String>,
    pub listings: Vec<Listing>,
    /// Every string, in order.
    pub pieces: Vec<Piece>,
}

pub(super) struct Piece {
    pub span: Range<usize>,
    pub shape: Shape,
    pub block: usize,
    pub builds: Builds,
}

pub(super) struct Listing {
    pub name: TestName,
    /// Its place among the pieces.
    pub piece: usize,
    pub line: u32,
    pub builds: Builds,
    /// The nearest comments above it in its block. They have no end marker, so they may be stale.
    pub heading: Option<Arc<str>>,
}

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(rename = "DisabledTests", borrow)]
    strings: Vec<&'a RawValue>,
}

impl<'a> List<'a> {
    pub fn read(file: &'a File, target: &str) -> Result<Self, Problem> {
        let is_plain = file.path().ends_with(".json");
        let text = if is_plain { file.text() } else { file.text_in_lines() }?;
        let lines = Lines::new(text);
        let source = if is_plain {
            Preprocessed::plain(text)
        } else {
            Preprocessed::new(file, text, target == "amd_linux")?
        };

        let (mut listings, mut pieces) = (Vec::new(), Vec::new());
        let (mut heading, mut previous) = (None::<Arc<str>>, None);
        let mut budget = Budget::of(file);
        for span in strings(file, &source)? {
            let line = lines.number_at(span.start);
            let string: String = serde_json::from_str(&text[span.clone()]).map_err(|_| {
                file.problem(line, "DisabledTests holds something that is not a string")
            })?;
            let (shape, block) = (shape::of(&string), source.block_at(span.start));
            if previous.is_none_or(|(_, previous_block)| previous_block != block) {
                heading = None;
            }
            budget.spend(line, &string, heading.as_deref().map_or(0, str::len))?;
            match (shape, &heading) {
                (Shape::Name, _) => listings.push(Listing {
                    name: string.into(),
                    piece: pieces.len(),
                    line,
                    builds: source.blocks[block].builds,
                    heading: heading.clone(),
                }),
                (Shape::Comment, Some(above)) if previous == Some((Shape::Comment, block)) => {
                    heading = Some(format!("{above}\n{}", undecorated(&string)).into());
                }
                (Shape::Comment, _) => heading = Some(undecorated(&string).into()),
                (Shape::Divider, _) => heading = None,
            }
            previous = Some((shape, block));
            pieces.push(Piece { span, shape, block, builds: source.blocks[block].builds });
        }
        Ok(Self { text, lines, architectures: source.architectures, listings, pieces })
    }

    /// Its line. In a list that is all on one line, that would copy the file for each name.
    pub fn excerpt(&self, piece: &Piece) -> &str {
        let number = self.lines.number_at(piece.span.start);
        let line = &self.text[self.lines.span(number, number)];
        if line.len() <= MAX_EXCERPT_BYTES {
            line.trim_end()
        } else {
            &self.text[piece.span.clone()]
        }
    }
}

/// Where the items of `DisabledTests` are. The file must be valid JSON for every build.
fn strings(file: &File, source: &Preprocessed) -> Result<Vec<Range<usize>>, Problem> {
    let mut ends = BTreeMap::new();
    for json in source.outputs() {
        let document: Document = serde_json::from_str(&json).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            file.problem(error.line().max(1) as u32, format!("not valid JSON: {cause}"))
        })?;
        ends.extend(document.strings.iter().map(|string| {
            let start = string.get().as_ptr().addr() - json.as_ptr().addr();
            (start, start + string.get().len())
        }));
    }
    Ok(ends.into_iter().map(|(start, end)| start..end).collect())
}
