//! Small catalogs from text, and a reader of them that shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde_yaml::Value;
use unskip_catalog::references::Linker;
use unskip_catalog::{CatalogSettings, Lists};
use unskip_catalog::{
    Dialect, Dialects, Edit, EditAction, EditError, Edited, Evaluation, File, Finding, Fixed,
    Policy, Safety,
};
use unskip_model::CatalogId;

pub const FOLDER: &str = "catch/config/configs";
pub const DEFINITIONS: &str = "---\ndefinitions:\n  level_2: &level_2\n    level: [2]\n";

static DIALECTS: LazyLock<Dialects> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Preset {
        #[serde(default)]
        lists: Vec<CatalogSettings>,
    }

    let presets = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/presets")).unwrap();
    Dialects::with(presets.map(|file| {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let mut preset: Value = serde_yaml::from_str(&text).unwrap();
        preset.apply_merge().unwrap();
        checked(&serde_yaml::from_value::<Preset>(preset).unwrap().lists)
    }))
});

fn checked(settings: &[CatalogSettings]) -> Arc<Lists> {
    settings.iter().for_each(|it| it.check().unwrap());
    Arc::new(Lists::new(settings))
}

/// One file, and the dialects that read it.
pub struct List {
    dialects: Dialects,
    pub file: File,
}

impl List {
    /// `settings` is the section `catalogs`.
    pub fn described(settings: &str, path: &str, text: &str) -> Self {
        let settings: Vec<CatalogSettings> = serde_yaml::from_str(settings).unwrap();
        Self { dialects: Dialects::with([checked(&settings)]), file: File::new(path, text) }
    }

    pub fn known(path: &str, text: &str) -> Self {
        Self { dialects: DIALECTS.clone(), file: File::new(path, text) }
    }

    pub fn catalog(&self) -> Evaluation {
        self.dialects.evaluate([&self.file])
    }

    /// Each entry as `test @ target # reason`.
    #[track_caller]
    pub fn said(&self) -> Vec<String> {
        let catalog = self.catalog();
        assert_eq!(catalog.problems().next(), None);
        let said =
            catalog.entries().map(|it| format!("{} @ {} # {}", it.test, it.target, it.reason));
        said.map(|it| it.trim_end_matches([' ', '#']).replace('\n', " | ")).collect()
    }

    pub fn faults(&self) -> Vec<&'static str> {
        let findings = self.dialects.lint([&self.file], &Policy::default(), &linker());
        findings.iter().map(|it| it.rule).filter(|rule| *rule != "no-ticket").collect()
    }

    pub fn try_edit(
        &self,
        test: &str,
        target: &str,
        action: EditAction,
    ) -> Result<Self, EditError> {
        let edit = Edit { test: test.into(), target: target.into(), action };
        let mut edited = self.dialects.edit([&self.file], &[edit], &Policy::default())?;
        let file = edited.files.pop().unwrap_or_else(|| self.file.clone());
        Ok(Self { dialects: self.dialects.clone(), file })
    }

    /// It has to give the same with CRLF, a byte order mark and no last line end.
    #[track_caller]
    pub fn edited(&self, test: &str, target: &str, action: EditAction) -> Self {
        let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        let edit = |list: &Self| match list.try_edit(test, target, action.clone()) {
            Ok(edited) => edited,
            Err(error) => panic!("{action:?} {test} on {target}: {error}\n{}", list.text()),
        };
        let file = File::new(self.file.path(), saved(self.text()));
        let (plain, odd) = (edit(self), edit(&Self { dialects: self.dialects.clone(), file }));
        if self.text().trim_end().contains('\n') {
            assert_eq!(odd.text().trim_end(), saved(plain.text()));
        }
        plain
    }

    pub fn text(&self) -> &str {
        text(&self.file)
    }
}

pub fn set_reason(reason: &str) -> EditAction {
    EditAction::SetReason { reason: reason.into() }
}

pub fn add_ticket(ticket: &str) -> EditAction {
    EditAction::AddTicket { ticket: ticket.into() }
}

