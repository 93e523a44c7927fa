//! As much of the C preprocessor as the lists need, run for all builds at once.
//!
//! Whatever is dropped becomes spaces, so an offset or a line means the same before and after.

use std::{collections::BTreeSet, iter, ops::Range};

use itertools::Itertools;
use regex::regex;

use super::{
    builds::Builds,
    directive::{State, tokens},
};
use crate::{File, Problem, text::line_at};

pub(super) struct Preprocessed {
    text: String,
    pub architectures: Vec<String>,
    /// The text between directives, in order.
    pub blocks: Vec<Block>,
}

pub(super) struct Block {
    span: Range<usize>,
    pub builds: Builds,
}

impl Preprocessed {
    /// A file that is read as it is.
    pub fn plain(text: &str) -> Self {
        let blocks = vec![Block { span: 0..text.len(), builds: Builds::ALL }];
        Self { text: text.to_owned(), architectures: Vec::new(), blocks }
    }

    /// Only AMD's Linux builds define their architecture.
    pub fn new(file: &File, text: &str, defines_architecture: bool) -> Result<Self, Problem> {
        let text = without_comments_and_macros(text);
        let directives = directives(&text);
        let words = directives.iter().flat_map(|span| tokens(&text[span.clone()]));
        let named: BTreeSet<_> =
            words.filter(|word| defines_architecture && is_architecture(word)).collect();
        if named.len() > Builds::MAX_ARCHITECTURES {
            let cause = format!("more than {} architectures", Builds::MAX_ARCHITECTURES);
            return Err(file.problem(1, cause));
        }

        let mut state = State::new(named.iter().copied());
        let (mut blocks, mut start) = (Vec::new(), 0);
        for span in directives {
            blocks.push(Block { span: start..span.start, builds: state.active() });
            let fault = |cause| file.problem(line_at(&text, span.start), cause);
            state.obey(&text[span.clone()], span.start).map_err(fault)?;
            start = span.end;
        }
        if let Some(offset) = state.open_group() {
            return Err(file.problem(line_at(&text, offset), "this #if has no #endif"));
        }
        blocks.push(Block { span: start..text.len(), builds: Builds::ALL });
        let architectures = named.into_iter().map(str::to_owned).collect();
        Ok(Self { text, architectures, blocks })
    }

    pub fn block_at(&self, offset: usize) -> usize {
        self.blocks.partition_point(|block| block.span.end <= offset)
    }

    /// What the preprocessor gives each build, once for those that get the same.
    pub fn outputs(&self) -> impl Iterator<Item = String> {
        let named = (0..self.architectures.len()).map(Builds::of_architecture);
        let spans = |build| {
            let kept = self.blocks.iter().filter(|block| block.builds.contains(build));
            kept.map(|block| block.span.clone()).collect_vec()
        };
        iter::once(Builds::UNNAMED).chain(named).map(spans).unique().map(|it| self.keeping(&it))
    }

    fn keeping(&self, spans: &[Range<usize>]) -> String {
        let mut output = String::with_capacity(self.text.len());
        for span in spans {
            output.extend(blank(&self.text[output.len()..span.start]));
            output += &self.text[span.clone()];
        }
        output
    }
}

fn is_architecture(word: &str) -> bool {
    word.starts_with("gfx") || word == "amdgcnspirv"
}

fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })
}

/// The macros that stamp a build become numbers, which JSON accepts in their place.
fn without_comments_and_macros(text: &str) -> String {
    let pieces = regex!(r#""(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/|__DATE__|__TIME__|GITHASH"#);
    let mut output = String::with_capacity(text.len());
    for piece in pieces.find_iter(text).filter(|piece| !piece.as_str().starts_with('"')) {
        output += &text[output.len()..piece.start()];
        if piece.as_str().starts_with('/') {
            output.extend(blank(piece.as_str()));
        } else {
            output += &"1".repeat(piece.len());
        }
    }
    let rest = &text[output.len()..];
    output + rest
}

/// Each line that starts with `#`, with the lines that a backslash joins to it.
fn directives(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start, mut joined) = (Vec::<Range<usize>>::new(), 0, false);
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        match spans.last_mut() {
            Some(span) if joined => span.end = end,
            _ if line.trim_start().starts_with('#') => spans.push(start..end),
            _ => {}
        }
        joined =
            spans.last().is_some_and(|span| span.end == end) && line.trim_end().ends_with('\\');
        start = end;
    }
    spans
}
