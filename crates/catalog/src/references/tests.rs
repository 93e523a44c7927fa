use unskip_model::TicketSource::{self, Commit, Entry, PullRequest};

use super::Linker;

fn linker() -> Linker {
    Linker {
        projects: ["GPU", "ROCM"].map(String::from).into(),
        umbrellas: vec!["GPU-2744".into()],
        placeholders: vec!["GPU-1".into()],
        repo: Some("acme/runtime".into()),
        repositories: vec!["acme/Builder".into()],
        github_host: Some("git.example.com".to_owned()),
        awaiting_words: ["until", "fixed by"].map(String::from).into(),
    }
}

#[track_caller]
fn check(source: TicketSource, text: &str, expected: &str) {
    let links = linker().links(text, source);
    let found: Vec<_> = links.iter().map(|link| format!("{} {}", link.key, link.role)).collect();
    assert_eq!(found.join(", "), expected, "in {text:?}");
}

#[test]
fn a_key_is_found_in_any_punctuation() {
    for text in ["GPU-12:Hangs", "GPU-12..", "(GPU-12)", "[GPU-12] GPU-12", "é GPU-12", "a_GPU-12"]
    {
        check(Entry, text, "GPU-12 tracker");
    }
    check(Entry, "#rocm-1016", "ROCM-1016 tracker");
    check(Commit, "GPU-35/36/37 on 1/2", "GPU-35 tracker, GPU-36 tracker, GPU-37 tracker");
    check(Entry, "GPU-3500/12/23", "GPU-3500 tracker");
}

#[test]
fn what_only_looks_like_a_ticket_is_none() {
    for text in [
        "UTF-8, SHA-256 and gfx-942 give 1.4e-45",
        "ROCm-Developer-Tools since rocm-7, ROCM-6.4 and ROCM-7.x in /opt/rocm-6000",
        "GPU1 EGPU-12 GPU-XXXX",
        "Device #1, frame #0, &#123; page.html#12 https://example.com/page#12",
        "https://gitlab.com/acme/runtime/issues/12",
        "https://github.com/acme/runtime/pull/0 https://github.com/acme/runtime/pull/12345678901",
    ] {
        check(Entry, text, "");
    }
    assert_eq!(linker().unfilled("GPU-XXXX - to be filed"), Some("GPU-XXXX"));
    assert_eq!(linker().unfilled("GPU-12 on GPU-XNACK"), None);
}

#[test]
fn settings_name_umbrellas_and_placeholders() {
    check(Entry, "GPU-2744 - GPU-9: GPU-1", "GPU-2744 umbrella, GPU-9 tracker, GPU-1 placeholder");
}

#[test]
fn github_tickets_have_one_key_however_they_are_spelled() {
    for text in [
        "https://github.com/acme/Builder/issues/41#issuecomment-7",
        "github.com/ACME/builder/issues/41.",
        "https://git.example.com/acme/Builder/issues/41",
        "acme/Builder#41",
        "TODO(builder#41)",
    ] {
        check(Entry, text, "acme/Builder#41 tracker");
    }
    check(Entry, "TODO(#12): issue#12", "acme/runtime#12 tracker");
    assert_eq!(linker().within(None).links("see #12", Entry)[0].key, "#12");
}

#[test]
fn a_pull_request_counts_only_where_it_is_waited_for() {
    check(Entry, "fails for PR https://github.com/a/b/pull/18", "a/b#18 cited_pull");
    check(Entry, "off until PR #52 is merged", "acme/runtime#52 awaited_pull");
    check(Entry, "Fixed by\nhttps://github.com/a/b/pull/18", "a/b#18 awaited_pull");
    check(Entry, "off until fixed (see PR #52)", "acme/runtime#52 cited_pull");
    check(Entry, "off until March. Broke in PR#52", "acme/runtime#52 cited_pull");
    check(Commit, "Disable a test (#70)", "acme/runtime#70 cited_pull");
    check(Commit, "Disable a test until it is mended (#70)", "acme/runtime#70 cited_pull");
}

#[test]
fn a_pull_request_may_declare_a_ticket_of_any_project() {
    for body in [
        "JIRA ID : ALM-2821",
        "Uses UTF-8.\r\n\r\n## JIRA ID\r\n<!-- such as GPU-123 -->\r\n\r\nALM-2821\r\n",
        "**JIRA ID:** ALM-2821, about SHA-256",
        "https://example.atlassian.net/browse/ALM-2821",
    ] {
        check(PullRequest, body, "ALM-2821 tracker");
    }
    check(PullRequest, "Closes #1199", "acme/runtime#1199 tracker");
    check(PullRequest, "Like ALM-2821", "");
}

#[test]
fn a_typed_ticket_may_be_of_any_project() {
    let parse = |typed| linker().parse(typed).map(|key| key.to_string());
    assert_eq!(parse(" alm-7 ").as_deref(), Some("ALM-7"));
    assert_eq!(parse("https://jira.example.com/browse/ALM-7?x=1").as_deref(), Some("ALM-7"));
    assert_eq!(parse("#7").as_deref(), Some("acme/runtime#7"));
    assert_eq!([parse("soon"), parse("GPU-1 GPU-2")], [None, None]);
}

#[test]
fn the_key_of_an_address_reads_back() {
    for (path, key) in
        [("acme/.github/issues/3", "acme/.github#3"), ("acme/x/pull/007", "acme/x#7")]
    {
        assert_eq!(linker().parse(&format!("https://github.com/{path}")), Some(key.into()));
        assert_eq!(linker().parse(key), Some(key.into()));
    }
}
