//! Every secret here is invented. Tokens are put together as the tests run, so that no scanner
//! takes this file for a leak.

use unskip_secrets::{remember_variable, scrub, scrub_derived, scrub_json, scrub_name, start_of};

const BODY: &str = "Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hs3Fy5Gp0JaUe7Mo";

fn key_lines(count: usize) -> String {
    format!("{}\n", &BODY.repeat(2)[..64]).repeat(count)
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let scrubbed = scrub(text);
    assert_eq!(scrubbed.replace("[redacted]", "#"), expected);
    assert_eq!(scrub(&scrubbed), scrubbed, "scrubbing twice changes nothing more");
}

#[test]
fn a_token_is_known_by_its_shape() {
    let prefixes =
        "ghp_ ghs_ github_pat_11 glpat- ATATT3x hf_ npm_ xoxb-12- sk_live_ sk-ant- dckr_pat_";
    for prefix in prefixes.split(' ') {
        check(&format!("got '{prefix}{BODY}' back"), "got '#' back");
    }
    check(&format!("id AKIA{}.", BODY[..16].to_uppercase()), "id #.");
    check(&format!("eyJ{BODY}.eyJ{BODY}.{BODY} expired"), "# expired");
    check(&format!(r"first\nghp_{BODY}"), r"first\n#");
}

