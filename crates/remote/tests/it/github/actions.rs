//! Starting CI.

use unskip_model::Time;
use unskip_remote::github::{Dispatch, NoRerun};
use unskip_testkit::{
    github::{GitHub as StandIn, Job, Run},
    repo::Repo,
};

use super::{REPO, client, repo};

fn now(server: &StandIn) -> Time {
    server.state().now.parse().unwrap()
}

#[tokio::test]
async fn a_dispatched_run_is_found_whether_or_not_the_reply_names_it() {
    let work = Repo::new();
    work.write("a.txt", "one\n").commit("2026-11-01", "Start");
    let bare = work.publish();
    let servers = [
        (StandIn::start(REPO, bare.path()), true),
        (StandIn::start_enterprise(REPO, bare.path()), false),
    ];
    for (server, names_it) in servers {
        server.state().repo(REPO).workflows.insert("test.yml".into(), vec!["family".into()]);
        server.add_run(
            REPO,
            Run::push("test.yml", "main", &work.head(), "2026-12-01T12:00:00Z")
                .on("workflow_dispatch"),
        );
        let inputs = [("family".into(), "gfx94X".into())].into();
        let mut dispatch =
            Dispatch { repo: repo(), workflow: "test.yml".into(), branch: "main".into(), inputs };
        let github = client(&server);
        let id = github.dispatch(&dispatch).await.unwrap();
        let found = github.dispatched_runs(&dispatch, now(&server)).await.unwrap();
        assert_eq!((found.len(), id), (1, names_it.then_some(found[0].id)));
        dispatch.inputs.insert("undeclared".into(), String::new());
        assert_eq!(github.dispatch(&dispatch).await.unwrap_err().status(), Some(422));
        server.assert_conforms();
    }
}

#[tokio::test]
async fn reruns_come_one_after_the_other_and_within_limits() {
    let server = StandIn::start_without_git(REPO);
    let run = Run::push("test.yml", "main", "abc", "2026-11-30T12:00:00Z");
    let id = server.add_run(REPO, run.with(Job::new("shard 1", "")).with(Job::new("shard 2", "")));
    let (github, now) = (client(&server), now(&server));
    let run = github.runs_of_commit(&repo(), &"abc".into()).await.unwrap().remove(0);
    assert_eq!(
        (run.reruns_left(now), run.reruns_left(now.plus_days(29))),
        (Ok(50), Err(NoRerun::TooOld))
    );

    github.rerun_job(&repo(), github.jobs(&repo(), id).await.unwrap()[0].id).await.unwrap();
    let jobs = github.jobs(&repo(), id).await.unwrap();
    assert_eq!(
        (jobs[0].identity() == jobs[2].identity(), jobs[1].identity() == jobs[3].identity()),
        (false, true)
    );
    assert_eq!(github.run(&repo(), id).await.unwrap().reruns_left(now), Err(NoRerun::InProgress));
    assert_eq!(github.rerun_job(&repo(), jobs[3].id).await.unwrap_err().status(), Some(403));

    for _ in 0..2 {
        github.cancel_run(&repo(), id).await.unwrap();
    }
    assert_eq!(github.run(&repo(), id).await.unwrap().reruns_left(now), Ok(49));
    server.with_run(id, |run| run.attempt = 51);
    assert_eq!(github.run(&repo(), id).await.unwrap().reruns_left(now), Err(NoRerun::Spent));
    server.assert_conforms();
}
