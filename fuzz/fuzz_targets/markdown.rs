#![no_main]

use unskip_fuzz::{markup, rich_text::markdown};

libfuzzer_sys::fuzz_target!(|text: &str| markup::check(&markdown::read(text)));
