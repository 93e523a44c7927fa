//! Encodings, archives and limits: what is the same for every format.

use std::io::{self, Cursor, Read, Write};

use flate2::{Compression, write::GzEncoder};
use proptest::{prelude::*, test_runner::RngSeed};
use unskip_reports::{Error, Reader, limits};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{assert_warns, read, rows};

const LOG: &str = "[ RUN      ] A.Größe\n[       OK ] A.Größe (0 ms)\n";
const XML: &str = "<?xml version=\"1.0\"?>\n<testsuite><testcase name=\"A.Größe\"/></testsuite>\n";
const PASSED: [&str; 1] = ["A.Größe pass"];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn encoding_and_compression_change_nothing() {
    for text in [LOG, XML] {
        let marked = format!("\u{feff}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &little, &big, &gzip(&little)] {
            assert_eq!(read(bytes), read(text));
        }
        for variant in
            [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("Nightly\n\n{text}")]
        {
            assert_eq!(rows(&read(variant)), PASSED);
        }
    }
}

#[test]
fn a_log_that_was_copied_from_a_web_page_reads_the_same() {
    assert_eq!(rows(&read(LOG.replace(' ', "\u{a0}"))), PASSED);
}

#[test]
fn a_cut_gzip_file_gives_its_start_but_a_corrupt_one_gives_nothing() {
    let mut packed = gzip(LOG.as_bytes());
    let report = read(&packed[..packed.len() - 6]);
    assert_eq!(rows(&report), PASSED);
    assert_warns(&report, "compressed data breaks off");

    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    assert!(matches!(unskip_reports::read(packed.as_slice()), Err(Error::Corrupt(_))));
}

#[test]
fn each_member_of_a_zip_is_read_once_and_by_itself() {
    let archive = zip(&[
        ("0_Test.txt", LOG.as_bytes()),
        ("Test/4_Run.txt", LOG.as_bytes()),
        ("inner.zip", &zip(&[])),
        ("out/a.xml.gz", &gzip(XML.as_bytes())),
    ]);
    let mut members = Vec::new();
    let each = |name: &str, report: Result<_, _>| members.push((name.to_owned(), report.is_ok()));
    Reader::default().read_zip(Cursor::new(archive), each).unwrap();
    let expected = [("0_Test.txt", true), ("inner.zip", false), ("out/a.xml.gz", true)];
    assert_eq!(members, expected.map(|(name, is_read)| (name.to_owned(), is_read)));
}

#[test]
fn a_zip_that_would_expand_past_the_limit_is_refused_unread() {
    let mut archive = zip(&[("a.log", LOG.as_bytes())]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    let read = Reader::default().read_zip(Cursor::new(archive), |name, _| panic!("read {name}"));
    assert!(matches!(read, Err(Error::TooLarge)));
}

#[test]
fn an_input_that_fails_is_an_error_and_not_a_short_report() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
    assert!(matches!(unskip_reports::read(LOG.as_bytes().chain(Broken)), Err(Error::Io(_))));
}

#[test]
fn a_long_line_keeps_the_result_at_its_end() {
    let report = read(LOG.replacen('\n', &format!("\n{}", ".".repeat(9 * limits::LINE_BYTES)), 1));
    assert_eq!(rows(&report), PASSED);
    assert_warns(&report, "lost their middle");
}

#[test]
fn a_failure_too_long_to_read_still_fails() {
    let message = "x".repeat(limits::TAG_BYTES + 200_000);
    let xml = format!(
        "<testsuite><testcase name='A'><failure message='{message}'/></testcase><testcase name='B'/></testsuite>"
    );
    assert_eq!(rows(&read(xml)), ["A fail", "B pass"]);
}

