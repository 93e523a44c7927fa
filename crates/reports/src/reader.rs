//! The way in: unpacks a file, works out its format and calls that format's reader.

use std::{
    collections::HashSet,
    io::{self, BufReader, Read, Seek},
};

use flate2::read::MultiGzDecoder;
use regex::RegexSet;
use unskip_model::{Attempt, pattern};
use zip::ZipArchive;

use crate::{
    DottedFolders, Error, Format, Report, SkipMarkers, SuiteNames, console, gtest_json, limits,
    sink::{Options, Sink},
    text::Text,
    xml,
};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// Enough of a file to tell its format.
const HEAD_BYTES: usize = 8 * 1024;

/// Reads one report or log, which may be gzipped.
pub fn read(input: impl Read) -> Result<Report, Error> {
    Reader::default().read(input)
}

/// Whether a file that starts with `head` is one for [`Reader::read_zip`].
pub fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(GZIP_MAGIC)
}

#[derive(Debug, Clone, Default)]
pub struct Reader {
    watched: Option<RegexSet>,
    options: Options,
}

impl Reader {
    /// Also puts lines that match `patterns`, outside any test, in [`Report::job_errors`].
    pub fn watching(self, patterns: RegexSet) -> Self {
        Self { watched: Some(patterns), ..self }
    }

    pub fn keeping(self, suites: SuiteNames) -> Self {
        Self { options: Options { suites, ..self.options }, ..self }
    }

    /// Names the tests in lit's JUnit by these folders.
    pub fn restoring(self, folders: DottedFolders) -> Self {
        Self { options: Options { folders, ..self.options }, ..self }
    }

    /// Gives a pass that cannot be believed as `not_run`, in place of leaving it out. Another report
    /// of the same run then cannot bring it back.
    pub fn naming_doubtful_passes(self) -> Self {
        Self { options: Options { names_doubtful: true, ..self.options }, ..self }
    }

    /// Also takes a test that prints one of `markers` as skipped.
    pub fn skipping(self, markers: SkipMarkers) -> Self {
        Self { options: Options { markers, ..self.options }, ..self }
    }

    pub fn read(&self, input: impl Read) -> Result<Report, Error> {
        let mut allowance = limits::EXPANDED_BYTES;
        self.collect(input, &mut allowance)
    }

    /// Hands each attempt to `each` as it is read, and leaves [`Report::attempts`] empty.
    pub fn stream(&self, input: impl Read, mut each: impl FnMut(Attempt)) -> Result<Report, Error> {
        let mut allowance = limits::EXPANDED_BYTES;
        self.unpack(input, &mut allowance, &mut each)
    }

    /// Reads each file in a zip archive. A member that cannot be read costs only itself.
    pub fn read_zip(
        &self,
        input: impl Read + Seek,
        mut each: impl FnMut(&str, Result<Report, Error>),
    ) -> Result<(), Error> {
        let mut archive = ZipArchive::new(BufReader::new(input))?;
        if archive.len() > limits::ZIP_MEMBERS {
            return Err(Error::TooManyMembers);
        }
        if archive.decompressed_size().is_some_and(|size| size > limits::EXPANDED_BYTES.into()) {
            return Err(Error::TooLarge);
        }
        // The sizes that an archive declares can be false, and its members can be gzipped.
        let (mut unzipped, mut gunzipped) = (limits::EXPANDED_BYTES, limits::EXPANDED_BYTES);
        let names: Vec<String> =
            archive.file_names().map(|name| name.map(Into::into)).collect::<Result<_, _>>()?;
        let job_logs: HashSet<&str> = names.iter().filter_map(|name| job_of_log(name)).collect();
        for (index, name) in names.iter().enumerate() {
            // A workflow run's archive holds each job's log twice: whole, and as a folder of steps.
            let is_step = name.split_once('/').is_some_and(|(job, _)| job_logs.contains(job));
            if is_step || name.ends_with('/') || name.starts_with("__MACOSX/") {
                continue;
            }
            let report = archive.by_index(index).map_err(Error::from).and_then(|member| {
                self.collect(Metered { input: member, allowance: &mut unzipped }, &mut gunzipped)
            });
            if unzipped == 0 || gunzipped == 0 {
                return Err(Error::TooLarge);
            }
            each(name, report);
        }
        Ok(())
    }

