//! XML reports. This module finds elements and damage; a module per format gives them meaning.

mod catch2;
mod dashboard;
mod junit;
mod tokens;

use std::borrow::Cow;

use self::tokens::{Tag, Token};
use crate::{Error, Format, limits, sink::Sink, text::Text};

trait Schema: Default {
    /// The element that holds one test. It never nests, which lets a reader find its feet again.
    const CASE: &str;

    fn open(&mut self, tag: &Tag, parent: &str, sink: &mut Sink);
    /// A piece of the text directly inside `element`.
    fn text(&mut self, text: &str, element: &str);
    fn close(&mut self, element: &str, sink: &mut Sink);
    /// Something here could not be read, and it may have been a failure.
    fn damage(&mut self);
    /// The file ends inside an element.
    fn cut_off(&mut self, sink: &mut Sink);
}

pub(crate) fn read(format: Format, text: &mut Text, sink: &mut Sink) -> Result<(), Error> {
    match format {
        Format::Catch2Xml => Walker::<catch2::Catch2>::default().walk(text, sink),
        Format::CtestXml => Walker::<dashboard::Dashboard>::default().walk(text, sink),
        _ => Walker::<junit::Junit>::default().walk(text, sink),
    }
}

#[derive(Default)]
struct Walker<S> {
    schema: S,
    open: Vec<Cow<'static, str>>,
}

impl<S: Schema> Walker<S> {
    fn walk(mut self, text: &mut Text, sink: &mut Sink) -> Result<(), Error> {
        let mut ends_in_damage = false;
        while tokens::next(text, &mut |token| {
            ends_in_damage = matches!(token, Token::Damage);
            self.token(token, sink);
        }) {
            if self.open.len() > limits::DEPTH {
                return Err(Error::TooDeep);
            }
        }
        if ends_in_damage || !self.open.is_empty() {
            self.schema.cut_off(sink);
            sink.breaks_off("the XML");
        }
        Ok(())
    }

    fn token(&mut self, token: Token, sink: &mut Sink) {
        match token {
            Token::Open { tag, is_empty } => {
                if tag.name == S::CASE && self.is_open(S::CASE) {
                    self.close(S::CASE, true, sink);
                }
                self.schema.open(&tag, self.open.last().map_or("", Cow::as_ref), sink);
                if tag.is_damaged {
                    self.damage(sink);
                }
                if is_empty {
                    self.schema.close(tag.name, sink);
                } else if tag.name == S::CASE {
                    self.open.push(S::CASE.into());
                } else {
                    self.open.push(tag.name.to_owned().into());
                }
            }
            Token::Close(name) => self.close(name, false, sink),
            Token::Text(text) => {
                let element = self.open.last().map_or("", Cow::as_ref);
                self.schema.text(text, element);
                // What is left of a tag that lost its `<`.
                let holds_no_text =
                    element == S::CASE || element.is_empty() || element.starts_with("testsuite");
                let is_markup = || ["/>", "\">", "!--"].iter().any(|sign| text.contains(sign));
                if holds_no_text && !text.trim_ascii().is_empty() && is_markup() {
                    self.damage(sink);
                }
            }
            Token::Damage => self.damage(sink),
        }
    }

    fn is_open(&self, name: &str) -> bool {
        self.open.iter().any(|element| element == name)
    }

    fn close(&mut self, name: &str, is_forced: bool, sink: &mut Sink) {
        if is_forced || self.open.last().is_none_or(|element| element != name) {
            self.damage(sink);
        }
        if let Some(depth) = self.open.iter().rposition(|element| element == name) {
            for element in self.open.drain(depth..).rev() {
                self.schema.close(&element, sink);
            }
        }
    }

    fn damage(&mut self, sink: &mut Sink) {
        self.schema.damage();
        sink.warn("some XML is damaged, and no pass is taken from the tests that it touches");
    }
}

/// Adds to a short piece of text, such as a name, that a damaged file could make endless.
fn append(field: &mut String, text: &str) {
    if field.len() <= limits::NAME_BYTES {
        field.push_str(text);
    }
}
