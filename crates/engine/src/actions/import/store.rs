//! Storing each report as one job.

use std::{
    iter,
    panic::resume_unwind,
    path::PathBuf,
    sync::mpsc::{self, SyncSender},
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Attempt, Job, JobKey, Time,
    wording::{count, list},
};
use unskip_reports::{Reader, Report};

use super::{
    ImportOptions, evidence,
    files::{self, Found, Source},
    job::{Jobs, dated_ahead},
    no_credit::NoCredit,
    twins,
};
use crate::{
    Error, Project, Result, Task,
    sources::{
        evidence_file::{self, EvidenceFile},
        history,
        ingest::{Ingest, Recorded},
        suites::{Programs, Suites},
        summaries,
    },
};

const BATCH_TIME: Duration = Duration::from_millis(100);

/// What became of one file, or of one member of an archive.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ImportedFile {
    pub file: String,
    pub status: ImportStatus,
    pub format: Option<String>,
    pub job: Option<JobKey>,
    pub started_at: Option<Time>,
    pub attempts: usize,
    /// Attempts that failed, crashed, timed out or never finished.
    pub failures: usize,
    /// Why it could not be read.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImportStatus {
    Stored,
    /// It was imported before, for the same target, branch, commit and time, or in another format.
    Known,
    /// It names no test, or it is some other file in a folder or an archive.
    Empty,
    Unreadable,
}

/// Imports files, archives and folders. A file that cannot be read costs only itself.
pub fn import(
    project: &Project,
    paths: &[PathBuf],
    options: &ImportOptions,
    task: &Task,
) -> Result<Vec<ImportedFile>> {
    let sources = files::sources(paths, task)?;
    // Results are named by the catalogs' suites.
    if history::head(project, &project.branch)?.is_none() {
        history::refresh_history(project, &project.branch, task)?;
    }
    let options = &options.checked(project, task)?;
    let suites = Suites::load(project)?;
    options.catalog.as_ref().map(|catalog| suites.require_program(catalog)).transpose()?;
    let reader = suites.reader(project)?;
    let programs = suites.programs(&history::disables(project, &project.branch)?);
    let jobs = Jobs::new(project, options, task)?;
    let (ingest, files) = (Ingest::new(project), Vec::new());
    let mut import = Import {
        project,
        options,
        task,
        ingest,
        jobs,
        programs,
        files,
        undated: 0,
        no_credit: NoCredit::default(),
    };
    thread::scope(|scope| {
        // The next file is read while this one is stored.
        let (sender, pieces) = mpsc::sync_channel(1);
        let reading = scope.spawn(|| read_all(&sources, &reader, task, sender));
        for first in &pieces {
            // A commit waits for the disk, so small files share one. Other writers wait meanwhile.
            let end = Instant::now() + BATCH_TIME;
            let next = || pieces.recv_timeout(end.checked_duration_since(Instant::now())?).ok();
            let mut batch = iter::once(first).chain(iter::from_fn(next));
            project.store.transaction(|| {
                batch.try_for_each(|piece| match piece {
                    Piece::Evidence(name, file) => import.add_evidence(&name, *file),
                    Piece::Report(found, source) => import.add(*found, source),
                })
            })?;
        }
        reading.join().unwrap_or_else(|panic| resume_unwind(panic))
    })?;
    import.finish(paths)
}

enum Piece<'a> {
    Evidence(String, Box<Result<EvidenceFile>>),
    Report(Box<Found>, &'a Source),
}

fn read_all<'a>(
    sources: &'a [Source],
    reader: &Reader,
    task: &Task,
    sender: SyncSender<Piece<'a>>,
) -> Result<()> {
    let send = |piece| sender.send(piece).map_err(|_| Error::unavailable("the import has stopped"));
    for (done, source) in (0..).zip(sources) {
        task.progress("Importing", done, Some(sources.len() as u64));
        let mut taken = Vec::new();
        for (name, file) in evidence::find(source) {
            taken.push(name.clone());
            send(Piece::Evidence(name, file.into()))?;
        }
        source.read(reader, task, None, |found| match taken.contains(&found.name) {
            true => Ok(()),
            false => send(Piece::Report(found.into(), source)),
        })?;
    }
    Ok(())
}

struct Import<'a> {
    project: &'a Project,
    options: &'a ImportOptions,
    task: &'a Task,
    ingest: Ingest<'a>,
    jobs: Jobs<'a>,
    programs: Programs,
    files: Vec<ImportedFile>,
    undated: usize,
    no_credit: NoCredit,
}

