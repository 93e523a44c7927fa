//! What the words of a ticket's comment mean for a re-enable. A wrong guess only shows a comment to
//! someone, so these lean towards yes.

use unskip_model::pattern;

/// Whether it tells its reader to leave a test off.
pub fn warns(text: &str) -> bool {
    const ON: &str = r"(?:(?:re-?\s?)?enabl\w+|un-?(?:skip|disabl|exclud)\w*|(?:turn|switch|put|bring)\w*(?:\s+\S+){0,3}?\s+(?:back|on)\b|(?:remov|drop|lift|revert)\w*(?:\s+\S+){0,3}?\s+(?:skip|disabl|exclu|xfail))";
    const NOT: &str = r"(?:\b(?:not|never|no|cannot|dont|cant|avoid|before|until|wait|hold\s+off|too\s+early|premature|unsafe|against)|n['’]t)\b";
    const OFF: &str = r"\b(?:keep|kept|leave|left|stay|remain)\w*(?:\s+\S+){0,5}?\s+(?:disabled|off|skipped|excluded|(?:skip|disable|exclusion)\b)";
    let warning = pattern!(&format!(
        r"(?i){NOT}(?:[ \t]+[^\s.;!?]+){{0,4}}?\s+{ON}|{OFF}|{ON}(?:[ \t]+[^\s.;!?]+){{0,6}}?\s+(?:only|until|yet|would\s+break|will\s+break)\b"
    ));
    warning.is_match(text)
}

/// Whether it says that the fault is still there. That matters while it is the ticket's last word.
pub fn says_unfixed(text: &str) -> bool {
    let unfixed = pattern!(concat!(
        r"(?i)\bstill(?:\s+\w+){0,2}?\s+(?:fail|hang|crash|flak|broken|tim|repro|happen|occur|see)",
        r"|(?:\bnot|n['’]t)(?:\s+\w+){0,2}?\s+(?:fixed|resolved)|\breverted\b",
        r"|\bonly\s+fixe[sd]|\bfixed(?:\s+\S+){0,3}?\s+only\b",
    ));
    unfixed.is_match(text)
}

/// People write `Windows` for `vendor_windows`. A short first part is a vendor's name, and says little.
pub fn names_target(text: &str, target: &str) -> bool {
    let words =
        |text| str::split(text, |it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let parts = Vec::from_iter(words(target));
    let telling = parts.iter().rev().enumerate().filter(|(place, it)| *place == 0 || it.len() > 3);
    telling.into_iter().any(|(_, part)| words(text).any(|word| word.eq_ignore_ascii_case(part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_are_found_as_people_write_them() {
        for text in [
            "Do NOT re-enable on Windows.",
            "please don’t enable this yet",
            "We shouldn't turn these tests back on",
            "It is not safe to unskip it",
            "Keep Unit_Copy disabled on gfx11",
            "It has to stay off until 7.2",
            "Wait for the driver before re-enabling",
            "Re-enable on Linux only",
            "Hold off on removing the skip",
        ] {
            assert!(warns(text), "{text}");
        }
        for text in ["Fixed, please re-enable.", "It does not fail now. Enable it.", "Thanks!"] {
            assert!(!warns(text) && !says_unfixed(text), "{text}");
        }
        for text in ["Still randomly hangs", "The fix was reverted", "This isn't fully fixed"] {
            assert!(says_unfixed(text), "{text}");
        }
    }

    #[test]
    fn a_target_is_named_by_its_label_or_its_telling_part() {
        assert!(
            names_target("Not on Windows!", "amd_windows") && names_target("(amd_wsl)", "amd_wsl")
        );
        assert!(!names_target("AMD cards on Linux", "amd_windows") && !names_target("all", "*"));
    }
}
