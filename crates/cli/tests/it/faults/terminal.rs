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