    fn collect(&self, input: impl Read, allowance: &mut u64) -> Result<Report, Error> {
        let mut attempts = Vec::new();
        let mut excerpt_bytes = 0;
        let mut report = self.unpack(input, allowance, &mut |mut attempt| {
            if let Some(failure) = &mut attempt.failure {
                excerpt_bytes += failure.excerpt.len();
                if excerpt_bytes > limits::REPORT_EXCERPT_BYTES {
                    failure.excerpt = String::new();
                }
            }
            attempts.push(attempt);
        })?;
        if excerpt_bytes > limits::REPORT_EXCERPT_BYTES {
            let warning = "there are so many failures that the later ones keep no excerpt";
            report.warnings.push(warning.to_owned());
        }
        Ok(Report { attempts, ..report })
    }

    fn unpack(
        &self,
        mut input: impl Read,
        allowance: &mut u64,
        each: &mut dyn FnMut(Attempt),
    ) -> Result<Report, Error> {
        let mut magic = Vec::new();
        input.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
        let gzipped = is_gzip(&magic);
        let input = magic.as_slice().chain(input);
        let mut text = if gzipped {
            Text::new(Metered { input: MultiGzDecoder::new(input), allowance })
        } else {
            Text::new(input)
        };

        let mut sink = Sink::new(each, &self.options);
        self.parse(&mut text, &mut sink)?;
        if let Some(error) = text.error.take() {
            match error.kind() {
                io::ErrorKind::FileTooLarge => return Err(Error::TooLarge),
                io::ErrorKind::UnexpectedEof if gzipped => sink.breaks_off("the compressed data"),
                // A wrong checksum does not say which bytes are wrong, so none can be trusted.
                io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                    return Err(Error::Corrupt(error.to_string()));
                }
                _ => return Err(error.into()),
            }
        }
        if text.is_past_limit() || (text.is_binary() && sink.report.format.is_some()) {
            return Err(Error::Unrecognised);
        }
        if text.had_invalid_bytes {
            sink.warn("some bytes are not valid text, and were replaced");
        }
        if text.had_long_lines {
            sink.warn(format!("lines over {} KiB lost their middle", limits::LINE_BYTES / 1024));
        }
        sink.report.digest = text.digest();
        sink.finish()
    }

    fn parse(&self, text: &mut Text, sink: &mut Sink) -> Result<(), Error> {
        let head = text.window(HEAD_BYTES);
        let head = &head[..head.len().min(HEAD_BYTES)];
        if is_zip(head) {
            return Err(Error::Packed("a zip archive"));
        }
        if memchr::memmem::find(head, b"\0ustar").is_some() {
            return Err(Error::Packed("a tar archive"));
        }
        let format = document_format(head);
        (sink.report.format, text.is_recognised) = (format, format.is_some());
        match format {
            Some(Format::GtestJson) => gtest_json::read(text, sink),
            Some(format) => xml::read(format, text, sink)?,
            None => console::read(text, self.watched.as_ref(), sink),
        }
        Ok(())
    }
}

/// `3_Test gfx942.txt` is the log of the job `Test gfx942`.
fn job_of_log(name: &str) -> Option<&str> {
    let (number, job) = name.strip_suffix(".txt")?.split_once('_')?;
    number.parse::<u32>().is_ok().then_some(job)
}

/// The format of a file that is not a console log.
fn document_format(head: &[u8]) -> Option<Format> {
    // A program that writes its report to standard output may print something first, and a log may
    // quote a report, so whichever shows itself first decides.
    let first_sign = pattern!(concat!(
        r"<(?<root>testsuites?|testcase|Catch2TestRun|Catch|Site)(?:[ \t\r\n>/]|$)",
        r#"|(?<json>"testsuites" *: *\[|"name" *: *"AllTests")"#,
        r"|Test project |Start +[0-9]+: |Test +#[0-9]+: |\[==========\]|\[ RUN |-- Testing: ",
        r"|:[0-9]{2}\.[0-9]{7}Z |= test session starts =|Start testing: | host application\.",
    ));
    let head = String::from_utf8_lossy(head);
    let sign = first_sign.captures(&head)?;
    Some(match sign.name("root").map(|root| root.as_str()) {
        Some("Site") => Format::CtestXml,
        Some("Catch" | "Catch2TestRun") => Format::Catch2Xml,
        Some(_) => Format::Junit,
        None => sign.name("json").map(|_| Format::GtestJson)?,
    })
}

/// Fails once it has given out its allowance of bytes.
struct Metered<'a, R> {
    input: R,
    allowance: &'a mut u64,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(into)?;
        *self.allowance = self.allowance.saturating_sub(length as u64);
        if *self.allowance == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(length) }
    }
}
