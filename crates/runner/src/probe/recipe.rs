//! What a probe ran, in a form that can be run again without Unskip.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use unskip_model::TestName;

use crate::{
    Source, Variables, attempt::Setup, binary::linked_framework, discover::Test,
    process::Invocation, variables::is_secret,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Each runs once, first.
    pub before: Vec<Launch>,
    /// Each runs over and over meanwhile.
    pub beside: Vec<Launch>,
    pub test: Launch,
    pub limit_seconds: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub dir: Option<PathBuf>,
    /// Only those that it does not inherit.
    pub variables: BTreeMap<String, String>,
    pub words: Vec<String>,
}

impl Recipe {
    pub(super) fn of(setup: &Setup, fixtures: &[Test], load: &[Invocation]) -> Self {
        let launch = |invocation: &Invocation| {
            let (inherited, mut invocation) = (&setup.context.variables, invocation.clone());
            setup.slot.apply(&mut invocation.variables, inherited);
            Launch::of(&invocation, inherited)
        };
        let neighbours = setup.neighbours.iter().flatten().copied();
        let tests: Vec<_> = neighbours.chain([&setup.test.name]).collect();
        let fixtures = fixtures.iter().map(|fixture| &fixture.invocation);
        Self {
            before: fixtures.chain(setup.prelude.iter().copied()).map(launch).collect(),
            beside: load.iter().map(launch).collect(),
            test: launch(&setup.test.selecting(&tests)),
            limit_seconds: Some(setup.timeout().as_secs_f64()),
        }
    }

    pub(super) fn of_listing(listing: &Invocation, inherited: &Variables) -> Self {
        Self { test: Launch::of(listing, inherited), ..Self::default() }
    }

    /// For a test whose program is missing, or could not even list it.
    pub(super) fn of_unlisted(
        test: &TestName,
        program: Option<&Path>,
        source: &Source,
    ) -> Option<Self> {
        let text = |path: &Path| Some(std::path::absolute(path).ok()?.display().to_string());
        let launch = if let Source::Ctest { dir, .. } = source {
            let pattern = format!("^{}$", regex::escape(test));
            let words = ["ctest".into(), "--test-dir".into(), text(dir)?, "-R".into(), pattern];
            Launch { words: words.into(), ..Launch::default() }
        } else {
            let program = program.or(source.programs().first().map(PathBuf::as_path))?;
            let selecting = linked_framework(program).map(|it| it.selecting(test));
            Launch {
                dir: std::path::absolute(program).ok()?.parent().map(Path::to_owned),
                words: text(program).into_iter().chain(selecting.unwrap_or_default()).collect(),
                ..Launch::default()
            }
        };
        Some(Self { test: launch, ..Self::default() })
    }
}

impl Launch {
    fn of(invocation: &Invocation, inherited: &Variables) -> Self {
        let added =
            invocation.variables.iter().filter(|(name, value)| inherited.get(name) != Some(value));
        let shown = |(name, value): (&String, &String)| {
            let value = if is_secret(name, value) { unskip_secrets::REDACTED } else { value };
            (name.clone(), value.to_owned())
        };
        let words = [invocation.program.as_os_str()].into_iter();
        let words = words.chain(invocation.args.iter().map(AsRef::as_ref));
        Self {
            dir: invocation.dir.as_ref().and_then(|dir| std::path::absolute(dir).ok()),
            variables: added.map(shown).collect(),
            words: words.map(|word| word.to_string_lossy().into_owned()).collect(),
        }
    }
}
