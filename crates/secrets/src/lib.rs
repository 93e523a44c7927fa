//! Takes tokens, passwords and keys out of text.
//!
//! A secret is found by its shape, by the words around it, or because this process was given it.

mod json;
mod known;
mod names;
mod patterns;
mod wrapped;

use std::{borrow::Cow, ops::Range};

pub use json::scrub_json;
pub use known::{remember, remember_variable};

/// What stands in a secret's place.
pub const REDACTED: &str = "[redacted]";

/// Raise it when more is found than before. What is stored is then scrubbed again.
pub const VERSION: u32 = 2;

/// The text without its secrets. It is borrowed if it has none.
pub fn scrub(text: &str) -> Cow<'_, str> {
    replace(text, &find(text))
}

/// The same for a test's name, which has to go on matching its catalog. Only what is surely a secret
/// goes: a token that says what it is, or a long value that this process holds.
pub fn scrub_name(name: &str) -> Cow<'_, str> {
    const KNOWN_BYTES: usize = 16;

    let mut found = patterns::find_tokens(name);
    found.extend(known::find(name).into_iter().filter(|value| value.len() >= KNOWN_BYTES));
    replace(name, &merged(found))
}

/// The first `bytes` of a text, without any secret that the cut would leave a part of.
pub fn start_of(text: &str, bytes: usize) -> &str {
    /// No shape needs more than this to be recognised.
    const LOOK_AHEAD: usize = 2048;

    if text.len() <= bytes {
        return text;
    }
    let cut = text.floor_char_boundary(bytes);
    let is_space = |letter: char| letter.is_ascii_whitespace();
    let ahead = &text[cut..text.floor_char_boundary(cut + LOOK_AHEAD)];
    let start = text[..cut].rfind(is_space).map_or(0, |space| space + 1);
    let word = &text[start..cut + ahead.find(is_space).unwrap_or(ahead.len())];
    let halved = find(word).into_iter().find(|secret| secret.contains(&(cut - start)));
    &text[..halved.map_or(cut, |secret| start + secret.start)]
}

/// Scrubs text that was made from `source` by cutting or masking, as a signature is from an
/// excerpt. Only the source shows which of its words are what is left of a secret.
pub fn scrub_derived(text: &str, source: &str) -> String {
    /// Shorter words are in any long secret by chance.
    const MIN_PIECE: usize = 3;

    let secrets: Vec<&str> = find(source).into_iter().map(|secret| &source[secret]).collect();
    let mut found = find(text);
    let mut start = 0;
    for word in text.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric()) {
        let is_ours = REDACTED.contains(word);
        if word.len() >= MIN_PIECE && !is_ours && secrets.iter().any(|it| it.contains(word)) {
            found.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    replace(text, &merged(found)).into_owned()
}

/// In order, and apart.
fn find(text: &str) -> Vec<Range<usize>> {
    let as_written = |text: &str| {
        let mut found = patterns::find(text);
        found.extend(known::find(text));
        found
    };
    let mut found = as_written(text);
    if let Some(joined) = wrapped::Joined::of(text) {
        found.extend(as_written(&joined.text).into_iter().map(|secret| joined.origin(secret)));
    }
    merged(found)
}

fn merged(mut found: Vec<Range<usize>>) -> Vec<Range<usize>> {
    found.sort_by_key(|secret| secret.start);
    found.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    found
}

fn replace<'a>(text: &'a str, secrets: &[Range<usize>]) -> Cow<'a, str> {
    if secrets.is_empty() {
        return text.into();
    }
    let (mut scrubbed, mut done) = (String::new(), 0);
    for secret in secrets {
        scrubbed.extend([&text[done..secret.start], REDACTED]);
        done = secret.end;
    }
    (scrubbed + &text[done..]).into()
}
