//! Reads ADF. A node of a type that is not known here still gives its words.

use serde_json::Value;
use unskip_model::Time;

use crate::rich_text::{RichText, Style, builder::Builder, web_address};

pub fn read(document: &Value) -> RichText {
    let mut out = Builder::default();
    node(document, &mut out);
    out.finish()
}

fn node(value: &Value, out: &mut Builder) {
    let attribute = |name: &str| value["attrs"][name].as_str();
    let plain = Style::default();
    match value["type"].as_str().unwrap_or_default() {
        "text" => out.text(value["text"].as_str().unwrap_or_default(), &style(value)),
        "hardBreak" => out.line_break(),
        "inlineCard" => out.text(attribute("url").unwrap_or_default(), &plain),
        "mention" => out.text(attribute("text").unwrap_or("@someone"), &plain),
        "emoji" | "status" => {
            out.text(attribute("text").or(attribute("shortName")).unwrap_or_default(), &plain);
        }
        "date" => {
            let milliseconds = attribute("timestamp").and_then(|text| text.parse::<i64>().ok());
            let date = milliseconds.map(|since| Time::from_unix(since / 1000).date());
            out.text(&date.unwrap_or_default(), &plain);
        }
        "media" | "mediaInline" => {
            out.text(&format!("[{}]", attribute("alt").unwrap_or("attachment")), &plain);
        }
        "codeBlock" => {
            out.code(&children(value).filter_map(|text| text["text"].as_str()).collect::<String>());
        }
        kind => container(kind, value, out),
    }
}

fn container(kind: &str, value: &Value, out: &mut Builder) {
    let attributes = &value["attrs"];
    match kind {
        "blockquote" | "panel" => out.start_quote(),
        "bulletList" | "taskList" | "decisionList" => out.start_list(None),
        "orderedList" => out.start_list(Some(attributes["order"].as_u64().unwrap_or(1) as u32)),
        "listItem" | "taskItem" | "decisionItem" => out.start_item(),
        "table" => out.start_table(),
        "tableRow" => out.start_row(),
        _ => {}
    }
    if let Some(label) = ["title", "url", "text"].iter().find_map(|name| attributes[name].as_str())
    {
        out.text(label, &Style::default());
        out.end_paragraph();
    }
    children(value).for_each(|child| node(child, out));
    match kind {
        "blockquote" | "panel" => out.end_quote(),
        "bulletList" | "taskList" | "decisionList" | "orderedList" => out.end_list(),
        "table" => out.end_table(),
        "tableCell" | "tableHeader" => out.end_cell(),
        "heading" => out.end_heading(),
        _ => out.end_paragraph(),
    }
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value["content"].as_array().into_iter().flatten()
}

fn style(text: &Value) -> Style {
    let mut style = Style::default();
    for mark in text["marks"].as_array().into_iter().flatten() {
        match mark["type"].as_str().unwrap_or_default() {
            "strong" => style.bold = true,
            "em" => style.italic = true,
            "strike" => style.struck = true,
            "code" => style.code = true,
            "link" => style.url = mark["attrs"]["href"].as_str().and_then(web_address),
            _ => {}
        }
    }
    style
}
