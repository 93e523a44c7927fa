//! Finds the tests of a C++ file.
//!
//! Macros make most test files invalid to a parser, so only the tree's tokens are relied on. They
//! tell code from comments and strings, however a macro is spread over lines.

use std::{collections::HashMap, ops::Range};

use regex::regex;
use tree_sitter::{Parser, Tree};
use unskip_model::{Kind, Target, TestName};

use crate::{
    File, Problem,
    marks::source::{Said, Source},
    python::descendants,
    text,
};

const MAX_BYTES: usize = 4 << 20;
const MAX_NESTING: usize = 64;
/// The condition of code that is never compiled.
const NEVER: &str = "0";

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn is_marked(&self) -> bool {
        self.text.starts_with(TestName::DISABLED)
    }
}

#[derive(Clone)]
pub(super) struct Test<'a> {
    /// `TEST_F`, for example.
    pub maker: Token<'a>,
    /// Each name is in its `#define`, if it is written as `MAYBE_Name`.
    pub suite: Token<'a>,
    pub case: Token<'a>,
    /// Of the `#if`s around it.
    conditions: Vec<String>,
    bytes: Range<usize>,
}

impl<'a> Test<'a> {
    pub fn name(&self) -> TestName {
        let [suite, case] = [self.suite.text, self.case.text];
        match (self.is_instantiation(), self.maker.text.contains("TYPED")) {
            (false, _) => format!("{suite}.{case}").into(),
            (true, false) => format!("{suite}/{case}.*").into(),
            (true, true) => format!("{suite}/{case}/*").into(),
        }
    }

    /// It stands for all the instances under one prefix. Then `suite` is that, and `case` the suite.
    pub fn is_instantiation(&self) -> bool {
        self.maker.text.contains("INSTANTIATE_")
    }

    /// Each test that it can be, where a macro gives one of its names.
    fn expanded(
        self,
        names: Option<&[Definition<'a>]>,
        with: fn(Self, Token<'a>) -> Self,
    ) -> Vec<Self> {
        let Some(definitions) = names else { return vec![self] };
        let is_possible = |definition: &&Definition<'a>| {
            let mut opposites = definition.conditions.iter().filter_map(|it| negated(it));
            !opposites.any(|it| self.conditions.contains(&it))
        };
        let defined = |definition: &Definition<'a>| {
            let further = definition.conditions.iter().filter(|it| !self.conditions.contains(it));
            let conditions = self.conditions.iter().chain(further).cloned().collect();
            with(
                Self { conditions, bytes: definition.bytes.clone(), ..self.clone() },
                definition.value,
            )
        };
        definitions.iter().filter(is_possible).map(defined).collect()
    }

    pub fn is_off(&self) -> bool {
        self.suite.is_marked() || self.case.is_marked()
    }

    fn stem(&self) -> [&'a str; 2] {
        [self.suite, self.case].map(|it| it.text.trim_start_matches(TestName::DISABLED))
    }
}

pub(super) struct Tests<'a> {
    pub source: Source<'a>,
    /// Outside comments and directives.
    pub tokens: Vec<Token<'a>>,
    pub all: Vec<Test<'a>>,
    /// The positions of each test's forms, on or off.
    forms: HashMap<[&'a str; 2], Vec<usize>>,
}

/// What the preprocessor has met so far.
#[derive(Default)]
struct Directives<'a> {
    /// For each open `#if`, the conditions of the branch that is being read.
    open: Vec<Vec<String>>,
    names: HashMap<&'a str, Vec<Definition<'a>>>,
}

/// A `#define` of one name as another.
struct Definition<'a> {
    value: Token<'a>,
    conditions: Vec<String>,
    bytes: Range<usize>,
}

pub(super) fn parse(file: &File, text: &str) -> Result<Tree, Problem> {
    if text.len() > MAX_BYTES {
        return Err(file.problem(1, format!("larger than {} MiB", MAX_BYTES >> 20)));
    }
    let text = file.with_plain_line_ends(text)?;
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar fits the library");
    Ok(parser.parse(text, None).expect("a parser with a language gives a tree"))
}

