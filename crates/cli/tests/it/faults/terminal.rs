//! Colour and progress are for terminals, and a reader may leave early.

use std::{
    fs::File,
    io::{self, Read},
};

use nix::pty::{Winsize, openpty};

use super::{FILE, World, catalog, world};
use crate::support::Unskip;

const ESCAPE: char = '\x1b';

/// All that a command writes to a terminal.
fn on_terminal(unskip: &Unskip, args: &[&str], variables: &[(&str, &str)]) -> String {
    let size = Winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = openpty(&size, None).unwrap();
    let mut child = (unskip.command(args).env("TERM", "xterm").envs(variables.iter().copied()))
        .stdout(terminal.slave.try_clone().unwrap())
        .stderr(terminal.slave.try_clone().unwrap())
        .spawn()
        .unwrap();
    drop(terminal.slave);
    let mut shown = Vec::new();
    // Linux ends a terminal's output with an error.
    let _ = File::from(terminal.master).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn colour_is_for_a_terminal_and_no_color_turns_it_off() {
    let World { unskip, .. } = &world();
    unskip.ok(&["list"]);
    for line in ["lint", "inspect .git/1.log", "enable Unit_0 --target asan", "show Nothing", "-h"]
    {
        let args: Vec<_> = line.split(' ').collect();
        assert!(on_terminal(unskip, &args, &[]).contains(ESCAPE), "{line}");
        let plain = on_terminal(unskip, &args, &[("NO_COLOR", "1")]);
        assert!(!plain.is_empty() && !plain.contains(ESCAPE), "{line}: {plain:?}");
        let piped = unskip.run(&args);
        assert!(!(piped.stdout + &piped.stderr).contains(ESCAPE), "{line}");
    }
}

#[test]
fn progress_is_shown_on_a_terminal_only() {
    let World { unskip, .. } = &world();
    assert!(on_terminal(unskip, &["sync"], &[]).contains("Fetching"));
    let World { unskip, .. } = &world();
    let piped = unskip.command(&["sync"]).env("TERM", "xterm").output().unwrap();
    assert_eq!(String::from_utf8(piped.stderr).unwrap(), "");
}

#[test]
fn a_closed_pipe_ends_quietly_and_hides_no_failure() {
    let World { unskip, repo, .. } = &world();
    repo.write(FILE, catalog(3).replace("asan", "asna"));
    for line in ["list", "list --json", "inspect .git/1.log", "completions bash", "-h", "lint"] {
        let args: Vec<_> = line.split(' ').collect();
        let (_, closed) = io::pipe().unwrap();
        let output = unskip.command(&args).stdout(closed).output().unwrap();
        assert_eq!(output.status.code(), Some(i32::from(line == "lint")), "{line}");
        assert_eq!(String::from_utf8(output.stderr).unwrap(), unskip.run(&args).stderr);
    }
}

#[test]
fn no_text_from_outside_steers_the_terminal() {
    const STEERING: &str = "a\x1b[35mb\x1b]0;title\x07c\u{9b}2Jd\x08\u{202e}e\x1b]52;f";

    let World { unskip, repo, .. } = &world();
    let cases = catalog(3).replace("    disabled: [amd", "    # a\u{202e}b\n    disabled: [amd");
    repo.write(FILE, cases).commit("2026-10-02", STEERING);
    repo.push();
    let result = "1/1 Test #1: Unit_0 ...***Failed    0.10 sec";
    repo.write(".git/1.log", format!("    Start 1: Unit_0\n{result}\nerror: {STEERING}\n"));
    unskip.ok(&["sync"]);
    unskip.ok(&["import", ".git/1.log", "--target", "asan", "--at", "2026-11-30"]);
    unskip.ok(&["note", "Unit_0", "--reason", STEERING]);
    unskip.ok(&["keep", "Unit_1", "--reason", STEERING]);
    unskip.ok(&["assign", "Unit_2", "--owner", STEERING]);

    let unknown = format!("show {STEERING}");
    for line in [
        "show Unit_0",
        "show Unit_0 --json",
        "show Unit_1",
        "grid Unit_0",
        "failures",
        "list",
        "lint",
        "inspect .git/1.log --json",
        "review --with-jira-text --format csv",
        "review --with-jira-text --format html",
        &unknown,
    ] {
        let args: Vec<_> = line.split(' ').collect();
        let piped = unskip.run(&args);
        for shown in [on_terminal(unskip, &args, &[]), piped.stdout + &piped.stderr] {
            let signs = ["\x1b[35m", "\x1b]", "\x07", "\x08", "\0", "\u{9b}", "\u{202e}"];
            assert!(!signs.iter().any(|it| shown.contains(it)), "{line}: {shown:?}");
        }
    }
    assert!(unskip.ok(&["show", "Unit_0"]).contains("abcd  e ]52;f"));
    assert_eq!(unskip.rows(&["list"])[0]["note"], STEERING);
}
