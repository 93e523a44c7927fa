mod export;
mod rich_text;
