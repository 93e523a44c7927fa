use crate::support::{assert_warns, check, read, rows, signature_of};

#[test]
fn results_count_once_and_only_for_the_running_test() {
    let log = "\
[==========] Running 4 tests from 2 test suites.
[ RUN      ] Copy.Bar
50%[       OK ] Copy.Bar (12 ms)
[ DISABLED ] Copy.DISABLED_Big
[ RUN      ] Sizes/Fill.Odd/1
[       OK ] Copy.Ghost (0 ms)
fill.cc:9: Failure
Value of: same
[  FAILED  ] Sizes/Fill.Odd/1, where GetParam() = (3, 4) (1 ms)
[----------] 1 test from Peer
peer.cc:3: Failure
Failed
no context
[ RUN      ] Peer.Two
[  SKIPPED ] Peer.Two (0 ms)
[==========] 3 tests from 3 test suites ran. (13 ms total)
[  FAILED  ] Sizes/Fill.Odd/1, where GetParam() = (3, 4)
[  FAILED  ] Peer: SetUpTestSuite or TearDownTestSuite
";
    let report = check(
        log,
        &[
            "Copy.Bar pass",
            "Copy.DISABLED_Big not_run",
            "Sizes/Fill.Odd/1 fail",
            "Peer.Two skip",
            "Peer. fail",
        ],
    );
    assert_eq!(report.attempts[0].duration_ms, Some(12));
    assert_eq!([2, 4].map(|index| signature_of(&report, index)), ["Value of: same", "no context"]);
}

#[test]
fn a_child_run_is_output_even_of_the_same_test() {
    let log = "\
[ RUN      ] Ipc.Fork
[==========] Running 1 test from 1 test suite.
[ RUN      ] Ipc.Fork
[       OK ] Ipc.Fork (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  FAILED  ] Ipc.Fork (5 ms)
";
    assert_eq!(rows(&read(log)), ["Ipc.Fork fail"]);
    let cut = read(&log[..log.find("[  FAILED").unwrap()]);
    assert_eq!(rows(&cut), ["Ipc.Fork unfinished"]);
    assert_warns(&cut, "taken as its output");
}

#[test]
fn failures_after_a_program_that_died_unseen_are_kept() {
    let log = "\
[==========] Running 1 test from 1 test suite.
[ RUN      ] A.Quits
[==========] Running 3 tests from 1 test suite.
[ RUN      ] B.Fine
[       OK ] B.Fine (0 ms)
[ RUN      ] B.Wrong
b.cc:4: Failure
Value of: ready
[  FAILED  ] B.Wrong (0 ms)
[ RUN      ] B.Last
";
    let report = read(log);
    assert_eq!(rows(&report), ["A.Quits unfinished", "B.Wrong fail"]);
    assert!(report.attempts[1].failure.as_ref().unwrap().excerpt.contains("Value of: ready"));
    let killed = read(format!("{log}Segmentation fault\n"));
    assert_eq!(rows(&killed), ["A.Quits crash", "B.Wrong fail", "B.Last crash"]);
    let child = read(format!("{log}[       OK ] A.Quits (1 ms)\n"));
    assert_eq!(rows(&child), ["A.Quits pass"]);
}

#[test]
fn a_test_that_prints_its_own_ok_still_fails() {
    let log = "[ RUN      ] A.B\n[       OK ] A.B (0 ms)\n[  FAILED  ] A.B (1 ms)\n";
    assert_eq!(rows(&read(log)), ["A.B fail"]);
}

#[test]
fn the_program_after_a_crash_is_read_too() {
    let log = "\
[ RUN      ] A.Null
run.sh: line 2:  4711 Segmentation fault      (core dumped) ./a
[==========] Running 1 test from 1 test suite.
[ RUN      ] B.Fine
[       OK ] B.Fine
";
    assert_eq!(
        signature_of(&check(log, &["A.Null crash", "B.Fine pass"]), 0),
        "Segmentation fault"
    );
}

