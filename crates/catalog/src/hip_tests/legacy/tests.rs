use super::{shape::Shape, *};

fn file(name: &str, text: &str) -> File {
    File::new(format!("catch/hipTestMain/config/config_{name}"), text)
}

fn list(body: &str) -> String {
    format!(
        "#define COMMON\n{{ \"Info\": [ __DATE__, GITHASH ], \"DisabledTests\": [\n{body}\n\"End of json\" ] }}"
    )
}

/// Each entry as `test@target`, or the problem.
fn read(name: &str, text: &str) -> Vec<String> {
    let evaluation = evaluate(&[&file(name, text)]);
    let entries = evaluation.entries().map(|entry| format!("{}@{}", entry.test, entry.target));
    entries.chain(evaluation.problems().map(|p| format!("{}: {}", p.line, p.cause))).collect()
}

const BLOCKS: &str = r#"#if defined gfx90a || defined(gfx942)
  #define BIG
#endif
"Unit_Outside", // "Unit_Commented",
#if defined COMMON
  "Unit_All", /* "Unit_Hidden", */ "Unit_All",
#endif
#ifdef BIG
  "Unit_Big",
  #if !defined gfx90a && \
      (1 || 0)
    "Unit_All",
  #endif
#elif defined gfx908
  "Unit_Small",
#endif
#if 0
  this is never read
#endif"#;

#[test]
fn conditions_decide_the_targets() {
    let everywhere = ["Unit_Outside@amd_linux", "Unit_All@amd_linux"];
    let some = ["Unit_Big@gfx90a", "Unit_Big@gfx942", "Unit_All@gfx942", "Unit_Small@gfx908"];
    assert_eq!(read("amd_linux", &list(BLOCKS)), [&everywhere[..], &some].concat());
}

#[test]
fn windows_builds_have_no_architecture() {
    let expected = ["Unit_Outside@amd_windows", "Unit_All@amd_windows"];
    assert_eq!(read("amd_windows", &list(BLOCKS)), expected);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{feff}{}", list(BLOCKS).replace('\n', "\r\n"));
    let entries = |text: &str| evaluate(&[&file("amd_linux", text)]).parts[0].entries.clone();
    assert_eq!(entries(&saved), entries(&list(BLOCKS)));
}

#[test]
fn an_entry_says_what_else_covers_it_and_what_it_spares() {
    let body = "#ifdef gfx908\n\"Unit_A\",\n#else\n\"Unit_B\",\n#endif\n\"Unit_A\",";
    let evaluation = evaluate(&[&file("amd_linux", &list(body))]);
    let [b, a, a_on_gfx908] = &evaluation.parts[0].entries[..] else { panic!("{evaluation:?}") };
    assert_eq!(b.reason, "Off on every architecture but gfx908.");
    assert_eq!((a.line, a.reason.as_str()), (8, ""));
    assert_eq!(a_on_gfx908.blockers[0].lift, Some(("Unit_A".into(), "amd_linux".into())));
}

#[test]
fn a_heading_lasts_until_the_next_one_or_the_end_of_its_block() {
    let body = r#"#if defined COMMON
        "=== SWDEV-5: these hang ===", "and are slow", "Unit_A", "Unit_B",
        "Note: TDR", "Unit_C", "=====", "Unit_D", "Note: last",
        #endif
        "Unit_E","#;
    let evaluation = evaluate(&[&file("amd_linux", &list(body))]);
    let headings: Vec<_> = evaluation.entries().map(|entry| entry.heading.as_deref()).collect();
    let first = Some("SWDEV-5: these hang\nand are slow");
    assert_eq!(headings, [first, first, Some("Note: TDR"), None, None]);
}

#[test]
fn names_and_comments_differ_by_shape() {
    let names =
        ["hipGridType", "Unit_H2D-D2H&Pin - long double", "Grid_Sync – pair<a, b>", "Grid_*"];
    for name in names {
        assert_eq!(shape::of(name), Shape::Name, "{name}");
    }
    for comment in [
        "SWDEV-12",
        "SWDEV-12 - hangs",
        "Below tests hang",
        "TODO - look again",
        "hipMalloc is slow here",
        "Flaky:",
        "https://example.com/pull/1",
    ] {
        assert_eq!(shape::of(comment), Shape::Comment, "{comment}");
    }
}

#[test]
fn a_list_that_any_build_cannot_read_names_its_line() {
    for (body, problem) in [
        ("#ifdef gfx908\n\"Unit_A\"\n#endif", "6: not valid JSON: expected `,` or `]`"),
        ("<<<<<<< HEAD", "3: not valid JSON: expected value"),
        ("#if defined COMMON", "3: this #if has no #endif"),
        ("#endif", "3: this #endif has no #if"),
        ("#if defined A ||\n#endif", "3: this condition ends too early"),
        ("#include \"more\"", "3: #include is not a directive that Unskip reads"),
        ("12,", "3: DisabledTests holds something that is not a string"),
        (&format!("#if {}", "(".repeat(10_000)), "3: a condition is nested over 64 deep"),
    ] {
        assert_eq!(read("amd_linux", &list(body)), [problem]);
    }
    let trailing = "{\"DisabledTests\": [\n\"Unit_A\",\n]}";
    assert_eq!(read("amd_wsl.json", trailing), ["3: not valid JSON: trailing comma"]);
}

#[test]
fn only_the_file_that_upstream_loads_counts() {
    assert!(!owns("catch/hipTestMain/config/config_amd_linux_MI2xx.json"));
    let older = file("amd_linux_common.json", r#"{"DisabledTests": ["Unit_Old"]}"#);
    let newer = file("amd_linux", &list(r#""Unit_New","#));
    let tests =
        |files: &[&File]| evaluate(files).entries().map(|e| e.test.clone()).collect::<Vec<_>>();
    assert_eq!(tests(&[&older]), ["Unit_Old"]);
    assert_eq!(tests(&[&older, &newer]), ["Unit_New"]);
}
