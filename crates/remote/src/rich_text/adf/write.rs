//! Writes ADF, in which text is data and needs no escaping.

use serde_json::{Value, json};

use crate::rich_text::{Block, RichText, Span};

pub fn write(text: &RichText) -> Value {
    let is_item = |block: &Block| matches!(block, Block::Item { .. });
    let runs = text.blocks.chunk_by(|earlier, later| is_item(earlier) && is_item(later));
    let content = runs.map(|run| match run {
        [Block::Item { number: Some(_), .. }, ..] => parent("orderedList", run.iter().map(block)),
        [Block::Item { .. }, ..] => parent("bulletList", run.iter().map(block)),
        _ => block(&run[0]),
    });
    json!({ "type": "doc", "version": 1, "content": content.collect::<Vec<_>>() })
}

fn block(block: &Block) -> Value {
    match block {
        Block::Paragraph { spans } => paragraph(spans),
        Block::Heading { spans } => {
            let content: Vec<_> = inline(spans).collect();
            json!({ "type": "heading", "attrs": { "level": 3 }, "content": content })
        }
        Block::Quote { spans } => parent("blockquote", [paragraph(spans)]),
        Block::Item { spans, .. } => parent("listItem", [paragraph(spans)]),
        Block::Code { text } => parent("codeBlock", inline(&[Span::text(text)])),
        Block::Table { rows } => {
            let rows = rows.iter().enumerate().map(|(index, cells)| {
                let kind = if index == 0 { "tableHeader" } else { "tableCell" };
                parent("tableRow", cells.iter().map(|cell| parent(kind, [paragraph(cell)])))
            });
            parent("table", rows)
        }
    }
}

fn paragraph(spans: &[Span]) -> Value {
    parent("paragraph", inline(spans))
}

fn parent(kind: &str, content: impl IntoIterator<Item = Value>) -> Value {
    json!({ "type": kind, "content": content.into_iter().collect::<Vec<_>>() })
}

/// The schema forbids empty text, and any mark but a link beside `code`.
fn inline(spans: &[Span]) -> impl Iterator<Item = Value> {
    spans.iter().filter(|span| !span.text.is_empty()).map(|Span { text, style }| {
        let emphases = [("strong", style.bold), ("em", style.italic), ("strike", style.struck)];
        let marks: Vec<_> = emphases
            .into_iter()
            .filter(|(_, applies)| *applies && !style.code)
            .map(|(kind, _)| json!({ "type": kind }))
            .chain(style.code.then(|| json!({ "type": "code" })))
            .chain(style.url.iter().map(|url| json!({ "type": "link", "attrs": { "href": url } })))
            .collect();
        if marks.is_empty() {
            json!({ "type": "text", "text": text })
        } else {
            json!({ "type": "text", "text": text, "marks": marks })
        }
    })
}
