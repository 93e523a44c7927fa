//! Which builds each label turns a test off on.

use crate::text;

const PLATFORMS: [&str; 4] = ["amd_linux", "amd_windows", "nvidia_linux", "nvidia_windows"];
const OTHERS: [&str; 5] = ["amd_wsl", "asan", "amdgcnspirv", "windows", "linux"];

/// Whether some build has this label. Upstream compares exact strings and checks no spelling.
pub(super) fn is_live(label: &str) -> bool {
    PLATFORMS.contains(&label) || OTHERS.contains(&label) || architecture(label).is_some()
}

/// Why a label turns nothing off, if it does not.
pub(super) fn inert(label: &str) -> Option<String> {
    if is_live(label) {
        return None;
    }
    let cause = if run_together(label).is_some() {
        "it is one label, since a comma is missing"
    } else if matches!(label, "amd" | "nvidia") {
        "a platform needs its operating system"
    } else if label.strip_prefix("windows_").and_then(architecture).is_some() {
        "Windows builds have no architecture label"
    } else if label.starts_with("gfx") && label.contains('X') {
        "it names a CI family, not one architecture"
    } else {
        "no platform, architecture or sanitizer is spelled that way"
    };
    Some(format!("The label `{label}` matches no build: {cause}."))
}

/// Whether a label is made of upstream's own words, put together in a way that never matches.
pub(super) fn is_misbuilt(label: &str) -> bool {
    matches!(label, "amd" | "nvidia") || label.starts_with("windows_gfx")
}

/// What may have been meant by a label that matches no build.
pub(super) fn meant(label: &str) -> Vec<String> {
    let spelled = |words: Vec<&str>| vec![words.join(", ")];
    let lower = label.to_lowercase();
    let candidates = PLATFORMS.into_iter().chain(OTHERS).chain(architecture(&lower));
    run_together(label).map_or_else(|| text::near(label, candidates), spelled)
}

/// The labels in one that lacks its commas: `amd_windows. amd_linux`.
pub(super) fn run_together(label: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = label.split([' ', '.', ';', ',']).filter(|w| !w.is_empty()).collect();
    (words.len() > 1 && words.iter().all(|word| is_live(word))).then_some(words)
}

/// The AMD architecture that a label names: `gfx942` or `linux_gfx942`.
pub(super) fn architecture(label: &str) -> Option<&str> {
    let name = label.strip_prefix("linux_").unwrap_or(label);
    let is_processor = |number: &str| {
        let hex = number.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
        (hex && (3..=4).contains(&number.len())) || number.ends_with("-generic")
    };
    (name == "amdgcnspirv" || name.strip_prefix("gfx").is_some_and(is_processor)).then_some(name)
}

/// Whether `wide` matches every build that the different label `narrow` does.
pub(super) fn covers(wide: &str, narrow: &str) -> bool {
    match (wide, narrow) {
        _ if wide == narrow => false,
        ("windows", "amd_windows" | "nvidia_windows") => true,
        // Only NVIDIA builds have the architecture `linux`.
        ("linux", "nvidia_linux") | ("nvidia_linux", "linux") => true,
        ("amd_linux", _) => architecture(narrow).is_some(),
        _ => architecture(wide).is_some_and(|name| architecture(narrow) == Some(name)),
    }
}

/// Whether `other` keeps a test off where it would run once `target` is lifted.
pub(super) fn blocks(other: &str, target: &str) -> bool {
    match (other, target) {
        // WSL and sanitizer runs use AMD Linux builds.
        ("amd_linux", "amd_wsl" | "asan") | ("amd_windows", "windows") => true,
        _ => covers(other, target),
    }
}

/// Whether a comment scoped to `scope` speaks for `label`.
pub(super) fn in_scope(scope: &str, label: &str) -> bool {
    // What is said of AMD Linux holds for its GPUs, but SPIR-V is a way of building, not a GPU.
    scope == label || (covers(scope, label) && label != "amdgcnspirv")
}

/// Whether these labels leave no platform on which the test runs.
pub(super) fn cover_every_platform(labels: &[&str]) -> bool {
    PLATFORMS.iter().all(|platform| labels.iter().any(|label| in_scope(label, platform)))
}
