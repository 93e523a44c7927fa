//! Scrubs JSON and leaves it JSON.

use std::borrow::Cow;

use crate::{scrub, scrub_name};

/// The fields that hold names of tests.
const NAMES: [&str; 4] = ["test", "tests", "pinned", "left_out"];

/// Scrubs each string as it reads once decoded. Any whole lines of a document will do.
pub fn scrub_json(json: &str) -> Cow<'_, str> {
    let (mut scrubbed, mut done, mut next) = (String::new(), 0, 0);
    let mut in_names = false;
    while let Some(start) = json[next..].find('"').map(|quote| next + quote) {
        let mut strings = serde_json::Deserializer::from_str(&json[start..]).into_iter::<String>();
        let Some(Ok(text)) = strings.next() else { break };
        next = start + strings.byte_offset();
        if json[next..].starts_with(':') {
            in_names = NAMES.contains(&text.as_str());
        } else if let Cow::Owned(text) = if in_names { scrub_name(&text) } else { scrub(&text) } {
            scrubbed.extend([&json[done..start], &serde_json::Value::from(text).to_string()]);
            done = next;
        }
    }
    if done == 0 { json.into() } else { (scrubbed + &json[done..]).into() }
}
