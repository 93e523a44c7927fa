//! Checks formatted text that was read, and writes it in every markup.

use crate::rich_text::{Block, RichText, Span, adf, markdown, printable, web_address, wiki};

pub fn check(text: &RichText) {
    let plain = text.plain();
    assert_eq!(printable(&plain), plain);
    for url in text.blocks.iter().flat_map(spans).filter_map(|span| span.style.url.as_ref()) {
        assert!(web_address(url).is_some(), "{url} is no web address");
    }
    adf::write(text);
    markdown::write(text);
    wiki::write(text);
}

fn spans(block: &Block) -> Vec<&Span> {
    match block {
        Block::Paragraph { spans }
        | Block::Heading { spans }
        | Block::Quote { spans }
        | Block::Item { spans, .. } => spans.iter().collect(),
        Block::Table { rows } => rows.iter().flatten().flatten().collect(),
        Block::Code { .. } => Vec::new(),
    }
}
