use unskip_model::{Code, Kind, Lane, Outcome};

use super::{fixtures::*, *};

fn assess_on(subject: &Subject, before: &[Seen], during: &[Seen]) -> Assessment {
    assess(subject.claim(), &runs(before), &runs(during), NOW, &ProofRules::default())
}

fn plain(during: &[Seen]) -> Assessment {
    assess_on(&Subject::on("amd_linux"), &[], during)
}

fn enough() -> Vec<Seen> {
    times(8, || passes(20))
}

#[test]
fn the_proof_table_is_reproduced() {
    let table = [0.2, 0.05, 0.01].map(|rate| {
        let start = Progress::start(&ProofRules::default(), rate, 0);
        let one_job = |passes| (start.after(1, passes).confidence() * 100.0).round() as u32;
        (start.jobs_to_go(1), start.jobs_to_go(20), one_job(20), one_job(1000))
    });
    assert_eq!(table, [(14, 3, 80, 99), (59, 8, 32, 68), (299, 40, 7, 20)]);
}

#[test]
fn a_forecast_is_exactly_the_number_of_jobs_that_completes() {
    for (failed_trials, passes) in [(0, 1), (0, 20), (3, 5), (200, 1000)] {
        let start = Progress::start(&ProofRules::default(), 0.05, failed_trials).after(2, 7);
        let to_go = start.jobs_to_go(passes);
        assert!(start.after(to_go, passes).is_complete());
        assert!(!start.after(to_go - 1, passes).is_complete());
    }
}

#[test]
fn progress_reads_as_jobs_machines_and_confidence() {
    let on =
        |name: &str| passes(20).on_gpus(&["gfx942"]).with(|job| job.runner = Some(name.into()));
    let assessment = plain(&["a", "b", "a", "a", "b"].map(on));
    assert_eq!(assessment.proof.summary, "5 of 8 jobs, 2 machines, 85%");
    assert_eq!(assessment.explanation[1], "The evidence covers gfx942 and 2 machines.");
    assert_eq!(plain(&[passes(20)]).proof.summary, "1 of 8 jobs, 32%; GPU unknown");
    assert_eq!(plain(&[]).proof.summary, "");
}

#[test]
fn a_proof_just_short_of_the_bar_is_not_rounded_up_to_it() {
    assert!(plain(&times(58, || passes(1))).proof.summary.starts_with("58 of 59 jobs, 94%"));
}

#[test]
fn no_number_of_repeats_completes_in_under_three_jobs() {
    let mut subject = Subject::on("amd_linux");
    subject.standing.certain_failure = true;
    let proof = |jobs| assess_on(&subject, &[], &times(jobs, || passes(1000))).proof;
    assert!(proof(2).confidence > 0.99 && !proof(2).complete);
    assert!(proof(3).complete);
}

#[test]
fn the_rate_is_the_old_one_s_lower_bound_within_limits() {
    let rate = |failures, clean| {
        let before = [times(failures, failure), times(clean, || passes(1))].concat();
        assess_on(&Subject::on("amd_linux"), &before, &[]).progress.rate
    };
    assert!((rate(10, 90) - 0.0678).abs() < 0.0001);
    assert_eq!([rate(0, 0), rate(1, 99), rate(30, 0)], [0.05, 0.01, 0.2]);
}

#[test]
fn evidence_lapses_after_thirty_days() {
    assert!(plain(&times(8, || passes(20).days_ago(30))).proof.complete);
    assert_eq!(plain(&times(8, || passes(20).days_ago(31))).proof.jobs, 0);
}

#[test]
fn every_way_of_failing_resets_even_beside_passes() {
    for outcome in [Outcome::Fail, Outcome::Crash, Outcome::Timeout, Outcome::Unfinished] {
        let failing = job().and("T", outcome, 1).and("T", Outcome::Pass, 19);
        let assessment = plain(&[enough(), vec![failing]].concat());
        assert_eq!((assessment.proof.jobs, assessment.proof.confidence), (0, 0.0));
        assert_eq!(assessment.newest, Some(Newest { at: NOW, failed: true }));
    }
}

