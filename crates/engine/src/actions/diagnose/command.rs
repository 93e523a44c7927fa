//! The command that reproduces a finding without Unskip, for the shell of the machine that found it.

use std::path::Path;

use unskip_model::diagnosis::RunWith;
use unskip_runner::{Circumstances, Launch, Platform, Recipe};
use unskip_triage::{diagnosis::Conclusion, states::Attempts};

use crate::project::shell;

/// The chance that all of the command's repeats miss the failure.
const MISS: f64 = 0.01;
const MAX_REPEATS: f64 = 5000.0;

pub(super) fn write(
    recipe: &Recipe,
    conclusion: &Conclusion,
    hangs: bool,
    circumstances: &Circumstances,
) -> String {
    let mut recipe = recipe.clone();
    recipe.limit_seconds = recipe.limit_seconds.filter(|_| hangs);
    for launch in recipe.before.iter_mut().chain(&mut recipe.beside).chain([&mut recipe.test]) {
        for (name, value) in &circumstances.variables {
            launch.variables.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }
    recipe.before.iter_mut().chain(&mut recipe.beside).for_each(shorten);
    let repeats = repeats(conclusion.attempts, &conclusion.run_with);
    match circumstances.host.platform {
        Platform::Windows => powershell(&recipe, repeats),
        _ => posix(&recipe, repeats),
    }
}

/// A program in its own working folder needs no path.
fn shorten(Launch { dir, words, .. }: &mut Launch) {
    if let Some((dir, program)) = dir.as_ref().zip(words.first_mut())
        && let Ok(name) = Path::new(program).strip_prefix(dir)
    {
        *program = format!("./{}", name.display());
    }
}

/// Enough for the low end of its rate's interval.
fn repeats(attempts: Attempts, run_with: &RunWith) -> u32 {
    let is_certain = attempts.passed() == 0 && *run_with != RunWith::Load;
    match attempts.rate().filter(|_| attempts.failed > 0 && !is_certain) {
        Some(rate) => (MISS.ln() / (1.0 - rate.low).ln()).ceil().clamp(10.0, MAX_REPEATS) as u32,
        None => 1,
    }
}

fn posix(Recipe { before, beside, test, limit_seconds }: &Recipe, repeats: u32) -> String {
    let start = |launch: &Launch, limit: Option<f64>| {
        let mut words = Vec::new();
        words.extend((!launch.variables.is_empty()).then(|| "env".to_owned()));
        words.extend(launch.variables.iter().map(|(name, value)| format!("{name}={value}")));
        words.extend(
            limit.iter().flat_map(|limit| ["timeout".to_owned(), limit.ceil().to_string()]),
        );
        let command = shell::script(words.iter().chain(&launch.words).map(String::as_str));
        match &launch.dir {
            Some(dir) => format!("(cd {} && {command})", shell::script([&*dir.to_string_lossy()])),
            None => command,
        }
    };
    let attempt = before.iter().map(|it| start(it, None)).chain([start(test, *limit_seconds)]);
    let attempt = Vec::from_iter(attempt).join("; ");
    if repeats == 1 {
        return attempt;
    }
    let keep_running =
        |it| format!("while :; do {}; done >/dev/null 2>&1 & load=\"$load $!\"; ", start(it, None));
    let load: String = beside.iter().map(keep_running).collect();
    let load =
        if load.is_empty() { load } else { format!("load=; trap 'kill $load' EXIT INT; {load}") };
    format!("({load}for _ in $(seq {repeats}); do {attempt} || exit; done)")
}

fn powershell(Recipe { before, beside, test, .. }: &Recipe, repeats: u32) -> String {
    // PowerShell takes the typographic quotes for quotes too.
    let quoted = |text: &str| {
        let doubled = |it| if "'‘’‚‛".contains(it) { vec![it, it] } else { vec![it] };
        format!("'{}'", String::from_iter(text.chars().flat_map(doubled)))
    };
    let start = |launch: &Launch| {
        let dir = launch.dir.iter();
        let dir = dir
            .map(|dir| format!("Set-Location -LiteralPath {}; ", quoted(&dir.to_string_lossy())));
        let set = |(name, value): (&String, &String)| {
            format!("Set-Item -LiteralPath {} {}; ", quoted(&format!("env:{name}")), quoted(value))
        };
        let setting: String = dir.chain(launch.variables.iter().map(set)).collect();
        format!("{setting}& {}", Vec::from_iter(launch.words.iter().map(|it| quoted(it))).join(" "))
    };
    let attempt = Vec::from_iter(before.iter().chain([test]).map(start)).join("; ");
    if repeats == 1 {
        return attempt;
    }
    let attempts =
        format!("foreach ($i in 1..{repeats}) {{ {attempt}; if ($LASTEXITCODE) {{ break }} }}");
    let keep_running = |it| format!("Start-Job {{ while ($true) {{ {} | Out-Null }} }}", start(it));
    match Vec::from_iter(beside.iter().map(keep_running)).join("; ").as_str() {
        "" => attempts,
        load => format!(
            "$load = @({load}); try {{ {attempts} }} finally {{ $load | Remove-Job -Force }}"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_s_name_stays_text_in_both_shells() {
        let test = Launch {
            dir: Some("my dir".into()),
            variables: [("A".to_owned(), "$b".to_owned())].into(),
            words: vec!["tests".into(), "it's <int>; rm".into()],
        };
        let recipe = Recipe { before: Vec::new(), beside: Vec::new(), test, limit_seconds: None };
        assert_eq!(posix(&recipe, 1), r#"(cd 'my dir' && env 'A=$b' tests "it's <int>; rm")"#);
        assert_eq!(
            powershell(&recipe, 1),
            "Set-Location -LiteralPath 'my dir'; Set-Item -LiteralPath 'env:A' '$b'; & 'tests' 'it''s <int>; rm'"
        );
    }
}
