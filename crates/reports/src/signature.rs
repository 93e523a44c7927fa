//! Signatures: one line that like failures share, whichever test, machine or day they come from.

use regex::Captures;
use unskip_model::pattern;

use crate::{
    endings::{self, death_notice},
    text::clip,
};

const SIGNATURE_BYTES: usize = 200;

/// The telling line of a failure's output, with addresses, paths and numbers masked.
pub fn signature(output: &str) -> String {
    let lines: Vec<&str> = output.lines().map(content).filter(|line| !is_filler(line)).collect();
    let telling = first(&lines, is_fault)
        .or_else(|| assertion(&lines))
        .or_else(|| first(&lines, |line| hip_error(line).is_some()))
        .or_else(|| first(&lines, sounds_wrong))
        .or_else(|| lines.last().map(|line| death_notice(line).unwrap_or(line).to_owned()))
        .unwrap_or_default();
    let mut signature = clip(&mask(&telling), SIGNATURE_BYTES).trim_end().to_owned();
    // The same check can fail with different errors, and those are different failures.
    if let Some(name) = lines.iter().find_map(|line| hip_error(line))
        && !signature.contains(name)
    {
        signature = format!("{signature} [{name}]");
    }
    signature
}

/// Whether an excerpt should be sure to hold this line and those that follow.
pub(crate) fn is_telling(line: &str) -> bool {
    opens_assertion(line) || is_fault(line) || hip_error(line).is_some()
}

fn first(lines: &[&str], fits: impl Fn(&str) -> bool) -> Option<String> {
    lines.iter().find(|line| fits(line)).map(|line| (*line).to_owned())
}

/// lit quotes a command's output behind `# |`.
fn content(line: &str) -> &str {
    line.strip_prefix("# |").unwrap_or(line).trim()
}

/// Rules, banners and summaries, which are the same whatever went wrong.
fn is_filler(line: &str) -> bool {
    const STARTS: [&str; 13] = [
        "# ",
        "[ ",
        "[--",
        "[==",
        "Command Output",
        "Filters:",
        "Randomness seeded",
        "Run with -?",
        "Running main()",
        "Note: Google Test",
        "test cases:",
        "assertions:",
        "{Unknown expression",
    ];
    !line.contains(char::is_alphanumeric)
        || STARTS.iter().any(|start| line.starts_with(start))
        || line.ends_with("host application.")
        || pattern!(r"^(?:YOU HAVE )?\d+ (?:FAILED|DISABLED) TESTS?$").is_match(line)
}

/// The driver, a sanitizer or the system ended the program, which outranks any assertion.
fn is_fault(line: &str) -> bool {
    pattern!(concat!(
        "Memory access fault|HW Exception|HSA_STATUS_ERROR|Sanitizer: |",
        "SIG[A-Z]{3,4} - |Assertion .* failed|: runtime error: "
    ))
    .is_match(line)
        || (endings::tells_of_end(line) && endings::is_loader_error(line))
}

fn sounds_wrong(line: &str) -> bool {
    !line.starts_with("Exit Code:")
        && death_notice(line).is_none()
        && pattern!(r"(?i-u)error|fail|fatal|assert|exception|mismatch|abort|timeout|what\(\)")
            .is_match(line)
}

fn hip_error(line: &str) -> Option<&str> {
    pattern!("(?:hip|cuda)Error[A-Z][A-Za-z0-9]*|HIPRTC_ERROR_[A-Z_]+")
        .find(line)
        .map(|name| name.as_str())
}

fn opens_assertion(line: &str) -> bool {
    line.ends_with("FAILED:") || line.ends_with(": Failure")
}

/// The first failed assertion of Catch2 or GoogleTest, without the place that it stands in.
fn assertion(lines: &[&str]) -> Option<String> {
    const LEAD_INS: [&str; 3] = ["Failed", "with message:", "explicitly with message:"];
    let opening = lines.iter().position(|line| opens_assertion(line))?;
    let mut body = lines[opening + 1..]
        .iter()
        .take_while(|line| !opens_assertion(line))
        .filter(|line| !LEAD_INS.contains(line) && !line.starts_with("due to "));
    let headline = body.next().copied().unwrap_or("Failed");
    // GoogleTest's `Expected equality of these values:` is told apart only by what follows it.
    let operands = body.filter(|line| !line.starts_with("Which is:"));
    let operands = operands.take(if headline.ends_with(':') { 2 } else { 0 }).copied();
    // `HIP_CHECK` always fails on `REQUIRE( false )`, and gives the error in a message.
    let is_error = |line: &&str| line.starts_with("Error: ") || line.starts_with("Actual Error: ");
    let error = lines.iter().copied().find(is_error).filter(|error| *error != headline);
    Some([headline].into_iter().chain(operands).chain(error).collect::<Vec<_>>().join(" "))
}

fn mask(line: &str) -> String {
    let variable = pattern!(concat!(
        r#"(?<path>(?:\b[A-Za-z]:)?[\w.+~@-]*(?:[/\\][\w.+~@-]+){2,}(?::\d+)*"#,
        r"|[\w./\\-]*\.(?:cc|cpp|cxx|c|hh|hpp|h|hip|cu|py)\b(?::\d+)*|\B\.{0,2}/[\w.+-]+)",
        r"|(?<address>\b0[xX][0-9a-fA-F]+\b|\b[0-9a-fA-F]{12,}\b|\(nil\))",
        r"|(?<word>[A-Za-z_]\w*)",
        r"|(?:\B-)?\d+(?:\.\d+)*(?:[eE][+-]?\d+)?",
    ));
    let masked = variable.replace_all(clip(line, 4 * SIGNATURE_BYTES), |found: &Captures| {
        let text = &found[0];
        let is_windows_status = text.len() == 10 && text.to_lowercase().starts_with("0xc0000");
        match () {
            () if found.name("path").is_some() => "<path>".to_owned(),
            // Digits inside a name, as in `hipMemcpy2D` and `gfx942`, are part of the name.
            () if found.name("word").is_some() || is_windows_status => text.to_owned(),
            () if found.name("address").is_some() && text.parse::<u128>().is_err() => {
                "<address>".to_owned()
            }
            () if text.len() == 16 && text.starts_with("00") => "<address>".to_owned(),
            () => "<n>".to_owned(),
        }
    });
    let words = masked.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
