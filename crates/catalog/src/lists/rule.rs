//! One description of a list, ready for use, and what it makes of one file.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use regex::Regex;
use unskip_model::{CatalogId, Entry, Kind, Matching, Target};

use super::settings::{self, CatalogSettings, ListMatching};
use super::template::{Template, Words, alternatives};
use crate::page::Page;
use crate::{EVERYWHERE, File, node_id, text};

pub(super) struct Rule {
    pub settings: CatalogSettings,
    /// It is from the project's settings, and from no preset.
    pub is_own: bool,
    pub files: Vec<Template>,
    pub name: Template,
    /// Its parts between slashes.
    target: Vec<Template>,
    test: Template,
    group: Option<Template>,
    mentions: Option<Template>,
    /// The steps of each key.
    pub keys: Vec<Vec<Template>>,
    pattern: OnceLock<Option<Regex>>,
    values: OnceLock<BTreeMap<String, Regex>>,
}

/// A rule, for a file that it describes.
pub(super) struct Fit<'a> {
    pub rule: &'a Rule,
    /// Those that the file's path gives.
    pub words: Words,
    /// The file that `only_if` names.
    pub gate: Option<&'a File>,
    /// Whether that names each thing, for which hundreds of entries may ask.
    mentioned: RefCell<HashMap<String, bool>>,
    /// Absent where each name's spelling decides.
    matching: Option<Matching>,
}

impl Rule {
    pub fn new(settings: &CatalogSettings) -> Self {
        let globs = settings.files.all().iter().flat_map(|glob| alternatives(glob));
        let files: Vec<_> = globs.map(|glob| Template::glob(&glob)).collect();
        let start =
            files.first().map_or("", Template::start).trim_end_matches(['/', '_', '-', '.']);
        let name =
            settings.name.as_deref().unwrap_or(if start.is_empty() { "lists" } else { start });
        let target = settings.target.as_deref().unwrap_or("{target}");
        let steps = |key: &String| {
            let steps = key.split('.').filter(|step| !step.is_empty());
            steps.map(|step| Template::text(if step == "*" { "{_}" } else { step })).collect()
        };
        Self {
            name: Template::text(name),
            target: target.split('/').map(Template::text).collect(),
            test: Template::text(settings.test.as_deref().unwrap_or("{test}")),
            group: settings.group.as_deref().map(Template::text),
            mentions: settings.only_if.as_ref().map(|it| Template::text(&it.mentions)),
            keys: settings::all(&settings.key).iter().map(steps).collect(),
            pattern: OnceLock::new(),
            values: OnceLock::new(),
            settings: settings.clone(),
            is_own: false,
            files,
        }
    }

    pub fn kind(&self) -> Kind {
        self.settings.kind.unwrap_or(Kind::Disabled)
    }

    pub fn gate_path(&self) -> Option<&str> {
        self.settings.only_if.as_ref().map(|it| it.file.trim_start_matches("./"))
    }

    pub fn pattern(&self) -> Option<&Regex> {
        let compile = || settings::whole(self.settings.pattern.as_ref()?).ok();
        self.pattern.get_or_init(compile).as_ref()
    }

    /// What a path says, if it is of one of its files.
    pub fn words_of(&self, path: &str) -> Option<Words> {
        let own = self.files.iter().find_map(|glob| glob.read(path))?;
        let mut parts = path.rsplit('/');
        let (name, folder) = (parts.next()?, parts.next().unwrap_or_default());
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let usual = [("name", name), ("stem", stem), ("folder", folder)];
        Some(usual.into_iter().map(|(word, it)| (word.into(), it.into())).chain(own).collect())
    }

    pub fn catalog_of(&self, path: &str) -> Option<CatalogId> {
        self.name.filled(&self.words_of(path)?).map(CatalogId::from)
    }

