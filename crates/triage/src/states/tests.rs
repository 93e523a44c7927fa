//! Hand-made histories. In a pattern, `.` is a pass, `F` a failure and `m` both in one job.

use roaring::RoaringBitmap;
use unskip_model::{Attempt, Failure, Outcome, State, Time};

use super::*;

fn jobs(pattern: &str) -> Vec<LaneJob> {
    let job = |(number, letter): (u32, char)| {
        let mut job = LaneJob::new(number.into(), Time::from_unix(i64::from(number) * 86_400));
        job.commit = Some(format!("c{number}").into());
        match letter {
            'F' => job.failed.extend([0]),
            'm' => job.mixed.extend([0]),
            _ => job.passed.extend([0]),
        }
        job
    };
    (0..).zip(pattern.chars()).map(job).collect()
}

fn clean(jobs: usize) -> String {
    ".".repeat(jobs)
}

fn verdict_of(test: TestId, jobs: Vec<LaneJob>) -> Verdict {
    let rules = StateRules::default();
    let timeline = Timeline::new(jobs, &rules);
    let (_, window) = timeline.windows(&RoaringBitmap::from([test])).next().unwrap();
    timeline.verdict(test, &window)
}

fn verdict(jobs: Vec<LaneJob>) -> Verdict {
    verdict_of(0, jobs)
}

/// Jobs of 200 tests, in each of which the first so many fail.
fn suite(failures: &[u32]) -> Vec<LaneJob> {
    let mut jobs = jobs(&clean(failures.len()));
    for (job, &failures) in jobs.iter_mut().zip(failures) {
        (job.failed, job.passed) = ((0..failures).collect(), (failures..200).collect());
    }
    jobs
}

fn among_clean_jobs(failures: &[u32]) -> Vec<LaneJob> {
    suite(&[&[0; 15], failures, &[0; 15]].concat())
}

#[test]
fn each_history_gets_its_state() {
    for (pattern, state) in [
        (clean(9), State::Unknown),
        (clean(10), State::Healthy),
        (format!("FFF{}", clean(100)), State::Healthy),
        ("F".into(), State::Suspect),
        (clean(20) + "FF", State::Suspect),
        (clean(20) + "F....F....", State::Suspect),
        (clean(20) + "m....", State::Suspect),
        (clean(20) + "m....F..", State::Flaky),
        (clean(20) + "F....FF....F..", State::Flaky),
        (clean(20) + "FFF", State::Regressed),
        (clean(20) + &"F".repeat(20), State::Regressed),
        (clean(20) + &"F".repeat(21), State::Broken),
        ("FFF".into(), State::Broken),
        (clean(20) + "FFFF....", State::Suspect),
        (clean(20) + "FFFF.....", State::Fixed),
        (clean(20) + "FFFF..........F", State::Suspect),
        ("F..".repeat(10) + &clean(10), State::Flaky),
        ("F..".repeat(10) + &clean(40), State::Fixed),
        ("F....".repeat(10) + "FFFF", State::Flaky),
        ("F....".repeat(10) + "FFFFF", State::Regressed),
        ("F.".repeat(20) + &"F".repeat(8), State::Regressed),
    ] {
        assert_eq!(verdict(jobs(&pattern)).state, state, "{pattern}");
    }
}

