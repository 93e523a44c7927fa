//! Builds the UI first, so that `cargo run` is all that a fresh clone needs.

use std::{env, path::Path, process::Command};

const UI_INPUTS: [&str; 5] =
    ["src", "index.html", "package.json", "package-lock.json", "vite.config.ts"];

fn main() {
    if env::var_os("CARGO_FEATURE_CUSTOM_PROTOCOL").is_some() {
        build_ui(Path::new("../ui"));
    }
    tauri_build::build();
}

fn build_ui(ui: &Path) {
    for input in UI_INPUTS {
        println!("cargo:rerun-if-changed={}", ui.join(input).display());
    }
    let modified = |path: &str| ui.join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(ui, &["ci", "--include=dev", "--no-audit", "--no-fund"]);
    }
    npm(ui, &["run", "build"]);
}

fn npm(dir: &Path, args: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(args).current_dir(dir).status();
    let status = status.expect("npm was not found: install Node.js 20.19 or later");
    assert!(status.success(), "`npm {}` failed", args.join(" "));
}
