//! Digests as they are written in keys, markers and names.

use serde::Serialize;
use sha2::{Digest, Sha256};

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The first `bytes` bytes of the SHA-256.
pub(crate) fn sha256(data: impl AsRef<[u8]>, bytes: usize) -> String {
    hex(&Sha256::digest(data)[..bytes])
}

/// Half of the SHA-256 of its JSON. It is for caches only, since it changes with the type.
pub(crate) fn fingerprint(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("no map of ours has keys that JSON refuses");
    sha256(json, 16)
}
