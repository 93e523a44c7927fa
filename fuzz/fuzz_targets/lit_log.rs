#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unskip_fuzz::report::check(
    "-- Testing: 9 tests, 2 workers --\n",
    data
));