impl<'a> Tests<'a> {
    pub fn read(file: &File, text: &'a str, tree: &'a Tree) -> Result<Self, Problem> {
        let source = Source::new(text, tree.root_node());
        let mut tests = Self { source, tokens: Vec::new(), all: Vec::new(), forms: HashMap::new() };
        let (mut directives, mut read_up_to) = (Directives::default(), 0);
        for leaf in descendants(tree.root_node()).filter(|it| it.child_count() == 0) {
            let (start, word) = (leaf.start_byte(), text.get(leaf.byte_range()).unwrap_or(""));
            let is_text = leaf.kind() == "comment" || leaf.kind().ends_with("_content");
            if start < read_up_to || is_text || word.trim().is_empty() {
                continue;
            }
            if word.starts_with('#') && tests.source.lines.before(start).trim().is_empty() {
                read_up_to = directives.read(text, start);
                if directives.open.len() > MAX_NESTING {
                    let cause = format!("`#if` is nested more than {MAX_NESTING} deep");
                    return Err(file.problem(tests.source.lines.number_at(start), cause));
                }
                continue;
            }
            tests.tokens.push(Token { text: word, start });
            tests.take_test(&directives);
        }
        tests.all.retain(|test| test.conditions.iter().all(|it| it != NEVER));
        for (at, test) in tests.all.iter().enumerate() {
            tests.forms.entry(test.stem()).or_default().push(at);
        }
        Ok(tests)
    }

    /// Projects wrap GoogleTest's macros in their own, such as `GPU_TEST_P`.
    fn take_test(&mut self, directives: &Directives<'a>) {
        let [.., maker, open, suite, comma, case, close] = self.tokens[..] else { return };
        let is_name = |token: Token| regex!(r"^\w+$").is_match(token.text);
        let is_made = || match close.text {
            ")" => regex!(r"^(?:[A-Z0-9]+_)*TEST(?:_[FP])?$").is_match(maker.text),
            // The tests of a suite that is off are entries themselves.
            "," => {
                regex!(r"INSTANTIATE_(?:TYPED_)?TEST_(?:SUITE|CASE)_P$").is_match(maker.text)
                    && !case.is_marked()
            }
            _ => false,
        };
        let is_test = [open.text, comma.text] == ["(", ","]
            && is_made()
            && maker.text != "FRIEND_TEST"
            && is_name(suite)
            && is_name(case);
        if !is_test {
            return;
        }
        let bytes = maker.start..close.start + 1;
        let written = Test { maker, suite, case, conditions: directives.conditions(), bytes };
        let [suites, cases] =
            [suite, case].map(|it| directives.names.get(it.text).map(Vec::as_slice));
        let suites = suites.filter(|all| all.iter().any(|it| it.value.is_marked()));
        for test in written.expanded(suites, |test, suite| Test { suite, ..test }) {
            self.all.extend(test.expanded(cases, |test, case| Test { case, ..test }));
        }
    }

    fn forms_of(&self, test: &Test<'a>) -> &[usize] {
        self.forms.get(&test.stem()).map_or(&[], Vec::as_slice)
    }