pub fn catalog_of(path: &str) -> Option<CatalogId> {
    DIALECTS.catalog_of(path)
}

pub fn dialect_at(path: &str) -> Option<&'static dyn Dialect> {
    DIALECTS.at(path)
}

pub fn evaluate<'a>(files: impl IntoIterator<Item = &'a File>) -> Evaluation {
    DIALECTS.evaluate(files)
}

pub fn lint<'a>(
    files: impl IntoIterator<Item = &'a File>,
    policy: &Policy,
    linker: &Linker,
) -> Vec<Finding> {
    DIALECTS.lint(files, policy, linker)
}

pub fn fix(files: &[File], findings: &[Finding], up_to: Safety) -> Fixed {
    DIALECTS.fix(files, findings, up_to)
}

/// The definitions, and the group `g` with exactly this text.
pub fn files(text: impl Into<Vec<u8>>) -> Vec<File> {
    vec![File::new(format!("{FOLDER}/definitions.yaml"), DEFINITIONS), group("g", text)]
}

pub fn group(name: &str, text: impl Into<Vec<u8>>) -> File {
    File::new(format!("{FOLDER}/unit/{name}.yaml"), text)
}

/// Cases written at the margin, as the text of the group `g`.
pub fn in_group(cases: &str) -> String {
    let lines = cases.trim_start_matches('\n').trim_end().lines().map(|line| format!("  {line}\n"));
    std::iter::once("g:\n".to_owned()).chain(lines).collect()
}

pub fn policy() -> Policy {
    Policy { reason_projects: vec!["GPU".into(), "SWDEV".into()] }
}

pub fn linker() -> Linker {
    Linker { projects: vec!["GPU".into()], ..Linker::default() }
}

pub fn disable(reason: &str) -> EditAction {
    EditAction::Disable { reason: reason.into() }
}

pub fn edit(files: &[File], edits: &[(&str, &str, EditAction)]) -> Result<Edited, EditError> {
    let edits: Vec<Edit> = (edits.iter().cloned())
        .map(|(test, target, action)| Edit { test: test.into(), target: target.into(), action })
        .collect();
    DIALECTS.edit(files, &edits, &policy())
}

pub fn text(file: &File) -> &str {
    str::from_utf8(file.bytes()).unwrap()
}

/// (test, key, label)
pub type Listed = BTreeSet<(String, String, String)>;

pub fn listing(test: &str, key: &str, label: &str) -> (String, String, String) {
    (test.into(), key.into(), label.into())
}

/// The cases of a group as upstream loads them.
pub fn load(definitions: &File, group: &File) -> BTreeMap<String, Value> {
    /// Unlike `Value`, a `BTreeMap` lets the last of duplicate keys win.
    type Case = Option<BTreeMap<String, Value>>;
    #[derive(Deserialize)]
    struct Document {
        the_group: BTreeMap<String, Case>,
    }

    let name = group.path().rsplit('/').next().unwrap().trim_end_matches(".yaml");
    let own = format!("\n{}", text(group).trim_start_matches(['\u{feff}', '-']));
    let own = own.replacen(&format!("\n{name}:"), "\nthe_group:", 1);
    let document: Document = serde_yaml::from_str(&[text(definitions), &own].concat()).unwrap();
    let merged = |(test, case): (String, Case)| {
        let mut case = serde_yaml::to_value(case.unwrap_or_default()).unwrap();
        case.apply_merge().unwrap();
        (test, case)
    };
    document.the_group.into_iter().map(merged).collect()
}

pub fn listed(definitions: &File, group: &File) -> Listed {
    let mut listed = Listed::new();
    for (test, case) in load(definitions, group) {
        for key in ["disabled", "unsupported"] {
            let labels = case[key].as_sequence().or(case[key]["targets"].as_sequence());
            let labels = labels.into_iter().flatten().map(|label| label.as_str().unwrap());
            listed.extend(labels.map(|label| listing(&test, key, label)));
        }
    }
    listed
}
