#![no_main]

use libfuzzer_sys::fuzz_target;
use unskip_catalog::File;
use unskip_fuzz::catalog;

fuzz_target!(|data: &[u8]| {
    catalog::check(&[
        File::new("test/lit.cfg", "config.available_features.add('gpu')"),
        File::new("test/a/lit.local.cfg", data),
        File::new("test/a/t.ll", data),
    ]);
});