#[test]
fn a_test_that_never_ran_neither_counts_nor_resets() {
    for outcome in [Outcome::Skip, Outcome::NotRun, Outcome::Xfail, Outcome::Xpass] {
        let proof = plain(&[passes(20), job().and("T", outcome, 20)]).proof;
        assert_eq!((proof.jobs, proof.passes), (1, 20));
    }
}

#[test]
fn an_expected_failure_is_proven_mended_by_unexpected_passes() {
    let subject = Subject { kind: Kind::Xfail, ..Subject::on("amd_linux") };
    let during = [Outcome::Xpass, Outcome::Xfail, Outcome::Xpass].map(|it| job().and("T", it, 1));
    assert_eq!(assess_on(&subject, &[], &during).proof.jobs, 1);
}

#[test]
fn an_excused_failure_resets_nothing() {
    let (mut subject, failed) = (Subject::on("amd_linux"), failure());
    subject.standing.excused.insert(failed.job.key.clone());
    assert!(assess_on(&subject, &[], &[enough(), vec![failed]].concat()).proof.complete);
}

#[test]
fn each_failed_trial_halves_the_error_until_a_fix_lands() {
    let during = [times(2, || failure().days_ago(90)), enough()].concat();
    let assessment = plain(&during);
    assert_eq!(
        assessment.proof.summary,
        "8 of 12 jobs, 95%; GPU unknown; needs 98.75% after 2 failed trials"
    );
    let mut subject = Subject::on("amd_linux");
    subject.standing.fix_landed_at = Some(NOW.plus_days(-5));
    assert!(assess_on(&subject, &[], &during).proof.complete);
}

#[test]
fn a_failure_ends_the_trial_of_its_pull_request() {
    let in_pull = |seen: Seen, number| {
        seen.with(|job| (job.code, job.pull_request) = (Code::CatalogEdits, Some(number)))
    };
    let during = [(failure(), 7), (failure(), 7), (passes(1), 7), (passes(1), 8)];
    let assessment = plain(&during.map(|(seen, number)| in_pull(seen, number)));
    assert_eq!((assessment.failed_trials, assessment.proof.jobs), (1, 1));
}

#[test]
fn other_code_and_a_contradicting_host_count_neither_way() {
    let spoilers: [fn(&mut unskip_model::Job); 2] =
        [|job| job.code = Code::Other, |job| job.disqualified = Some("wrong GPU".into())];
    for spoil in spoilers {
        let assessment = plain(&[passes(3), failure().with(spoil), passes(20).with(spoil)]);
        assert_eq!((assessment.proof.passes, assessment.failed_trials), (3, 0));
    }
}

#[test]
fn every_instance_of_a_template_must_pass() {
    let both = |float| job().and("T - int", Outcome::Pass, 20).and("T - float", float, 20);
    assert!(plain(&times(8, || both(Outcome::Pass))).proof.complete);
    let proof = plain(&times(8, || both(Outcome::Skip))).proof;
    assert!(!proof.complete && proof.summary.ends_with("held back by T - float"), "{proof:?}");

    let before = [job().and("T - float", Outcome::Fail, 1)];
    let only_int = times(8, || job().and("T - int", Outcome::Pass, 20));
    assert_eq!(assess_on(&Subject::on("amd_linux"), &before, &only_int).proof.jobs, 0);
}

#[test]
fn a_family_that_the_reason_names_needs_passes_of_its_own() {
    let subject = Subject { reason: "Rock_Failures_on_gfx94X", ..Subject::on("amd_linux") };
    let complete = |gpus: &[&str]| {
        assess_on(&subject, &[], &times(8, || passes(20).on_gpus(gpus))).proof.complete
    };
    assert!(complete(&["gfx942:sramecc+:xnack-"]));
    assert!(!complete(&["gfx1100"]) && !complete(&["gfx942", "gfx1100"]) && !complete(&[]));
}

