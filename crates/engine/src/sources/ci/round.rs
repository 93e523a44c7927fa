//! What the parts of one sync share, and when it gives up.

use std::{
    cell::RefCell,
    collections::HashMap,
    fmt,
    fs::{self, File},
};

use regex::{Regex, RegexSetBuilder};
use unskip_model::{Time, workflow::CiJobState};
use unskip_remote::github::GitHub;
use unskip_reports::{READER_VERSION, Reader};
use unskip_store::ci::PageRecord;
use url::Url;

use super::{
    copied_stages::CopyRules,
    failure::{Failure, Step},
    jobs::fingerprint,
    lanes::{LaneMap, pattern_unless_empty},
    lookups::Lookups,
    sources::{Source, sources},
};
use crate::{
    Error, Project, Result, Task,
    sources::{commit_index::CommitIndex, history, ingest, suites::Suites, summaries},
};

/// After this many, the service is taken to be down.
const MAX_FAILURES: usize = 20;

/// What one sync added.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiSync {
    /// Logs and artifacts that held results.
    pub jobs: u32,
    /// Those of them that match no lane.
    pub unmapped: u32,
    pub no_results: u32,
    pub expired: u32,
    pub missing: u32,
    pub unreadable: u32,
}

pub(super) struct Round<'a> {
    pub project: &'a Project,
    pub task: &'a Task,
    pub github: GitHub,
    pub lookups: Lookups,
    pub sources: Vec<Source>,
    pub lanes: LaneMap<'a>,
    pub copy_rules: Option<CopyRules<'a>>,
    pub reader: Reader,
    /// Those that are followed, the catalog's own first.
    pub branches: Vec<CommitIndex<'a>>,
    pub artifact_names: Option<Regex>,
    pub nightly_titles: Option<Regex>,
    pub log_parts: Option<Regex>,
    /// The pages of runs that it has listed.
    pub pages: RefCell<HashMap<Url, PageRecord>>,
    pub tally: RefCell<CiSync>,
    failures: RefCell<Vec<Failure>>,
}

impl<'a> Round<'a> {
    pub fn new(project: &'a Project, github: GitHub, task: &'a Task) -> Result<Self> {
        let (settings, waiting) = (&project.settings.ci_sync, task.clone());
        let github = github.on_wait(move |wait| {
            waiting.progress(
                &format!("Waiting {} s for GitHub's rate limit", wait.as_secs()),
                0,
                None,
            );
        });
        let sources = sources(project)?;
        // Even a public repository's logs need one.
        github.require_token()?;
        let signs = project.settings.results.infrastructure.iter().map(|sign| &sign.pattern);
        let signs = RegexSetBuilder::new(signs).case_insensitive(true).build();
        let signs =
            signs.map_err(|error| Error::input(format!("results.infrastructure: {error}")))?;
        let index = |branch| CommitIndex::refreshed(&project.store, &project.repo, branch);
        Ok(Self {
            project,
            task,
            lookups: Lookups::new(github.clone()),
            github,
            sources,
            branches: history::branches(project).iter().map(index).collect::<Result<_>>()?,
            lanes: LaneMap::of(&project.settings)?,
            copy_rules: CopyRules::new(&settings.borrowing)?,
            reader: Suites::load(project)?.reader(project)?.watching(signs),
            artifact_names: pattern_unless_empty("ci_sync.artifacts", &settings.artifacts)?,
            nightly_titles: pattern_unless_empty(
                "ci_sync.nightly_titles",
                &settings.nightly_titles,
            )?,
            log_parts: pattern_unless_empty("ci_sync.log_parts", &settings.log_parts)?,
            pages: RefCell::default(),
            tally: RefCell::default(),
            failures: RefCell::default(),
        })
    }

    /// Whatever decides which of a run's jobs and artifacts are read, and how.
    pub fn filters(&self, source: &Source) -> String {
        let settings = &self.project.settings;
        // Lanes can add nothing where every job is read anyway.
        let lanes = (!source.jobs.as_str().is_empty()).then_some(&settings.lanes);
        let artifacts = (!source.logs_only).then_some(&settings.ci_sync.artifacts);
        fingerprint(&(source.jobs.as_str(), lanes, artifacts, READER_VERSION))
    }

    pub fn since(&self) -> Time {
        let days = i64::from(self.project.settings.ci_sync.days);
        self.project.now().plus_days(-days).max(Time::from_unix(0))
    }

    /// In the data folder, since the system's temporary one may be held in memory.
    pub fn scratch_file(&self) -> Step<File> {
        let folder = &self.project.data_dir;
        let file = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        Ok(file.map_err(|error| Error::writing(folder, &error))?)
    }

    /// A step that failed is left for the next sync, and the others go on.
    pub fn attempted(&self, step: Step<bool>) -> bool {
        step.map_err(|failure| self.fail(failure)).unwrap_or(false)
    }

    pub fn fail(&self, failure: Failure) {
        self.failures.borrow_mut().push(failure);
    }

    pub fn failure_count(&self) -> usize {
        self.failures.borrow().len()
    }

    pub fn is_stopped(&self) -> bool {
        let failures = self.failures.borrow();
        failures.len() >= MAX_FAILURES || failures.iter().any(Failure::stops_everything)
    }

    /// When it can go on, if it stopped to keep the reserve.
    pub fn resumes_at(&self) -> Option<Time> {
        let seconds = self.failures.borrow().iter().find_map(Failure::pause_seconds)?;
        Some(self.project.now().plus_seconds(i64::from(u32::try_from(seconds).ok()?)))
    }

    /// Reaching the reserve is no error: the next sync goes on from there.
    pub fn finish(self) -> Result<CiSync> {
        if let Some(problem) = ingest::read_missing_edits(self.project, self.since())? {
            self.task.warn(format!("A trial's passes do not count yet: {problem}"));
        }
        summaries::settle(self.project, self.task)?;
        let (tally, failures) = (self.tally.into_inner(), self.failures.into_inner());
        if tally.unmapped > 0 {
            self.task.warn("Some test jobs match no lane, so they count for no target. `unskip jobs --unmapped` lists them.");
        }
        let failures = failures.into_iter().filter(|failure| failure.pause_seconds().is_none());
        let Some(failure) = failures.min_by_key(|it| !it.stops_everything()) else {
            return Ok(tally);
        };
        let mut error = Error::from(failure);
        if tally != CiSync::default() {
            error.message = format!("{} (kept: {tally})", error.message);
        }
        Err(error)
    }
}

impl CiSync {
    pub(super) fn count(&mut self, state: CiJobState, lacks_lane: bool) {
        self.unmapped += u32::from(lacks_lane);
        *match state {
            CiJobState::Read => &mut self.jobs,
            CiJobState::NoResults => &mut self.no_results,
            CiJobState::Expired => &mut self.expired,
            CiJobState::Missing => &mut self.missing,
            CiJobState::Unreadable => &mut self.unreadable,
        } += 1;
    }
}

impl fmt::Display for CiSync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} new {}", self.jobs, if self.jobs == 1 { "job" } else { "jobs" })?;
        let others = [
            (self.no_results, "without results"),
            (self.expired, "expired"),
            (self.missing, "without a log"),
            (self.unreadable, "unreadable"),
        ];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {count} {what}"))
    }
}
