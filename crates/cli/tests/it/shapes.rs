//! Scripts depend on the fields of `--json`, so every change to them shows up here.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use serde_json::Value;
use tempfile::TempDir;
use unskip_testkit::{
    github::{GitHub, Job, Run, TOKEN, TOKEN_VARIABLE},
    repo::Repo,
};

use crate::support::Unskip;

const LOG: &str = "\
1/2 Test #1: Unit_A ...   Passed    0.10 sec
2/2 Test #2: Unit_B ...***Failed    0.10 sec
";

/// The types that were seen at each path.
type Shape = BTreeMap<String, BTreeSet<&'static str>>;

fn add(shape: &mut Shape, path: &str, value: &Value) {
    let kind = match value {
        Value::Object(fields) => {
            return fields.iter().for_each(|(name, it)| add(shape, &format!("{path}.{name}"), it));
        }
        Value::Array(items) => {
            shape.entry(format!("{path}[]")).or_default();
            return items.iter().for_each(|item| add(shape, &format!("{path}[]"), item));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    shape.entry(path.to_owned()).or_default().insert(kind);
}

fn shape_of(unskip: &Unskip, line: &str) -> String {
    let output = unskip.run(&Vec::from_iter(line.split(' ').chain(["--json"])));
    let rows: Vec<Value> = serde_json::from_str(&output.stdout).expect(&output.stderr);
    assert!(!rows.is_empty(), "`{line}` has no row to show its shape");
    let mut shape = Shape::new();
    rows.iter().for_each(|row| add(&mut shape, "", row));
    let field = |(path, kinds): (String, BTreeSet<&str>)| {
        let field =
            format!("{} {}", path.trim_start_matches('.'), Vec::from_iter(kinds).join(" | "));
        format!("{}\n", field.trim_end())
    };
    format!("=== {line}\n{}", shape.into_iter().map(field).collect::<String>())
}

#[test]
fn of_the_demo() {
    let folder = TempDir::new().unwrap();
    let unskip = Unskip::in_dir(folder.path());
    unskip.ok(&["demo", "."]);
    fs::write(folder.path().join(".git/ctest.log"), LOG).unwrap();
    let commands = [
        "queues",
        "list",
        "show Unit_gpuModuleLoad_Stress",
        "history",
        "tests",
        "grid Unit_gpuMemset_Capture",
        "failures",
        "compare 412",
        "set-aside",
        "lanes",
        "lint",
        "enable Unit_gpuStreamCallback_Stress --target amd_linux",
        "proof Unit_gpuGraphUpdate_Basic",
        "watch --all",
        "trial list",
        "trial show 1",
        "ticket list",
        "ticket show DEMO-142",
        "ticket search lock",
        "ticket suggest",
        "ticket import .git/jira-export.csv",
        "review",
        "review --check",
        "review --release HEAD --against HEAD~40",
        "inspect .git/ctest.log",
        "import .git/ctest.log --target asan --at 2026-11-30",
        "snooze Unit_gpuMemPool_Basic",
        "backup .git/copy.db",
        "restore .git/copy.db",
        "doctor",
    ];
    let shapes = commands.map(|line| shape_of(&unskip, &format!("{line} --offline")));
    insta::assert_snapshot!(shapes.join("\n").replace(" --offline", ""));
}

#[test]
fn of_the_commands_that_ask_github() {
    let repo = Repo::new();
    let catalog = "memory:\n  Unit_C:\n    level: 2\n    disabled: [amd_linux]\n";
    let head = repo.write("config/configs/unit/memory.yaml", catalog).commit("2026-10-01", "Start");
    let github = GitHub::start("acme/gpu", repo.publish().path());
    let job = Job::new("Linux::release / Test hip-tests (shard 1/4) (gfx950)", LOG);
    github
        .add_run("acme/gpu", Run::push("ci.yml", "main", &head, "2026-11-21T10:00:00Z").with(job));
    let unskip = Unskip::in_dir(repo.path())
        .with_settings(&(github.settings() + "ci: [{ workflows: [ci.yml] }]\n"))
        .with_variable(TOKEN_VARIABLE, TOKEN);
    let commands = [
        "sync",
        "jobs",
        "auth status",
        "trial start Unit_C --dry-run",
        "enable Unit_C --target amd_linux --pr",
        "simulate --histories 1",
    ];
    insta::assert_snapshot!(commands.map(|line| shape_of(&unskip, line)).join("\n"));
}
