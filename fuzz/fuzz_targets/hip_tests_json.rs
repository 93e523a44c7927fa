#![no_main]

use libfuzzer_sys::fuzz_target;
use unskip_catalog::File;
use unskip_fuzz::catalog;

fuzz_target!(|data: &[u8]| {
    for name in ["amd_linux", "amd_wsl.json"] {
        catalog::check(&[File::new(format!("hipTestMain/config/config_{name}"), data)]);
    }
});
