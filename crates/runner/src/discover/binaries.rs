//! Finds the program that holds a test by asking each for its list.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use unskip_model::TestName;
use walkdir::WalkDir;

use super::{Plan, Properties, Test, names};
use crate::{
    Context, Error, Result, Update,
    binary::{is_program, linked_framework},
    framework::Framework,
    process::{Answer, Invocation},
    transcript::Transcript,
    verdict,
};

struct Program {
    invocation: Invocation,
    framework: Framework,
    tests: Vec<TestName>,
}

pub(super) async fn plan(
    paths: &[PathBuf],
    wanted: &[TestName],
    context: &Context<'_>,
) -> Result<Plan> {
    let (programs, unlisted) = list_all(paths, context).await?;
    let (holders, listed): (Vec<_>, Vec<_>) =
        programs.iter().flat_map(|it| it.tests.iter().map(move |test| (it, test))).unzip();
    // A test that is not found may well be in the program that could not list its own.
    let selected = names::select(wanted, &listed).map_err(|error| unlisted.unwrap_or(error))?;

    let mut tests = Vec::<Test>::new();
    let mut holder_of = HashMap::new();
    let mut multi_gpu = HashMap::new();
    for (program, name) in selected.iter().map(|&at| (holders[at], listed[at])) {
        let path = &program.invocation.program;
        if let Some(first) = holder_of.insert(name, path) {
            let (test, first, second) = (name.clone(), first.clone(), path.clone());
            return Err(Error::Ambiguous { test, first, second });
        }
        if !multi_gpu.contains_key(path) {
            multi_gpu.insert(path, multi_gpu_tests(program, context).await?);
        }
        tests.push(Test {
            name: name.clone(),
            invocation: program.invocation.with_args(program.framework.selecting(name)),
            binary: path.clone(),
            framework: Some(program.framework),
            named_by_program: true,
            alone: multi_gpu[path].contains(name),
            properties: Properties::default(),
        });
    }
    let left_out = names::left_out(&selected, &listed);
    Ok(Plan { set_up: Vec::new(), tests, clean_up: Vec::new(), left_out })
}

/// One broken program in a folder does not keep the others from being tried.
async fn list_all(
    paths: &[PathBuf],
    context: &Context<'_>,
) -> Result<(Vec<Program>, Option<Error>)> {
    let (mut programs, mut unlisted, mut seen) = (Vec::new(), None, HashSet::new());
    for path in paths {
        let unreadable = |source| Error::Read { path: path.clone(), source };
        let path = std::path::absolute(path).map_err(unreadable)?;
        let is_folder = path.metadata().map_err(unreadable)?.is_dir();
        let files = if is_folder { programs_in(&path)? } else { vec![path] };
        for file in files.into_iter().filter(|file| seen.insert(file.canonicalize().ok())) {
            match list(&file, context).await {
                Ok(program) => programs.push(program),
                Err(error) if is_folder && !matches!(error, Error::Cancelled) => {
                    (context.listener)(Update::Warning(&error.to_string()));
                    unlisted.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
        }
    }
    Ok((programs, unlisted))
}

/// Only those with a framework linked in, since anything else might do real work when asked for help.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let programs: Vec<_> = entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| is_program(path) && linked_framework(path).is_some())
        .collect();
    if programs.is_empty() { Err(Error::NoPrograms(folder.to_owned())) } else { Ok(programs) }
}

async fn list(path: &Path, context: &Context<'_>) -> Result<Program> {
    // Test programs look for their code objects and helpers beside themselves.
    let dir = path.parent().map(Path::to_owned);
    let invocation = Invocation { dir, ..Invocation::new(path, &context.variables) };
    let help = invocation.with_args(["--help"]).ask(context).await?;
    let Some(framework) = Framework::from_help(&help.stdout).or_else(|| linked_framework(path))
    else {
        check_start(&help, path, context)?;
        return Err(Error::UnknownProgram(path.to_owned()));
    };
    let listing = invocation.with_args(framework.listing(None)).ask(context).await?;
    let mut tests = framework.names_in(&listing.stdout);
    // Catch2 v2 exits with the number of tests.
    let counted = framework == Framework::Catch2V2 && listing.code > 0 && !tests.is_empty();
    if listing.code != 0 || tests.is_empty() {
        check_start(&listing, path, context)?;
    }
    if listing.code != 0 && !counted {
        let why = format!("{}. {}", verdict::describe_exit(listing.code), listing.stderr.trim());
        return Err(Error::Listing { program: path.to_owned(), why });
    }
    let mut seen = HashSet::new();
    tests.retain(|test| seen.insert(test.clone()));
    Ok(Program { invocation, framework, tests })
}

fn check_start(answer: &Answer, path: &Path, context: &Context) -> Result<()> {
    let mut transcript = Transcript::new(context.settings, &[])?;
    transcript.write(answer.stdout.as_bytes());
    transcript.write(answer.stderr.as_bytes());
    verdict::missing_infrastructure(answer.code, &transcript.finish(None)).map_or(Ok(()), |why| {
        Err(Error::Infrastructure(format!("{} cannot start: {why}", path.display())))
    })
}

async fn multi_gpu_tests(program: &Program, context: &Context<'_>) -> Result<HashSet<TestName>> {
    let mut tests = HashSet::new();
    if program.framework != Framework::GoogleTest {
        for tag in context.multi_gpu_tags {
            let listing = program.invocation.with_args(program.framework.listing(Some(tag)));
            tests.extend(program.framework.names_in(&listing.ask(context).await?.stdout));
        }
    }
    Ok(tests)
}
