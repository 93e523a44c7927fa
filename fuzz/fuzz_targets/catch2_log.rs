#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unskip_fuzz::report::check(
    "t is a Catch2 v3.8.0 host application.\n",
    data
));
