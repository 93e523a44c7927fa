//! Text that is safe to show: it holds no secret, and nothing that a terminal would obey.

use std::borrow::Cow;

use regex::{Captures, regex};
use unskip_secrets::{scrub, scrub_json};

/// Colours and other sequences go whole, and any other control character becomes a space.
pub fn text(text: &str) -> Cow<'_, str> {
    match without_controls(text) {
        Cow::Borrowed(text) => scrub(text),
        Cow::Owned(text) => scrub(&text).into_owned().into(),
    }
}

/// Line ends and tabs stay.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    if !has_control(text) {
        return text.into();
    }
    // A sequence that never ends must not take the text after it along.
    let control = regex!(
        r"(?x) (?<sequence>(?:\x1b\[|\x9b)[0-?]*[\x20-/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\))
        | (?<kept>\r\n) | [\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    );
    control.replace_all(text, |found: &Captures| {
        match (found.name("sequence"), found.name("kept")) {
            (Some(_), _) => "",
            (_, Some(_)) => "\r\n",
            _ => " ",
        }
    })
}

/// Whole lines of JSON. Control characters stay in its strings, as escapes: JSON's own rules
/// cover only the first 32.
pub fn json(json: &str) -> Cow<'_, str> {
    let json = scrub_json(json);
    if !has_control(&json) {
        return json;
    }
    let escape = |letter: char| match is_control(letter) {
        true => format!("\\u{:04x}", u32::from(letter)),
        false => letter.to_string(),
    };
    json.chars().map(escape).collect()
}

/// Most text is printable ASCII, which is much quicker to see.
fn has_control(text: &str) -> bool {
    let is_printable = |byte| matches!(byte, b' '..=b'~' | b'\n');
    !text.bytes().fold(true, |all, byte| all & is_printable(byte)) && text.contains(is_control)
}

/// The marks that turn text around are among them.
fn is_control(letter: char) -> bool {
    (letter.is_control() && !matches!(letter, '\n' | '\t'))
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