#[test]
fn a_secret_is_known_by_the_words_around_it() {
    for (text, expected) in [
        ("GET https://ci:hunter@lab.test/a@b failed", "GET https://ci:#@lab.test/a@b failed"),
        ("redis://:p@ss!@lab.test:6379", "redis://:#@lab.test:6379"),
        ("https://me@corp.test:pw1@lab.test/", "https://me@corp.test:#@lab.test/"),
        ("s3://id:ab/cd+ef@bucket", "s3://id:#@bucket"),
        ("https://0123456789abcdef01234567@lab.test/x", "https://#@lab.test/x"),
        ("cut at https://ci:hunt", "cut at https://ci:#"),
        (
            "https://lab.test/a?sv=1&sig=Ab3%2Fxyz0123456789&x=1",
            "https://lab.test/a?sv=1&sig=#&x=1",
        ),
        ("> Authorization: Basic Y2k6aHVudGVyMg==", "> Authorization: Basic #"),
        ("Cookie: session=abc; theme=dark", "Cookie: #"),
        ("error: LAB_TOKEN=q1w2e3r4 is old", "error: LAB_TOKEN=# is old"),
        ("key=a,token=q1w2e3r4", "key=a,token=#"),
        ("sent token: q1w2e3r4t5y6", "sent token: #"),
        ("SSH_KEY=q1w2e3r4t5 storage_key=0123456789abcdef0123", "SSH_KEY=# storage_key=#"),
        ("test_db[postgres://ci:hunter22@lab.test]", "test_db[postgres://ci:#@lab.test]"),
        ("PGPASSWORD=plain psql", "PGPASSWORD=# psql"),
        (r#"{"password": "two words", "user": "ci"}"#, r##"{"password": "#", "user": "ci"}"##),
        ("AZURE_STORAGE_KEY: Ab3dEf6hIj9lMn2pQr5t==", "AZURE_STORAGE_KEY: #"),
        ("AccountName=lab;AccountKey=Ab3dEf6h==", "AccountName=lab;AccountKey=#"),
        ("tool --api-key q1w2e3r4 -v", "tool --api-key # -v"),
        ("curl -s -u ci:hunter2 lab.test", "curl -s -u ci:# lab.test"),
        ("HTTPS_PROXY=bob:Hunter22pw@127.0.0.1:1", "HTTPS_PROXY=bob:#@127.0.0.1:1"),
        ("bob:plain@proxy:3128", "bob:#@proxy:3128"),
        ("via bob:Hunter22@proxy.test", "via bob:#@proxy.test"),
        ("https://bob:Pw/a!b@lab.test/x", "https://bob:#@lab.test/x"),
        (r"https:\/\/bob:Pw1@lab.test\/x", r"https:\/\/bob:#@lab.test\/x"),
        ("https%3A%2F%2Fbob%3APw1%40lab.test", "https%3A%2F%2Fbob%3A#%40lab.test"),
        ("password = b'plain'", "password = b'#'"),
        ("{'Authorization': b'Basic Y2k6aHVudGVyMg=='}", "{'Authorization': b'Basic #'}"),
        ("('API_TOKEN', 'q1w2e3r4')", "('API_TOKEN', '#')"),
        ("ARTIFACTORY_PASS=q1w2e3r4", "ARTIFACTORY_PASS=#"),
        ("Server=x;Pwd=plain;", "Server=x;Pwd=#"),
        ("<password>plain</password>", "<password>#</password>"),
        ("&quot;password&quot;: &quot;plain&quot;}", "&quot;password&quot;: &quot;#&quot;}"),
        ("docker login -u bob -p plain lab.test", "docker login -u bob -p # lab.test"),
        ("sshpass -p 'two words' ssh -p 22 lab", "sshpass -p '#' ssh -p 22 lab"),
        ("mysql -u bob -pplain lab", "mysql -u bob -p# lab"),
        ("machine lab.test login bob password plain", "machine lab.test login bob password #"),
        ("login bob\npassword q1w2e3r4", "login bob\npassword #"),
        ("aws_secret_access_key q1w2/e3r4", "aws_secret_access_key #"),
    ] {
        check(text, expected);
    }
}

#[test]
fn ordinary_output_stays_as_it_is() {
    for text in [
        "error: unexpected token: identifier at parse_token.cpp:12:5",
        "REQUIRE( token == expected1 ) in Token::parse_all2",
        "Unit_hipStreamGetToken_Basic: passed 20 times, first_pass=gfx942x",
        "Memory access fault by GPU node-2 on address 0x7f3a2c000000 at 10.0.0.12",
        "max_tokens=4096 eos_token_id=128001x eos_token=<|end|> cache_key=0123456789abcdef0123",
        "ssh://git@github.com:22/a/b http://localhost:8080/x@y http://[::1]:80/",
        "GH_TOKEN: ${{ secrets.TOKEN }} password=*** PASSWORD=$PASSWORD",
        "wrong password: try again, dev-1@example.com",
        "sha256 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "error: unexpected token: float16 and token: end_of_statement",
        "test_highs_objective sk-learn-classifier-with-a-long-name nvapi-interface-test",
        "hf_RobertaForSequenceClassification, Weighs_SolveLargeMixedIntegerProgramQuickly",
        "kernel_key=gemm_f16_128x128x32 pad_token=<pad1> next_token=50257x",
        "FAILED test_a.py::test_login[password=wrong1] test_url[http://user:pass@a.test]",
        "mailto:Dev.One2@example.com rocm:6.4.1@sha256:12 npm:left-pad@1.3.0 a.cpp:12@main",
        r"http:\/\/localhost:8080\/x@y http%3A%2F%2Flocalhost%3A8080%2Fx%40y",
        "PWD=/home/ci1 FIRST_PASS=gfx942x MY_PASS=loop-vectorize Unit_PASS: gfx942x",
        "('token', 'end_of_statement') <token>identifier</token> <name>Unit_A1</name>",
        "login failed password expired; docker run -p 8080:80; aws_secret_access_key missing",
        "test_proxy[user:pass@a.test:80] test_pair[('token', 'Abc123')]",
        "test_attention[has_token=128-dtype=float16]",
        "task-scheduler-with-a-very-long-name hf_model_loader_for_the_big_test",
    ] {
        check(text, text);
    }
}

#[test]
fn any_part_of_a_private_key_goes() {
    let [begin, end] = ["BEGIN", "END"].map(|it| format!("-----{it} RSA PRIVATE KEY-----"));
    let lines = key_lines(2);
    check(&format!("a\n{begin}\n{lines}Ab3=\n{end}\nb"), "a\n#\nb");
    check(&format!("a\n{begin}\n{lines}[…]\nb"), "a\n#\n[…]\nb");
    check(&format!("[…]\n{lines}Ab3=\n{end}\nb"), "[…]\n#\nb");
    check(&format!("[…]\n{lines}b"), "[…]\n#\n#\nb");
}

#[test]
fn a_value_that_the_process_holds_goes_in_any_form() {
    remember_variable("LAB_SSH_KEY", "correct horse/battery staple");
    remember_variable("HTTPS_PROXY", "http://ci:tr0ub4dor@proxy.test:3128");
    for (at, name) in ["LAB_PASS", "CI_JOB_JWT", "BLOB_SAS", "SLACK_WEBHOOK_URL"].iter().enumerate()
    {
        remember_variable(name, &format!("{at}-of-the-lab"));
        check(&format!("got {at}-of-the-lab"), "got #");
    }
    remember_variable("SECRET_MODE", "disabled");
    remember_variable("JIRA_KEY", "SWDEV-400123");
    remember_variable("CACHE_KEY", "linux-gfx942-release");
    check("said correct horse/battery staple, tr0ub4dor", "said #, #");
    check("q=correct%20horse%2Fbattery%20staple", "q=#");
    check("cut at correct horse/b\nnext", "cut at #\nnext");
    let plain = "a correct horse is disabled on linux-gfx942-release for SWDEV-400123";
    check(plain, plain);
}

#[test]
fn no_cut_leaves_a_part_of_a_secret() {
    let line = format!("é see eyJ{BODY}.eyJ{BODY}.{BODY} and https://ci:{BODY}@lab.test end");
    for bytes in 0..=line.len() {
        let start = scrub(start_of(&line, bytes));
        assert!(!start.contains(&BODY[..2]), "{start}");
    }
    assert_eq!(start_of("one two three", 6), "one tw");
}

#[test]
fn a_secret_that_catch2_wrapped_goes_whole() {
    let token = format!("github_pat_{}", BODY.repeat(2));
    let (head, tail) = token.split_at(76);
    check(&format!("with message:\n  {head}-\n  {tail} is old\n"), "with message:\n  # is old\n");
    let lead = format!("  {}https://ci:", "x/".repeat(30));
    check(&format!("{lead}\n  hunter2pass@lab.test\n"), &format!("{lead}\n  #@lab.test\n"));
}

#[test]
fn what_masking_left_of_a_secret_goes_from_a_signature() {
    let excerpt = "cannot fetch https://ci:7hunter.two@lab.test/a/b";
    assert_eq!(
        scrub_derived("cannot fetch https:/<path>:<n>hunter.<path>", excerpt),
        "cannot fetch https:/<path>:<n>[redacted].<path>"
    );
}

#[test]
fn json_stays_json() {
    let json = serde_json::json!({"token": 12345678, "a": ["x\npassword=\"p w\" é", "plain"]});
    let expected = json.to_string().replace("p w", "[redacted]");
    assert_eq!(scrub_json(&json.to_string()), expected);
}

#[test]
fn a_test_s_name_loses_only_what_is_surely_a_secret() {
    let name = "parses http://user:pass@a.test with password=wrong";
    assert_eq!(scrub_name(name), name);
    assert_eq!(scrub_name(&format!("test_sign_in[ghp_{BODY}]")), "test_sign_in[[redacted]]");

    let json = serde_json::json!({"test": name, "tests": [name, name], "why": name}).to_string();
    assert_eq!(scrub_json(&json).matches(name).count(), 3);
}
