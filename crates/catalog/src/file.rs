//! One version of one catalog file, which remembers what was worked out from it.

use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use unskip_model::{Entry, Kind, Matching, SourceLines, Target, TestName};

use crate::Problem;
use crate::text::{self, Splice};

pub(crate) const LONE_CR: &str = "a line ends in CR alone; save the file with LF or CRLF";
const BOM: &str = "\u{feff}";

/// One version of one file. Clones are cheap and share the parse, so a walk through history should
/// keep a `File` for as long as its blob is unchanged.
#[derive(Clone)]
pub struct File(Arc<Contents>);

struct Contents {
    path: String,
    bytes: Vec<u8>,
    identity: u64,
    memo: Mutex<Option<Memo>>,
}

#[derive(Clone)]
struct Memo {
    inputs: Vec<u64>,
    value: Arc<dyn Any + Send + Sync>,
}

impl File {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 16 << 20;

    /// `path` is from the repository's root, with forward slashes.
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        static NEXT_IDENTITY: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Contents {
            path: path.into(),
            bytes: bytes.into(),
            identity: NEXT_IDENTITY.fetch_add(1, Ordering::Relaxed),
            memo: Mutex::default(),
        }))
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The contents after any byte order mark.
    pub fn text(&self) -> Result<&str, Problem> {
        if self.bytes().len() > Self::MAX_BYTES {
            return Err(self.problem(1, format!("larger than {} MiB", Self::MAX_BYTES >> 20)));
        }
        let text = str::from_utf8(self.bytes()).map_err(|error| {
            self.problem(
                text::line_at(self.bytes(), error.valid_up_to()),
                "not UTF-8 text; save the file as UTF-8",
            )
        })?;
        Ok(text.strip_prefix(BOM).unwrap_or(text))
    }

    /// The same, for a language that takes a lone CR for a line end. Git does not, so no edit or line
    /// number could be right.
    pub(crate) fn text_in_lines(&self) -> Result<&str, Problem> {
        self.with_plain_line_ends(self.text()?)
    }

    pub(crate) fn with_plain_line_ends<'a>(&self, text: &'a str) -> Result<&'a str, Problem> {
        let is_alone = |&at: &usize| !text[at..].starts_with("\r\n");
        let Some(at) = memchr::memchr_iter(b'\r', text.as_bytes()).find(is_alone) else {
            return Ok(text);
        };
        Err(self.problem(text::line_at(text, at), LONE_CR))
    }

    /// The next version of this file, with the same byte order mark. Offsets are into [`Self::text`].
    pub(crate) fn spliced(&self, splices: Vec<Splice>) -> Result<Self, Problem> {
        let mark = if self.bytes().starts_with(BOM.as_bytes()) { BOM } else { "" };
        Ok(Self::new(self.path(), [mark, &text::apply(self.text()?, splices)].concat()))
    }

    pub fn problem(&self, line: u32, cause: impl Into<String>) -> Problem {
        Problem { file: self.path().to_owned(), line, cause: cause.into() }
    }

    /// An entry that disables one test, and says nothing more.
    pub(crate) fn entry(&self, test: TestName, target: Target, line: u32) -> Entry {
        Entry {
            test,
            matching: Matching::Exact,
            target,
            kind: Kind::Disabled,
            file: self.path().to_owned(),
            line,
            reason: String::new(),
            heading: None,
            group: None,
            tags: Vec::new(),
            inert: None,
            by_design: None,
            passes_while_off: false,
            blockers: Vec::new(),
            source: SourceLines::default(),
        }
    }

    /// Computes a value from this file and `others`, or returns the last one if they are the same.
    pub fn memo<T: Any + Send + Sync>(
        &self,
        others: &[&File],
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let inputs: Vec<u64> = others.iter().map(|file| file.0.identity).collect();
        let slot = || self.0.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let last = slot().clone().filter(|memo| memo.inputs == inputs);
        last.and_then(|memo| memo.value.downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(compute());
            *slot() = Some(Memo { inputs, value: value.clone() });
            value
        })
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.path()).finish()
    }
}
