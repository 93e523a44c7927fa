#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unskip_fuzz::report::check(
    "= test session starts =\n",
    data
));
