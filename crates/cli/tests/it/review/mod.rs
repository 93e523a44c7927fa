//! `review` and `backport`, as a lead uses them.

mod formats;
mod publishing;
mod release;
mod weekly;
mod workflow;

use std::{ffi::OsString, fs, process::Command};

use serde_json::Value;
use unskip_testkit::{
    github::{self, GitHub},
    repo::Repo,
};

use crate::support::Unskip;

const CATALOG: &str = "catch/config/configs/unit/memory.yaml";
const REPO: &str = "ROCm/rocm-systems";
const TICKETS: &str = "tickets:\n  projects: [GPU]\n";

/// A test, the targets that it is off on, and why.
type Case<'a> = (&'a str, &'a str, &'a str);

fn catalog(cases: &[Case<'_>]) -> String {
    let case = |(test, targets, reason): &Case<'_>| match *targets {
        "" => format!("  {test}:\n    level: 2\n"),
        _ => format!("  {test}:\n    level: 2\n    # {reason}\n    disabled: [{targets}]\n"),
    };
    format!("memory:\n{}", cases.iter().map(case).collect::<String>())
}

/// It starts with an empty catalog, so that every age is known.
fn checkout(date: &str, cases: &[Case<'_>]) -> Repo {
    let repo = Repo::new();
    repo.write("catch/config/configs/definitions.yaml", "definitions: {}\n");
    repo.write(CATALOG, catalog(&[("Unit_Runs", "", "")])).commit("2024-01-08", "Add the catalog");
    repo.write(CATALOG, catalog(cases)).commit(date, "Turn tests off");
    repo
}

fn signed_in(repo: &Repo, github: &GitHub, settings: &str) -> Unskip {
    Unskip::in_dir(repo.path())
        .with_settings(&(github.settings() + settings))
        .with_variable(github::TOKEN_VARIABLE, github::TOKEN)
}

/// Each row is `key,summary,status,resolution,assignee,resolved`.
fn import_tickets(unskip: &Unskip, rows: &str) {
    let path = unskip.home.path().join("tickets.csv");
    fs::write(&path, format!("Issue key,Summary,Status,Resolution,Assignee,Resolved\n{rows}"))
        .unwrap();
    unskip.ok(&["ticket", "import", path.to_str().unwrap()]);
}

/// One job on amd_linux, in which `test` passes or fails.
fn import_job(unskip: &Unskip, test: &str, passes: bool, options: &[&str]) {
    let path = unskip.home.path().join("ctest.log");
    let status = if passes { "   Passed" } else { "***Failed" };
    fs::write(&path, format!("1/1 Test #1: {test} ....{status}    0.10 sec\n")).unwrap();
    unskip.ok(&[&["import", path.to_str().unwrap(), "--target", "amd_linux"], options].concat());
}

/// Runs a command line as a shell reads it, and gives its standard output.
#[track_caller]
fn paste(unskip: &Unskip, line: &str) -> String {
    let model = unskip.command(&[]);
    let words: Vec<OsString> =
        std::iter::once(model.get_program()).chain(model.get_args()).map(Into::into).collect();
    let output = Command::new("sh")
        .args(["-c", &format!("\"$@\" {}", line.strip_prefix("unskip ").unwrap()), "sh"])
        .args(words)
        .current_dir(model.get_current_dir().unwrap())
        .env_clear()
        .envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn report(unskip: &Unskip, options: &[&str]) -> Value {
    unskip.rows(&[&["review"], options].concat()).remove(0)
}

fn each(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// `test on target` for each of these disables.
fn names(disables: &Value) -> Vec<String> {
    let name = |it: &Value| format!("{} on {}", text(&it["test"]), text(&it["target"]));
    each(disables).iter().map(name).collect()
}
