//! Data goes to standard output; progress, notes and warnings go to standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, Write},
    process,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anstyle::{AnsiColor, Style};
use comfy_table::{ContentArrangement, Table};
use indicatif::ProgressBar;
use serde::Serialize;
use unskip_engine::Error;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Prints a line of data. Styles are dropped where colour is not wanted.
pub fn line(text: impl Display) {
    spinner().take();
    finish(writeln!(anstream::stdout(), "{text}"));
}

/// Prints a document byte for byte.
pub fn raw(text: &str) {
    spinner().take();
    finish(io::stdout().write_all(text.as_bytes()));
}

pub fn json(value: &(impl Serialize + ?Sized)) {
    spinner().take();
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from);
    finish(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()));
}

/// Prints aligned columns, wrapped to fit if this is a terminal.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(header.map(str::to_uppercase)).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    line(table.trim_fmt());
}

pub fn note(text: impl Display) {
    spinner().take();
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn warning(message: &str) {
    note(format_args!("{YELLOW}warning:{YELLOW:#} {message}"));
}

pub fn error(error: &Error) {
    note(format_args!("{RED}error:{RED:#} {error}"));
    if let Some(hint) = &error.hint {
        note(format_args!("{BOLD}next:{BOLD:#} {hint}"));
    }
}

/// The progress line. Printing anything takes it down, and the next progress puts it back.
pub fn spinner() -> MutexGuard<'static, Option<ProgressBar>> {
    static SPINNER: Mutex<Option<ProgressBar>> = Mutex::new(None);
    SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A reader that has seen enough, such as `head`, is no error. The command still runs to its end,
/// since an exit with 0 here would hide a failed test or a lint error.
fn finish(written: io::Result<()>) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(cause) => {
            error(&Error::unavailable(format!("cannot write the output: {cause}")));
            process::exit(3);
        }
    }
}
