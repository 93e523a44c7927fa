#![no_main]

#[path = "../../crates/engine/src/views/board/codeowners.rs"]
#[allow(dead_code)]
mod codeowners;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let owners = codeowners::Codeowners::parse(data);
    for file in ["README.md", "catch/config/configs/unit/größe.yaml"] {
        assert!(owners.owners(file).is_none_or(|owners| !owners.trim().is_empty()));
    }
});
