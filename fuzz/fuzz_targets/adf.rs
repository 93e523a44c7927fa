#![no_main]

use unskip_fuzz::{markup, rich_text::adf};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(document) = serde_json::from_slice(data) {
        markup::check(&adf::read(&document));
    }
});
