//! Builds and runs the commits that `unskip_triage::bisection` proposes, in a work tree of its own.

mod folder;
mod journal;
mod stored;
mod summary;

use std::time::{Duration, Instant};

use unskip_git::Repository;
use unskip_model::{
    Attempt, CommitId, TestName,
    diagnosis::{Bisected, RunWith},
};
use unskip_runner::Probe;
use unskip_store::records;
use unskip_triage::bisection::{Conclusion, Ending, Step};

use self::{
    folder::Folder,
    journal::Journal,
    stored::{rounds, stored_attempts},
};
use super::{
    labs::{self, Lab},
    local_run::{self, RunOptions},
};
use crate::{Error, ErrorKind, Project, Result, Task};

#[derive(Debug, Clone)]
pub struct BisectOptions {
    /// What every job has in common. Its paths are relative to the work tree.
    pub job: RunOptions,
    pub good: String,
    pub bad: String,
    /// A shell's command.
    pub build: String,
    /// Where the jobs run. It must see the work tree under the same path.
    pub lab: Option<String>,
    /// No job starts after this long.
    pub budget: Option<Duration>,
}

/// Asked again after a kill or at the end of its budget, it goes on where it was.
pub fn bisect(project: &Project, options: &BisectOptions, task: &Task) -> Result<Bisected> {
    let [test] = &options.job.request.tests[..] else {
        return Err(Error::input("name one test"));
    };
    let line = line(&project.repo, options)?;
    let open = |name: &str| Lab::open(project, labs::named(project, name)?, task);
    let lab = options.lab.as_deref().map(open).transpose()?;
    let folder = Folder::open(project, options, &line)?;
    let journal = folder.journal()?.unwrap_or_else(|| Journal::new(line));
    let mut search = Search { project, options, task, lab, folder, journal, built: None };
    let conclusion = search.run(test)?;
    let bisected = summary::tell(project, options, test, &search.journal, &conclusion)?;
    project.store.put(records::bisection(&bisected.target, test), &bisected)?;
    if conclusion.ending != Ending::Unfinished {
        search.folder.close()?;
    }
    Ok(bisected)
}

/// The good commit, then the first parents of the bad one that it does not contain.
fn line(repo: &Repository, options: &BisectOptions) -> Result<Vec<CommitId>> {
    let resolve = |revision: &String| {
        repo.resolve(revision)?.ok_or_else(|| {
            Error::input(format!("`{revision}` names no commit here"))
                .with_hint("Check the name. In a shallow clone, fetch the history first.")
        })
    };
    let (good, bad) = (resolve(&options.good)?, resolve(&options.bad)?);
    if good == bad || !repo.is_ancestor(&good, &bad)? {
        return Err(Error::input(format!("{} does not come before {}", options.good, options.bad))
            .with_hint("--good must be an ancestor of --bad."));
    }
    Ok([vec![good.clone()], repo.first_parents(Some(&good), &bad)?].concat())
}

struct Search<'a> {
    project: &'a Project,
    options: &'a BisectOptions,
    task: &'a Task,
    lab: Option<Lab<'a>>,
    folder: Folder,
    journal: Journal,
    built: Option<CommitId>,
}

impl Search<'_> {
    fn run(&mut self, test: &TestName) -> Result<Conclusion> {
        let (started, target) = (Instant::now(), &self.options.job.request.target);
        let stored = stored_attempts(self.project, test, target, &self.journal.line)?;
        loop {
            let bisection = self.journal.bisection(&stored, self.built.as_ref());
            match bisection.step() {
                Step::Done(conclusion) if self.open_merge(&conclusion)? => {}
                Step::Done(conclusion) => return Ok(conclusion),
                _ if self.options.budget.is_some_and(|it| started.elapsed() >= it) => {
                    return Ok(bisection.so_far());
                }
                Step::Run { commit, repeat } => {
                    let commit = self.journal.line[commit].clone();
                    self.try_out(&commit, repeat)?;
                    self.task.output(summary::progress(&commit, &self.journal, &stored));
                }
            }
            self.folder.keep(&self.journal)?;
        }
    }

    /// If the culprit is a merge, what it brought in joins the line. Says whether anything did.
    fn open_merge(&mut self, conclusion: &Conclusion) -> Result<bool> {
        let (Ending::Found, &[at]) = (conclusion.ending, &conclusion.range[..]) else {
            return Ok(false);
        };
        let (repo, line) = (&self.project.repo, &mut self.journal.line);
        let mut merged = Vec::new();
        if let [first, others @ ..] = &repo.parents(&line[at])?[..] {
            for other in others {
                merged.extend(repo.first_parents(Some(first), other)?);
            }
        }
        let mut new = Vec::new();
        for commit in merged.into_iter().filter(|commit| !line.contains(commit)) {
            if !new.contains(&commit) && !repo.is_ancestor(&commit, &line[0])? {
                new.push(commit);
            }
        }
        let has_grown = !new.is_empty();
        line.splice(at..at, new);
        Ok(has_grown)
    }

    fn try_out(&mut self, commit: &CommitId, repeat: u32) -> Result<()> {
        if self.built.as_ref() != Some(commit) {
            self.task.progress(&format!("Building {}", commit.short()), 0, None);
            let (started, _) = (Instant::now(), self.built.take());
            let failure = self.folder.build(commit, self.task)?;
            self.journal.builds.add(1, started.elapsed());
            if let Some(why) = failure {
                self.journal.untestable.insert(commit.clone(), why);
                return Ok(());
            }
            self.built = Some(commit.clone());
        }
        let started = Instant::now();
        match self.job(commit, repeat) {
            Ok(attempts) if rounds(&attempts).total > 0 => {
                self.journal.add(commit, &attempts, started.elapsed());
            }
            // Only a test or a program that is absent is the commit's fault.
            Err(error) if error.kind != ErrorKind::Input => return Err(error),
            idle => {
                let why = idle.map_or_else(|error| error.message, |it| summary::why_idle(&it));
                self.journal.untestable.insert(commit.clone(), why);
            }
        }
        Ok(())
    }

    fn job(&mut self, commit: &CommitId, repeat: u32) -> Result<Vec<Attempt>> {
        let mut options =
            RunOptions { commit: Some(commit.to_string()), ..self.options.job.clone() };
        let request = &mut options.request;
        (request.repeat, request.stop_on_failure) = (repeat, true);
        request.source = self.folder.source();
        request.probe = Some(Probe { run_with: RunWith::Alone, hang_limit: Duration::MAX });
        let report = match &mut self.lab {
            Some(lab) => lab.run(&options),
            None => local_run::run(self.project, &options, self.task),
        };
        Ok(report?.whole(self.task)?.attempts)
    }
}
