//! Rich text on a terminal.

use unskip_engine::sources::tickets::rich_text::{Block, RichText, Span};

use crate::output::{self, BOLD, DIM, PLAIN};

pub fn print(text: &RichText, indent: &str) {
    for block in &text.blocks {
        let (style, bar, plain) = match block {
            Block::Heading { .. } => (BOLD, "", block.plain()),
            Block::Code { text } => (DIM, "│ ", text.clone()),
            Block::Table { rows } => (PLAIN, "", aligned(rows)),
            _ => (PLAIN, "", block.plain()),
        };
        plain
            .lines()
            .for_each(|line| output::line(format_args!("{indent}{style}{bar}{line}{style:#}")));
    }
}

fn aligned(rows: &[Vec<Vec<Span>>]) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    let cell = |spans: &Vec<Span>| Block::Paragraph { spans: spans.clone() }.plain();
    table.add_rows(rows.iter().map(|cells| cells.iter().map(cell).collect::<Vec<_>>())).trim_fmt()
}
