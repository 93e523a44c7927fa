//! Writes Markdown in which no text can become markup, a mention or a cross-reference.

use unskip_model::markdown;

use crate::rich_text::{Block, RichText, Span};

pub fn write(text: &RichText) -> String {
    text.blocks.iter().map(block).collect::<Vec<_>>().join("\n\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph { spans } => inline(spans),
        Block::Heading { spans } => format!("### {}", inline(spans)),
        Block::Quote { spans } => format!("> {}", inline(spans)),
        Block::Item { number: Some(number), spans, .. } => format!("{number}. {}", inline(spans)),
        Block::Item { spans, .. } => format!("- {}", inline(spans)),
        Block::Code { text } => markdown::block(text),
        Block::Table { rows } => {
            let mut lines: Vec<_> = rows.iter().map(|cells| row(cells)).collect();
            if let Some(header) = rows.first() {
                lines.insert(1, format!("|{}", " --- |".repeat(header.len())));
            }
            lines.join("\n")
        }
    }
}

fn row(cells: &[Vec<Span>]) -> String {
    let cell = |spans: &Vec<Span>| -> String {
        spans.iter().map(|each| span(each, markdown::code_in_cell)).collect()
    };
    format!("| {} |", cells.iter().map(cell).collect::<Vec<_>>().join(" | "))
}

fn inline(spans: &[Span]) -> String {
    spans.iter().map(|each| span(each, markdown::code)).collect()
}

fn span(Span { text, style }: &Span, code: fn(&str) -> String) -> String {
    let gap = |is_there: bool| if is_there { " " } else { "" };
    if text.trim().is_empty() {
        return gap(!text.is_empty()).to_owned();
    }
    let mut written = if style.code { code(text) } else { markdown::text(text) };
    for (applies, mark) in [(style.bold, "**"), (style.italic, "*"), (style.struck, "~~")] {
        if applies {
            written = format!("{mark}{written}{mark}");
        }
    }
    if let Some(url) = &style.url {
        written = format!("[{written}](<{}>)", url.replace('\\', "%5C").replace('|', "%7C"));
    }
    let [before, after] = [text.starts_with(' '), text.ends_with(' ')].map(gap);
    format!("{before}{written}{after}")
}