impl Import<'_> {
    fn add(&mut self, Found { name, was_named, report }: Found, source: &Source) -> Result<()> {
        let file = match report {
            Err(error) => ImportedFile::unreadable(&name, files::unreadable(&name, &error).message),
            Ok(report) if report.format.is_none() && was_named => {
                ImportedFile::unreadable(&name, files::no_report(&name).message)
            }
            Ok(report) => {
                files::warn(&name, &report, self.task);
                let format = report.format.map(|format| format.to_string());
                ImportedFile { format, ..self.record(&name, &report, source)? }
            }
        };
        self.files.push(file);
        Ok(())
    }

    fn add_evidence(&mut self, name: &str, file: Result<EvidenceFile>) -> Result<()> {
        let file =
            file.and_then(|file| evidence::with_options(&self.project.repo, file, self.options));
        let catalog = self.options.catalog.as_ref();
        self.files.push(match file {
            Err(error) => ImportedFile::unreadable(name, format!("cannot import {name}: {error}")),
            Ok(file) => {
                let (job, recorded) =
                    evidence_file::record_evidence(self.project, &file, catalog, self.task)?;
                self.no_credit.note(name, &job, &file.attempts);
                if job.started_at < file.started_at {
                    self.task.warn(dated_ahead(name, file.started_at, job.started_at));
                }
                let format = Some("Unskip evidence".to_owned());
                ImportedFile {
                    format,
                    ..ImportedFile::of_job(name, &job, &file.attempts, recorded)
                }
            }
        });
        Ok(())
    }

    fn record(&mut self, name: &str, report: &Report, source: &Source) -> Result<ImportedFile> {
        if report.attempts.is_empty() {
            return Ok(ImportedFile::empty(name));
        }
        let now = self.project.now();
        let mut job = self.jobs.job(name, report, files::file_time(&source.path, now))?;
        self.ingest.complete(&mut job)?;
        let recorded = self.store(&mut job, report)?;
        self.no_credit.note(name, &job, &report.attempts);
        let is_undated = self.options.at.or(report.started_at).is_none();
        self.undated += usize::from(is_undated && recorded == Recorded::New);
        Ok(ImportedFile::of_job(name, &job, &report.attempts, recorded))
    }

    fn store(&self, job: &mut Job, report: &Report) -> Result<Recorded> {
        let Self { project, options, task, .. } = *self;
        let name = job.name.clone();
        let format = report.format.map(|it| it.to_string()).unwrap_or_default();
        let program = self.programs.of(options.catalog.as_ref(), &report.attempts);
        let attempts = program.named(&report.attempts);
        program.warning().into_iter().for_each(|warning| task.warn(format!("{name}: {warning}")));

        let Some(mut twin) = twins::find(project, job, &format, &attempts, options.at.is_some())?
        else {
            return self.ingest.store(job, &attempts);
        };
        task.warn(format!(
            "{name} and {} name the same tests in two formats, so they count as one run",
            twin.name
        ));
        twin.earlier.share_run_facts(&project.store, job)?;
        twin.earlier.take_back_passes(project, &attempts)?;
        match twin.earlier.news_in(&attempts).as_slice() {
            [] => Ok(Recorded::Known),
            news => self.ingest.store(job, news),
        }
    }

    fn finish(self, paths: &[PathBuf]) -> Result<Vec<ImportedFile>> {
        let is_no_report = |file: &ImportedFile| file.format.is_none() && file.problem.is_none();
        if self.files.iter().all(is_no_report) {
            return Err(files::no_report(&list(paths.iter().map(|path| path.display()))));
        }
        if self.undated > 0 {
            let reports = count(self.undated, "report");
            self.task
                .warn(format!("{reports} gave no time, so the file's own was used (see --at)"));
        }
        self.no_credit.warn(self.project, self.task)?;
        summaries::settle(self.project, self.task)?;
        Ok(self.files)
    }
}

impl ImportedFile {
    fn empty(name: &str) -> Self {
        Self {
            file: name.to_owned(),
            status: ImportStatus::Empty,
            format: None,
            job: None,
            started_at: None,
            attempts: 0,
            failures: 0,
            problem: None,
        }
    }

    fn unreadable(name: &str, problem: String) -> Self {
        Self { status: ImportStatus::Unreadable, problem: Some(problem), ..Self::empty(name) }
    }

    fn of_job(name: &str, job: &Job, attempts: &[Attempt], recorded: Recorded) -> Self {
        Self {
            status: match recorded {
                Recorded::New | Recorded::Updated => ImportStatus::Stored,
                Recorded::Known => ImportStatus::Known,
            },
            job: Some(job.key.clone()),
            started_at: Some(job.started_at),
            attempts: attempts.len(),
            failures: attempts.iter().filter(|attempt| attempt.outcome.is_failure()).count(),
            ..Self::empty(name)
        }
    }
}
