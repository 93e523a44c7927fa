//! Scrubs JSON and leaves it JSON.

use std::borrow::Cow;

use crate::scrub;

/// Scrubs each string as it reads once decoded. Any whole lines of a document will do.
pub fn scrub_json(json: &str) -> Cow<'_, str> {
    let (mut scrubbed, mut done, mut next) = (String::new(), 0, 0);
    while let Some(start) = json[next..].find('"').map(|quote| next + quote) {
        let mut strings = serde_json::Deserializer::from_str(&json[start..]).into_iter::<String>();
        let Some(Ok(text)) = strings.next() else { break };
        next = start + strings.byte_offset();
        let is_key = json[next..].starts_with(':');
        if !is_key && let Cow::Owned(text) = scrub(&text) {
            scrubbed.extend([&json[done..start], &serde_json::Value::from(text).to_string()]);
            done = next;
        }
    }
    if done == 0 { json.into() } else { (scrubbed + &json[done..]).into() }
}
