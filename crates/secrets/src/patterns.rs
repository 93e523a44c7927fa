//! Secrets that show what they are, by their shape or by the words before them.
//!
//! `leakguard` keeps up with vendors' formats. The rules here add those that it lacks, and the
//! forms that a log gives a secret: glued to other text, cut short, or after its name.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;
use leakguard::{Kind as Vendor, Redactor};
use regex::{Captures, Regex};

use crate::{
    REDACTED,
    names::{Kind, is_placeholder, looks_generated, may_be_secret, names_a_secret},
};

const VENDORS: [Vendor; 8] = [
    Vendor::AwsAccessKey,
    Vendor::DiscordToken,
    Vendor::GoogleApiKey,
    Vendor::Jwt,
    Vendor::OpenAiKey,
    Vendor::SlackToken,
    Vendor::StripeKey,
    Vendor::TelegramToken,
];
/// Each vendor's token has a word of this length.
const VENDOR_WORD_BYTES: usize = 20;
const KEY_LINE_BYTES: usize = 64;

struct Rule {
    /// One of these is in every match, in some letter case. Most text has none, and costs one pass.
    hints: &'static [&'static str],
    /// Its last group that matches is the secret.
    pattern: &'static str,
    accepts: fn(&Found) -> bool,
}

struct Found<'a> {
    groups: &'a Captures<'a>,
    value: &'a str,
    /// The end of the text before the match.
    before: &'a str,
}

