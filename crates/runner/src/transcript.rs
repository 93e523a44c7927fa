//! Looks for telling text in output of any length, in bounded memory.

use std::{collections::BTreeMap, path::Path};

use regex::bytes::{Match, Regex};
use unskip_model::symptoms::expects;
use unskip_reports::{Output, SkipMarkers};

use crate::{Error, Result, RunSettings, binary::scan, helpers::CANNOT_START};

/// Output up to this size is searched as a whole, so a pattern can span its lines.
const WINDOW_BYTES: usize = 1 << 20;
const OVERLAP_BYTES: usize = 4096;
const QUOTED_BYTES: usize = 200;
const MISSING_DLL: [&str; 2] = ["code 0xc0000135", "code 0xC0000135"];
const GTEST_USAGE: &str = "This program contains tests written using Google Test";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LineKind {
    Infrastructure,
    /// A launcher tells the exit code of a Windows program that could not load.
    MissingDll,
    /// A helper names the module or the program that a test lacks.
    MissingModule,
    /// GoogleTest's help, which it prints instead of running if it does not know a flag.
    Usage,
    /// CTest's patterns for a pass, a failure and a skip.
    Required,
    Forbidden,
    Skipped,
}

#[derive(Clone)]
pub(crate) struct Transcript {
    wanted: Vec<(LineKind, Regex)>,
    window: Vec<u8>,
    printed: Printed,
}

#[derive(Clone, Default)]
pub(crate) struct Printed {
    pub output: Output,
    /// The first line of each kind.
    lines: BTreeMap<LineKind, String>,
}

impl Transcript {
    pub fn new(settings: &RunSettings, patterns: &[(LineKind, Regex)]) -> Result<Self> {
        let mut wanted = patterns.to_vec();
        let marks = [
            (LineKind::Infrastructure, &settings.infrastructure),
            (LineKind::MissingDll, &MISSING_DLL.map(str::to_owned).into()),
            (LineKind::MissingModule, &vec![CANNOT_START.to_owned()]),
            (LineKind::Usage, &vec![GTEST_USAGE.to_owned()]),
        ];
        for (kind, texts) in marks {
            let texts = texts.iter().filter(|text| !text.is_empty());
            let any = texts.map(|text| regex::escape(text)).collect::<Vec<_>>().join("|");
            if !any.is_empty() {
                let too_large = |error| Error::Limit(format!("the `run` settings: {error}"));
                wanted.push((kind, Regex::new(&any).map_err(too_large)?));
            }
        }
        let output = Output::new(&SkipMarkers::new(&settings.skip_markers));
        Ok(Self { wanted, window: Vec::new(), printed: Printed { output, ..Printed::default() } })
    }

    pub fn write(&mut self, piece: &[u8]) {
        self.printed.output.write(&String::from_utf8_lossy(piece));
        self.window.extend(piece);
        if self.window.len() > WINDOW_BYTES {
            self.printed.search(&self.wanted, &self.window);
            self.window.drain(..self.window.len() - OVERLAP_BYTES);
        }
    }

    /// Catch2 moves what a test prints into its report, so that is searched too, after the
    /// console's more readable lines. A program that died may have left none.
    pub fn finish(mut self, report: Option<&Path>) -> Printed {
        self.printed.search(&self.wanted, &self.window);
        if let Some(path) = report {
            let _ = scan(path, |window, _| self.printed.search(&self.wanted, window));
        }
        self.printed
    }
}

impl Printed {
    pub fn line(&self, kind: LineKind) -> Option<&str> {
        self.lines.get(&kind).map(String::as_str)
    }

    pub fn has(&self, kind: LineKind) -> bool {
        self.lines.contains_key(&kind)
    }

    pub fn disregard(&mut self, kind: LineKind) {
        self.lines.remove(&kind);
    }

    fn search(&mut self, wanted: &[(LineKind, Regex)], text: &[u8]) {
        for (kind, pattern) in wanted {
            if self.has(*kind) {
                continue;
            }
            let is_telling =
                |found: &Match| *kind != LineKind::Infrastructure || !is_hoped_for(text, found);
            if let Some(found) = pattern.find_iter(text).find(is_telling) {
                let (before, rest) = line_around(text, found.start());
                self.lines.insert(*kind, format!("{before}{rest}").trim().to_owned());
            }
        }
    }
}

fn is_hoped_for(text: &[u8], error: &Match) -> bool {
    let after = &text[error.end()..text.len().min(error.end() + QUOTED_BYTES)];
    expects(&line_around(text, error.start()).0, &String::from_utf8_lossy(after))
}

/// The line's text before and from a position.
fn line_around(text: &[u8], at: usize) -> (String, String) {
    let is_end = |byte: &u8| *byte == b'\n';
    let before = text[at.saturating_sub(QUOTED_BYTES)..at].rsplit(is_end).next();
    let rest = text[at..text.len().min(at + QUOTED_BYTES)].split(is_end).next();
    [before, rest].map(|part| String::from_utf8_lossy(part.unwrap_or_default()).into()).into()
}
