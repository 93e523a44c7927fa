//! How a program ended, or failed to start, against what its framework printed.

use unskip_model::Outcome;
use unskip_reports::Output;

use crate::support::{assert_warns, read, rows, signature_of};

const LEAK: &str = "==7==ERROR: LeakSanitizer: detected memory leaks";

/// A GoogleTest run in which every test passes.
fn run(tests: &[&str]) -> String {
    let test = |name| format!("[ RUN      ] {name}\n[       OK ] {name} (0 ms)\n");
    let (count, tests) = (tests.len(), tests.iter().map(test).collect::<String>());
    format!(
        "[==========] Running {count} tests from 1 test suite.\n{tests}\
         [==========] {count} tests from 1 test suite ran. (0 ms total)\n[  PASSED  ] {count} tests.\n"
    )
}

#[test]
fn trouble_after_the_summary_denies_the_pass_of_that_run_alone() {
    let pytest = "= test session starts =\nA.py::B PASSED [100%]\n= 1 passed in 0.01s =\n";
    for (trouble, outcome) in [
        (LEAK, "fail"),
        ("WARNING: ThreadSanitizer: data race (pid=7)", "fail"),
        ("pool.cc:3:9: runtime error: signed integer overflow", "fail"),
        ("==7== ERROR SUMMARY: 2 errors from 2 contexts", "fail"),
        ("ci.sh: line 4:    77 Aborted                 (core dumped) ./t", "crash"),
        ("Bus error", "crash"),
        ("srun: error: lab-4: task 1: Segmentation fault (core dumped)", "crash"),
        ("mpirun noticed that process rank 1 with PID 0 on node a exited on signal 11", "crash"),
        ("Memory access fault by GPU node-2 (Agent handle: 0x1) on address (nil).", "crash"),
        ("t.exe exited with code 0xc0000005", "crash"),
        ("make: *** [Makefile:4: check] Error 23", "fail"),
        ("##[error]Process completed with exit code 139.", "crash"),
        ("##[error]Process completed with exit code 1.", "fail"),
    ] {
        for passed in [&run(&["A.B"]), pytest] {
            let log = format!("{}{passed}\n{trouble}\n{}", run(&["X.Before"]), run(&["X.After"]));
            assert_eq!(
                rows(&read(log)),
                ["X.Before pass", &format!("A.B {outcome}"), "X.After pass"],
                "{trouble}"
            );
            let wrapped = Output::of(&format!("{passed}{trouble}\n")).judge(Outcome::Pass);
            assert_eq!(wrapped.to_string(), outcome, "{trouble}");
        }
    }
}

#[test]
fn harmless_lines_and_later_commands_leave_the_pass() {
    for after in [
        "==7== ERROR SUMMARY: 0 errors from 0 contexts",
        "Built with AddressSanitizer",
        "./t exited with code 0",
        "+ ./other\nSegmentation fault",
        "##[group]Run ./upload\n##[error]Process completed with exit code 1.",
        "ci.sh: line 3: upload: command not found\n##[error]Process completed with exit code 127.",
    ] {
        assert_eq!(rows(&read(run(&["A.B"]) + after)), ["A.B pass"], "{after}");
    }
}

#[test]
fn an_exit_code_that_a_failure_explains_costs_no_pass() {
    let failed = run(&["A.Bad"]).replace("      OK", " FAILED ");
    let log = format!("{failed}{}##[error]Process completed with exit code 1.", run(&["B.Good"]));
    assert_eq!(rows(&read(log)), ["A.Bad fail", "B.Good pass"]);
}

#[test]
fn an_end_that_may_be_another_commands_gives_no_result() {
    for after in [
        "closing the device\n##[error]Process completed with exit code 1.",
        "##[error]The operation was canceled.",
    ] {
        let report = read(run(&["A.B"]) + after);
        assert!(report.attempts.is_empty(), "{after}");
        assert_warns(&report, "did not end well");
    }
}

#[test]
fn a_leak_fails_the_tests_that_it_names_or_else_all() {
    let leaked = format!("{}{LEAK}\n", run(&["A.Tidy", "Sizes/A.Leaky/3"]));
    assert_eq!(rows(&read(&leaked)), ["A.Tidy fail", "Sizes/A.Leaky/3 fail"]);
    let named = read(leaked + "    #1 0x55 in A_Leaky_Test::TestBody() a.cc:3\n");
    assert_eq!(rows(&named), ["Sizes/A.Leaky/3 fail"]);
    assert!(signature_of(&named, 0).contains("LeakSanitizer"));
}

