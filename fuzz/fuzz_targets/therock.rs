#![no_main]

use libfuzzer_sys::fuzz_target;
use unskip_catalog::File;
use unskip_fuzz::catalog;

fuzz_target!(|data: &[u8]| {
    let path = "build_tools/github_actions/test_executable_scripts/test_hiptests.py";
    catalog::check(&[File::new(path, data)]);
});
