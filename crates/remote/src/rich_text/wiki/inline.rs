//! Reads the links and emphasis of one line of wiki markup.

use std::borrow::Cow;

use regex::{Captures, Regex, regex};
use unskip_model::pattern;

use crate::rich_text::{Style, builder::Builder, web_address};

/// `\B` before a mark means that no word runs into it, as one does in `a*b*c`.
fn tokens() -> &'static Regex {
    pattern!(concat!(
        r"(?<line_break>\\\\)",
        r"|\\[[:punct:]]",
        r"|https?://[^\s\[\]|{}]+",
        r"|\{\{(?<code>.{1,500}?)\}\}",
        r"|\[(?<link>(?:\\.|[^\[\]\\])+)\]",
        r"|!(?<image>[^\s!|]+\.\w{3,4})(?:\|[^!]*)?!",
        r"|(?<hidden>\{(?:color|anchor)(?::[^{}]*)?\}|\{[*_]\})",
        r"|(?-u:\B)\*(?<bold>[^\s*](?:[^*]*[^\s*\\])?)\*(?-u:\B)",
        r"|(?-u:\b)_(?<italic>[^\s_](?:.{0,200}?[^\s_\\])??)_(?-u:\b)",
        r"|(?-u:\B)-(?<struck>[[:alnum:]][^-]*[[:alnum:]])-(?-u:\B)",
    ))
}

pub(super) fn read(line: &str, out: &mut Builder) {
    styled(line, &Style::default(), out);
}

/// It recurses once for each kind of emphasis at most.
fn styled(text: &str, style: &Style, out: &mut Builder) {
    let mut done = 0;
    for token in tokens().captures_iter(text) {
        out.text(&unescape(&text[done..token.get_match().start()]), style);
        take(&token, style, out);
        done = token.get_match().end();
    }
    out.text(&unescape(&text[done..]), style);
}

fn take(token: &Captures, style: &Style, out: &mut Builder) {
    let part = |name| token.name(name).map(|part| part.as_str());
    if part("line_break").is_some() {
        out.line_break();
    } else if let Some(code) = part("code") {
        out.text(&unescape(&code.replace("{}", "")), &Style { code: true, ..style.clone() });
    } else if let Some(inside) = part("link") {
        link(inside, style, out);
    } else if let Some(file) = part("image") {
        out.text(&format!("[{file}]"), style);
    } else if let Some(text) = part("bold").filter(|_| !style.bold) {
        styled(text, &Style { bold: true, ..style.clone() }, out);
    } else if let Some(text) = part("italic").filter(|_| !style.italic) {
        styled(text, &Style { italic: true, ..style.clone() }, out);
    } else if let Some(text) = part("struck").filter(|_| !style.struck) {
        styled(text, &Style { struck: true, ..style.clone() }, out);
    } else if part("hidden").is_none() {
        out.text(&unescape(&token[0]), style);
    }
}

/// `[address]`, `[label|address]` or `[~user]`. Other brackets, such as a test's tags, are text.
fn link(inside: &str, style: &Style, out: &mut Builder) {
    let mut parts = inside.split('|').map(str::trim);
    let label = parts.next().unwrap_or_default();
    if let Some(url) = web_address(parts.next().unwrap_or(label)) {
        out.text(&unescape(label), &Style { url: Some(url), ..style.clone() });
    } else if let Some(user) = inside.strip_prefix('~') {
        out.text(&format!("@{}", user.trim_start_matches("accountid:")), style);
    } else {
        out.text(&format!("[{}]", unescape(inside)), style);
    }
}

fn unescape(text: &str) -> Cow<'_, str> {
    let escape = regex!(r"\\([[:punct:]])|&#([0-9]{2,3});");
    escape.replace_all(text, |found: &Captures| match found.get(1) {
        Some(mark) => mark.as_str().to_owned(),
        None => found[2].parse::<u8>().map(|code| char::from(code).into()).unwrap_or_default(),
    })
}
