//! What is particular to ROCm, as settings that the user's own are laid over.

use serde_yaml::{Mapping, Value};

const ROCM: &[&str] = &[
    include_str!("../../../presets/rocm/changes.yaml"),
    include_str!("../../../presets/rocm/ci.yaml"),
    include_str!("../../../presets/rocm/results.yaml"),
    include_str!("../../../presets/rocm/run.yaml"),
    include_str!("../../../presets/rocm/tickets.yaml"),
    include_str!("../../../presets/rocm/trials.yaml"),
];

pub(super) fn beneath(own: &Value) -> serde_yaml::Result<Value> {
    let mut merged = Value::Mapping(Mapping::new());
    for part in ROCM {
        overlay(&mut merged, &serde_yaml::from_str(part)?);
    }
    overlay(&mut merged, own);
    Ok(merged)
}

/// Mappings merge key by key. A key with no value changes nothing; anything else replaces.
fn overlay(base: &mut Value, top: &Value) {
    match (base, top) {
        (_, Value::Null) => {}
        (Value::Mapping(base), Value::Mapping(top)) => {
            for (key, value) in top.iter().filter(|(_, value)| !value.is_null()) {
                let empty = || Value::Mapping(Mapping::new());
                overlay(base.entry(key.clone()).or_insert_with(empty), value);
            }
        }
        (base, top) => *base = top.clone(),
    }
}
