//! The two small languages in CTest's properties: changes to variables, and regular expressions.

use regex::bytes::Regex;

use crate::Variables;

const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Applies `ENVIRONMENT`, then `ENVIRONMENT_MODIFICATION`. An error is the item at fault.
pub(super) fn environment(
    inherited: &Variables,
    assignments: &[String],
    modifications: &[String],
) -> Result<Variables, String> {
    let mut assigned = inherited.clone();
    for assignment in assignments {
        match assignment.split_once('=') {
            Some((name, value)) => assigned.set(name, value),
            None => assigned.remove(assignment),
        }
    }
    let mut variables = assigned.clone();
    for item in modifications {
        let malformed = || format!("`{item}` is not NAME=OPERATION:VALUE");
        let (name, change) = item.split_once('=').ok_or_else(malformed)?;
        let (operation, operand) = change.split_once(':').ok_or_else(malformed)?;
        let value = match operation {
            "reset" => assigned.get(name).map(str::to_owned),
            "set" => Some(operand.to_owned()),
            "unset" => None,
            _ => Some(extend(variables.get(name), operation, operand).ok_or_else(malformed)?),
        };
        match value {
            Some(value) => variables.set(name, &value),
            None => variables.remove(name),
        }
    }
    Ok(variables)
}

fn extend(old: Option<&str>, operation: &str, operand: &str) -> Option<String> {
    let (kind, end) = operation.rsplit_once('_')?;
    let separator = match kind {
        "string" => "",
        "path_list" => PATH_SEPARATOR,
        "cmake_list" => ";",
        _ => return None,
    };
    let old = old.unwrap_or_default();
    let parts = match end {
        "append" => [old, operand],
        "prepend" => [operand, old],
        _ => return None,
    };
    Some(parts.join(if old.is_empty() { "" } else { separator }))
}

/// CMake has no counted repeats and no classes such as `\d`, and its dot matches a line end.
pub(super) fn regex(pattern: &str) -> Result<Regex, regex::Error> {
    let literal = |character: char| regex::escape(character.encode_utf8(&mut [0; 4]));
    let mut translated = "(?s)".to_owned();
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => translated += &literal(characters.next().unwrap_or('\\')),
            '{' | '}' | ']' => translated += &literal(character),
            '[' => {
                translated.push('[');
                translated.extend(characters.next_if_eq(&'^'));
                translated.extend(characters.next_if_eq(&']').map(literal));
                for member in characters.by_ref().take_while(|&member| member != ']') {
                    translated += &if member == '-' { "-".to_owned() } else { literal(member) };
                }
                translated.push(']');
            }
            _ => translated.push(character),
        }
    }
    Regex::new(&translated)
}
