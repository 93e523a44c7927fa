//! Vendors' own descriptions of their formats. They are pinned in `descriptions/`, and installed
//! on first use.

use std::{
    fs::{self, File},
    path::Path,
    process::Command,
};

use serde_json::Value;

/// Atlassian's JSON Schema of its document format.
pub fn adf_schema() -> Value {
    load("adf", "@atlaskit/adf-schema/dist/json-schema/v1/full.json")
}

/// GitHub's OpenAPI description of its REST API.
pub fn github_openapi() -> Value {
    load("github", "@octokit/openapi/generated/api.github.com.json")
}

fn load(folder: &str, file: &str) -> Value {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("descriptions").join(folder);
    // Several test programs may get here at once.
    let turn = File::create(folder.join("install.lock")).unwrap();
    turn.lock().unwrap();
    let pins = fs::read(folder.join("package-lock.json")).unwrap();
    let installed = folder.join("node_modules/.installed");
    if !fs::read(&installed).is_ok_and(|installed| installed == pins) {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let output = Command::new(npm)
            .args(["ci", "--ignore-scripts", "--no-audit"])
            .current_dir(&folder)
            .output()
            .expect("npm is installed");
        assert!(
            output.status.success(),
            "npm ci failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        fs::write(installed, pins).unwrap();
    }
    serde_json::from_slice(&fs::read(folder.join("node_modules").join(file)).unwrap()).unwrap()
}
