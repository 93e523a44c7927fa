//! The templates, and their escaping. A value is text in both formats unless a filter marks it safe.

use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, syntax::SyntaxConfig};
use unskip_model::{markdown, wording};

use super::failed;
use unskip_engine::{Result, sources::tickets};

const TEMPLATES: [(&str, &str); 8] = [
    ("parts.md", include_str!("templates/parts.md.j2")),
    ("weekly.md", include_str!("templates/weekly.md.j2")),
    ("release.md", include_str!("templates/release.md.j2")),
    ("parts.html", include_str!("templates/parts.html.j2")),
    ("page.html", include_str!("templates/page.html.j2")),
    ("weekly.html", include_str!("templates/weekly.html.j2")),
    ("release.html", include_str!("templates/release.html.j2")),
    ("style.css", include_str!("templates/style.css")),
];

/// GitHub takes 65,536 characters. Bytes are never fewer, and some are left for a marker.
const ISSUE_BYTES: usize = 65_000;

/// The most entries of a list and characters of a step's commands, from generous to sparse.
const ROOM: [(usize, usize); 7] =
    [(200, 20_000), (60, 10_000), (30, 4000), (15, 2000), (8, 1000), (3, 500), (1, 200)];

/// In Markdown, any one text is cut to this.
const TEXT_CHARS: usize = 240;

pub(crate) fn html(name: &str, context: &Value) -> Result<String> {
    render(&environment()?, name, context)
}

/// As much as fits a GitHub issue. Each list says how much of it was left out.
pub(crate) fn markdown(name: &str, context: &Value) -> Result<String> {
    let mut env = environment()?;
    env.set_auto_escape_callback(|_| AutoEscape::Custom("markdown".into()));
    env.set_formatter(|out, _, value| {
        let text = value.to_string();
        Ok(out.write_str(&if value.is_safe() { text } else { markdown::text(&cut(&text)) })?)
    });
    env.add_filter("code", |text: &str| safe(markdown::code(&cut(text))));
    env.add_filter("cell", |text: &str| safe(markdown::code_in_cell(&cut(text))));
    env.add_filter("block", |lines: Vec<String>| safe(markdown::block(&lines.join("\n"))));
    env.add_filter("chars", |lines: Vec<String>| lines.iter().map(String::len).sum::<usize>());
    env.add_filter("address", |url: &str| safe(format!("<{}>", url.replace('|', "%7C"))));

    let mut document = String::new();
    for (entries, command_chars) in ROOM {
        env.add_global("room", entries);
        env.add_global("command_room", command_chars);
        document = render(&env, name, context)?;
        if document.len() <= ISSUE_BYTES {
            break;
        }
    }
    Ok(document)
}

fn environment() -> Result<Environment<'static>> {
    let mut env = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    env.set_syntax(syntax.trim_blocks(true).lstrip_blocks(true).build().map_err(failed)?);
    env.set_undefined_behavior(UndefinedBehavior::Strict);
    env.set_loader(|name| {
        Ok(TEMPLATES.iter().find(|(known, _)| *known == name).map(|(_, text)| (*text).to_owned()))
    });
    env.add_filter("counted", |number: usize, noun: &str| wording::count(number, noun));
    env.add_filter("age", |days: i64| wording::age(days));
    env.add_filter("some", |names: Vec<String>, at_most: usize| {
        wording::some_of(&names, at_most, names.len())
    });
    env.add_filter("spaced", |words: Vec<String>| words.join(" "));
    Ok(env)
}

fn render(env: &Environment<'_>, name: &str, context: &Value) -> Result<String> {
    let text = env.get_template(name).and_then(|it| it.render(context.clone())).map_err(failed)?;
    Ok(format!("{}\n", text.trim()))
}

fn cut(text: &str) -> String {
    tickets::cut(text, TEXT_CHARS)
}

fn safe(markup: String) -> Value {
    Value::from_safe_string(markup)
}
