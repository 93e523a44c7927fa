#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unskip_fuzz::report::check(
    "Start testing: May 04 03:02 UTC\n",
    data
));