#[test]
fn a_leak_reaches_back_over_a_long_run() {
    let names: Vec<_> = (0..9000).map(|number| format!("A.T{number}")).collect();
    let log = run(&Vec::from_iter(names.iter().map(String::as_str))) + LEAK;
    assert_eq!(rows(&read(log)), Vec::from_iter(names.iter().map(|name| format!("{name} fail"))));
}

/// One test that printed `output`, in each format that keeps output.
fn in_every_format(output: &str, passed: bool) -> [String; 5] {
    let [ctest, last, lit, junit, dashboard] = match passed {
        true => ["   Passed", "Passed", "PASS", "", "passed"],
        false => ["***Failed", "Failed", "FAIL", "<failure/>", "failed"],
    };
    let numbered: String = output.lines().map(|line| format!("1: {line}\n")).collect();
    [
        format!("Test project /b\n    Start 1: T\n{numbered}1/1 Test #1: T ...{ctest}  0.01 sec\n"),
        format!(
            "Start testing: May 04 03:02 UTC\n1/1 Test: T\n{}\n{output}\n<end of output>\n\
             Test {last}.\n\"T\" end time: May 04 03:02 UTC\n",
            "-".repeat(58)
        ),
        format!("{lit}: Rt :: T (1 of 1)\nExit Code: {}\n{output}\n", if passed { 0 } else { 127 }),
        format!(
            "<testsuite><testcase name='T'>{junit}<system-err>{output}</system-err></testcase></testsuite>"
        ),
        format!(
            "<Site><Test Status='{dashboard}'><Name>T</Name>\
             <Measurement><Value>{output}</Value></Measurement></Test></Site>"
        ),
    ]
}

#[test]
fn a_sanitizers_report_inside_a_test_denies_its_pass() {
    let report = "a.cc:3:9: runtime error: load of misaligned address";
    let gtest = format!("[ RUN      ] T\n{report}\n[       OK ] T (0 ms)\n");
    for file in in_every_format(report, true).into_iter().chain([gtest]) {
        assert_eq!(rows(&read(&file)), ["T fail"], "{file}");
    }
}

#[test]
fn a_program_that_cannot_start_has_not_run_and_says_why() {
    for (output, cause) in [
        ("./t: error while loading shared libraries: libgpu.so.7: cannot open", "libgpu.so"),
        ("+ ./t\n./t: symbol lookup error: ./t: undefined symbol: gpuInit", "gpuInit"),
        (
            "using device 0\n./t: error while loading shared libraries: libgpu.so\nexit code 127",
            "libgpu",
        ),
        ("t.exe exited with code 0xc0000135", "0xc0000135"),
        (
            "using device 0\nCommand 't.exe' returned non-zero exit status 3221225781.",
            "exit status",
        ),
        ("Exit code: -1073741515", "Exit code"),
        ("ImportError: libgpu.so.7: cannot open shared object file", "libgpu.so"),
    ] {
        let bare = format!(
            "Test project /b\n    Start 1: T\n1/1 Test #1: T ...***Failed  0.01 sec\n{output}\n"
        );
        for file in in_every_format(output, false).into_iter().chain([bare]) {
            let report = read(&file);
            assert_eq!(rows(&report), ["T not_run"], "{file}");
            assert!(signature_of(&report, 0).contains(cause), "{:?}", report.attempts);
        }
    }
}

#[test]
fn a_test_that_ran_has_failed_even_if_its_helper_could_not_start() {
    let helper = "helper.exe exited with code 0xc0000135";
    for output in [format!("[ RUN      ] A.B\n{helper}"), format!("{helper}\na.cc:3: FAILED:")] {
        for file in in_every_format(&output, false) {
            assert_eq!(rows(&read(&file)), ["T fail"], "{file}");
        }
    }
}

#[test]
fn the_c_library_s_last_words_and_a_rank_s_name_hide_no_failure() {
    let passed = "[ RUN      ] A.B\n[       OK ] A.B (0 ms)\n";
    for words in [
        "malloc_consolidate(): invalid chunk size",
        "free(): double free detected in tcache 2",
        "*** stack smashing detected ***: terminated",
        "qemu: uncaught target signal 11 (Segmentation fault) - core dumped",
    ] {
        assert_eq!(rows(&read(format!("{passed}{words}\n"))), ["A.B crash"], "{words}");
    }
    assert_eq!(rows(&read(format!("{passed}malloc(): 4096 bytes\n"))), ["A.B pass"]);
    let ranks = "rank 0: [ RUN      ] A.B\nrank 1: [ RUN      ] A.B\n\
                 rank 0: [       OK ] A.B (0 ms)\nrank 1: [  FAILED  ] A.B (0 ms)\n";
    assert_eq!(rows(&read(ranks)), ["A.B fail"]);
}
