#![no_main]

use unskip_fuzz::{markup, rich_text::wiki};

libfuzzer_sys::fuzz_target!(|text: &str| markup::check(&wiki::read(text)));
