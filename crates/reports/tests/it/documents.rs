//! Catch2 XML, CTest's `Test.xml` and GoogleTest JSON.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};

use crate::support::{assert_warns, check, read, rows, signature_of};

#[test]
fn catch2_success_is_not_always_a_pass() {
    let xml = r#"<Catch2TestRun name="t">
<TestCase name="Good"><Expression success="false" type="CHECK_NOFAIL"/><OverallResult success="true" durationInSeconds="0.5"/></TestCase>
<TestCase name="Bad"><Section name="s"><Expression success="false" type="CHECK"><Original>a == 1</Original></Expression></Section><OverallResult success="false"/></TestCase>
<TestCase name="Skip"><Skip>one device</Skip><OverallResult success="true" skips="1"/></TestCase>
<TestCase name="May" tags="[!mayfail]"><Failure>no</Failure><OverallResult success="true"/></TestCase>
<TestCase name="Mended" tags="[!shouldfail]"><OverallResult success="false"/></TestCase>
<TestCase name="Null"><FatalErrorCondition>SIGSEGV</FatalErrorCondition><OverallResult success="false"/></TestCase>
<TestCase name="Exits">"#;
    let report = check(
        xml,
        &[
            "Good pass",
            "Bad fail",
            "Skip skip",
            "May xfail",
            "Mended xpass",
            "Null crash",
            "Exits unfinished",
        ],
    );
    assert_eq!(report.attempts[0].duration_ms, Some(500));
    assert_eq!(signature_of(&report, 1), "CHECK( a == <n> )");
}

fn dashboard_test(status: &str, name: &str, measurements: &[(&str, &str)], output: &str) -> String {
    let named = |(name, value): &(&str, &str)| {
        format!("<NamedMeasurement name=\"{name}\"><Value>{value}</Value></NamedMeasurement>")
    };
    let named: String = measurements.iter().map(named).collect();
    format!(
        "<Test Status=\"{status}\"><Name>{name}</Name><Results>{named}{output}</Results></Test>"
    )
}

#[test]
fn the_dashboard_gives_causes_in_measurements_and_may_compress_output() {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(b"HIP_SKIP_THIS_TEST\n").unwrap();
    let data = BASE64_STANDARD.encode(zlib.finish().unwrap());
    let compressed =
        format!("<Measurement><Value compression=\"gzip\">{data}====</Value></Measurement>");
    let tests = [
        dashboard_test("passed", "Good", &[], ""),
        dashboard_test("passed", "Marked", &[], &compressed),
        dashboard_test("failed", "Slow", &[("Exit Code", "Timeout"), ("Exit Value", "0")], ""),
        dashboard_test("failed", "Shell", &[("Exit Code", "Failed"), ("Exit Value", "139")], ""),
        dashboard_test("notrun", "Off", &[("Completion Status", "Disabled")], ""),
    ];
    let xml = format!(
        "<Site><Testing><StartTestTime>1770000000</StartTestTime>\
         <TestList><Test>./Good</Test></TestList>{}</Testing></Site>",
        tests.concat()
    );
    let report =
        check(&xml, &["Good pass", "Marked skip", "Slow timeout", "Shell crash", "Off not_run"]);
    assert_eq!(report.started_at.unwrap().unix(), 1_770_000_000);
}

const JSON: &str = r#"{"failures": 1, "name": "AllTests", "testsuites": [{"name": "A", "failures": 1, "testsuite": [
{"name": "Bad", "status": "RUN", "result": "COMPLETED", "classname": "A", "failures": [{"failure": "a.cc:3\nValue of: {x}"}]},
{"name": "Good", "status": "RUN", "result": "COMPLETED", "time": "0.25s", "classname": "A"},
{"name": "Skip", "status": "RUN", "result": "SKIPPED", "classname": "A"},
{"name": "DISABLED_Off", "status": "NOTRUN", "result": "SUPPRESSED", "classname": "A"},
{"name": "", "status": "RUN", "classname": "", "failures": [{"failure": "leak"}]}
]}]}"#;

#[test]
fn gtest_json_says_completed_of_a_failure() {
    let report = check(
        JSON,
        &["A.Bad fail", "A.Good pass", "A.Skip skip", "A.DISABLED_Off not_run", "A. fail"],
    );
    assert!(report.complete && report.warnings.is_empty());
    assert_eq!(report.attempts[1].duration_ms, Some(250));
}

#[test]
fn broken_json_costs_only_the_tests_that_it_touches() {
    let broken = JSON[..JSON.find("SKIPPED").unwrap()].replace("\"Bad\"", "\"Bad");
    let report = read(broken);
    assert_eq!(rows(&report), ["A.Good pass"]);
    assert_warns(&report, "damaged");
    assert!(!report.complete);
}
