//! Puts users' text into GitHub's Markdown so that it stays text.

/// Invisible, and enough to keep GitHub from reading `@team` as a mention or `#12` as an issue.
const WORD_JOINER: char = '\u{2060}';

/// Prose on one line, safe in a paragraph, a list item or a table cell.
pub fn text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in one_line(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '@' => escaped.extend(['@', WORD_JOINER]),
            '#' => escaped.extend(['\\', '#', WORD_JOINER]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            '-' | '+' | '=' if escaped.is_empty() => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A name as inline code.
pub fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = fence(&text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Inline code in a table, where a bar ends the cell even inside backticks.
pub fn code_in_cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

/// Lines of output as a fenced block that nothing in them can close.
pub fn block(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

fn fence(text: &str, at_least: usize) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest_run + 1))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_holds_no_markup_mention_or_closing_keyword() {
        assert_eq!(
            text("=1+1 <script> |\n@team fixes #12").replace(WORD_JOINER, "·"),
            r"\=1+1 &lt;script&gt; \| @·team fixes \#·12"
        );
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(code("a``b"), "``` a``b ```");
        assert_eq!(code_in_cell("a|b"), r"`a\|b`");
        assert_eq!(block("x\n```\ny\n"), "````\nx\n```\ny\n````");
    }
}
