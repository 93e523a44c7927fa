//! `jira-stand-in KEY...`: a Jira Cloud that holds these open issues, for tests that are not
//! written in Rust.
//!
//! It prints one line of JSON, and serves until its standard input closes.

use std::{env, io};

use serde_json::json;
use unskip_testkit::jira::{EMAIL, Issue, Jira, Kind, TOKEN};

#[allow(clippy::print_stdout)]
fn main() -> io::Result<()> {
    let jira = Jira::start(Kind::Cloud);
    for key in env::args().skip(1) {
        jira.add(&key, Issue::open(&format!("The summary of {key}")));
    }
    println!("{}", json!({ "url": jira.url(), "email": EMAIL, "token": TOKEN }));
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
