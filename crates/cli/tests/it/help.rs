//! Scripts depend on the commands and their flags, so every change to them shows up here.

use std::path::Path;

use crate::support::Unskip;

/// The help of a command, and then of each command beneath it.
fn help(unskip: &Unskip, path: &[&str]) -> String {
    let text = unskip.ok(&[path, &["-h"]].concat());
    let listed = text.split("Commands:\n").nth(1).unwrap_or_default().lines();
    let names = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !matches!(*name, "" | "help"));
    let beneath: String = names.map(|name| help(unskip, &[path, &[name]].concat())).collect();
    let own = if path.is_empty() { &text } else { text.split("Global options:").next().unwrap() };
    format!("=== {}\n{own}{beneath}", [&["unskip"], path].concat().join(" "))
}

#[test]
fn commands_and_flags_stay_as_they_are() {
    insta::assert_snapshot!(help(&Unskip::in_dir(Path::new(".")), &[]));
}
