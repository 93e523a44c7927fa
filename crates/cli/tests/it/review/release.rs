use serde_json::json;
use unskip_testkit::{github::GitHub, repo::Repo};

use super::{
    CATALOG, REPO, TICKETS, catalog, checkout, each, import_job, import_tickets, names, paste,
    report, signed_in, text,
};
use crate::support::Unskip;

const REFS: &[&str] = &["--release", "release/2", "--against", "v1"];

/// The tag `v1`, the branch `release/2` cut later, and `main` going on from there.
fn two_releases() -> Repo {
    let mut cases = vec![
        ("Unit_Early", "amd_linux", "GPU-1"),
        ("Unit_Again", "amd_linux", "GPU-1"),
        ("Unit_Mended", "amd_linux, amd_wsl", "GPU-2"),
        ("Unit_Relapses", "amd_linux", "GPU-2"),
        ("Unit_Wider", "amd_windows", "GPU-3"),
        ("Unit_Nowhere", "amd_linux", "GPU-3"),
        ("Unit_Gone", "asan", "GPU-4"),
    ];
    let repo = checkout("2026-01-05", &cases);
    repo.git(&["tag", "v1"]);
    cases.pop();
    (cases[0].1, cases[1].1, cases[5].1) = ("", "", "amd_linux, windows");
    repo.write(CATALOG, catalog(&cases)).commit("2026-06-01", "Before the cut");

    repo.git(&["checkout", "-b", "release/2"]);
    cases[1].1 = "amd_linux";
    repo.write(CATALOG, catalog(&cases)).commit("2026-10-01", "Only on the release");

    repo.git(&["checkout", "main"]);
    (cases[1].1, cases[2].1, cases[3].1, cases[4].1) = ("", "amd_wsl", "", "windows");
    repo.write(CATALOG, catalog(&cases)).commit("2026-11-20", "Mend some");
    repo
}

fn relapse(unskip: &Unskip, repo: &Repo) {
    import_job(unskip, "Unit_Mended", true, &["--commit", &repo.head(), "--at", "2026-11-29"]);
    import_job(unskip, "Unit_Relapses", false, &["--commit", &repo.head(), "--at", "2026-11-30"]);
}

#[test]
fn a_release_is_compared_with_the_last_and_with_the_development_branch() {
    let repo = two_releases();
    let unskip =
        Unskip::in_dir(repo.path()).with_settings(&format!("{TICKETS}follow: [release/2]\n"));
    import_tickets(
        &unskip,
        "GPU-1,a,Closed,Fixed,,2026-05-01\nGPU-2,b,Open,,,\nGPU-9,Unit_Breaks fails,Open,,,\n",
    );
    assert!(unskip.ok(&[&["review"], REFS].concat()).contains("flaky: unknown"));
    relapse(&unskip, &repo);
    for day in 1..=6 {
        let at = format!("2026-11-0{day}");
        import_job(&unskip, "Unit_Breaks", day <= 3, &["--branch", "release/2", "--at", &at]);
    }

    let report = report(&unskip, REFS);
    assert_eq!(report["totals"]["debt"], 7);
    assert_eq!(names(&report["turned_off"]), ["Unit_Nowhere on windows"]);
    assert_eq!(names(&report["turned_on"]), ["Unit_Early on amd_linux", "Unit_Gone on asan"]);
    assert_eq!(
        [&report["turned_on"][0]["removed"], &report["turned_on"][1]["removed"]],
        [false, true]
    );
    assert_eq!(
        names(&report["mended"]),
        ["Unit_Mended on amd_linux", "Unit_Relapses on amd_linux"]
    );
    assert_eq!(report["nowhere"], json!(["Unit_Nowhere"]));
    assert_eq!(names(&report["failing"]), ["Unit_Breaks on amd_linux"]);
    assert_eq!(report["failing"][0]["state"], "regressed");
    let tickets: Vec<_> = each(&report["tickets"]).iter().map(|it| text(&it["key"])).collect();
    assert_eq!(tickets, ["GPU-2", "GPU-9", "GPU-3", "GPU-4"]);

    for format in ["md", "html"] {
        let document = unskip.ok(&[&["review", "--format", format], REFS].concat());
        assert!(
            document.contains("Unit_Breaks") && document.contains("unskip backport"),
            "{document}"
        );
    }
    assert_eq!(unskip.run(&["review", "--release", "release/3", "--against", "v1"]).code, 2);
}

#[test]
fn the_backport_is_one_pull_request_to_the_release_without_what_relapsed() {
    let repo = two_releases();
    let origin = repo.publish();
    repo.git(&["push", "origin", "release/2"]);
    let github = GitHub::start(REPO, origin.path());
    let unskip = signed_in(&repo, &github, TICKETS);
    relapse(&unskip, &repo);

    let report = report(&unskip, REFS);
    assert!(paste(&unskip, text(&report["backport"])).starts_with("Opened"));
    assert!(paste(&unskip, text(&report["backport"])).starts_with("Already open"));

    let [pull] = github.pulls().try_into().unwrap();
    let pull = pull.pull.unwrap();
    assert_eq!(pull.base, "release/2");
    let diff = origin.git(&["diff", "-U0", "release/2", &pull.head_sha]);
    let changed: Vec<_> = diff.lines().filter(|line| line.contains("disabled:")).collect();
    assert_eq!(changed, ["-    disabled: [amd_linux, amd_wsl]", "+    disabled: [amd_wsl]"]);
}
