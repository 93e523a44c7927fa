//! Checks what Unskip depends on, and says what to do about each fault.

use crate::{
    Environment, Error, OpenOptions, Project, Result, Task,
    actions::sign_in,
    project::{
        backups::{contents, fuller_generations, generations},
        home::Home,
        log::{self, log_file},
        news, upstream,
    },
    sources::{decisions, history, unread},
};
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    UnreadList, keywords,
    wording::{count, list},
};
use unskip_store::Store;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Check {
    pub subject: String,
    pub health: Health,
    pub finding: String,
    pub next_step: Option<String>,
}

keywords! { "snake_case",
    Health {
        Ok,
        Fault,
        NotChecked,
    }
}

impl Check {
    fn of(subject: &str, result: Result<String>) -> Self {
        let (health, finding, next_step) = match result {
            Ok(finding) => (Health::Ok, finding, None),
            Err(error) => (Health::Fault, error.message, error.hint),
        };
        Self { subject: subject.to_owned(), health, finding, next_step }
    }

    fn not_checked(subject: &str, finding: String, next_step: Option<String>) -> Self {
        Self { subject: subject.to_owned(), health: Health::NotChecked, finding, next_step }
    }
}

/// It takes options, not a project, because the fault may be that the project does not open.
pub fn doctor(options: &OpenOptions, env: &Environment, task: &Task) -> Vec<Check> {
    let mut checks = vec![Check::of("git", unskip_git::version().map_err(Error::from))];
    match crate::open(options, env.clone()) {
        Ok(project) => {
            checks.push(Check::of("database", database(&project.store)));
            checks.push(Check::of("backups", backups(&project.store, task)));
            checks.push(Check::of("other databases", other_databases(&project)));
            checks.push(Check::of("catalog", catalog(&project, task)));
            checks.extend(skip_lists(&project));
            checks.push(Check::of("decisions", decisions(&project)));
            checks.push(Check::of("settings", settings(&project)));
            checks.extend(hosts(&project, task));
        }
        Err(error) => checks.push(Check::of("project", Err(error))),
    }
    let log = log_file(env);
    let logged = log::open(&log).map_err(|error| Error::writing(&log, &error));
    checks.push(Check::of("log", logged.map(|_| log.display().to_string())));
    checks
}

fn database(store: &Store) -> Result<String> {
    let path = store.path().display();
    match store.faults()?.first() {
        None => Ok(format!("{path} is whole")),
        Some(fault) => Err(Error::damaged_database(format!("{path} is damaged: {fault}"))),
    }
}

fn backups(store: &Store, task: &Task) -> Result<String> {
    let (losses, mended): (Vec<_>, Vec<_>) =
        news::take(store)?.into_iter().partition(|news| news.is_loss);
    mended.into_iter().for_each(|news| task.warn(news.text));
    if !losses.is_empty() {
        let losses = Vec::from_iter(losses.into_iter().map(|news| news.text)).join("\n");
        return Err(Error::unavailable(losses)
            .with_hint("`unskip sync` fetches shared decisions and recent CI results again."));
    }
    let backups = generations(store.path());
    let Some(newest) = backups.first() else { return Ok("none yet; `sync` makes them".to_owned()) };
    if let Some(fuller) = fuller_generations(store.path(), store)?.first() {
        let message =
            format!("{} holds decisions or jobs that the database lacks", fuller.display());
        return Err(Error::unavailable(message).with_hint("`unskip sync` takes them back."));
    }
    if let Err(error) = contents(newest) {
        return Err(Error::unavailable(format!("{}: {error}", newest.display()))
            .with_hint("Make a copy now with `unskip backup`."));
    }
    Ok(format!("{}; the newest is {}", count(backups.len(), "daily backup"), newest.display()))
}

fn other_databases(project: &Project) -> Result<String> {
    if project.has_named_database() {
        return Ok("not looked for with --db".to_owned());
    }
    let strays = Home::strays(&project.repo, &project.env, &project.data_dir)?;
    if strays.is_empty() {
        return Ok("none for this repository".to_owned());
    }
    let strays = list(strays.iter().map(|path| path.display()));
    Err(Error::unavailable(format!("{strays} may be this repository's too, and could not be merged"))
        .with_hint("Close any other Unskip. If the file stays, take it in with `unskip restore FILE`, then remove its folder."))
}

fn decisions(project: &Project) -> Result<String> {
    let all = decisions::list(project)?;
    let lapsed = all.iter().filter(|listed| listed.lapsed.is_some()).count();
    Ok(match all.len() - lapsed {
        in_force if lapsed == 0 => format!("{in_force} in force"),
        in_force => format!(
            "{in_force} in force, and {lapsed} that no longer apply: see `unskip decisions --lapsed`"
        ),
    })
}

fn catalog(project: &Project, task: &Task) -> Result<String> {
    history::refresh(project, task)?;
    let branch = project.branch();
    if let Some(problem) = history::problems(project, branch)?.pop() {
        return Err(Error::input(problem).with_hint("`unskip lint` shows the place."));
    }
    let catalogs = history::catalogs(project, branch)?;
    if catalogs.is_empty() {
        return Ok(format!("none on {branch}; results are still tracked"));
    }
    let disables = count(history::disables(project, branch)?.len(), "disable");
    Ok(format!("{} on {branch}, with {disables}", list(catalogs)))
}

/// No fault, since only the project can tell whether such a file turns tests off.
fn skip_lists(project: &Project) -> Vec<Check> {
    const SUBJECT: &str = "skip lists";
    let check = |UnreadList { files, disables, settings }| {
        let advice = match settings {
            Some(_) => format!("The settings below find {}.", count(disables, "disable")),
            None => "No settings read this format.".to_owned(),
        };
        Check::not_checked(SUBJECT, format!("not read: {}. {advice}", list(files)), settings)
    };
    match unread::latest(project) {
        Ok(lists) if !lists.is_empty() => lists.into_iter().map(check).collect(),
        none => vec![Check::of(SUBJECT, none.map(|_| "no unread one was found".to_owned()))],
    }
}

fn settings(project: &Project) -> Result<String> {
    project.settings_file.require_trust()?;
    let path = project.settings_file.path();
    Ok(if path.exists() {
        path.display().to_string()
    } else {
        "none; the defaults apply".to_owned()
    })
}

/// Asks each service who its token signs in as, and what it can do.
fn hosts(project: &Project, task: &Task) -> Vec<Check> {
    let check = |service: String| {
        if project.allow_network().is_err() {
            let finding = "offline, or the settings await approval".to_owned();
            return Check::not_checked(&service, finding, None);
        }
        Check::of(&service, sign_in::check(project, &service, task).and_then(signed_in))
    };
    sign_in::services(project).into_iter().map(check).collect()
}

fn signed_in(connection: sign_in::Connection) -> Result<String> {
    let mut clauses = connection.ability_clauses();
    let sign_in::Connection { account, token_from, missing, abilities, problem, .. } = connection;
    problem.map_or(Ok(()), Err)?;
    let (account, source) = (account.unwrap_or_default(), token_from.unwrap_or_default());
    clauses.insert(0, format!("signed in as {account}, with the token from {source}"));
    clauses.extend((!missing.is_empty()).then(|| format!("lacks {}", list(missing))));
    // The rest is for some users only, but nobody gets results without logs.
    if abilities
        .iter()
        .any(|it| it.action == sign_in::READ_LOGS && it.allowed == sign_in::Allowed::No)
    {
        return Err(Error::unavailable(clauses.join("; ")).with_hint(upstream::TOKENS_THAT_WORK));
    }
    Ok(clauses.join("; "))
}
