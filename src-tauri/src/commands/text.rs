//! Text that the window shows formatted.

use unskip_engine::{
    Result,
    rich_text::{RichText, markdown},
};

use crate::session::blocking;

/// Gives blocks and spans, so that the web view never reads text as HTML.
#[tauri::command]
pub async fn read_markdown(text: String) -> Result<RichText> {
    blocking(move || Ok(markdown::read(&text))).await
}
