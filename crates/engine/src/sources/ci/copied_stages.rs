//! Runs that test binaries which they copied from another run. Such a job has that run's commit.

use std::io::Read;

use regex::Regex;
use unskip_model::{Code, CommitId, RepoName, Time};
use unskip_remote::github::{Destination, Download, RunJob};

use super::{
    failure::Step,
    lanes::{last_segment, pattern, pattern_unless_empty},
    lookups::Memo,
    provenance::Provenance,
    round::Round,
    sources::{Source, same},
};
use crate::{Error, Result, project::settings::Borrowing};

/// The other run may have copied its stages too.
const MAX_CHAIN: usize = 4;
const MAX_LOG_BYTES: u64 = 64 << 20;

pub(super) struct CopyRules<'a> {
    job: Regex,
    run: Regex,
    repo: Option<Regex>,
    stages: Regex,
    tested: Vec<(Regex, &'a [String])>,
    /// By the id of the job that copied. Nothing where its log does not tell.
    by_job: Memo<u64, Option<CopiedStages>>,
}

#[derive(Clone)]
struct CopiedStages {
    repo: RepoName,
    run: u64,
    stages: Vec<String>,
}

/// Where one run got the stages that a test job needs.
enum Origin {
    Built,
    /// With only those stages.
    Copied(CopiedStages),
    Unknown,
}

impl<'a> CopyRules<'a> {
    pub fn new(settings: &'a Borrowing) -> Result<Option<Self>> {
        const SETTING: &str = "ci_sync.borrowing";
        let Some(job) = pattern_unless_empty(SETTING, &settings.job)? else { return Ok(None) };
        let tested =
            settings.tested.iter().map(|it| Ok((pattern(SETTING, &it.job)?, &it.stages[..])));
        Ok(Some(Self {
            job,
            run: pattern(SETTING, &settings.run)?,
            repo: pattern_unless_empty(SETTING, &settings.repo)?,
            stages: pattern(SETTING, &settings.stages)?,
            tested: tested.collect::<Result<_>>()?,
            by_job: Memo::default(),
        }))
    }

    fn copied_in(&self, log: &str, own: &RepoName) -> Option<CopiedStages> {
        let find = |pattern: &Regex| Some(pattern.captures(log)?.get(1)?.as_str());
        Some(CopiedStages {
            repo: self.repo.as_ref().and_then(find).map_or_else(|| own.clone(), RepoName::from),
            run: find(&self.run)?.parse().ok()?,
            stages: find(&self.stages)?.split(',').map(|stage| stage.trim().to_owned()).collect(),
        })
    }
}

