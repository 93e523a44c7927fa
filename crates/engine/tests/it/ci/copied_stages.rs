//! Runs that copy build stages from other runs.

use unskip_model::Code;

use super::*;

const AT: &str = "2026-11-20T10:00:00Z";
const BUILD: &str = "Linux::release / Build Multi-Arch Stages";

fn copy(system: &str, run: u64, stages: &str) -> Job {
    let log = format!(
        "python copy \\\n  --source-run-id={run} \\\n  --source-repository= \\\n  --stage=\"{stages}\" \\\n"
    );
    Job::new(&format!("{system}::release / Copy Prebuilt Stages"), &log)
}

fn skipped(name: &str) -> Job {
    Job { conclusion: Some("skipped".into()), log: None, ..Job::new(name, "") }
}

#[test]
fn a_job_has_the_commit_of_the_run_that_built_its_tests_or_its_runtime() {
    let world = World::new();
    let old = world.work.head();
    let new = world.work.write("src/a.cpp", "").commit("2026-11-10", "Fix");
    world.work.push();
    let add = |run: Run| world.github.add_run(REPO, run);
    let build = || Job::new(&format!("{BUILD} / runtime-tests / Stage - Runtime Tests"), "");
    let baseline = add(Run::push(WORKFLOW, "main", &old, AT).with(build()));
    let relay = add(world.push(AT).with(copy("Linux", baseline, "all")));
    let sanitized = Job::new("Linux::asan / Build / runtime-tests / Stage - Runtime Tests", "");
    let sanitized = add(Run::push(WORKFLOW, "main", &old, AT).with(sanitized));
    let of_pull = world.pull_request(7, ("src/b.cpp", ""), AT);
    let (proposed, of_pull) = (of_pull.sha.clone(), add(of_pull.with(build())));
    let trial = world.pull_request(8, (CATALOG, "memory: {}\n"), AT);

    let branch = |commit: &String| (Code::Branch, Some(commit.clone()));
    let of_branch = |job: Job| world.push(AT).with(job);
    let cases = [
        (of_branch(skipped("Linux::release / Copy Prebuilt Stages")), branch(&new)),
        (of_branch(copy("Linux", baseline, "math-libs,media-libs")), branch(&new)),
        (of_branch(copy("Windows", baseline, "all")), branch(&new)),
        (of_branch(copy("Linux", baseline, "compiler-runtime,runtime-tests")), branch(&old)),
        (of_branch(copy("Linux", baseline, "math-libs,compiler-runtime")), branch(&old)),
        (of_branch(copy("Linux", baseline, "runtime-tests")), branch(&old)),
        (of_branch(copy("Linux", relay, "all")), branch(&old)),
        (of_branch(copy("Linux", of_pull, "all")), (Code::Other, Some(proposed))),
        (of_branch(copy("Linux", of_pull, "compiler-runtime")), (Code::Other, None)),
        (of_branch(copy("Linux", 1, "all")), (Code::Other, None)),
        (of_branch(copy("Linux", sanitized, "all")), (Code::Other, None)),
        (
            of_branch(Job { expired: true, ..copy("Linux", baseline, "math-libs") }),
            (Code::Other, None),
        ),
        (of_branch(skipped(&format!("{BUILD} / runtime-tests"))), (Code::Other, None)),
        (
            trial.with(copy("Linux", baseline, "compiler-runtime")),
            (Code::CatalogEdits, Some(old.clone())),
        ),
    ];
    let mut expected = Vec::new();
    for (run, tested) in cases {
        add(run.with(shard(1, &passing("Unit_A"))));
        expected.push(tested);
    }
    let tested = |(job, _): (StoredJob, _)| {
        (job.code, job.branch_commit().or(job.commit.as_ref()).map(ToString::to_string))
    };
    let jobs = world.synced("").into_iter().filter(|(job, _)| job.name == shard_name(1));
    assert_eq!(Vec::from_iter(jobs.map(tested)), expected);
}
