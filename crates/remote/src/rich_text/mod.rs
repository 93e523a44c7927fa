//! ADF, wiki markup and Markdown as safe text with links.