#[test]
fn text_is_whole_wherever_the_window_ends() {
    for padding in 65_430..65_500 {
        let output = format!("{}\né &amp; é went wrong", "\n".repeat(padding % 100));
        let filler = " ".repeat(padding - padding % 100);
        let xml = format!(
            "<testsuite>{filler}<testcase name='A'><failure>{output}</failure></testcase></testsuite>"
        );
        assert_eq!(read(xml).attempts[0].failure.as_ref().unwrap().excerpt, "é & é went wrong");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let xml = "<testsuite>".repeat(limits::DEPTH + 1);
    assert!(matches!(unskip_reports::read(xml.as_bytes()), Err(Error::TooDeep)));
}

#[test]
fn other_files_have_no_format_and_say_so() {
    for bytes in [&b""[..], b"shopping list", b"<html></html>", b"{\"a\": 1}", b"\x7fELF\0\0\xff"] {
        let report = read(bytes);
        assert_eq!(report.format, None);
        assert_warns(&report, "no test results");
    }
}

#[test]
fn endless_junk_is_given_up() {
    for byte in [0, 0xff] {
        assert_eq!(unskip_reports::read(io::repeat(byte)).unwrap().format, None);
    }
    assert!(matches!(unskip_reports::read(io::repeat(b'\n')), Err(Error::Unrecognised)));
}

#[test]
fn skimming_finds_a_format_wherever_it_starts() {
    let junk = |bytes| io::repeat(b'x').take(bytes);
    assert!(unskip_reports::shows_no_format(io::repeat(b'x'), 1 << 20));
    assert!(!unskip_reports::shows_no_format(junk(1 << 10), 1 << 20));
    let astride_two_chunks = junk((256 << 10) - 4).chain(&b"\n[ RUN      ] A.b\n"[..]);
    assert!(!unskip_reports::shows_no_format(astride_two_chunks.chain(junk(1 << 20)), 1 << 20));
}

#[test]
#[ignore = "needs the corpus"]
fn skimming_refuses_no_real_report() {
    let (mut paths, mut reports) = (vec![crate::corpus::corpus()], 0);
    while let Some(path) = paths.pop() {
        paths.extend(std::fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()));
        let bytes = std::fs::read(&path).unwrap_or_default();
        if unskip_reports::read(&bytes[..]).is_ok_and(|report| report.format.is_some()) {
            assert!(!unskip_reports::shows_no_format(&bytes[..], bytes.len() as u64), "{path:?}");
            reports += 1;
        }
    }
    assert!(reports > 0);
}

#[test]
fn junk_after_a_result_is_read_to_its_end() {
    let junk = io::repeat(0).take(2 * limits::BINARY_BYTES);
    let last = format!("\n{LOG}");
    let report = unskip_reports::read(LOG.as_bytes().chain(junk).chain(last.as_bytes())).unwrap();
    assert_eq!(rows(&report), [PASSED, PASSED].concat());
}

/// Scraps of every format, none of which says that a test passed.
const SCRAPS: [&str; 29] = [
    "<testsuite>",
    "<Site>",
    "<Catch>",
    "{\"testsuites\": [",
    "Test project /b\n",
    "<Test Status=\"failed\">",
    "<TestCase name=\"é\">",
    "</TestCase>",
    "</Test>",
    "<failure ",
    "<![CDATA[",
    "]]>",
    "<!--",
    "<",
    "</",
    ">",
    "&#x",
    "\"",
    "}",
    "    Start 1: é\n",
    "1/2 Test #1: é ...***Failed",
    "[ RUN      ] é",
    "FAIL: s :: é (1 of 2)",
    "= test session starts =\n",
    "t.py::é ",
    "Start testing: May 04 03:02\n1/1 Test: é\n",
    "t is a Catch2 v3 host application.\n",
    "[é] ",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn jumbled_scraps_give_no_pass_and_no_panic(scraps in prop::collection::vec(prop::sample::select(&SCRAPS[..]), 0..40)) {
        prop_assert!(!rows(&read(scraps.concat())).iter().any(|row| row.ends_with(" pass")));
    }
}
