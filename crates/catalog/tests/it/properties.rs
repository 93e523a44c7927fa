//! Enable and disable over generated catalogs, judged by the independent reader.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use unskip_catalog::{EditAction, File};

use crate::support::{disable, edit, files, listed, listing, load, text};

const LABELS: [&str; 6] = ["amd_linux", "amd_windows", "amd_wsl", "asan", "gfx1201", "windows"];

#[derive(Debug, Clone)]
struct Catalog {
    /// Each case's name and text. A name may come twice.
    cases: Vec<(String, String)>,
    crlf: bool,
    bom: bool,
    final_newline: bool,
}

impl Catalog {
    fn files(&self) -> Vec<File> {
        let cases: String = self.cases.iter().map(|(_, text)| text.as_str()).collect();
        let text = format!("{}---\ng:\n{cases}", if self.bom { "\u{feff}" } else { "" });
        let text = if self.final_newline { &text } else { text.trim_end() };
        files(self.with_line_ends(text))
    }

    fn with_line_ends(&self, text: &str) -> String {
        text.replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }

    /// Nothing but the named cases may change, and the way that the file is saved stays.
    fn assert_rest_is_untouched(&self, edited: &File, touched: &[&str]) {
        let mut rest = text(edited);
        assert_eq!(rest.starts_with('\u{feff}'), self.bom);
        assert_eq!(rest.ends_with('\n'), self.final_newline);
        assert_eq!(self.with_line_ends(&rest.replace("\r\n", "\n")), rest);
        for (index, (name, case)) in self.cases.iter().enumerate() {
            let is_last = self.cases[index + 1..].iter().all(|(other, _)| other != name);
            if !(is_last && touched.contains(&name.as_str())) {
                rest = rest.split_once(&self.with_line_ends(case.trim_end())).unwrap().1;
            }
        }
    }
}

fn list(labels: &[&str], style: u8, indent: &str) -> String {
    let each = |item: &dyn Fn(&str) -> String| labels.iter().map(|it| item(it)).collect::<Vec<_>>();
    match style {
        0 => format!(" [{}]", labels.join(", ")),
        1 => format!(" [ {} ]  # trailing", each(&|it| format!("'{it}'")).join(" ,")),
        2 => each(&|it| format!("\n{indent}  - \"{it}\"  # on {it}")).concat(),
        3 => each(&|it| format!("\n{indent}- {it}")).concat(),
        _ => format!(" [{}]", labels.join(&format!(",\n{indent}  "))),
    }
}

fn skip(key: &'static str) -> impl Strategy<Value = String> {
    let reason = select(
        &[
            "\"GPU-1 - größe: {x} # y\"",
            "'GPU-1 it''s'",
            "GPU-1 plain",
            ">-\n        GPU-1 folded\n        twice",
            "|\n        GPU-1 literal",
        ][..],
    );
    (subsequence(&LABELS[..], 0..=4).prop_shuffle(), 0..5u8, 0..6u8, reason).prop_map(
        move |(labels, style, form, reason)| {
            let (flat, nested) = (list(&labels, style, "    "), list(&labels, style, "      "));
            let scoped: String =
                labels.iter().map(|it| format!("    # ({it}) GPU-2 →\n")).collect();
            match form {
                0 => format!("    {key}:{flat}\n"),
                1 => format!("    # GPU-2 hangs\n{scoped}    {key}:{flat}\n"),
                2 => format!("    {key}: [nvidia_linux]\n    {key}:{flat}\n"),
                3 => format!("    {key}:\n      targets:{nested}\n      reason: {reason}\n"),
                4 => format!("    {key}:\n      reason: {reason}\n      targets:{nested}\n"),
                _ => format!("    {key}: {{targets: [{}], reason: GPU-3}}\n", labels.join(", ")),
            }
        },
    )
}