    /// The same test in its other forms, which are on.
    pub fn namesakes<'s>(&'s self, test: &'s Test<'a>) -> impl Iterator<Item = &'s Test<'a>> {
        self.forms_of(test).iter().map(|&at| &self.all[at]).filter(|other| !other.is_off())
    }

    /// Another test that has the name which this one would get, and is compiled with it.
    pub fn twin_of<'s>(&'s self, test: &'s Test<'a>) -> Option<&'s Test<'a>> {
        let is_apart = |other: &Test| {
            let mut pairs = test.conditions.iter().zip(&other.conditions);
            pairs.any(|(own, other)| own != other)
        };
        self.namesakes(test).find(|other| !is_apart(other))
    }

    pub fn said(&self, test: &Test<'a>) -> Said {
        let operand = |it: &String| match it.contains("||") && test.conditions.len() > 1 {
            true => format!("({it})"),
            false => it.clone(),
        };
        let condition = Vec::from_iter(test.conditions.iter().map(operand)).join(" && ");
        // A build that has a test of only one form shows by that alone that the condition holds.
        let is_only_form = self.forms_of(test).len() == 1;
        let prefix = if is_only_form { Target::IF_BUILT } else { "" };
        Said {
            test: test.name(),
            kind: Kind::Disabled,
            condition: (!condition.is_empty()).then(|| format!("{prefix}{condition}")),
            is_gate: self.namesakes(test).next().is_some() && self.twin_of(test).is_none(),
            reason: None,
            bytes: self.with_directive_above(test),
        }
    }

    /// The reason for a test that has an `#if` of its own usually stands above that.
    fn with_directive_above(&self, test: &Test) -> Range<usize> {
        let lines = &self.source.lines;
        let above = lines.number_at(test.bytes.start) - 1;
        let is_own = regex!(r"^\s*#\s*(?:el)?if").is_match(lines.get(above));
        (if is_own { lines.start(above) } else { test.bytes.start })..test.bytes.end
    }
}

impl<'a> Directives<'a> {
    fn conditions(&self) -> Vec<String> {
        self.open.concat()
    }

    /// Takes in the directive that starts at an offset, and says where it ends.
    fn read(&mut self, text: &'a str, start: usize) -> usize {
        let directive = regex!(r"^#[ \t]*(\w*)((?:\\\r?\n|[^\r\n])*)").captures(&text[start..]);
        let Some((whole, [keyword, rest])) = directive.map(|it| it.extract()) else { return start };
        let end = start + whole.len();
        let code = regex!(r"//.*|/\*.*?(?:\*/|$)|\\").replace_all(rest, " ");
        let code = text::one_line(&code);
        let condition = match keyword {
            "ifdef" | "elifdef" => format!("defined({code})"),
            "ifndef" | "elifndef" => format!("!defined({code})"),
            _ if code == "false" => NEVER.to_owned(),
            _ => regex!(r"defined ?(?:\( ?(\w+) ?\)|\b(\w+))")
                .replace_all(&code, "defined($1$2)")
                .into(),
        };
        match keyword {
            "if" | "ifdef" | "ifndef" => self.open.push(vec![condition]),
            "endif" => _ = self.open.pop(),
            "define" => self.define(&code, rest, start..end),
            _ if keyword.starts_with("el") => {
                let Some(branch) = self.open.last_mut() else { return end };
                let otherwise = branch.pop().and_then(|it| negated(&it));
                branch
                    .extend(otherwise.into_iter().chain((keyword != "else").then_some(condition)));
            }
            _ => {}
        }
        end
    }

    fn define(&mut self, code: &str, rest: &'a str, bytes: Range<usize>) {
        // A header's guard is no condition.
        if let Some(branch) = self.open.last_mut()
            && *branch == [format!("!defined({code})")]
        {
            branch.clear();
        }
        let pair = regex!(r"^\s+(\w+)(?:\s|\\)+(\w+)\s*(?:/[/*]|$)").captures(rest);
        let Some((name, value)) = pair.and_then(|it| it.get(1).zip(it.get(2))) else { return };
        let value = Token { text: value.as_str(), start: bytes.end - rest.len() + value.start() };
        let definition = Definition { value, conditions: self.conditions(), bytes };
        self.names.entry(name.as_str()).or_default().push(definition);
    }
}

/// Nothing, if that always holds.
fn negated(condition: &str) -> Option<String> {
    let is_single = regex!(r"^!?\w+(?:\(\w+\))?$").is_match(condition);
    Some(match condition.strip_prefix('!') {
        _ if condition == NEVER => return None,
        Some(plain) if is_single => plain.to_owned(),
        _ if is_single => format!("!{condition}"),
        _ => format!("!({condition})"),
    })
}
