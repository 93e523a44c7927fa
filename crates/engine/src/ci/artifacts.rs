//! Reads the reports that a run uploaded.
//!
//! An artifact does not say which job made it, and often repeats that job's log. A pass counted
//! twice would be false proof, so it gives only the tests that no possible uploader's log has.

use std::collections::HashSet;

use unskip_model::{Lane, TestName};
use unskip_remote::github::{Artifact, Download, RunJob};
use unskip_reports::Report;

use super::{reading::RunReader, sync::Step};
use crate::results;

impl RunReader<'_> {
    /// Says whether all of them are settled. The run's logs must have been read.
    pub(super) async fn read_artifacts(&self, jobs: &[RunJob]) -> Step<bool> {
        let Some(names) = &self.round.artifact_names else { return Ok(true) };
        let artifacts = match self.round.github.artifacts(&self.source.repo, self.run.id).await {
            Err(error) if matches!(error.status(), Some(404 | 410)) => return Ok(true),
            artifacts => artifacts?,
        };
        let mut is_done = true;
        for artifact in artifacts.iter().filter(|artifact| names.is_match(&artifact.name)) {
            is_done &= self.round.attempted(self.read_artifact(artifact, jobs).await);
        }
        Ok(is_done)
    }

    async fn read_artifact(&self, artifact: &Artifact, jobs: &[RunJob]) -> Step<bool> {
        let lane = self.round.lanes.lane(self.facts(&artifact.name, &[]));
        let uploaders = self.possible_uploaders(artifact, lane.as_ref(), jobs);
        let uploader = uploaders.first().copied().filter(|_| uploaders.len() == 1);
        let name = uploader.filter(|_| lane.is_none()).map_or(&artifact.name, |job| &job.name);
        let Some(wanted) =
            self.wanted(self.key(&format!("artifact/{}", artifact.id)), name, uploader)?
        else {
            return Ok(true);
        };
        let logged = self.tests_logged_by(&uploaders)?;
        let file = self.prepare().await?;
        let download = if artifact.expired {
            Download::Expired
        } else {
            self.round
                .github
                .artifact(&self.source.repo, artifact.id, self.destination(&file))
                .await?
        };
        let drop_repeats = |report: &mut Report| {
            report.job_errors = vec!["it adds nothing to the run's logs".to_owned()];
            report.attempts.retain(|attempt| !logged.contains(&attempt.test));
        };
        self.keep(wanted, download, file, drop_repeats).await
    }

    /// The jobs that were running at the upload, but for those of another lane.
    fn possible_uploaders<'b>(
        &self,
        artifact: &Artifact,
        lane: Option<&Lane>,
        jobs: &'b [RunJob],
    ) -> Vec<&'b RunJob> {
        let was_running = |job: &RunJob| {
            artifact.created_at.is_some()
                && (job.started_at..=job.completed_at).contains(&artifact.created_at)
        };
        let is_timed = jobs.iter().any(was_running);
        let may_be_of_lane = |job: &RunJob| {
            let own = self.round.lanes.lane(self.facts(&job.name, &job.labels));
            own.as_ref().zip(lane).is_none_or(|(own, lane)| own.target == lane.target)
        };
        jobs.iter().filter(|job| (!is_timed || was_running(job)) && may_be_of_lane(job)).collect()
    }

    fn tests_logged_by(&self, jobs: &[&RunJob]) -> Step<HashSet<TestName>> {
        let mut tests = HashSet::new();
        for job in jobs {
            let attempts = results::attempts(self.round.project, &self.key(&job.identity()))?;
            tests.extend(attempts.into_iter().map(|attempt| attempt.test));
        }
        Ok(tests)
    }
}
