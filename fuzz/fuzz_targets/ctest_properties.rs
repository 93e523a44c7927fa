#![no_main]
#![allow(dead_code)]

#[path = "../../crates/runner/src/discover/cmake.rs"]
mod cmake;
#[path = "../../crates/runner/src/variables.rs"]
mod variables;

use variables::Variables;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let items: Vec<String> = text.lines().map(str::to_owned).collect();
    let _ = cmake::environment(&Variables::for_tests([("PATH", "/bin")], &[]), &items, &items);
    let _ = cmake::regex(text);
    let escaped: String = text.chars().flat_map(|letter| ['\\', letter]).collect();
    assert!(cmake::regex(&escaped).is_ok_and(|literal| literal.is_match(text.as_bytes())));
});
