//! Stores the evidence files that the workflow's runs have uploaded.

use std::fs::File;

use itertools::Itertools;
use unskip_model::{RepoName, Target};
use unskip_remote::github::{Artifact, Destination, Download, GitHub, Run};
use unskip_store::records::{self, Collected};

use super::is_committed;
use crate::{
    Error, Project, Result, Task,
    actions::import,
    project::{grouping::counts, upstream},
    sources::{
        evidence_file::{self, EvidenceFile},
        summaries,
    },
};

const ARTIFACT_PREFIX: &str = "unskip-evidence-";

/// What one job uploaded.
struct Upload {
    files: Vec<EvidenceFile>,
    is_whole: bool,
}

/// Gives the number of new files, or nothing if the project has no such workflow.
pub(in crate::actions::trials) fn collect(project: &Project, task: &Task) -> Result<Option<usize>> {
    if upstream::repo(project).is_none()
        || !is_committed(&project.repo, &project.settings, &project.branch)?
    {
        return Ok(None);
    }
    let github = upstream::client(project)?;
    let collector = Collector::new(project, &github, task)?;
    let mut new = 0;
    for run in task.wait_for(collector.runs())? {
        let known = collector.known(&run)?.jobs.len();
        new += collector.read(&run)?.jobs.len() - known;
    }
    Ok(Some(new))
}

pub(in crate::actions::trials) struct Collector<'a> {
    project: &'a Project,
    github: &'a GitHub,
    task: &'a Task,
    repo: RepoName,
}

impl<'a> Collector<'a> {
    pub fn new(project: &'a Project, github: &'a GitHub, task: &'a Task) -> Result<Self> {
        Ok(Self { project, github, task, repo: upstream::require_repo(project)? })
    }

    async fn runs(&self) -> Result<Vec<Run>> {
        let (now, settings) = (self.project.now(), &self.project.settings);
        let span = now.plus_days(-i64::from(settings.ci_sync.days))..now.plus_days(1);
        let workflow = Some(settings.trials.prebuilt.workflow.as_str());
        let (mut next, mut runs) =
            (Some(self.github.run_list(&self.repo, workflow, &span, None)), Vec::new());
        while let Some(url) = next.take() {
            let page = match self.github.run_page(url.clone(), None).await {
                // GitHub knows a workflow only from the default branch.
                Err(error) if error.status() == Some(404) => None,
                page => page?,
            };
            if let Some(page) = page.filter(|page| !page.workflow_runs.is_empty()) {
                next = page.next.filter(|next| *next != url);
                runs.extend(page.workflow_runs);
            }
        }
        Ok(runs)
    }

    fn known(&self, run: &Run) -> Result<Collected> {
        Ok(self.project.store.get(records::collected(run.id))?.unwrap_or_default())
    }

    /// All that the run has given, now and before.
    ///
    /// Only a run of the branch's own copy of the workflow is believed, since anyone's pull request
    /// can upload a file. It is read once it has ended, since a passing job ends before a hanging one.
    pub fn read(&self, run: &Run) -> Result<Collected> {
        let (mut collected, attempt) = (self.known(run)?, run.run_attempt.unwrap_or(1));
        let is_believed = matches!(run.event.as_str(), "schedule" | "workflow_dispatch")
            && run.head_branch.as_ref() == Some(&self.project.branch);
        if !is_believed || !run.is_completed() || collected.attempt == Some(attempt) {
            return Ok(collected);
        }
        self.task.progress("Collecting evidence", 0, None);
        let artifacts = self.task.ask(self.github.artifacts(&self.repo, run.id))?;
        let mut uploads = Vec::new();
        for artifact in artifacts.iter().filter(|it| it.name.starts_with(ARTIFACT_PREFIX)) {
            if !collected.artifacts.contains(&artifact.id) {
                uploads.push(self.task.wait_for(self.upload_of(artifact))?);
                collected.artifacts.push(artifact.id);
            }
        }
        let incomplete = self.incomplete(run, collected.attempt, &uploads)?;
        let mut files: Vec<_> = uploads.into_iter().flat_map(|upload| upload.files).collect();
        for file in &mut files {
            file.url.clone_from(&run.html_url);
            file.cancelled |= incomplete.contains(&file.target);
        }
        collected.attempt = Some(attempt);
        // All or none, so that no crash leaves the passes stored without the failures.
        self.project.store.transaction(|| {
            for file in &files {
                let (job, _) = evidence_file::record_evidence(self.project, file, None, self.task)?;
                collected.jobs.push(job.key);
            }
            Ok::<_, Error>(self.project.store.put(records::collected(run.id), &collected)?)
        })?;
        summaries::settle(self.project, self.task)?;
        Ok(collected)
    }

    /// The targets of which a job's evidence is missing. A test that takes its runner down leaves
    /// none, so the passes of the other runners would tell only the good half.
    fn incomplete(&self, run: &Run, read: Option<u32>, uploads: &[Upload]) -> Result<Vec<Target>> {
        let name = run.html_url.as_deref().unwrap_or("A run");
        let mut jobs = Vec::new();
        if let Some(how) = run.conclusion.as_deref().filter(|it| *it != "success") {
            self.task.warn(format!("{name} ended as {how}."));
            jobs = self.task.ask(self.github.jobs(&self.repo, run.id))?;
        }
        // A re-run lists copies of the jobs that it did not repeat.
        let jobs = jobs.iter().unique_by(|job| job.identity());
        let jobs = jobs.filter(|job| job.ran() && job.run_attempt.or(Some(1)) > read).collect_vec();

        let mut uploaded = counts(uploads.iter().filter_map(|it| Some(&it.files.first()?.target)));
        let are_whole = uploads.iter().all(|upload| upload.is_whole);
        uploaded.retain(|target, uploaded| {
            let own = format!("Try on {target} ");
            !are_whole || jobs.iter().filter(|job| job.name.starts_with(&own)).count() > *uploaded
        });
        for target in uploaded.keys() {
            self.task.warn(format!(
                "Some evidence of {name} is missing, and could hold a failure. So its passes on {target} do not count."
            ));
        }
        Ok(uploaded.into_keys().cloned().collect())
    }

    async fn upload_of(&self, artifact: &Artifact) -> Result<Upload> {
        let (name, mut files) = (&artifact.name, Vec::new());
        let Some(download) = self.download(artifact).await? else {
            self.task.warn(format!("The artifact {name} has expired or is too large."));
            return Ok(Upload { files, is_whole: false });
        };
        let members = import::evidence_in(download, name);
        let is_whole = !members.is_empty() && members.iter().all(|(_, file)| file.is_ok());
        for (member, file) in members {
            match file {
                Ok(file) => files.push(file),
                Err(error) => self.task.warn(format!("{member}: {error}")),
            }
        }
        Ok(Upload { files, is_whole })
    }

    async fn download(&self, artifact: &Artifact) -> Result<Option<File>> {
        let folder = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(|error| Error::writing(&folder, &error))?;
        let limit = u64::from(self.project.settings.ci_sync.max_download_mib) << 20;
        let to = Destination { file: &file, limit };
        let download = self.github.artifact(&self.repo, artifact.id, to).await?;
        Ok((download == Download::Complete).then_some(file))
    }
}
