//! Why a program cannot start: the libraries that it lacks, and whether CTest would find them.

use std::path::{Path, PathBuf};

use unskip_model::diagnosis::{InCtest, MissingLibrary};

use crate::{
    Context, Error, Request, Source,
    discover::{self, Plan, Test},
    loader::{self, Lookup},
};

/// To a probe, a test program that cannot even list its tests is a result, and no error.
pub(crate) fn unloadable(
    error: Error,
    request: &Request,
    context: &Context,
) -> crate::Result<Plan> {
    let is_silent =
        matches!(error, Error::Start { .. } | Error::UnknownProgram(_) | Error::Listing { .. });
    if !is_silent || request.probe.is_none() {
        return Err(error);
    }
    let mut lacking = programs(&request.source).flat_map(|it| missing_in_own_folder(&it, context));
    let why = match lacking.next() {
        Some(Lookup { name, .. }) => format!("{name} is missing"),
        None if matches!(error, Error::Listing { .. }) => error.to_string(),
        None => return Err(error),
    };
    let unstartable = request.tests.iter().map(|test| (test.clone(), why.clone()));
    Ok(Plan { unstartable: unstartable.collect(), ..Plan::default() })
}

/// Each library with its program. A test that was not listed may be in any program of the source.
pub(super) async fn explain(
    listed: Option<&Test>,
    source: &Source,
    context: &Context<'_>,
) -> Vec<(PathBuf, MissingLibrary)> {
    // The program may stand behind a launcher.
    let missing = |test: &Test| {
        let (dir, variables) = (test.invocation.dir.clone().unwrap_or_default(), test.variables());
        let files = test.invocation.args.iter().map(|word| dir.join(word));
        let lacks = |it: PathBuf| (it.clone(), loader::missing(&it, Some(&dir), &variables));
        [test.binary.clone()].into_iter().chain(files).map(lacks).collect()
    };
    let unlisted = |program: PathBuf| (program.clone(), missing_in_own_folder(&program, context));
    let suspects: Vec<(PathBuf, Vec<Lookup>)> =
        listed.map_or_else(|| programs(source).map(unlisted).collect(), missing);

    let mut found = Vec::<(PathBuf, MissingLibrary)>::new();
    for (program, mut missing) in suspects {
        missing.retain(|lookup| found.iter().all(|(_, known)| known.name != lookup.name));
        if missing.is_empty() {
            continue;
        }
        let by_ctest = match source {
            Source::Ctest { .. } => Some(Vec::new()),
            _ => discover::as_ctest_runs(&program, context)
                .await
                .map(|(dir, variables)| loader::look_up(&program, &dir, &variables)),
        };
        for Lookup { name, needed_by, searched, .. } in missing {
            let in_ctest = by_ctest.as_ref().map_or(InCtest::NoTest, |lookups| {
                let path =
                    lookups.iter().find(|it| it.name == name).and_then(|it| it.found.clone());
                path.map_or(InCtest::AlsoMissing, InCtest::Found)
            });
            found.push((program.clone(), MissingLibrary { name, needed_by, searched, in_ctest }));
        }
    }
    found
}

fn programs(source: &Source) -> impl Iterator<Item = PathBuf> {
    let paths = source.programs().iter().filter_map(|path| std::path::absolute(path).ok());
    paths.flat_map(|path| {
        if path.is_dir() { discover::programs_in(&path).unwrap_or_default() } else { vec![path] }
    })
}

fn missing_in_own_folder(program: &Path, context: &Context) -> Vec<Lookup> {
    loader::missing(program, program.parent(), &context.variables)
}
