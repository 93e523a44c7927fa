//! JUnit XML, which has no standard: each producer names tests and marks results its own way.

mod case;
mod fold;
mod producer;
mod reruns;

use unskip_model::Outcome;

use self::{
    case::Case,
    fold::Folder,
    producer::{Producer, Suite},
    reruns::Reruns,
};
use super::{Schema, tokens::Tag};
use crate::{
    Output,
    sink::{Sink, attempt},
    text::is_damaged,
};

#[derive(Default)]
pub(super) struct Junit {
    root: Suite,
    suites: Vec<Suite>,
    case: Option<Case>,
    folder: Folder,
    reruns: Reruns,
    /// Damage since the last test, which may have been the opening tag of another.
    follows_damage: bool,
    has_begun: bool,
    /// Damage before the first test, which may have hidden who wrote the file.
    lost_heading: bool,
}

impl Schema for Junit {
    const CASE: &str = "testcase";

    fn open(&mut self, tag: &Tag, parent: &str, sink: &mut Sink) {
        if let Some(case) = &mut self.case {
            return case.open(tag, parent);
        }
        let suite = self.suites.last().unwrap_or(&self.root);
        match tag.name {
            "testsuites" | "testsuite" => {
                sink.started(&tag.get("timestamp"));
                sink.ran_on(&tag.get("hostname"));
                if tag.name == "testsuite" {
                    self.suites.push(Suite::new(tag, &self.root, self.suites.last()));
                } else {
                    self.root = Suite::root(tag);
                }
            }
            Self::CASE => {
                let case = self.case.insert(Case::new(tag, suite, sink.output()));
                if case.producer == Producer::Lit {
                    let path = sink.options.folders.restore(&case.name);
                    case.name = sink.options.suites.name(&suite.name, &path);
                }
                let is_unreadable = tag.is_damaged || case.is_damaged || is_damaged(&case.name);
                let class = tag.get("classname");
                let is_unreadable = is_unreadable || is_damaged(&class);
                self.folder.announce(&case.name, &class, is_unreadable, sink);
                if is_unreadable {
                    self.reruns.damage();
                }
                case.is_damaged |= self.lost_heading && case.producer == Producer::Other;
                self.has_begun = true;
                self.follows_damage = false;
            }
            "failure" | "error" if parent == "testsuite" && !self.follows_damage => {
                let (name, output) = (format!("{}.", suite.name), Output::of(&tag.get("message")));
                sink.push(attempt(&name, Outcome::Fail, None, &output, ""));
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, element: &str) {
        self.case.iter_mut().for_each(|case| case.text(text, element));
    }

    fn close(&mut self, element: &str, sink: &mut Sink) {
        match element {
            Self::CASE => self.deliver(true, sink),
            "testsuite" | "testsuites" => {
                self.folder.flush(sink);
                self.reruns.flush(self.suites.pop().and_then(|suite| suite.first_tries), sink);
            }
            _ => self.case.iter_mut().for_each(|case| case.close(element)),
        }
    }

    fn damage(&mut self) {
        self.case.iter_mut().for_each(|case| case.is_damaged = true);
        self.folder.damage(self.case.is_none());
        self.reruns.damage();
        self.follows_damage = true;
        self.lost_heading |= !self.has_begun;
    }

    fn cut_off(&mut self, sink: &mut Sink) {
        self.deliver(false, sink);
        self.folder.damage(true);
        self.folder.flush(sink);
        self.reruns.damage();
        self.reruns.flush(None, sink);
    }
}

impl Junit {
    fn deliver(&mut self, is_whole: bool, sink: &mut Sink) {
        let Some(case) = &mut self.case else { return };
        let (producer, was_cut_short) = (case.producer, case.was_cut_short || !is_whole);
        match (case.finish(is_whole, sink), producer) {
            (Some(last), Producer::Catch2 { writes_parents }) => {
                self.folder.push(last, writes_parents, was_cut_short)
            }
            (Some(last), Producer::Pytest) => self.reruns.push(last),
            (Some(last), _) => sink.push(last),
            (None, _) => self.folder.damage(false),
        }
        self.case = None;
        if self.suites.is_empty() {
            self.folder.flush(sink);
        }
    }
}
