//! Runs the real binary with a home, a clock and a git configuration of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

pub const NOW: &str = "2026-12-01T12:00:00Z";

pub struct Unskip {
    pub home: TempDir,
    dir: PathBuf,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Unskip {
    pub fn in_dir(dir: &Path) -> Self {
        Self { home: TempDir::new().unwrap(), dir: dir.to_owned(), variables: Vec::new() }
    }

    pub fn with_settings(self, yaml: &str) -> Self {
        fs::write(self.settings_path(), yaml).unwrap();
        self
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    fn settings_path(&self) -> PathBuf {
        self.home.path().join("unskip.yaml")
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_unskip"));
        command
            .current_dir(&self.dir)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("UNSKIP_DATA_DIR", self.home.path().join("data"))
            .env("UNSKIP_NOW", NOW)
            .env("UNSKIP_ENV_TOKENS_ONLY", "1")
            .envs(self.variables.iter().cloned());
        if self.settings_path().exists() {
            command.arg("--config").arg(self.settings_path());
        }
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        let output = self.command(args).output().unwrap();
        Output {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, 0, "unskip {args:?} failed: {}", output.stderr);
        output.stdout
    }

    /// The rows that a command prints with `--json`.
    #[track_caller]
    pub fn rows(&self, args: &[&str]) -> Vec<Value> {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }
}
