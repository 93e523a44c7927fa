//! Reads the logs of one run.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    fs::File,
    io::Seek,
};

use tokio::sync::OnceCell;
use unskip_model::{
    Code, Device, Job, JobKey, JobOrigin, Lane, Target, Time, workflow::CiJobState,
};
use unskip_remote::github::{Destination, Download, Run, RunJob};
use unskip_reports::{BREAKS_OFF, READER_VERSION, Report, System};
use unskip_runner::{Demands, Platform};
use unskip_store::ci::DownloadRecord;

use super::{
    JobFacts, failure::Step, ingest, parts::parts, provenance::Provenance, round::Round,
    sources::Source,
};
use crate::{
    Error, ErrorKind,
    sources::trial_records::{self, RunRole},
};

const READ_ONCE: &str = "an older release or a teammate read it, and it can no longer be fetched";

pub(super) struct RunReader<'a> {
    pub round: &'a Round<'a>,
    pub source: &'a Source,
    pub run: &'a Run,
    provenance: OnceCell<Provenance>,
    /// Those of every attempt, and the skipped ones too.
    all_jobs: OnceCell<Vec<RunJob>>,
    role: RunRole,
    /// What the logs that were just read say of their jobs, without their results.
    logs: RefCell<HashMap<u64, Report>>,
}

/// A listed run that is yet to be read.
pub(super) struct Unread<'a> {
    pub source: &'a Source,
    /// The name under which the database lists it.
    pub list: String,
    pub filters: String,
    pub run: Run,
}

impl Unread<'_> {
    /// Says whether nothing more is to be had from it.
    pub async fn read(&self, round: &Round<'_>) -> Step<bool> {
        let is_done = RunReader::new(round, self.source, &self.run)?.read().await?;
        if is_done {
            round.project.store.mark_ci_run_read(&self.list, &self.run, &self.filters)?;
        }
        Ok(is_done)
    }
}

pub(super) fn is_of_pull_request(run: &Run) -> bool {
    run.event.starts_with("pull_request")
}

/// A log or an artifact that is yet to be read.
pub(super) struct Wanted {
    pub record: DownloadRecord,
    pub runner: Option<String>,
    pub cancelled: bool,
}

impl<'a> RunReader<'a> {
    pub fn new(round: &'a Round<'a>, source: &'a Source, run: &'a Run) -> Step<Self> {
        let role = trial_records::role_of_run(&round.project.store, &round.project.settings, run)?;
        Ok(Self {
            round,
            source,
            run,
            provenance: OnceCell::new(),
            all_jobs: OnceCell::new(),
            role,
            logs: RefCell::default(),
        })
    }

    /// Says whether nothing more is to be had from the run as it is now.
    pub async fn read(&self) -> Step<bool> {
        if matches!(self.role, RunRole::NotYet | RunRole::Evidence) {
            return Ok(matches!(self.role, RunRole::Evidence));
        }
        let mut jobs = match self.round.github.jobs(&self.source.repo, self.run.id).await {
            // The run has been deleted.
            Err(error) if matches!(error.status(), Some(404 | 410)) => return Ok(true),
            jobs => jobs?,
        };
        let mut seen = HashSet::new();
        jobs.retain(|job| seen.insert(job.identity()));
        self.note_endings(&jobs)?;
        self.all_jobs.get_or_init(async || jobs.clone()).await;
        jobs.retain(RunJob::ran);
        let mut is_done = self.run.is_completed();
        for job in jobs.iter().filter(|job| self.is_test_job(job)) {
            is_done &= job.is_completed()
                && !self.round.is_stopped()
                && self.round.attempted(self.read_log(job).await);
        }
        if is_done && jobs.iter().any(|job| self.is_test_job(job)) {
            return self.read_artifacts(&jobs).await;
        }
        Ok(is_done)
    }

    pub fn is_test_job(&self, job: &RunJob) -> bool {
        let facts = self.facts(&job.name, &job.labels);
        self.source.jobs.is_match(facts.last_segment()) || self.round.lanes.lane(facts).is_some()
    }

