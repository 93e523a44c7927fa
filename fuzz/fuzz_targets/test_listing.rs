#![no_main]

#[path = "../../crates/runner/src/framework.rs"]
#[allow(dead_code)]
mod framework;

use framework::Framework;

libfuzzer_sys::fuzz_target!(|text: &str| {
    Framework::GoogleTest.names_in(text);
    for name in Framework::Catch2V3.names_in(text) {
        assert!(!Framework::Catch2V3.selecting(&name)[0].starts_with('-'));
    }
});
