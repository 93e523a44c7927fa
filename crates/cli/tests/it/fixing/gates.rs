//! What keeps the debt from growing.

use super::*;

const LIT: &str = "python3 /usr/lib/llvm-14/build/utils/lit/lit.py -v test";
const CONFIG: &str = "import lit.formats, os
config.name = 'Shaders'
config.suffixes = ['.hlsl']
config.test_format = lit.formats.ShTest(True)
config.test_exec_root = config.test_source_root = os.path.dirname(__file__)
validator = int(lit_config.params['validator'])
config.substitutions.append(('%validator', str(validator)))
for minor in range(validator + 1):
    config.available_features.add('dxil-1-%d' % minor)
";

#[test]
fn lit_tests_that_need_a_newer_validator_get_a_requires_line_and_are_then_by_design() {
    let scene = Scene::new("");
    let repo = &scene.repo;
    repo.write(".gitignore", "Output\n.lit*\n").write("test/lit.cfg", CONFIG);
    for (name, minor) in [("old", 0), ("vectors", 9), ("waves", 9)] {
        repo.write(
            &format!("test/{name}.hlsl"),
            format!("// RUN: test %validator -ge {minor}\nvoid main() {{}}\n"),
        );
    }
    repo.commit("2026-06-02", "Add shaders");
    let lit = |minor| scene.log(&format!("{minor}.log"), &format!("{LIT} -Dvalidator={minor}"));
    let (code, rows) = scene.json(&["compare", "--before", &lit(9), "--after", &lit(8)]);
    let failing: Vec<_> = rows.iter().map(|row| text(&row["test"])).collect();
    assert_eq!((code, &failing[..]), (1, &["vectors.hlsl", "waves.hlsl"][..]));

    let require = |tests: &[&str], feature| {
        scene.unskip.run(
            &[
                &[
                    "--offline",
                    "require",
                    "--reason=Long vectors are new in 1.9",
                    "--write",
                    "--feature",
                    feature,
                ],
                tests,
            ]
            .concat(),
        )
    };
    assert_eq!(require(&failing, "dxli-1-9").code, 2);
    assert_has(
        &require(&["Unit_Other"], "dxil-1-9").stderr,
        &["only a lit test can require a feature"],
    );
    assert_eq!(require(&failing, "dxil-1-9").code, 0);
    assert_has(
        &repo.read("test/waves.hlsl"),
        &["-ge 9\n// Long vectors are new in 1.9\n// REQUIRES: dxil-1-9\nvoid"],
    );
    assert_eq!(scene.unskip.run(&["lint", "--base=HEAD"]).code, 0);
    repo.commit("2026-11-02", "Gate them");

    assert_eq!(scene.shell(&format!("{LIT} -Dvalidator=8")).0, 0);
    assert_eq!(fs::read_to_string(lit(9)).unwrap().matches("PASS: ").count(), 3);
    assert_eq!(scene.unskip.rows(&["--offline", "list", "--queue=by-design"]).len(), 2);
}

#[test]
fn only_new_entries_need_a_real_ticket() {
    let entry = |name: &str, comment: &str| {
        format!("  {name}:\n    level: 2\n{comment}    disabled: [amd_linux]\n")
    };
    let old: String = (0..400).map(|number| entry(&format!("Unit_Old{number}"), "")).collect();
    let scene = Scene::new(&old);
    let start = scene.repo.read(CATALOG);
    for (comment, rule) in [
        ("", Some("no-ticket")),
        ("    # SWDEV-1\n", Some("placeholder-ticket")),
        ("    # SWDEV-XXXX\n", Some("placeholder-ticket")),
        ("    # SWDEV-512345 hangs\n", None),
    ] {
        scene.repo.write(CATALOG, start.clone() + &entry("Unit_New", comment));
        let (code, rows) = scene.json(&["lint", "--base", "main"]);
        let rules: Vec<_> = rows.iter().map(|row| text(&row["rule"])).collect();
        assert_eq!((code, rules), (rule.iter().len() as i32, Vec::from_iter(rule)), "{comment}");
    }
}

#[test]
fn a_renamed_test_s_old_entry_needs_no_ticket() {
    let entry =
        |name: &str, targets: &str| format!("  {name}:\n    level: 2\n    disabled: [{targets}]\n");
    let scene = Scene::new(&entry("Unit_Copy", "amd_linux"));
    let start = scene.repo.read(CATALOG);
    let faulty = |catalog: String| {
        scene.repo.write(CATALOG, catalog);
        let (_, rows) = scene.json(&["lint", "--base", "main"]);
        Vec::from_iter(rows.iter().map(|row| text(&row["test"]).to_owned()))
    };
    let renamed = start.replace("Unit_Copy:", "Unit_Copy_Basic:");
    assert_eq!(faulty(renamed.clone()), [""; 0]);
    assert_eq!(faulty(start + &entry("Unit_Copy_Basic", "amd_linux")), ["Unit_Copy_Basic"]);
    let wider = entry("Unit_Copy_Basic", "amd_linux, amd_windows");
    let widened = renamed.replace(&entry("Unit_Copy_Basic", "amd_linux"), &wider);
    assert_eq!(faulty(widened), ["Unit_Copy_Basic"]);
}

#[test]
fn turning_one_test_on_and_its_neighbour_off_is_no_rename() {
    let source = |small: &str, large: &str| {
        format!("TEST(Copy, {small}AsyncSmall) {{}}\nTEST(Copy, {large}AsyncLarge) {{}}\n")
    };
    let scene = Scene::new("");
    scene.repo.write("test/copy_test.cpp", source("DISABLED_", "")).commit("2026-06-02", "Add");
    scene.repo.write("test/copy_test.cpp", source("", "DISABLED_"));
    let (code, rows) = scene.json(&["lint", "--base", "HEAD"]);
    assert_eq!((code, rows.len()), (1, 1), "{rows:?}");
    assert_has(text(&rows[0]["test"]), &["AsyncLarge"]);
}
