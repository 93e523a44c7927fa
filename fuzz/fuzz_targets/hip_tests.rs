#![no_main]

use libfuzzer_sys::fuzz_target;
use unskip_catalog::File;
use unskip_fuzz::catalog;

const DEFINITIONS: &str = "\
definitions:
  level_0: &level_0 {level: 0}
  level_1: &level_1 {level: 1, disabled: [asan]}
  level_2: &level_2 {level: 2}
";

fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let group = text
        .lines()
        .find_map(|line| line.strip_suffix(':'))
        .filter(|name| name.chars().all(char::is_alphanumeric));
    catalog::check(&[
        File::new("config/configs/definitions.yaml", DEFINITIONS),
        File::new(format!("config/configs/unit/{}.yaml", group.unwrap_or("g")), data),
    ]);
});