    pub fn facts<'b>(&'b self, name: &'b str, labels: &'b [String]) -> JobFacts<'b> {
        JobFacts { name, labels, title: self.run.display_title.as_deref().unwrap_or_default() }
    }

    /// A run's id is unique on its server, and outlives a rename of its repository.
    pub fn key(&self, within_run: &str) -> JobKey {
        format!("github/{}/{within_run}", self.run.id).into()
    }

    async fn read_log(&self, job: &RunJob) -> Step<bool> {
        let Some(wanted) = self.wanted(self.key(&job.identity()), &job.name, Some(job))? else {
            return Ok(true);
        };
        let file = self.prepare().await?;
        let download =
            self.round.github.log(&self.source.repo, job.id, self.destination(&file)).await?;
        let mut parts = if download == Download::Complete {
            self.parts_with_results(&file).await?
        } else {
            Vec::new()
        };
        if parts.is_empty() {
            let adjust = async |report: &mut Report| {
                self.remember(job, report);
                self.excuse_interrupted(job, report).await
            };
            return self.keep(wanted, download, file, adjust).await;
        }
        let mut whole = self.parse(file).await?.unwrap_or_default();
        self.remember(job, &mut whole);
        let mut is_settled = true;
        // The first has the job's own key, and so is stored last: that says that all are.
        while let Some((name, file)) = parts.pop() {
            let number =
                if parts.is_empty() { String::new() } else { format!("/{}", parts.len() + 1) };
            let (key, name) =
                (self.key(&(job.identity() + &number)), format!("{} / {name}", job.name));
            let Some(wanted) = self.wanted(key, &name, Some(job))? else { continue };
            let adjust = async |report: &mut Report| {
                report.checkouts.clone_from(&whole.checkouts);
                report.cancelled |= whole.cancelled;
                self.excuse_interrupted(job, report).await
            };
            is_settled &= self.keep(wanted, download, file, adjust).await?;
        }
        Ok(is_settled)
    }

    /// Each with its name. None unless the log is of several configurations.
    async fn parts_with_results(&self, mut log: &File) -> Step<Vec<(String, File)>> {
        let Some(command) = &self.round.log_parts else { return Ok(Vec::new()) };
        let failed = |error| Error::writing(&self.round.project.data_dir, &error);
        let mut found = Vec::new();
        for part in parts(log, command).map_err(failed)? {
            let mut file = self.round.scratch_file()?;
            let copy = part.copy(log, &file).and_then(|()| file.try_clone()).map_err(failed)?;
            if self.parse(copy).await?.is_ok_and(|report| !report.attempts.is_empty()) {
                file.rewind().map_err(failed)?;
                found.push((part.name, file));
            }
        }
        log.rewind().map_err(failed)?;
        Ok(found)
    }

    fn remember(&self, job: &RunJob, log: &mut Report) {
        let attempts = std::mem::take(&mut log.attempts);
        self.logs.borrow_mut().insert(job.id, log.clone());
        log.attempts = attempts;
    }

    /// What a job's log says of its code and its machine. One that an earlier sync read is fetched again.
    pub async fn facts_in_log(&self, job: &RunJob) -> Step<Report> {
        if !self.logs.borrow().contains_key(&job.id) {
            let (file, repo) = (self.prepare().await?, &self.source.repo);
            let mut log = match self.round.github.log(repo, job.id, self.destination(&file)).await?
            {
                Download::Complete => self.parse(file).await?.unwrap_or_default(),
                _ => Report::default(),
            };
            self.remember(job, &mut log);
        }
        Ok(self.logs.borrow()[&job.id].clone())
    }

    /// Nothing if an earlier sync has settled it.
    pub fn wanted(&self, key: JobKey, name: &str, job: Option<&RunJob>) -> Step<Option<Wanted>> {
        let earlier = self.round.project.store.ci_download(&key)?;
        if earlier.as_ref().is_some_and(|earlier| self.is_settled(earlier)) {
            return Ok(None);
        }
        let started_at: Option<Time> = job.and_then(|job| job.started_at);
        let record = DownloadRecord {
            key,
            repo: self.source.repo.clone(),
            name: name.to_owned(),
            title: self.run.display_title.clone().unwrap_or_default(),
            labels: job.map(|job| job.labels.clone()).unwrap_or_default(),
            started_at: started_at.unwrap_or(self.run.created_at),
            url: job.and_then(|job| job.html_url.clone()).or_else(|| self.run.html_url.clone()),
            state: CiJobState::Missing,
            note: None,
            tries: earlier.map_or(0, |earlier| earlier.tries) + 1,
            reader_version: READER_VERSION,
        };
        let runner = job.and_then(|job| job.runner_name.clone());
        Ok(Some(Wanted { record, runner, cancelled: job.is_some_and(RunJob::was_cut_short) }))
    }

    /// A log can appear some time after its job has ended, and a better reader reads it again.
    fn is_settled(&self, record: &DownloadRecord) -> bool {
        let project = self.round.project;
        let is_recent = project.now().days_since(record.started_at) < 1;
        match record.state {
            CiJobState::Missing => {
                record.tries >= project.settings.ci_sync.missing_log_tries && !is_recent
            }
            CiJobState::Expired => true,
            _ => record.reader_version >= READER_VERSION,
        }
    }

    /// Asks everything else first, so that no failure wastes a download. Gives the file for it.
    pub async fn prepare(&self) -> Step<File> {
        self.provenance().await?;
        self.round.scratch_file()
    }

    async fn provenance(&self) -> Step<&Provenance> {
        self.provenance.get_or_try_init(|| self.round.provenance(self.source, self.run)).await
    }

    pub fn destination<'b>(&self, file: &'b File) -> Destination<'b> {
        Destination {
            file,
            limit: u64::from(self.round.project.settings.ci_sync.max_download_mib) << 20,
        }
    }

    /// Stores the results and what became of the download in one transaction.
    pub async fn keep(
        &self,
        wanted: Wanted,
        download: Download,
        file: File,
        adjust: impl AsyncFnOnce(&mut Report) -> Step<()>,
    ) -> Step<bool> {
        let Wanted { mut record, runner, cancelled } = wanted;
        let project = self.round.project;
        let was_read = project.store.job_id(&record.key)?.is_some();
        let mut results = None;
        (record.state, record.note) = match download {
            Download::Expired => (CiJobState::Expired, None),
            Download::Missing => (CiJobState::Missing, None),
            Download::TooLarge => (
                CiJobState::Unreadable,
                Some("it is larger than ci_sync.max_download_mib".to_owned()),
            ),
            Download::Complete => match self.parse(file).await? {
                Err(error) => (CiJobState::Unreadable, Some(error.to_string())),
                Ok(mut report) => {
                    adjust(&mut report).await?;
                    if report.attempts.is_empty() && !was_read {
                        (CiJobState::NoResults, report.job_errors.into_iter().next())
                    } else {
                        // `compare` looks for this one.
                        let gravest = |it: &&String| !it.ends_with(BREAKS_OFF);
                        let warning = report.warnings.iter().min_by_key(gravest).cloned();
                        let job = self.job(&record, &report).await?;
                        results = Some((Job { runner, cancelled, ..job }, report));
                        (CiJobState::Read, warning)
                    }
                }
            },
        };
        if was_read && results.is_none() {
            // The first reading is all that there will be.
            (record.state, record.note) = (CiJobState::Read, Some(READ_ONCE.to_owned()));
        }
        let lacks_lane = results.as_ref().is_some_and(|(job, _)| job.lane.is_none());
        project.store.transaction(|| {
            if let Some((job, report)) = results {
                ingest::record(project, job, &report)?;
            }
            Ok::<_, Error>(project.store.save_ci_download(&record)?)
        })?;
        if !was_read {
            self.round.tally.borrow_mut().count(record.state, lacks_lane);
        }
        Ok(self.is_settled(&record))
    }

    /// On another thread, so that the other downloads go on meanwhile.
    async fn parse(&self, file: File) -> Step<Result<Report, unskip_reports::Error>> {
        let reader = self.round.reader.clone();
        let parsing = tokio::task::spawn_blocking(move || ingest::read_file(&reader, file));
        Ok(parsing.await.map_err(|error| Error::caused_by(ErrorKind::Source, &error))?)
    }

    async fn tested_code(
        &self,
        record: &DownloadRecord,
        lane: Option<&Lane>,
        report: &Report,
    ) -> Step<Provenance> {
        let known = self.provenance().await?;
        let other = Provenance { commit: None, code: Code::Other, ..known.clone() };
        Ok(match &self.role {
            // A test-only workflow may not say in its names that the binaries have a sanitizer.
            RunRole::Repeats(job)
                if job.lane.as_ref().map(|it| &it.target) == lane.map(|it| &it.target) =>
            {
                let Job { branch, commit, code, pull_request, base_commit, .. } = (**job).clone();
                Provenance { branch, commit, code, pull_request, base_commit }
            }
            RunRole::Repeats(_) | RunRole::UnknownBinaries => other,
            _ => {
                let own =
                    self.round.refine(self.source, self.run, known, &report.checkouts).await?;
                let jobs = self.all_jobs.get().map_or(&[][..], |jobs| jobs);
                self.round
                    .with_copied_stages(self.source, jobs, (&record.name, record.started_at), own)
                    .await?
            }
        })
    }

    async fn job(&self, record: &DownloadRecord, report: &Report) -> Step<Job> {
        let lane = self.round.lanes.lane_on(self.facts(&record.name, &record.labels), &report.gpus);
        let Provenance { branch, commit, code, pull_request, base_commit } =
            self.tested_code(record, lane.as_ref(), report).await?;
        let is_linux = |target: &&Target| Demands::of(target).platform == Some(Platform::Linux);
        let misnamed = lane
            .as_ref()
            .map(|it| &it.target)
            .filter(is_linux)
            .filter(|_| report.system == Some(System::Wsl));
        Ok(Job {
            disqualified: misnamed.map(|target| format!("it ran on WSL, not on {target}")),
            name: record.name.clone(),
            lane,
            commit,
            code,
            pull_request,
            base_commit,
            url: record.url.clone(),
            labels: record.labels.clone(),
            device: if is_emulated(&record.name) { Device::Emulated } else { Device::Stated },
            ..Job::new(record.key.clone(), JobOrigin::Ci, branch, record.started_at)
        })
    }
}

/// Whatever lane the settings give it.
fn is_emulated(job: &str) -> bool {
    let name = job.to_lowercase();
    ["emulated", "emulator", "simulated", "simulator"].iter().any(|word| name.contains(word))
}