const RULES: [Rule; 14] = [
    // The tokens of code hosts, trackers and registries.
    Rule {
        hints: &[
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "_pat_",
            "glpat-",
            "glrt-",
            "gldt-",
            "atatt3",
            "atctt3",
            "hf_",
            "npm_",
            "pypi-ag",
            "akcp",
            "hvs.",
            "nvapi-",
            "hooks.slack",
        ],
        pattern: concat!(
            r"(gh[pousr]_[A-Za-z0-9]{8}[A-Za-z0-9_]*(?:\.[A-Za-z0-9_-]{16,})*",
            r"|(?:github_pat_|dckr_pat_|gl(?:pat|rt|dt)-|nvapi-|pypi-Ag)[A-Za-z0-9_-]{8,}",
            r"|AT[AC]TT3[A-Za-z0-9_=-]{8,}|(?:hf_|npm_|AKCp)[A-Za-z0-9]{30,}|hvs\.[A-Za-z0-9_-]{24,})",
            r"|hooks\.slack\.com/[a-z]+/([A-Za-z0-9/]{20,})",
        ),
        accepts: is_token,
    },
    // A password in an address, a token in place of its user, or a password whose host was cut off.
    Rule {
        hints: &["://"],
        pattern: concat!(
            r#"(?m)://(?:[^\s/:"'<>\[]*:([^\s/"<>]+)@|([A-Za-z0-9_=%-]{20,})@"#,
            r#"|[A-Za-z0-9_.-]+:([0-9]*[A-Za-z][^\s/@"<>]*)@|[A-Za-z0-9_-]+:([0-9]*[A-Za-z][^\s/@"<>]{3,})$"#,
            r#"|[^\s/:"'<>\[]*:([0-9]*[^\s0-9/@"<>$\{][^\s@"<>]+)@)"#,
        ),
        accepts: |it| {
            !is_placeholder(it.value) && (may_be_secret(it.value) || !it.is_in_test_name())
        },
    },
    // The same in an address that was escaped for JSON, or for another address.
    Rule {
        hints: &[r":\/", r":\\/", "%3a%2f%2f"],
        pattern: concat!(
            r#":\\+/\\+/[^\s/:"'<>\[]*:([0-9]*[^\s0-9\\/"<>][^\s"<>]*|[0-9]+)@"#,
            r#"|(?i-u:%3A%2F%2F)(?:[A-Za-z0-9_.-]|%40|%2540)*%3[Aa]([0-9]*(?:[A-Za-z_.~!*-]|%[013-7]|%2[0-9A-Ea-e])[^\s&"<>]*|[0-9]+)%40"#,
        ),
        accepts: |it| {
            may_be_secret(it.value) || !(is_placeholder(it.value) || it.is_in_test_name())
        },
    },
    // The same without a scheme, as proxies are often given.
    Rule {
        hints: &["@"],
        pattern: concat!(
            r#"(?m)(?:^|[\s="'(,])(?<name>[A-Za-z0-9_.%\\-]+):(?<value>[^\s/:"'<>][^\s"'<>]*)@"#,
            r"(?:[A-Za-z0-9.-]+:[0-9]{1,5}|[A-Za-z0-9.-]+\.[A-Za-z]{2,}|(?:[0-9]{1,3}\.){3}[0-9]{1,3})(?-u:\b)",
        ),
        accepts: is_login,
    },
    // A name and its value as a pair, and as an XML element.
    Rule {
        hints: &["', ", "\", ", "','", "\",\""],
        pattern: r#"\(b?\\?["'](?<name>[A-Za-z0-9_-]+)\\?["'], *b?\\?["']([^"'\\\r\n]+)"#,
        accepts: |it| match names_a_secret(&it.groups["name"]) {
            Some(Kind::Key) => looks_generated(it.value, 16),
            kind => kind.is_some() && it.is_no_plain_word(),
        },
    },
    Rule {
        hints: &["</", "&lt;/"],
        pattern: r"(?:<|&lt;)(?:[a-z]+:)?(?<name>[A-Za-z0-9_-]+)(?:>|&gt;)([^<\r\n]+?)(?:<|&lt;)/",
        accepts: |it| match names_a_secret(&it.groups["name"]) {
            Some(Kind::Password) => !is_placeholder(it.value),
            Some(Kind::Token) => it.is_no_plain_word(),
            Some(Kind::Key) => looks_generated(it.value, 16),
            None => false,
        },
    },
    // Programs that take a password as `-p`, and a whole line of netrc.
    Rule {
        hints: &[" login ", "sshpass", "mysql"],
        pattern: concat!(
            r#"(?:(?:docker|podman|buildah|skopeo|oras|registry|az|oc) login(?: [^\r\n;|&]*?)? -p[ =]*"#,
            r#"|sshpass +-p *|mysql[a-z]*(?: [^\r\n;|&]*?)? -p|machine \S+ login \S+ password +)"#,
            r#"(?:"([^"\r\n]+)|'([^'\r\n]+)|([^\s"']+))"#,
        ),
        accepts: |it| !is_placeholder(it.value),
    },
    // Files and commands that put only a space between a name and its value.
    Rule {
        hints: &["password", "aws_se"],
        pattern: concat!(
            r"(?:login[ \t]+\S+\s+password|(?i-u:aws_secret_access_key|aws_session_token))",
            r#"[ \t]+["']?([^\s"'=:][^\s"']*)"#,
        ),
        accepts: |it| it.is_no_plain_word(),
    },
    // The signature of a signed address.
    Rule {
        hints: &["sig=", "signature=", "key="],
        pattern: r"(?i-u)[?&;](?:sig|key|(?:x-[a-z]+-)?signature)=([a-z0-9%+/=_-]{16,})",
        accepts: |_| true,
    },
    // HTTP headers.
    Rule {
        hints: &["authorization", "bearer ", "cookie:"],
        pattern: concat!(
            r#"(?i-u:authorization)\\?(?:["']|&quot;)?(?:[:=]|["'],) *(?:b?\\?["']|&quot;)?(?:[A-Za-z]+ +)?([A-Za-z0-9._~+/=-]{8,})"#,
            r"|(?i-u:bearer) +([A-Za-z0-9._~+/=-]{12,})|(?i-u:cookie): *([^\s=]+=[^\r\n]+)",
        ),
        accepts: |it| may_be_secret(it.value),
    },
    // A value after its name: `GH_TOKEN=…`, `"password": "…"`, `--api-key …`.
    Rule {
        hints: &["token", "secret", "pass", "credential", "key", "_pat", "pwd", "auth"],
        pattern: concat!(
            r"(?<name>[A-Za-z0-9_-]*(?i-u:token|secret|pass|credential|key|_pat|pwd|auth)[A-Za-z0-9_-]*)",
            r##"(?:\\?["']|&quot;|&apos;|&#3[49];)?(?<sign>[ \t]*(?::=|=>|[:=])[ \t]*)"##,
            r#"(?:[bru]{0,2}\\?"([^"\r\n]+)|[bru]{0,2}'([^'\r\n]+)"#,
            r##"|b?(?:&quot;|&apos;|&#3[49];)((?:[^&\r\n]|&amp;|&[lg]t;)+)|([^\s"':=][^\s"']*))"##,
        ),
        accepts: is_named_secret,
    },
    Rule {
        hints: &["token ", "secret ", "password ", "key ", "-u ", "--user "],
        pattern: concat!(
            r#"--(?:[a-z]+-)*(?:token|secret|password|api-key) +["']?([^\s"'-][^\s"']*)"#,
            r#"|curl [^\r\n]*?(?:-u|--user) +["']?[^\s:]+:([^\s"']+)"#,
        ),
        accepts: |it| may_be_secret(it.value),
    },
    // A private key, or the part of one that an excerpt has.
    Rule {
        hints: &["private key"],
        pattern: concat!(
            r"(-----BEGIN[A-Z0-9 ]* PRIVATE KEY[A-Z ]*-----",
            r"(?:(?:[^-]|-[^-])*-----END[A-Z0-9 ]* PRIVATE KEY[A-Z ]*-----|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})*)",
            r"|(?m:^[ \t]*[A-Za-z0-9+/=]+\r?\n)+[ \t]*-----END[A-Z0-9 ]* PRIVATE KEY[A-Z ]*-----)",
        ),
        accepts: |_| true,
    },
    // One line of a key in PEM's or OpenSSH's width. Words and hashes have fewer capitals.
    Rule {
        hints: &[],
        pattern: r"(?m)(?:^|[ \t])([A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?)\r?$",
        accepts: |it| {
            let count = |is: fn(&u8) -> bool| it.value.bytes().filter(is).count();
            count(u8::is_ascii_uppercase) >= 14 && count(u8::is_ascii_lowercase) >= 4
        },
    },
];

