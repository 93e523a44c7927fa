#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unskip_fuzz::report::check(
    "[==========] Running 9 tests from 3 test suites.\n",
    data
));
