use std::fs;

use super::{CATALOG, TICKETS, catalog, checkout, import_tickets};
use crate::support::Unskip;

const HOSTILE: &str = "=1+1 <script> | @team";
const WEEKLY: &[&str] = &["review"];
const RELEASE: &[&str] = &["review", "--release", "main", "--against", "before"];

#[test]
fn a_reason_stays_text_in_every_format() {
    let repo = checkout("2026-11-30", &[("Unit_A", "amd_linux", HOSTILE)]);
    repo.git(&["tag", "before", "HEAD~"]);
    let unskip = Unskip::in_dir(repo.path());
    for command in [WEEKLY, RELEASE] {
        let as_format = |format| unskip.ok(&[command, &["--format", format]].concat());
        let (markdown, html) = (as_format("md"), as_format("html"));
        assert!(markdown.contains("\\=1+1 &lt;script&gt; \\| @\u{2060}team"), "{markdown}");
        assert!(html.contains("=1+1 &lt;script&gt; | @team"), "{html}");
        assert!(!markdown.contains("<script") && !html.contains("<script"));
        assert!(as_format("csv").contains(&format!(",'{HOSTILE},")));
        assert_eq!(unskip.rows(command)[0]["disables"][0]["reason"], HOSTILE);
    }
}

#[test]
fn no_format_holds_jiras_text_unless_it_is_asked_for() {
    let repo = checkout("2025-01-06", &[("Unit_A", "amd_linux", "GPU-1")]);
    repo.git(&["tag", "before", "HEAD~"]);
    let unskip = Unskip::in_dir(repo.path()).with_settings(TICKETS);
    import_tickets(&unskip, "GPU-1,secret chip hangs,Open,,secret-dev,\n");
    for command in [WEEKLY, &["review", "--group-by", "owner"], RELEASE] {
        for format in ["md", "html", "csv", "json"] {
            let args = [command, &["--format", format]].concat();
            let public = unskip.ok(&args);
            assert!(public.contains("GPU-1") && !public.contains("secret"), "{args:?}: {public}");
            assert!(unskip.ok(&[&args, &["--with-jira-text"][..]].concat()).contains("secret"));
        }
    }
}

#[test]
fn markdown_fits_an_issue_however_large_the_catalog_and_the_other_formats_hold_everything() {
    let names: Vec<_> = (0..600).map(|n| format!("Unit_{}_{n}", "Long".repeat(20))).collect();
    let reasons: Vec<_> =
        (0..600).map(|n| format!("GPU-{} {}", n / 2 + 2, "<é>".repeat(200))).collect();
    let cases: Vec<_> =
        names.iter().zip(&reasons).map(|(test, why)| (&**test, "amd_linux", &**why)).collect();
    let repo = checkout("2025-01-06", &cases);
    repo.git(&["tag", "before", "HEAD~"]);
    let unskip = Unskip::in_dir(repo.path()).with_settings(TICKETS);
    for command in [WEEKLY, RELEASE] {
        let markdown = unskip.ok(command);
        assert!(markdown.len() < 65_536 && markdown.contains(" more, which"), "{}", markdown.len());
        assert!(markdown.contains("## Sources"));
        assert_eq!(unskip.ok(&[command, &["--format", "csv"]].concat()).lines().count(), 601);
    }
}

#[test]
fn a_files_extension_gives_the_format_and_an_empty_catalog_has_a_review_too() {
    let repo = checkout("2026-01-05", &[("Unit_A", "", "")]);
    let unskip = Unskip::in_dir(repo.path());
    assert!(unskip.ok(&["review"]).contains("## To do this week\n\nNothing."));

    repo.write(CATALOG, catalog(&[("Unit_A", "asan", "leaks")])).commit("2026-12-05", "Early");
    let path = unskip.home.path().join("review.HTML");
    assert_eq!(unskip.ok(&["review", "-o", path.to_str().unwrap()]), "");
    let html = fs::read_to_string(path).unwrap();
    assert!(
        html.starts_with("<!doctype html>") && html.contains("<polygon") && html.contains("leaks")
    );
}