impl Found<'_> {
    /// For forms that ordinary text has too.
    fn is_no_plain_word(&self) -> bool {
        let is_plain =
            self.value.chars().all(|it| it.is_ascii_lowercase() || " _-.,;:".contains(it));
        !is_plain && may_be_secret(self.value) && !self.is_in_test_name()
    }

    /// As in pytest's `test_login[password=wrong]`.
    fn is_in_test_name(&self) -> bool {
        let word = self.before.rsplit(char::is_whitespace).next().unwrap_or_default();
        word.split_once('[').is_some_and(|(name, _)| name.to_ascii_lowercase().contains("test"))
    }
}

/// A short prefix also turns up in names, such as `highs_objective` and `hf_BertForMaskedLM`.
fn is_token(&Found { value, before, .. }: &Found) -> bool {
    let is_glued = before.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '_');
    match value.split_once(['_', '-']) {
        Some(("ghp" | "gho" | "ghu" | "ghs" | "ghr", body)) => {
            !is_glued || looks_generated(body, 30)
        }
        Some(("hf" | "npm" | "nvapi", body)) => looks_generated(body, 16),
        _ => true,
    }
}

fn is_login(found: &Found) -> bool {
    /// What stands so before a mail address.
    const LABELS: [&str; 9] =
        ["author", "cc", "contact", "email", "from", "mail", "mailto", "owner", "to"];

    let Found { groups, value, before } = *found;
    let host = groups[0].rsplit('@').next().unwrap_or_default();
    let is_server = host.contains(':') || before.to_ascii_lowercase().ends_with("proxy");
    !LABELS.contains(&&*groups["name"].to_ascii_lowercase())
        && !host.starts_with("sha256:")
        // An address with a scheme has its own rule.
        && !value.starts_with('\\')
        && !value.contains("://")
        && !value.contains(REDACTED)
        && (found.is_no_plain_word()
            || (is_server && !is_placeholder(value) && !found.is_in_test_name()))
}

/// `PASS` is more often a verdict or a compiler's pass, and `PWD` a folder.
fn is_short_for_password(found: &Found, name: &str) -> bool {
    const OTHER_PASSES: [&str; 12] = [
        "BACKWARD", "EXPECT", "EXPECTED", "FIRST", "FORWARD", "LAST", "LLVM", "NUM", "OPT",
        "RENDER", "SECOND", "TEST",
    ];

    if name.eq_ignore_ascii_case("pwd") {
        let is_folder = found.value.starts_with('/') || found.value.get(1..2) == Some(":");
        let is_connection = found.before.trim_end().ends_with(';');
        return !is_folder
            && (found.is_no_plain_word() || (is_connection && !is_placeholder(found.value)));
    }
    let of = name.strip_suffix("_PASS").and_then(|rest| rest.rsplit('_').next());
    of.is_some_and(|of| !OTHER_PASSES.contains(&of)) && found.is_no_plain_word()
}

