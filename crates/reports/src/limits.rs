//! What keeps a reader's memory and time bounded, whatever it is given.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// A longer line loses its middle.
pub const LINE_BYTES: usize = 16 * KIB;
/// A longer XML tag is treated as damaged.
pub const TAG_BYTES: usize = MIB;
/// One test in a JSON report, or its compressed output in a `Test.xml`.
pub const TEST_BYTES: usize = 4 * MIB;
/// How deep XML elements may nest.
pub const DEPTH: usize = 128;
/// A test with a longer name is left out.
pub const NAME_BYTES: usize = 4 * KIB;
/// The excerpt of one failure.
pub const EXCERPT_BYTES: usize = 2 * KIB;
/// All the excerpts of one report. Later failures keep only their signatures.
pub const REPORT_EXCERPT_BYTES: usize = 16 * MIB;
/// The attempts of one report.
pub const ATTEMPTS: usize = 3_000_000;
/// Tests that have started and have no result yet. Past it, the oldest is unfinished.
pub const RUNNING_TESTS: usize = 1024;
/// The processes whose tests can be followed in one GoogleTest log at a time.
pub const RANKS: usize = 64;
/// The tests of one run whose failure, or output, is printed apart from their result.
pub const OUTPUTS: usize = 10_000;
/// How far into a file its format must show.
pub const UNRECOGNISED_BYTES: u64 = 256 * MIB as u64;
pub const UNRECOGNISED_LINES: u64 = 3_000_000;
/// A file with this much that is not text before its format shows is no report.
pub const BINARY_BYTES: u64 = 4 * MIB as u64;
/// What one gzip file, or all the members of one zip file, may expand to.
pub const EXPANDED_BYTES: u64 = 2 * 1024 * MIB as u64;
/// The members of one zip file.
pub const ZIP_MEMBERS: usize = 20_000;