#[test]
fn a_clause_about_another_target_names_no_family_for_this_one() {
    let reason = "gfx1201 (amd_wsl) fails; amd_linux hangs now and then";
    let complete = |target| {
        assess_on(&Subject { reason, ..Subject::on(target) }, &[], &enough()).proof.complete
    };
    assert!(complete("amd_linux") && !complete("amd_wsl"));
}

#[test]
fn every_family_on_which_it_failed_needs_passes() {
    let before = ["gfx942", "gfx1100"].map(|gpu| failure().on_gpus(&[gpu]));
    let on = |gpu| times(3, || passes(20).on_gpus(&[gpu]));
    let proof = |during: &[Seen]| assess_on(&Subject::on("amd_linux"), &before, during).proof;
    assert!(proof(&on("gfx942")).summary.contains("counted on gfx1100"));
    assert!(proof(&[on("gfx942"), on("gfx1100")].concat()).complete);
}

#[test]
fn a_test_for_several_gpus_needs_them() {
    let subject = Subject { tags: vec!["multigpu".into()], ..Subject::on("amd_linux") };
    let jobs = |gpus: &[&str], pinned| {
        let seen = [passes(20).on_gpus(gpus)];
        let during = [Run { pinned, ..runs(&seen).remove(0) }];
        assess(subject.claim(), &[], &during, NOW, &ProofRules::default()).proof.jobs
    };
    let two = ["gfx942", "gfx942"];
    assert_eq!(
        [jobs(&two, false), jobs(&two, true), jobs(&two[..1], false), jobs(&[], false)],
        [1, 0, 0, 0]
    );
}

#[test]
fn a_gpu_label_is_served_by_the_jobs_that_ran_on_that_gpu() {
    let served_by = [("gfx*".to_owned(), vec!["amd_linux".into()])].into();
    let rules = ProofRules { served_by, ..Default::default() };
    let subject = Subject::on("gfx1201");
    let heard = |target: &str, family: &str, gpus: &[&str]| {
        let lane = Lane { target: target.into(), family: Some(family.into()), backend: None };
        let seen = [passes(1).on_gpus(gpus).with(|job| job.lane = Some(lane))];
        speaks_for(&seen[0].job, &subject.target, &rules)
            .then(|| assess_on(&subject, &[], &seen).proof.jobs)
    };
    assert_eq!(heard("amd_linux", "gfx120X", &["gfx1201", "gfx1036"]), Some(1));
    assert_eq!(heard("amd_linux", "gfx120X", &[]), Some(0));
    assert_eq!(heard("amd_linux", "gfx120X", &["gfx1200"]), None);
    assert_eq!(heard("amd_windows", "gfx120X", &["gfx1201"]), None);
    assert_eq!(heard("asan", "gfx120X", &["gfx1201"]), None);
}

#[test]
fn passes_after_which_the_device_was_gone_earn_nothing_and_reset_nothing() {
    let found = plain(&[passes(20), passes(5).and("T", Outcome::NotRun, 1)]);
    assert_eq!((found.proof.jobs, found.proof.passes, found.failed_trials), (1, 20, 0));
}

#[test]
fn a_plain_pass_of_an_expected_failure_counts_only_where_its_entry_was_lifted() {
    let subject = Subject { kind: Kind::Xfail, ..Subject::on("amd_linux") };
    let jobs = |code| assess_on(&subject, &[], &[passes(1).with(|it| it.code = code)]).proof.jobs;
    assert_eq!([Code::Branch, Code::CatalogEdits].map(jobs), [0, 1]);
}

#[test]
fn a_whole_generation_of_gpus_is_a_family_however_it_is_spelled() {
    for reason in ["hangs on gfx11", "hangs on gfx11X", "hangs on GFX11xx", "hangs on gfx110X-all"]
    {
        let subject = Subject { reason, ..Subject::on("amd_linux") };
        let jobs = |gpu| assess_on(&subject, &[], &[passes(1).on_gpus(&[gpu])]).proof.jobs;
        assert_eq!(["gfx1101", "gfx1201", "gfx942"].map(jobs), [1, 0, 0], "{reason}");
    }
}