fn is_named_secret(found: &Found) -> bool {
    let Found { groups, value, .. } = *found;
    let (name, is_quoted) = (&groups["name"], groups[0].contains(['"', '\'']));
    let is_quoted = is_quoted || groups[0].strip_suffix(value).is_some_and(|it| it.ends_with(';'));
    let is_long = |bytes| value.len() >= bytes && may_be_secret(value);
    match names_a_secret(name) {
        None => (is_quoted || groups["sign"].contains('=')) && is_short_for_password(found, name),
        Some(_) if found.is_in_test_name() => looks_generated(value, 16),
        // After a colon or a space, a plain word is more often the start of a sentence.
        Some(Kind::Password) if &groups["sign"] == "=" || is_quoted => !is_placeholder(value),
        // So a parser complains: "unexpected token: float16".
        Some(Kind::Token) if name.eq_ignore_ascii_case("token") && groups["sign"].contains(':') => {
            is_long(20) || (is_long(12) && value.contains(char::is_numeric))
        }
        // In lower case it is most often a program's own: `kernel_key=gemm_f16_128x128`.
        Some(Kind::Key) if name.contains(char::is_lowercase) => looks_generated(value, 16),
        Some(Kind::Key) => is_long(10),
        Some(_) => may_be_secret(value),
    }
}

/// Only the tokens that say what they are.
pub(crate) fn find_tokens(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if hinted(text)[0] {
        search(0, text, &mut found);
    }
    found
}

pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    static LIBRARY: LazyLock<Redactor> = LazyLock::new(|| Redactor::only(&VENDORS));

    let is_break = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+/_.-".contains(byte);
    let longest_word = text.as_bytes().split(is_break).map(<[u8]>::len).max().unwrap_or(0);
    let mut found = Vec::new();
    if longest_word >= VENDOR_WORD_BYTES {
        for token in LIBRARY.find(text) {
            // Names start with `sk-` too.
            if token.kind != Vendor::OpenAiKey || looks_generated(&text[token.start..token.end], 12)
            {
                found.push(token.start..token.end);
            }
        }
    }
    for (at, is_hinted) in hinted(text).into_iter().enumerate() {
        if is_hinted || (RULES[at].hints.is_empty() && longest_word >= KEY_LINE_BYTES) {
            search(at, text, &mut found);
        }
    }
    found
}

fn search(rule: usize, text: &str, found: &mut Vec<Range<usize>>) {
    static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
    /// A value that is no secret may hold one, as in `key=a,token=…`. It is searched again only so
    /// often, which keeps the time linear.
    const RETRIES: usize = 64;
    const NEAR_BYTES: usize = 256;

    let Rule { pattern, accepts, .. } = RULES[rule];
    let compile = || Regex::new(pattern).expect("a built-in pattern is valid");
    let (pattern, mut from, mut retries) = (COMPILED[rule].get_or_init(compile), 0, 0..RETRIES);
    while let Some(groups) = pattern.captures_at(text, from)
        && let Some(value) = groups.iter().flatten().last()
    {
        let start = groups.get_match().start();
        let before = &text[text.floor_char_boundary(start.saturating_sub(NEAR_BYTES))..start];
        from = value.end();
        if accepts(&Found { groups: &groups, value: value.as_str(), before }) {
            found.push(value.range());
        } else if value.len() < NEAR_BYTES || retries.next().is_some() {
            from = text.ceil_char_boundary(value.start().max(start + 1));
        }
    }
}

/// For each rule, whether the text has one of its hints.
fn hinted(text: &str) -> [bool; RULES.len()] {
    static HINTS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
        let numbered = RULES.iter().enumerate();
        let (hints, rules): (Vec<&str>, _) =
            numbered.flat_map(|(at, rule)| rule.hints.iter().map(move |hint| (*hint, at))).unzip();
        let hints = AhoCorasick::builder().ascii_case_insensitive(true).build(hints);
        (hints.expect("the hints are few and short"), rules)
    });
    let (hints, rules) = &*HINTS;
    let mut hinted = [false; RULES.len()];
    hints.find_overlapping_iter(text).for_each(|hint| hinted[rules[hint.pattern()]] = true);
    hinted
}