#[test]
fn a_damaged_result_costs_only_its_test() {
    let log = b"[ RUN      ] A.B\n[    \xff  OK ] A.B (0 ms)\n[ RUN      ] A.C\n[       OK ] A.C (0 ms)\n";
    let report = read(log);
    assert_eq!(rows(&report), ["A.B unfinished", "A.C pass"]);
    assert_warns(&report, "not valid text");
}

#[test]
fn a_failed_global_tear_down_is_reported() {
    let log = "\
[----------] Global test environment tear-down
main.cc:4: Failure
Failed
64 bytes leaked
[==========] 0 tests from 0 test suites ran. (0 ms total)
";
    assert_warns(&read(log), "tear-down failed: <n> bytes leaked");
}

/// Two ranks' lines, dealt into one log in the order that the bits of `order` give.
fn interleaved(one: &str, other: &str, mut order: u32) -> String {
    let (mut ranks, mut log) = ([one.lines(), other.lines()], String::new());
    for _ in 0..32 {
        log.extend(ranks[(order & 1) as usize].next().map(|line| format!("{line}\n")));
        order = order.rotate_right(1);
    }
    log.extend(ranks.into_iter().flatten().map(|line| format!("{line}\n")));
    log
}

const RANK: &str = "\
[==========] Running 2 tests from 1 test suite.
[ RUN      ] Net.Send
[       OK ] Net.Send (1 ms)
[ RUN      ] Net.Sum
[       OK ] Net.Sum (1 ms)
[==========] 2 tests from 1 test suite ran. (2 ms total)
[  PASSED  ] 2 tests.
";

#[test]
fn a_test_ends_as_it_did_on_its_worst_rank_however_the_lines_fall() {
    let failing =
        RANK.replace("[       OK ] Net.Sum", "[  FAILED  ] Net.Sum") + "[  FAILED  ] Net.Sum\n";
    // The second rank begins before the first has summed up.
    for order in (0..256_u32).filter(|order| !matches!(order & 0x3f, 0 | 0x3f)) {
        let log = interleaved(RANK, &failing, order | 0xaaaa_aa00);
        assert_eq!(rows(&read(&log)), ["Net.Send pass", "Net.Sum fail"], "{log}");
    }
}

#[test]
fn a_rank_that_stops_leaves_no_pass_for_the_tests_that_it_missed() {
    let stopped = &RANK[..RANK.find("[       OK ]").unwrap()];
    assert_eq!(rows(&read(interleaved(stopped, RANK, 0xffff_fffa))), ["Net.Send unfinished"]);
}

#[test]
fn shards_run_different_tests_side_by_side() {
    let other = format!("Note: This is test shard 2 of 2.\n{}", RANK.replace("Net", "Mem"));
    let mut rows = rows(&read(interleaved(RANK, &other, 0xaaaa_aaac)));
    rows.sort();
    assert_eq!(rows, ["Mem.Send pass", "Mem.Sum pass", "Net.Send pass", "Net.Sum pass"]);
}

#[test]
fn a_failure_that_only_a_silent_rank_prints_fails_the_test() {
    let log = RANK.replace("[       OK ] Net.Sum", "net.cc:9: Failure\n[       OK ] Net.Sum");
    assert_eq!(rows(&read(log)), ["Net.Send pass", "Net.Sum fail"]);
    assert_eq!(
        rows(&read(format!("{RANK}[  FAILED  ] Net.Sum\n"))),
        ["Net.Send pass", "Net.Sum fail"]
    );
}

#[test]
fn a_failed_tear_down_leaves_no_pass() {
    let failing = |section| {
        let failure = format!("[----------] {section}\nnet.cc:9: Failure\n[==========] 2 tests");
        RANK.replace("[==========] 2 tests", &failure)
    };
    let global = failing("Global test environment tear-down");
    assert_eq!(rows(&read(global)), ["Net.Send fail", "Net.Sum fail"]);
    let suite =
        failing("2 tests from Net") + "[  FAILED  ] Net: SetUpTestSuite or TearDownTestSuite\n";
    assert_eq!(rows(&read(suite)), ["Net. fail"]);
}