    pub fn fit<'a>(&'a self, file: &File, others: &[&'a File]) -> Option<Fit<'a>> {
        let words = self.words_of(file.path())?;
        let gate = others.iter().copied().find(|it| Some(it.path()) == self.gate_path());
        let matching = self.settings.matching.map(|matching| match matching {
            ListMatching::Exact => Matching::Exact,
            ListMatching::Case => Matching::Case,
            ListMatching::Glob => Matching::Glob,
            ListMatching::Regex => Matching::Regex,
            ListMatching::Script if builds_gtest_filter(file) => Matching::Glob,
            ListMatching::Script | ListMatching::Substring => Matching::Substring,
            ListMatching::Pytest => Matching::Pytest,
            ListMatching::PytestExact => Matching::PytestExact,
            ListMatching::Keyword => Matching::Keyword,
            ListMatching::Path => Matching::Path,
            ListMatching::Parameter => Matching::Parameter,
        });
        Some(Fit { rule: self, words, gate, mentioned: RefCell::default(), matching })
    }

    pub fn target_words(&self) -> impl Iterator<Item = &str> {
        self.target.iter().flat_map(Template::words)
    }

    /// Several words in one value are tags that hold together, in any order.
    fn target(&self, words: &Words) -> Target {
        let value_of = |word: &str| {
            let value = words.get(word)?;
            let is_all = settings::all(&self.settings.everywhere).contains(value);
            Some(if is_all { EVERYWHERE } else { value.as_str() })
        };
        let in_order = |part: String| part.split_whitespace().sorted_unstable().join(" ");
        let parts = self.target.iter().filter_map(|part| part.fill(value_of)).map(in_order);
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        if parts.iter().all(|part| part == EVERYWHERE) {
            EVERYWHERE.into()
        } else {
            parts.join("/").into()
        }
    }

    /// Why no run has the target that these words make.
    pub fn unknown_value(&self, words: &Words) -> Option<String> {
        let written = self.settings.values.as_ref()?;
        let compile =
            |(word, it): (&String, &String)| Some((word.clone(), settings::whole(it).ok()?));
        let known = self.values.get_or_init(|| written.iter().filter_map(compile).collect());
        known.iter().find_map(|(word, expression)| {
            let value = words.get(word).filter(|value| !expression.is_match(value))?;
            Some(format!("No run has the {word} `{value}`: it has to match `{}`.", written[word]))
        })
    }
}

/// As a whole name, so that `test_a` is not found in `test_a.py`.
fn mentions(file: &File, name: &str) -> bool {
    let goes_on = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    let mut found = memchr::memmem::find_iter(file.bytes(), name);
    found.any(|at| !file.bytes().get(at + name.len()).is_some_and(goes_on))
}

fn builds_gtest_filter(script: &File) -> bool {
    script.text().is_ok_and(|text| {
        !text.contains("--exclude-regex") && text.to_ascii_lowercase().contains("gtest_filter")
    })
}

impl Fit<'_> {
    pub fn matching(&self, test: &str) -> Matching {
        let (path, _) = node_id::split(test);
        self.matching.unwrap_or(match test {
            _ if path.contains(['*', '?']) => Matching::Glob,
            _ if path.contains(".py::") || path.ends_with(".py") => Matching::Pytest,
            _ => Matching::Exact,
        })
    }

    /// The entry that these words make at a place in a file, with no reason yet.
    pub fn entry(&self, file: &File, page: &Page, place: &Range<usize>, words: &Words) -> Entry {
        let rule = self.rule;
        let test = rule.test.filled(words).unwrap_or_else(|| words["test"].clone());
        Entry {
            matching: self.matching(&test),
            kind: rule.kind(),
            group: rule.group.as_ref().and_then(|group| group.filled(words)),
            inert: rule.unknown_value(words).or_else(|| self.unmentioned(words)),
            passes_while_off: rule.settings.passes_while_off == Some(true),
            source: page.excerpt(place),
            ..file.entry(test.into(), rule.target(words), page.line_at(place.start))
        }
    }

    fn unmentioned(&self, words: &Words) -> Option<String> {
        let (gate, name) = (self.gate?, self.rule.mentions.as_ref()?.filled(words)?);
        let mut mentioned = self.mentioned.borrow_mut();
        let is_named = *mentioned.entry(name.clone()).or_insert_with(|| mentions(gate, &name));
        let file = text::file_name(gate.path());
        (!is_named).then(|| format!("{file} does not name {name}, so no job applies this entry."))
    }

    /// The ways to make an entry for this test and target here, as the words that each takes.
    pub fn words_for(&self, test: &str, target: &Target) -> Vec<Words> {
        let rule = self.rule;
        let Some(named) = rule.test.read(test) else { return Vec::new() };
        let everywhere = settings::all(&rule.settings.everywhere).first();
        let everywhere = everywhere.map_or(EVERYWHERE, String::as_str);
        let parts: Vec<_> =
            target.split('/').map(|it| if it == EVERYWHERE { everywhere } else { it }).collect();
        // A target that is everywhere is best left unsaid.
        let mut ways = Vec::from_iter((*target == EVERYWHERE).then(Words::new));
        ways.extend(assignments(&rule.target, &parts));
        for words in &mut ways {
            words.extend(named.clone().into_iter().chain(self.words.clone()));
        }
        ways.retain(|words| rule.target(words) == *target && rule.unknown_value(words).is_none());
        ways
    }
}

/// Each way to read the parts with some of the templates, in order.
fn assignments(templates: &[Template], parts: &[&str]) -> Vec<Words> {
    let Some((part, later)) = parts.split_first() else { return vec![Words::new()] };
    let mut ways = Vec::new();
    for (at, template) in templates.iter().enumerate() {
        let Some(words) = template.read(part) else { continue };
        let rests = assignments(&templates[at + 1..], later).into_iter();
        ways.extend(rests.map(|rest| rest.into_iter().chain(words.clone()).collect()));
    }
    ways
}
