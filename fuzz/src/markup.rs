//! Checks formatted text that was read, and writes it in every markup.

use crate::rich_text::{RichText, adf, markdown, printable, web_address, wiki};

pub fn check(text: &RichText) {
    let plain = text.plain();
    assert_eq!(printable(&plain), plain);
    for url in text.spans().filter_map(|span| span.style.url.as_ref()) {
        assert!(web_address(url).is_some(), "{url} is no web address");
    }
    adf::write(text);
    markdown::write(text);
    wiki::write(text);
}
