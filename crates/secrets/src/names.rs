//! Which names are those of secrets, and which values could be one.

/// A word of the name ends in one of these, as in `GH_TOKEN`, `PGPASSWORD` and `apiKey`.
const PASSWORDS: [&str; 3] = ["password", "passwd", "passphrase"];
const TOKENS: [&str; 12] = [
    "creds",
    "jwt",
    "sshpass",
    "token",
    "secret",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "accountkey",
    "privatekey",
    "secretkey",
];
/// A name that ends in one of these tells about a secret, and does not hold it.
const ABOUT: [&str; 16] = [
    "count", "dir", "env", "file", "helper", "id", "ids", "index", "len", "length", "name", "only",
    "path", "size", "type", "url",
];
/// Keys that open nothing.
const OTHER_KEYS: [&str; 9] =
    ["cache", "config", "foreign", "issue", "job", "primary", "project", "public", "sort"];

/// The tokens of parsers and language models.
const OTHER_TOKENS: [&str; 16] = [
    "bos", "cls", "end", "eos", "first", "image", "last", "mask", "next", "num", "pad", "per",
    "sep", "start", "stop", "unk",
];

/// How sure a name makes it that its value is a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Password,
    Token,
    /// Many things are called a key.
    Key,
}

/// Whether a variable, a setting or an option of this name holds a secret.
pub fn names_a_secret(name: &str) -> Option<Kind> {
    let name = name.to_ascii_lowercase();
    let words = name.split(['_', '-']).map(|word| word.trim_end_matches(char::is_numeric));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let has = |ends: &[&str]| words.iter().any(|word| ends.iter().any(|end| word.ends_with(end)));
    match words[..] {
        [.., "webhook"] | [.., "webhook", "url"] => Some(Kind::Key),
        [.., of, "token"] if OTHER_TOKENS.contains(&of) => None,
        [.., last] if ABOUT.contains(&last) => None,
        _ if has(&PASSWORDS) => Some(Kind::Password),
        _ if has(&TOKENS) => Some(Kind::Token),
        [.., "api" | "access" | "private", "key"] | [_, .., "pat" | "psw" | "pwd"] => {
            Some(Kind::Token)
        }
        // In lower case it is most often a test's verdict, as in `first_pass`.
        [.., "db" | "ftp" | "proxy" | "smtp" | "ssh" | "user", "pass"] => Some(Kind::Token),
        [.., of, "key" | "keys"] if !OTHER_KEYS.contains(&of) => Some(Kind::Key),
        [.., "auth" | "authorization" | "cookie" | "dsn" | "pem" | "sas"]
        | [.., "connection", "string"] => Some(Kind::Key),
        _ => None,
    }
}

/// It is no short word, number or date, and does not stand for a value that was left out.
pub(crate) fn may_be_secret(value: &str) -> bool {
    let is_word = value.chars().all(|it| it.is_ascii_alphabetic() || "_-.,:".contains(it));
    let is_number = !value.contains(char::is_alphabetic);
    value.len() >= if is_word || is_number { 12 } else { 6 } && !is_placeholder(value)
}

pub(crate) fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|it| it.is_ascii_uppercase() || it == '_');
    ["${", "$(", "{{", "***", "[redacted", "[token]"].iter().any(|it| value.starts_with(it))
        || (value.starts_with('<') && value.ends_with('>'))
        || value.strip_prefix('$').is_some_and(is_variable)
        || ["", "true", "false", "none", "null"].iter().any(|it| value.eq_ignore_ascii_case(it))
}

/// Machines make tokens and keys as long runs of letters and digits, and people make names of words.
pub(crate) fn looks_generated(value: &str, run_bytes: usize) -> bool {
    let is_generated = |run: &str| {
        let count = |is: fn(&u8) -> bool| run.bytes().filter(is).count();
        let (capitals, digits) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_digit));
        let is_camel_case = run.starts_with(char::is_uppercase)
            && (3..=run.len() / 4).contains(&capitals)
            && digits <= run.len() / 8;
        run.len() >= run_bytes && !is_camel_case
    };
    value.split(|it: char| !it.is_ascii_alphanumeric() && !"+/".contains(it)).any(is_generated)
}
