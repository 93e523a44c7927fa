//! The shapes of pytest's own lines.

use unskip_model::pattern;

/// The counts of the line that ends a session: `=== 1 failed, 2 passed in 0.09s ===`.
pub(crate) fn totals(line: &str) -> Option<impl Iterator<Item = (&str, &str)>> {
    let totals = pattern!(
        r"^=+ (no tests ran|[0-9]+ [a-z][a-z0-9, ]*) in [0-9.]+ ?s(?:econds)?(?: \(.*\))? =+$"
    );
    let counts = totals.captures(line)?.get(1)?.as_str();
    Some(counts.split(", ").filter_map(|count| count.split_once(' ')))
}

pub(crate) fn opens_session(line: &str) -> bool {
    line.starts_with('=') && line.trim_matches('=') == " test session starts "
}

/// The title of one part of what pytest prints after the last test.
pub(crate) fn report_title(line: &str) -> Option<&str> {
    let title = line.strip_prefix('=')?.trim_matches('=').trim();
    let known = pattern!(
        "^(?:ERRORS|FAILURES|PASSES|XFAILURES|XPASSES|.*summary(?: info)?|slowest .*durations)$"
    );
    known.is_match(title).then_some(title)
}

/// `____ TestConv.test_backward[nhwc] ____`, which heads one test's traceback and output.
pub(crate) fn section_title(line: &str) -> Option<&str> {
    let title =
        pattern!("^_+ (?:ERROR at (?:setup|teardown) of )?(.*[^_ ].*) _+$").captures(line)?;
    Some(title.get(1)?.as_str())
}

const STATUS: &str =
    r"(?<status>PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN|SUB(?:PASS|FAIL|SKIP)[A-Z]*)";
/// A reason or a subtest's name, a time, and the progress.
const AFTER_STATUS: &str =
    r"(?: ?\((?<reason>.*?)\)?| ?\[.*\] ?(?:\(.*\))?)??(?: +\[[0-9 .%/s]+\]| +[0-9.]+[mu]?s)*$";
const NODE: &str = r"[^\s:]+\.\w+::[^\s\[]+";

/// A line of `pytest -v` about one test: its start, its result, or both.
pub(crate) struct Progress<'a> {
    pub node: &'a str,
    pub status: Option<&'a str>,
    /// The reason for a skip, or else what the test printed on the same line.
    pub rest: &'a str,
    /// Under `pytest -n`.
    pub worker: &'a str,
}

impl<'a> Progress<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        if !line.contains("::") {
            return None;
        }
        let by_worker = pattern!(&format!(
            r"^\[(?<worker>gw[0-9]+)\](?: \[[0-9 %/]+\])? {STATUS}.*? (?<node>{NODE}(?:\[.*\])?)(?: <- \S+)?$"
        ));
        let ended =
            pattern!(&format!(r"^(?<node>{NODE}(?:\[.*\])?)(?: <- \S+)? {STATUS}{AFTER_STATUS}"));
        let alone = pattern!(&format!(r"^(?<node>{NODE}(?:\[.*\])?)(?: <- \S+)?$"));
        let started =
            pattern!(&format!(r"^(?<node>{NODE}(?:\[.*?\])?)(?: <- \S+)? (?<reason>.*)$"));
        let found = [by_worker, ended, alone, started].iter().find_map(|it| it.captures(line))?;
        let text = |group| found.name(group).map(|it| it.as_str());
        Some(Self {
            node: text("node")?,
            status: text("status"),
            rest: text("reason").unwrap_or_default(),
            worker: text("worker").unwrap_or_default(),
        })
    }
}

/// A result that follows the test's output: what is left of that output, the status and its reason.
pub(crate) fn late_status(line: &str) -> Option<(&str, &str, &str)> {
    let found = pattern!(&format!("{STATUS}{AFTER_STATUS}")).captures(line)?;
    let status = found.name("status")?;
    let before = &line[..status.start()];
    // pytest puts no space before it, so `check PASSED` is the test's own line.
    (!before.ends_with([' ', '\t']))
        .then(|| (before, status.as_str(), found.name("reason").map_or("", |it| it.as_str())))
}

pub(crate) fn ends_with_progress(line: &str) -> bool {
    pattern!(r" \[ *(?:[0-9]+%|[0-9]+/[0-9]+)\]$").is_match(line)
}

/// The test in `FAILED tests/a.py::test_b - message`, a line of the short summary.
pub(crate) fn listed_failure(line: &str) -> Option<&str> {
    let listed = pattern!(&format!(
        r"^(?:FAILED|ERROR|SUBFAIL.*?) (?<node>{NODE}(?:\[.*?\])?|[^\s:]+\.py)(?: - |$)"
    ));
    Some(listed.captures(line)?.name("node")?.as_str())
}

/// A test's name as pytest's JUnit has it, so that both files name the same tests.
pub fn name(node: &str) -> String {
    let (path, parameters) = node.split_at(node.find('[').unwrap_or(node.len()));
    let (file, rest) = path.split_at(path.find("::").unwrap_or(path.len()));
    let module = file.strip_suffix(".py").unwrap_or(file).replace(['/', '\\'], ".");
    format!("{module}{}{parameters}", rest.replace("::", "."))
}
