//! Takes `DISABLED_` out of a name, and out of whatever else in the file has to agree with it.

use std::collections::BTreeSet;

use unskip_model::{TestName, wording};

use super::read::{Test, Tests, Token, parse};
use crate::{
    Edit, EditAction, EditError, File, Rewrite,
    edit::inexpressible,
    text::{self, Splice},
};

/// Where several files have a test of one name and target, the edit is made in all of them.
pub(super) fn rewrite(files: &[&File], edits: &[Edit]) -> Result<Rewrite, EditError> {
    let mut rewrite = Rewrite::default();
    for &file in files {
        let part = super::part(file);
        let is_own = |edit: &&Edit| {
            part.entries.iter().any(|it| (&it.test, &it.target) == (&edit.test, &edit.target))
        };
        let own: Vec<_> = edits.iter().filter(is_own).collect();
        if own.is_empty() {
            continue;
        }
        let tree = parse(file, file.text()?)?;
        let tests = Tests::read(file, file.text()?, &tree)?;
        let editor = Editor { file, tests: &tests, edits: &own };
        let mut splices = Vec::new();
        for (test, edit) in tests.all.iter().filter_map(|it| Some((it, editor.edit_of(it)?))) {
            for splice in editor.carry_out(test, &edit.action, &mut rewrite.notes)? {
                splices.extend((!splices.contains(&splice)).then_some(splice));
            }
        }
        rewrite.files.extend((!splices.is_empty()).then(|| file.spliced(splices)).transpose()?);
    }
    rewrite.notes.dedup();
    Ok(rewrite)
}

struct Editor<'a> {
    file: &'a File,
    tests: &'a Tests<'a>,
    edits: &'a [&'a Edit],
}

impl Editor<'_> {
    fn edit_of(&self, test: &Test) -> Option<&Edit> {
        let name = test.name();
        let mut named = self.edits.iter().copied().filter(|edit| edit.test == name);
        named.find(|edit| edit.target == self.tests.said(test).target())
    }

    fn carry_out(
        &self,
        test: &Test,
        action: &EditAction,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Splice>, EditError> {
        let (source, said) = (&self.tests.source, self.tests.said(test));
        let Some(words) = action.text() else {
            let (old, new) = (&said.test, said.test.replace(TestName::DISABLED, ""));
            notes.push(format!("{old} becomes {new}. Correct any filter that has the old name."));
            notes.extend(source.note_on_comment(self.file, &said));
            return self.enable(test);
        };
        let mut splices = vec![source.comment_above(said.bytes.start, "//", words)];
        if matches!(action, EditAction::SetReason { .. }) {
            splices.extend(source.delete_comments_above(said.bytes.start));
        } else if text::has_word(&source.text[source.span(&said.bytes)], words)
            || (source.comments_above(said.bytes.start).into_iter())
                .any(|comment| text::has_word(&source.text[comment], words))
        {
            splices.clear();
        }
        Ok(splices)
    }

    fn enable(&self, test: &Test) -> Result<Vec<Splice>, EditError> {
        if let Some(twin) = self.tests.twin_of(test) {
            let (path, twin) = (self.file.path(), twin.name());
            return inexpressible(format!("{path} already has {twin}; rename one of them by hand"));
        }
        let mut splices = Vec::new();
        if test.case.is_marked() {
            splices.extend(self.mentions(test).into_iter().chain([test.case]).map(unmark));
        }
        if test.suite.is_marked() {
            splices.extend(self.free_from_suite(test)?);
        }
        Ok(splices)
    }

    /// Where the test is registered, or made a friend of a class.
    fn mentions<'s>(&'s self, test: &Test) -> Vec<Token<'s>> {
        let (tokens, mut found) = (&self.tests.tokens, Vec::new());
        for (at, [maker, _, suite]) in tokens.array_windows().enumerate() {
            let names_tests = maker.text.starts_with("REGISTER_") || maker.text.contains("FRIEND_");
            if names_tests && suite.text == test.suite.text {
                let arguments = tokens[at..].iter().take_while(|it| it.text != ")");
                found.extend(arguments.filter(|it| it.text == test.case.text));
            }
        }
        found
    }

    /// A suite's name is that of its fixture's class, which its other tests use too.
    fn free_from_suite(&self, test: &Test) -> Result<Vec<Splice>, EditError> {
        // A prefix names no class, and a macro has its plain value in other builds already.
        let is_defined = test.suite.start < test.maker.start;
        if test.is_instantiation() || (is_defined && self.tests.namesakes(test).next().is_some()) {
            return Ok(vec![unmark(test.suite)]);
        }
        let Tests { source, tokens, all, .. } = self.tests;
        let (marked, path) = (test.suite.text, self.file.path());
        let plain = marked.trim_start_matches(TestName::DISABLED);
        let has = |words: &[&str]| {
            tokens.windows(words.len()).any(|it| it.iter().map(|it| &it.text).eq(words))
        };
        let is_typed = test.maker.text.contains("TYPED");
        let stands_alone = !is_typed && !test.maker.text.ends_with("_P");
        let has_fixture = !stands_alone || test.maker.text.ends_with("_F");
        let is_same_class = has(&["using", marked, "=", plain, ";"])
            || has(&["using", plain, "=", marked, ";"])
            || has(&["typedef", plain, marked, ";"])
            || has(&["class", marked, ":", "public", plain, "{", "}"]);
        let is_mixed =
            all.iter().any(|it| it.suite.text == plain && it.maker.text != test.maker.text);
        if !is_mixed && (!has_fixture || (is_same_class && stands_alone)) {
            return Ok(vec![unmark(test.suite)]);
        }
        if has(&[plain]) {
            return inexpressible(format!("{path} already uses the name {plain}; edit it by hand"));
        } else if !["class", "struct", "using"].iter().any(|word| has(&[word, marked])) {
            return inexpressible(format!("{marked} is not declared in {path}; rename it by hand"));
        }
        let stays_off = |it: &&Test| !self.edit_of(it).is_some_and(|edit| edit.action.enables());
        let others = all.iter().filter(|it| it.suite.text == marked).filter(stays_off);
        let others: BTreeSet<_> = others.map(Test::name).collect();
        if others.is_empty() {
            return Ok(tokens.iter().copied().filter(|it| it.text == marked).map(unmark).collect());
        }
        let first = all.iter().find(|it| it.suite.text == marked).unwrap_or(test);
        let said = self.tests.said(first);
        if !stands_alone || said.condition.is_some() {
            let others = wording::list(others);
            return inexpressible(format!("{marked} is off as a whole; name {others} too"));
        }
        // A second name for the class lets this test leave the suite. It goes above the reason.
        let top =
            source.comments_above(said.bytes.start).first().map_or(said.bytes.start, |it| it.start);
        let alias = format!("using {plain} = {marked};{}", text::line_end(source.text));
        Ok(vec![Splice::insert(top - source.lines.before(top).len(), alias), unmark(test.suite)])
    }
}

fn unmark(token: Token) -> Splice {
    let prefix = token.text.len() - token.text.trim_start_matches(TestName::DISABLED).len();
    Splice::delete(token.start..token.start + prefix)
}