fn case() -> impl Strategy<Value = (String, String)> {
    let optional =
        |key, chance| prop::option::weighted(chance, skip(key)).prop_map(Option::unwrap_or_default);
    let keys = (optional("disabled", 0.8), optional("unsupported", 0.2))
        .prop_map(|(disabled, unsupported)| vec![disabled, unsupported, "    tags: [a]\n".into()])
        .prop_shuffle()
        .prop_map(|keys| format!("\n    <<: *level_2\n{}", keys.concat()));
    let bare = select(&[" *level_2\n", " *level_2  # alias\n", "\n", "\n    level: 2\n"][..]);
    let body = prop_oneof![3 => keys, 1 => bare.prop_map(str::to_owned)];
    (0..8u8, select(&["", "\n", "  # a section\n"][..]), body).prop_map(|(number, above, body)| {
        (format!("Unit_{number}"), format!("{above}  Unit_{number}:{body}"))
    })
}

fn catalog() -> impl Strategy<Value = Catalog> {
    (prop::collection::vec(case(), 1..7), any::<[bool; 3]>())
        .prop_map(|(cases, [crlf, bom, final_newline])| Catalog { cases, crlf, bom, final_newline })
}

fn reason() -> impl Strategy<Value = String> {
    let awkward = select(
        &[
            "\n    disabled: [linux]\n",
            "\"",
            "'",
            "\\",
            " #",
            ": ",
            "\r",
            "\t",
            "\0",
            "\u{85}",
            "\u{2028}",
            "\u{feff}",
            "*level_2",
            "(asan) ",
            "---",
            "{",
            "]",
            "日本",
        ][..],
    );
    let part = prop_oneof![awkward.prop_map(str::to_owned), any::<char>().prop_map(String::from)];
    prop::collection::vec(part, 0..6).prop_map(|parts| format!("{} GPU-77", parts.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn enabling_removes_exactly_what_was_asked(catalog in catalog(), picks in any::<[Index; 3]>()) {
        let files = catalog.files();
        let mut expected = listed(&files[0], &files[1]);
        let disabled: Vec<_> = expected.iter().filter(|it| it.1 == "disabled").cloned().collect();
        prop_assume!(!disabled.is_empty());
        let chosen = picks.map(|pick| pick.get(&disabled));
        let edits = chosen.map(|(test, _, label)| (&**test, &**label, EditAction::Enable));

        let edited = &edit(&files, &edits).unwrap().files[0];
        expected.retain(|listing| !chosen.contains(&listing));
        prop_assert_eq!(listed(&files[0], edited), expected);
        catalog.assert_rest_is_untouched(edited, &edits.map(|edit| edit.0));
    }

    #[test]
    fn disabling_adds_exactly_what_was_asked_and_enabling_takes_it_back(
        catalog in catalog(),
        pick in any::<Index>(),
        labels in subsequence(&LABELS[..], 1..3),
        reason in reason(),
    ) {
        let mut files = catalog.files();
        let test = pick.get(&catalog.cases).0.as_str();
        let before = listed(&files[0], &files[1]);
        prop_assume!(!before.iter().any(|it| it.0 == test && labels.contains(&&*it.2)));
        let edits = |action: EditAction| -> Vec<_> {
            labels.iter().map(|&label| (test, label, action.clone())).collect()
        };

        let edited = edit(&files, &edits(disable(&reason))).unwrap();
        files[1] = edited.files[0].clone();
        let mut expected = before.clone();
        expected.extend(labels.iter().map(|label| listing(test, "disabled", label)));
        prop_assert_eq!(listed(&files[0], &files[1]), expected);
        catalog.assert_rest_is_untouched(&files[1], &[test]);
        if let Some(written) = load(&files[0], &files[1])[test]["disabled"]["reason"].as_str() {
            prop_assert!(written.ends_with(reason.trim()), "{written:?}");
        }
        let mut added = edited.after.entries().filter(|it| it.test == test && labels.contains(&&*it.target));
        prop_assert!(added.all(|entry| entry.reason.contains("GPU-77")));

        let restored = &edit(&files, &edits(EditAction::Enable)).unwrap().files[0];
        prop_assert_eq!(listed(&files[0], restored), before);
    }
}
