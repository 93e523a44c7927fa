use unskip_engine::sources::{
    ingest::{self, Recorded},
    jobs,
};
use unskip_model::{Attempt, Job, JobOrigin, Lane, Outcome, Target};

use super::ci::{Ci, fail, job, pass};

#[test]
fn a_job_comes_back_as_it_went_in_and_counts_once() {
    let ci = Ci::new();
    let job = Job {
        lane: Some(Lane {
            target: "amd_windows".into(),
            family: None,
            backend: Some("PAL".into()),
        }),
        pull_request: Some(7),
        labels: vec!["pool-a".to_owned()],
        exclusions: vec!["^Slow".to_owned()],
        ..job(0)
    };
    let attempts = [
        pass("Passes"),
        Attempt::new("Skips", Outcome::Skip),
        Attempt { disabled: true, ..Attempt::new("Off", Outcome::NotRun) },
        Attempt { duration_ms: Some(9), ..fail("Retried", "größer") },
        Attempt::new("Expected", Outcome::Xfail),
        Attempt { attempt: 2, ..pass("Retried") },
    ];
    assert_eq!(ingest::record(&ci.project, &job, &attempts).unwrap(), Recorded::New);
    assert_eq!(ingest::record(&ci.project, &job, &[pass("Other")]).unwrap(), Recorded::Known);

    assert_eq!(jobs::attempts(&ci.project, &job.key).unwrap(), attempts);
    assert_eq!(jobs::jobs(&ci.project, None).unwrap(), [job]);
    let tests = jobs::tests_with_results(&ci.project).unwrap();
    assert_eq!(tests, ["Expected", "Passes", "Retried", "Skips"]);
    assert_eq!(jobs::runs(&ci.project, &["Off".into()], None).unwrap(), []);
}

#[test]
fn a_local_trial_keeps_every_attempt_with_its_duration() {
    let ci = Ci::new();
    let timed = |attempt| Attempt { attempt, duration_ms: Some(attempt * 10), ..pass("A") };
    let attempts: Vec<Attempt> = (1..=3).map(timed).collect();
    ci.record(&Job { origin: JobOrigin::Local, ..job(5) }, &attempts);
    ci.record(&job(0), &[Attempt { duration_ms: Some(60), ..pass("A") }, pass("B")]);

    let runs = jobs::runs(&ci.project, &["A".into()], Some(job(1).started_at)).unwrap();
    assert_eq!(runs.into_iter().map(|run| run.attempts).collect::<Vec<_>>(), [attempts]);
    let means = jobs::mean_durations(&ci.project, &"amd_linux".into()).unwrap();
    assert_eq!(means, [("A".into(), 30)].into());
}

#[test]
fn remapping_moves_states_with_the_jobs() {
    let ci = Ci::new();
    ci.history("A", "..", |job, hour| job.lane = job.lane.take().filter(|_| hour == 0));
    assert_eq!((ci.row("A").runs, jobs::unmapped_jobs(&ci.project).unwrap().len()), (1, 1));

    assert_eq!(jobs::remap(&ci.project, |_| Some(Target::from("asan").into())).unwrap(), 2);
    let rows: Vec<_> = ci.tests().into_iter().map(|row| (row.target, row.runs)).collect();
    assert_eq!(rows, [("asan".into(), 2)]);
    assert_eq!(jobs::lanes(&ci.project).unwrap().len(), 1);
}
