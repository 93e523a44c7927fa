//! Tells a huge file of other text from a report, many times faster than reading it would.

use std::{io::Read, sync::LazyLock};

use regex::bytes::Regex;

use crate::is_gzip;

const CHUNK: u64 = 256 << 10;
/// No sign is longer.
const OVERLAP: usize = 64;

/// Whether the input goes on for `bytes` without a word that a reader could know its format by.
///
/// In doubt it says no, and the readers decide.
pub fn shows_no_format(input: impl Read, bytes: u64) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r#"(?-u)<testsuite|<testcase|<Catch|<Site|"testsuites"|"AllTests""#,
            r"|Test project |check project |Start +[0-9]+: |Test +#[0-9]|MemCheck|Start testing: ",
            r"|\[==========\]|\[ RUN |\[  FAILED|Randomness seeded| host application",
            r"|-- Testing: | :: |session starts|\.py::| PASSED| FAILED",
        ))
        .expect("a built-in pattern is valid")
    });

    let (mut input, mut window) = (input.take(bytes), Vec::new());
    while let Ok(1..) = input.by_ref().take(CHUNK).read_to_end(&mut window) {
        // Packed data and UTF-16 hide their words. The readers soon give up on other binary data.
        let is_hidden = is_gzip(&window) || memchr::memchr(0, &window).is_some();
        if is_hidden || SIGN.is_match(&window) {
            return false;
        }
        window.drain(..window.len().saturating_sub(OVERLAP));
    }
    input.limit() == 0
}
