//! Whether an error that a failed test's output names is what the test failed of.

use std::ops::Range;

/// The first failed assertion of Catch2 or GoogleTest with its messages, or the driver's first fault.
pub fn first_trouble(output: &str) -> Option<Range<usize>> {
    let opens_assertion = |line: &str| line.ends_with("FAILED:") || line.ends_with(": Failure");
    let is_fault =
        |line: &str| line.contains("Memory access fault") || line.contains("HW Exception");
    let is_rule = |line: &str| ["-----", "=====", "[  "].iter().any(|it| line.starts_with(it));
    let mut lines = output.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim_end()))
    });
    let (start, first) = lines.find(|(_, line)| opens_assertion(line) || is_fault(line))?;
    let next = lines.find(|(_, line)| is_fault(first) || opens_assertion(line) || is_rule(line));
    Some(start..next.map_or(output.len(), |(end, _)| end))
}

/// Whether the test met the error that `found` names, and did not only hope for it.
pub fn is_met(output: &str, found: Range<usize>) -> bool {
    let before = output[..found.start].rsplit('\n').next().unwrap_or_default();
    !expects(before, &output[found.end..])
}

/// A negative test that names the error which it hoped for has not met that error. `before` is the
/// start of the name's line, and `after` the text that follows the name.
pub fn expects(before: &str, after: &str) -> bool {
    let before = before.trim().to_lowercase();
    // GoogleTest quotes each side's source above its value, and escapes line ends in its XML.
    let is_quoted_source =
        after.trim_start_matches("&#x0A;").trim_start().starts_with("Which is: ");
    let compared_with = after.trim_start_matches(' ').strip_prefix("== ");
    let is_success = |value: &str| value == "0" || value.to_lowercase().ends_with("success");
    let other_side = compared_with.and_then(|rest| rest.split_whitespace().next());
    before.ends_with("==")
        || before.starts_with("expected")
        || before.ends_with("expected")
        || is_quoted_source
        || other_side.is_some_and(|value| !is_success(value))
}
