use regex::RegexSet;
use unskip_reports::{Checkout, Merge, Reader};

use crate::support::{check, read};

fn stamped(prefix: &str, log: &str) -> String {
    let lines = log.lines().map(|line| format!("{prefix}2026-05-04T03:02:01.1234567Z {line}\r\n"));
    format!("\u{feff}{}", lines.collect::<String>())
}

#[test]
fn a_step_that_ends_takes_its_running_test_with_it() {
    let log = "\
Runner name: 'lab-4'
Test project /b
    Start 1: Hang
##[error]The action 'Test' has timed out after 120 minutes.
##[group]Run ./unit
\x1b[0;32m[ RUN      ] \x1b[mA.B
\x1b[0;32m[       OK ] \x1b[mA.B (2 ms)";
    for prefix in ["", "test (linux)\tTest\t"] {
        let report = check(&stamped(prefix, log), &["Hang unfinished", "A.B pass"]);
        assert_eq!(report.started_at.unwrap().to_string(), "2026-05-04T03:02:01Z");
        assert_eq!(report.runner.unwrap(), "lab-4");
        assert_eq!(report.job_errors, ["The action 'Test' has timed out after 120 minutes."]);
    }
}

#[test]
fn exclusions_come_from_the_echoed_command_however_it_is_quoted() {
    for command in [
        "INFO:root:++ Exec [/w]$ ctest --timeout 600 --exclude-regex 'Unit_A|Unit_B(x|y)' -j1",
        r#"C:\cmake\ctest.exe -E "Unit_A|Unit_B(x|y)""#,
        "+ ctest --exclude-regex=Unit_A|Unit_B(x|y)",
        "Running ['ctest', '--exclude-regex', 'Unit_A|Unit_B(x|y)']",
    ] {
        assert_eq!(read(command).exclusions, ["Unit_A", "Unit_B(x|y)"], "{command}");
    }
    for command in ["ctest -E \"$SKIPPED\"", "ctest | grep -E Failed", "cmake -E env ctest -j2"] {
        assert!(read(command).exclusions.is_empty(), "{command}");
    }
}

#[test]
fn each_device_is_listed_once() {
    let agent = "  Name:   gfx942\n      Name:   amdgcn-amd-amdhsa--gfx942:sramecc+\n";
    let rocminfo = format!("HSA Agents\n  Name:   AMD EPYC 9554\n{agent}{agent}");
    assert_eq!(read(rocminfo.repeat(2)).gpus, ["gfx942", "gfx942"]);
    let hip_info = "device#    0\nName:   AMD Radeon PRO\ngcnArchName:   gfx90a:sramecc+:xnack-\n";
    assert_eq!(read(hip_info).gpus, ["gfx90a"]);
}

#[test]
fn a_checkout_is_a_merge_only_if_that_merge_is_what_was_checked_out() {
    let [merge, head, base, plain] = ["a", "b", "c", "d"].map(|digit| digit.repeat(40));
    let moved = format!("HEAD is now at aaaaaaa Merge {head} into {base}");
    let log = format!(
        "Syncing repository: ROCm/rocm-systems\n{moved}\n\
         [command]/usr/bin/git log -1 --format=%H\n{merge}\n\
         Syncing repository: ROCm/TheRock\n{moved}\n\
         [command]git.exe log -1 --format='%H'\n'{plain}'\n"
    );
    let merged = Some(Merge { head: head.into(), base: base.into() });
    assert_eq!(
        read(stamped("", &log)).checkouts,
        [
            Checkout {
                repo: Some("ROCm/rocm-systems".into()),
                commit: merge.into(),
                merge: merged
            },
            Checkout { repo: Some("ROCm/TheRock".into()), commit: plain.into(), merge: None },
        ]
    );
}

#[test]
fn a_watched_line_counts_against_the_job_only_outside_a_test() {
    let log =
        "Unable to open /dev/kfd\n[ RUN      ] A.B\nNo devices found\n[  FAILED  ] A.B (1 ms)\n";
    let reader = Reader::default().watching(RegexSet::new(["/dev/kfd", "No devices"]).unwrap());
    assert_eq!(reader.read(log.as_bytes()).unwrap().job_errors, ["Unable to open /dev/kfd"]);
}

#[test]
fn any_system_s_word_that_it_stopped_the_job_is_kept() {
    let started = "Test project /b\n    Start 1: Copy\n";
    for (last_line, cancelled) in [
        ("##[error]The operation was canceled.", true),
        ("Sending interrupt signal to process", true),
        ("ERROR: Job failed: execution took longer than 1h0m0s seconds", true),
        ("slurmstepd: error: *** JOB 12 ON gpu1 CANCELLED AT 2026-05-04T03:02:01 ***", true),
        ("##[error]Process completed with exit code 8.", false),
        ("ERROR: Job failed: exit code 1", false),
        ("1: The operation was canceled.", false),
    ] {
        assert_eq!(read(format!("{started}{last_line}\n")).cancelled, cancelled, "{last_line}");
    }
}