impl Round<'_> {
    /// Corrects a run's word by what it borrowed for one test job. `jobs` has the skipped ones too.
    pub(super) async fn with_copied_stages(
        &self,
        source: &Source,
        jobs: &[RunJob],
        (name, started_at): (&str, Time),
        own: Provenance,
    ) -> Step<Provenance> {
        let Some(rules) = &self.copy_rules else { return Ok(own) };
        let tested = rules.tested.iter().find(|(job, _)| job.is_match(last_segment(name)));
        let Some(&(_, all_stages)) = tested else { return Ok(own) };
        let (mut code, mut stages) = (own, all_stages.to_vec());
        let mut origin =
            self.origin(rules, &source.repo, jobs, (name, started_at), &stages).await?;
        for _ in 0..MAX_CHAIN {
            let copied = match origin {
                Origin::Built => return Ok(code),
                Origin::Copied(copied) => copied,
                Origin::Unknown => break,
            };
            let mut sources = [source].into_iter().chain(&self.sources);
            let Some(other_source) = sources.find(|it| same(&it.repo, &copied.repo)) else { break };
            let Some(listed) = self.lookups.run(&copied.repo, copied.run).await? else { break };
            let (run, jobs) = &*listed;
            // A sanitizer job that borrows release binaries has not tested its own lane.
            if !jobs.iter().any(|it| it.name.contains(" / ") && is_same_build(&it.name, name)) {
                break;
            }
            let other = self.provenance(other_source, run).await?;
            stages = copied.stages;
            code = if stages.len() == all_stages.len() { other } else { self.mixed(code, &other)? };
            origin = self.origin(rules, &copied.repo, jobs, (name, started_at), &stages).await?;
        }
        Ok(code.into_other_code())
    }

    async fn origin(
        &self,
        rules: &CopyRules<'_>,
        repo: &RepoName,
        jobs: &[RunJob],
        (name, started_at): (&str, Time),
        stages: &[String],
    ) -> Step<Origin> {
        let jobs: Vec<_> = jobs.iter().filter(|job| is_same_build(&job.name, name)).collect();
        let jobs_of = |stage: &String| {
            Vec::from_iter(jobs.iter().filter(|job| job.name.split(" / ").any(|it| it == stage)))
        };
        let was_built = |stage| jobs_of(stage).iter().any(|job| job.ran());
        let copies =
            jobs.iter().filter(|job| job.ran() && rules.job.is_match(last_segment(&job.name)));
        // A re-run of all jobs may borrow from another run than the first attempt did.
        let Some(copy) = copies.max_by_key(|job| job.started_at.filter(|at| *at <= started_at))
        else {
            let was_skipped = |stage| !jobs_of(stage).is_empty() && !was_built(stage);
            return Ok(if stages.iter().any(was_skipped) {
                Origin::Unknown
            } else {
                Origin::Built
            });
        };
        Ok(match rules.by_job.get(copy.id, self.read_copy_log(rules, repo, copy)).await? {
            Some(copied) => {
                let is_copied =
                    |stage: &&String| copied.stages.iter().any(|it| it == *stage || it == "all");
                let stages: Vec<_> = stages.iter().filter(is_copied).cloned().collect();
                if stages.is_empty() {
                    Origin::Built
                } else {
                    Origin::Copied(CopiedStages { stages, ..copied })
                }
            }
            None if stages.iter().all(was_built) => Origin::Built,
            None => Origin::Unknown,
        })
    }

    async fn read_copy_log(
        &self,
        rules: &CopyRules<'_>,
        repo: &RepoName,
        job: &RunJob,
    ) -> Step<Option<CopiedStages>> {
        let (mut file, mut log) = (self.scratch_file()?, Vec::new());
        let to = Destination { file: &file, limit: MAX_LOG_BYTES };
        if self.github.log(repo, job.id, to).await? != Download::Complete {
            return Ok(None);
        }
        file.read_to_end(&mut log)
            .map_err(|error| Error::reading(&self.project.data_dir, &error))?;
        Ok(rules.copied_in(&String::from_utf8_lossy(&log), repo))
    }

    /// Binaries of two runs are the branch's only if both are, and no newer than the older of them.
    fn mixed(&self, own: Provenance, other: &Provenance) -> Step<Provenance> {
        let other_commit = other
            .commit
            .as_ref()
            .filter(|_| other.code == Code::Branch && other.branch == own.branch);
        let Some(other) = other_commit else { return Ok(own.into_other_code()) };
        let index = self.branches.iter().find(|it| *it.branch() == own.branch);
        let position = |commit: &CommitId| index.map_or(Ok(None), |index| index.position(commit));
        let older = |own: &Option<CommitId>| {
            let own_position = own.as_ref().map_or(Ok(None), position)?;
            let is_older =
                own_position.zip(position(other)?).is_some_and(|(own, other)| own < other);
            Ok::<_, Error>(if is_older { own.clone() } else { Some(other.clone()) })
        };
        Ok(match own.code {
            Code::Branch => Provenance { commit: older(&own.commit)?, ..own },
            Code::CatalogEdits => Provenance { base_commit: older(&own.base_commit)?, ..own },
            Code::Other | Code::NotFetched => own,
        })
    }
}

/// Each system and variant builds by itself, and is the first segment of its jobs' names.
fn is_same_build(one: &str, other: &str) -> bool {
    one.split_once(" / ").zip(other.split_once(" / ")).is_none_or(|(one, other)| one.0 == other.0)
}
