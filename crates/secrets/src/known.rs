//! The secrets that this process holds, which are found whatever they look like.
//!
//! They are kept for the whole process, so that no code that prints or stores text can lack them.

use std::{
    ops::Range,
    sync::{PoisonError, RwLock},
};

use crate::names::{Kind, may_be_secret, names_a_secret};

/// This much of a value at the end of a line is taken for the value, cut short.
const START_BYTES: usize = 10;
/// A shorter line of a longer value, such as a key in JSON, may well be ordinary text.
const LINE_BYTES: usize = 40;

/// Many variables are called a key, and hold none.
const KEY_BYTES: usize = 10;

static VALUES: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// From now on the value is scrubbed, unless it is so plain that ordinary text would go with it.
pub fn remember(value: &str) {
    let value = value.trim();
    if !may_be_secret(value) {
        return;
    }
    let lines = value.lines().map(str::trim).filter(|line| line.len() >= LINE_BYTES);
    let in_address = percent_encoded(value);
    let mut values = VALUES.write().unwrap_or_else(PoisonError::into_inner);
    for form in lines.chain([value, &in_address]) {
        if values.iter().all(|known| known != form) {
            values.push(form.to_owned());
        }
    }
}

/// Remembers the value of a variable that is named like a secret, and the password in any address.
pub fn remember_variable(name: &str, value: &str) {
    let is_file = value.starts_with(['/', '~']) && std::path::Path::new(value).exists();
    // Without a digit it is more often a compiler's pass.
    let is_password = name.ends_with("_PASS") && value.contains(char::is_numeric);
    let is_ticket = value.split_once('-').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    let fits = |kind| kind != Kind::Key || (value.len() >= KEY_BYTES && !is_ticket);
    if names_a_secret(name).or(is_password.then_some(Kind::Key)).is_some_and(fits) && !is_file {
        remember(value);
    }
    let proxy = name.to_ascii_lowercase().ends_with("proxy").then_some(value);
    let address = value.split_once("://").map(|(_, rest)| rest).or(proxy);
    let login = address.and_then(|address| address.rsplit_once('@'));
    if let Some((_, password)) = login.and_then(|(login, _)| login.split_once(':'))
        && !password.contains(['/', ' '])
    {
        remember(password);
    }
}

pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for value in VALUES.read().unwrap_or_else(PoisonError::into_inner).iter() {
        let opening = &value[..value.floor_char_boundary(START_BYTES)];
        for (start, _) in text.match_indices(opening) {
            let rest = &text[start..];
            let same = rest.bytes().zip(value.bytes()).take_while(|(a, b)| a == b).count();
            let same = rest.floor_char_boundary(same);
            let is_cut = matches!(rest[same..].chars().next(), None | Some('\n' | '…'));
            // An address begins as harmless ones do.
            if same == value.len() || (is_cut && !value.contains(['@', ':'])) {
                found.push(start..start + same);
            }
        }
    }
    found
}

fn percent_encoded(value: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    value.bytes().map(encode).collect()
}
