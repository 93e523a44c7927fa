//! Unskip's own colours, which no text from outside can pass for.
//!
//! A style is written between two marks that are random for each process. It becomes an escape
//! sequence only once the text around it has been made plain.

use std::{
    fmt::{self, Display},
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
};

use anstyle::AnsiColor;
use unskip_engine::project::privacy::plain;

pub const PLAIN: Style = Style(anstyle::Style::new());
pub const BOLD: Style = Style(anstyle::Style::new().bold());
pub const DIM: Style = Style(anstyle::Style::new().dimmed());
pub const RED: Style = Style(AnsiColor::Red.on_default());
pub const GREEN: Style = Style(AnsiColor::Green.on_default());
pub const YELLOW: Style = Style(AnsiColor::Yellow.on_default());

static MARK: LazyLock<String> =
    LazyLock::new(|| format!("\0{:x}\0", RandomState::new().hash_one(())));

/// `{BOLD}` starts it, and `{BOLD:#}` ends it.
#[derive(Clone, Copy)]
pub struct Style(anstyle::Style);

impl Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&MARK)?;
        self.0.fmt(f)?;
        f.write_str(&MARK)
    }
}

/// Makes the colours that a library drew Unskip's own. The library must have been given plain text.
pub fn adopt_styles(drawn: &str) -> String {
    let adopt = |piece: &str| match piece.split_once('m') {
        Some((code, text)) => format!("{0}\x1b[{code}m{0}{text}", *MARK),
        None => piece.to_owned(),
    };
    let mut pieces = drawn.split("\x1b[");
    pieces.next().map(str::to_owned).into_iter().chain(pieces.map(adopt)).collect()
}

pub(super) fn for_terminal(text: impl Display) -> String {
    let text = text.to_string();
    let pieces = text.split(&*MARK).enumerate();
    pieces.map(|(at, piece)| if at % 2 == 0 { plain::text(piece) } else { piece.into() }).collect()
}
