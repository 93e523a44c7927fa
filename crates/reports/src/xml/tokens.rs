//! Cuts XML into tags and pieces of text.
//!
//! `quick_xml`'s own reader holds a whole text node in memory and stops at the first syntax
//! error. Test output can be any size and reports get damaged, so the cutting is done here, and
//! `quick_xml` reads what is inside each piece.

use std::borrow::Cow;

use memchr::{memchr, memmem, memrchr};
use quick_xml::{
    escape::unescape,
    events::attributes::Attributes,
    parser::{ElementParser, Parser},
};

use crate::{limits::TAG_BYTES, text::Text};

const CDATA: &[u8] = b"<![CDATA[";
/// Enough to see any opening delimiter, or any character reference, whole.
const LOOKAHEAD: usize = 16;

pub(super) enum Token<'a> {
    Open { tag: Tag<'a>, is_empty: bool },
    Close(&'a str),
    Text(&'a str),
    Damage,
}

pub(super) struct Tag<'a> {
    pub name: &'a str,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
    has_references: bool,
    pub is_damaged: bool,
}

impl<'a> Tag<'a> {
    fn parse(content: &'a str) -> Self {
        let name = content.split_ascii_whitespace().next().unwrap_or_default();
        let has_references = memchr(b'&', content.as_bytes()).is_some();
        let mut tag =
            Self { name, attributes: Vec::new(), has_references, is_damaged: !is_name(name) };
        for attribute in Attributes::new(content, name.len()).with_checks(false) {
            let Ok(attribute) = attribute else {
                tag.is_damaged = true;
                break;
            };
            let key = attribute.key.into_inner();
            tag.is_damaged |= !is_name(key);
            tag.attributes.push((key, attribute.value));
        }
        tag
    }

    #[inline]
    pub fn has(&self, key: &str) -> bool {
        self.attributes.iter().any(|(other, _)| *other == key)
    }

    pub fn has_only(&self, keys: &[&str]) -> bool {
        self.attributes.iter().all(|(key, _)| keys.contains(key))
    }

    /// Empty if the attribute is absent.
    #[inline]
    pub fn get(&self, key: &str) -> Cow<'_, str> {
        match self.attributes.iter().find(|(other, _)| *other == key) {
            Some((_, value)) if self.has_references => unescaped(value),
            found => found.map_or("", |(_, value)| value).into(),
        }
    }
}

fn is_name(text: &str) -> bool {
    let fits = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.');
    !text.is_empty() && (text.bytes().all(|it| it.is_ascii_lowercase()) || text.chars().all(fits))
}

fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// No entity is expanded but XML's own five. Text with any other stays as it was written.
fn unescaped(text: &str) -> Cow<'_, str> {
    unescape(text).unwrap_or(Cow::Borrowed(text))
}

/// Emits the tokens of the next piece of markup or text. Returns false at the end of the file.
pub(super) fn next(text: &mut Text, emit: &mut dyn FnMut(Token)) -> bool {
    match text.window(2 * LOOKAHEAD) {
        [] => return false,
        window if window.starts_with(CDATA) => cdata(text, emit),
        [b'<', b'!', b'-', b'-', ..] => skip_past(text, b"-->", emit, |_, _| {}),
        [b'<', b' ' | b'=' | b'<' | b'0'..=b'9', ..] => characters(text, emit),
        [b'<', ..] => tag(text, emit),
        _ => characters(text, emit),
    }
    true
}

fn characters(text: &mut Text, emit: &mut dyn FnMut(Token)) {
    let window = text.window(2 * LOOKAHEAD);
    // Half of all pieces are this one.
    if window.starts_with(b"\n<") {
        text.advance(1);
        return emit(Token::Text("\n"));
    }
    let length = memchr(b'<', &window[1..]).map_or_else(|| whole_part(window), |end| end + 1);
    emit(Token::Text(&unescaped(&decoded(text.advance(length)))));
}

/// How much of a window can be taken without splitting a character, a reference or a delimiter.
fn whole_part(window: &[u8]) -> usize {
    if window.len() < 2 * LOOKAHEAD {
        return window.len();
    }
    let end = window.len() - LOOKAHEAD;
    let nearby = end - LOOKAHEAD + 1;
    let reference = memrchr(b'&', &window[nearby..=end]).map(|at| nearby + at);
    let is_continuation = |at: &usize| window[*at] & 0xc0 == 0x80;
    reference.or_else(|| (nearby..=end).rfind(|at| !is_continuation(at))).unwrap_or(end)
}

fn cdata(text: &mut Text, emit: &mut dyn FnMut(Token)) {
    text.advance(CDATA.len());
    skip_past(text, b"]]>", emit, |piece, emit| {
        // A section that lost its end runs on to the end of the next one.
        if memmem::find(piece, CDATA).is_some() {
            emit(Token::Damage);
        }
        emit(Token::Text(&decoded(piece)));
    });
}

fn skip_past(
    text: &mut Text,
    delimiter: &[u8],
    emit: &mut dyn FnMut(Token),
    each_piece: impl Fn(&[u8], &mut dyn FnMut(Token)),
) {
    loop {
        let window = text.window(2 * LOOKAHEAD);
        if window.is_empty() {
            return emit(Token::Damage);
        }
        let end = memmem::find(window, delimiter);
        let length = end.unwrap_or_else(|| whole_part(window));
        each_piece(text.advance(length), emit);
        if end.is_some() {
            text.advance(delimiter.len());
            return;
        }
    }
}

fn tag(text: &mut Text, emit: &mut dyn FnMut(Token)) {
    let mut wanted = 2 * LOOKAHEAD;
    let (length, is_whole) = loop {
        let window = text.window(wanted);
        // No tag holds a `<`, so one that lost its end or a quote takes nothing else with it.
        let next_tag = memchr(b'<', &window[1..]).map(|at| at + 1);
        let candidate = &window[..next_tag.unwrap_or(window.len())];
        if let Some(end) = ElementParser::default().feed(candidate) {
            break (end + 1, true);
        }
        if next_tag.is_some() || window.len() < wanted || window.len() > TAG_BYTES {
            break (candidate.len(), false);
        }
        wanted = window.len() + 1;
    };
    let markup = decoded(text.advance(length));
    let content = &markup[1..markup.len() - usize::from(is_whole)];
    if ["?xml", "!DOCTYPE", "!ENTITY"].iter().any(|start| content.starts_with(start)) {
        return;
    }
    emit(match content.strip_prefix('/') {
        Some(name) if is_whole => Token::Close(name.trim_end()),
        None if is_whole => {
            let body = content.strip_suffix('/');
            Token::Open { tag: Tag::parse(body.unwrap_or(content)), is_empty: body.is_some() }
        }
        // A message too long or too broken to read still says that the test failed.
        None if content.starts_with("failure ") || content.starts_with("error ") => {
            Token::Open { tag: Tag { is_damaged: true, ..Tag::parse(content) }, is_empty: false }
        }
        _ => Token::Damage,
    });
}