#[test]
fn sentences_give_the_evidence() {
    let patterns = ["...", "F....F....F.", "..m..m", "....FFF", "FFF", "..FFF.....", "....F"];
    let sentences = patterns.map(|it| verdict(jobs(it)).sentence(&StateRules::default()));
    insta::assert_snapshot!(sentences.join("\n"), @r"
    Passed 3 jobs; it takes 10 to tell.
    Failed 3 of 12 jobs (25%, likely 8% to 54%), at 3 separate times. Inferred: it never passed and failed on the same code.
    Failed 2 of 6 jobs (33%, likely 9% to 71%). It passed and failed on the same code in 2 commits.
    Failed its last 3 jobs, since 1970-01-05. The cause is in c3..c4.
    Failed all of its last 3 jobs, since 1970-01-01 or before.
    Failed 3 jobs in a row from 1970-01-03, and has passed 5 jobs since it last failed.
    Failed 1 of 5 jobs (20%, likely 3% to 63%), the latest included: too little to tell flaky from broken.
    ");
}

#[test]
fn a_commit_gives_one_verdict_however_often_it_ran() {
    let mut reruns = jobs(&(clean(10) + "FFF"));
    reruns[11].commit = reruns[10].commit.clone();
    reruns[12].commit = reruns[10].commit.clone();
    let found = verdict(reruns);
    assert_eq!((found.state, found.runs, found.failures), (State::Suspect, 13, 3));

    let mut late_rerun = jobs("..F....");
    late_rerun[6].commit = late_rerun[2].commit.clone();
    assert_eq!(verdict(late_rerun).finding.unwrap().mixed_commits, 1);
}

#[test]
fn a_late_pass_of_an_old_commit_does_not_end_a_regression() {
    let mut history = jobs("....FFF.");
    for (job, position) in history.iter_mut().zip([1, 2, 3, 4, 6, 7, 8, 5]) {
        job.position = Some(position);
    }
    let found = verdict(history);
    assert_eq!(found.state, State::Regressed);
    assert_eq!(found.finding.unwrap().last_break.unwrap().last_good, Some("c7".into()));
}

#[test]
fn a_pull_request_gives_one_mixed_verdict_at_most_and_no_plain_failure() {
    let with_pulls = |pattern: &str, pull: fn(usize) -> u64| {
        let mut history = jobs(&(clean(10) + pattern));
        for (index, job) in history[10..].iter_mut().enumerate() {
            job.role = Role::Pull(pull(index));
        }
        let found = verdict(history);
        (found.state, found.runs)
    };
    assert_eq!(with_pulls("F.FFFF", |_| 1), (State::Healthy, 10));
    assert_eq!(with_pulls("mmm", |_| 1), (State::Suspect, 10));
    assert_eq!(with_pulls("mm", |index| index as u64), (State::Flaky, 10));
}

#[test]
fn an_outage_is_set_aside_but_nine_failures_are_not_one() {
    let found = verdict(among_clean_jobs(&[60]));
    assert_eq!((found.state, found.runs, found.set_aside), (State::Healthy, 30, 1));
    assert_eq!(verdict(among_clean_jobs(&[9])).state, State::Suspect);
}

#[test]
fn failures_that_the_next_job_shares_are_a_mass_regression() {
    assert_eq!(verdict(suite(&[&[0; 15][..], &[60; 4]].concat())).state, State::Regressed);
    assert_eq!(verdict(suite(&[60; 4])).state, State::Broken);
    assert_eq!(verdict(among_clean_jobs(&[200, 20])).set_aside, 2);
}

#[test]
fn another_shard_between_two_jobs_does_not_hide_a_mass_regression() {
    let mut history = suite(&[&[0; 20][..], &[60, 0, 60, 0, 60, 0]].concat());
    for other_shard in history.iter_mut().skip(1).step_by(2) {
        other_shard.passed = (200..400).collect();
    }
    assert_eq!(verdict(history).state, State::Regressed);
}

#[test]
fn short_mass_regressions_do_not_add_up_to_flaky() {
    let thrice = [&[60, 60][..], &[0; 12]].concat().repeat(3);
    assert_eq!(verdict(among_clean_jobs(&thrice)).state, State::Suspect);
}

#[test]
fn a_trial_is_never_an_outage() {
    let mut history = among_clean_jobs(&[60]);
    history[15].role = Role::Trial;
    assert_eq!(verdict(history).failures, 1);
}

#[test]
fn the_latest_ruling_holds() {
    let failures = |rulings: &[(Option<TestId>, bool)]| {
        let mut history = among_clean_jobs(&[60]);
        let ruling = |&(test, set_aside): &_| Ruling { test, set_aside, why: String::new() };
        history[15].rulings = rulings.iter().map(ruling).collect();
        [0, 1].map(|test| verdict_of(test, history.clone()).failures)
    };
    assert_eq!(failures(&[(Some(1), false)]), [0, 1]);
    assert_eq!(failures(&[(None, false), (Some(1), true)]), [1, 0]);
    assert_eq!(failures(&[(None, false), (None, true)]), [0, 0]);
}

#[test]
fn failures_follow_a_runner_only_beyond_chance() {
    let follows = |runners: usize| {
        let mut history = jobs(&"F...".repeat(10));
        for (index, job) in history.iter_mut().enumerate() {
            job.runner = Some(format!("gpu-{}", index % runners));
        }
        verdict(history).finding.unwrap().follows.map(|bias| bias.name)
    };
    assert_eq!([1, 3, 4, 40].map(follows), [None, None, Some("gpu-0".into()), None]);
}

#[test]
fn output_and_order_excuse_failures() {
    let signature = |pattern: &str, min_tests| InfrastructureSignature {
        pattern: pattern.into(),
        min_tests,
        ..Default::default()
    };
    let signatures = [signature("no device", 0), signature("wrong gpu", 2)];
    let attempts = [
        (0, Outcome::Fail, "No Device"),
        (1, Outcome::Fail, "wrong gpu"),
        (2, Outcome::Timeout, ""),
        (2, Outcome::Timeout, ""),
        (3, Outcome::Fail, "1 != 2"),
        (4, Outcome::Timeout, ""),
        (5, Outcome::Fail, "no device"),
        (5, Outcome::Fail, "1 != 2"),
    ]
    .map(|(test, outcome, output)| {
        let failure = Some(Failure { excerpt: output.into(), signature: String::new() });
        (test, Attempt { failure, ..Attempt::new(format!("T{test}"), outcome) })
    });
    let excuser = Excuser::new(&signatures).unwrap();
    let excuses = excuser.excuses(attempts.iter().map(|(test, attempt)| (*test, attempt)));
    let found: Vec<_> = excuses.iter().map(|it| (it.why.as_str(), it.tests.as_slice())).collect();
    assert_eq!(
        found,
        [("the output matches `no device`", &[0][..]), ("T2 hung earlier in the job", &[4])]
    );
    assert!(Excuser::new(&[signature("x|", 0)]).is_err());
}
