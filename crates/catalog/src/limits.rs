//! What keeps the memory and time that one file costs bounded, whatever it holds.

use unskip_model::Entry;

use crate::{File, Problem};

/// How deep YAML may nest.
pub const DEPTH: usize = 64;
/// The values and comments that are written in a YAML file.
pub const VALUES: usize = 500_000;
/// What a file's aliases may expand to. Text counts once more for each [`BYTES_PER_VALUE`].
pub const EXPANDED_VALUES: usize = 2_000_000;
pub const BYTES_PER_VALUE: usize = 32;
/// The labels of one test, each of which is compared with the others.
pub const LABELS: usize = 256;
/// A test's name or pattern.
pub const NAME_BYTES: usize = 4 << 10;
/// The memory that one compiled pattern may take.
pub const COMPILED_BYTES: usize = 1 << 20;

const ENTRIES: usize = 100_000;
/// Each entry has its own copy of a comment or a line that it shares with others.
const TEXT_BYTES: usize = 64 << 20;

/// Counts what is made from one file, so that reading stops as soon as it is too much.
pub(crate) struct Budget<'a> {
    file: &'a File,
    entries: usize,
    bytes: usize,
}

impl<'a> Budget<'a> {
    pub fn of(file: &'a File) -> Self {
        Self { file, entries: 0, bytes: 0 }
    }

    pub fn admit(&mut self, entry: Entry) -> Result<Entry, Problem> {
        let Entry { test, target, reason, heading, tags, blockers, source, .. } = &entry;
        let texts = [reason, &source.text].into_iter().chain(heading).chain(tags);
        let texts = texts.chain(blockers.iter().map(|blocker| &blocker.why));
        let bytes: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
        self.spend(entry.line, test, target.len() + bytes).map(|()| entry)
    }

    /// Counts an entry that has this name, and so many bytes of other text.
    pub fn spend(&mut self, line: u32, name: &str, bytes: usize) -> Result<(), Problem> {
        self.entries += 1;
        self.bytes += name.len() + bytes;
        let cause = if name.len() > NAME_BYTES {
            format!("a name or pattern is longer than {} KiB", NAME_BYTES >> 10)
        } else if self.entries > ENTRIES {
            format!("more than {ENTRIES} entries")
        } else if self.bytes > TEXT_BYTES {
            format!("its entries repeat over {} MiB of shared lines and comments", TEXT_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(self.file.problem(line, cause))
    }
}
