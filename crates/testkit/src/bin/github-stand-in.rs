//! `github-stand-in OWNER/NAME BARE_REPOSITORY`, for tests that are not written in Rust.
//!
//! It prints one line of JSON, and serves until its standard input closes, so that it cannot
//! outlive the test that started it. `github/control.rs` lists the requests that steer it.

use std::{env, io, path::Path, process::ExitCode};

use serde_json::json;
use unskip_testkit::github::{GitHub, LOGIN, TOKEN, TOKEN_VARIABLE};

#[allow(clippy::print_stdout, clippy::print_stderr)]
fn main() -> io::Result<ExitCode> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [repo, bare] = args.as_slice() else {
        eprintln!("usage: github-stand-in OWNER/NAME BARE_REPOSITORY");
        return Ok(ExitCode::from(2));
    };
    let github = GitHub::start(repo, Path::new(bare));
    let greeting = json!({
        "url": github.api_url(),
        "settings": github.settings(),
        "login": LOGIN,
        "token": TOKEN,
        "token_variable": TOKEN_VARIABLE,
    });
    println!("{greeting}");
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(ExitCode::SUCCESS)
}
