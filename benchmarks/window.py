#!/usr/bin/env python3
"""Times the window on 20,000 disables: from launch to rows, and from a key to filtered rows.

Usage: xvfb-run -a benchmarks/window.py target/release/unskip
`unskip-desktop` must stand beside that binary.
"""

import json
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FILES, TESTS_PER_FILE = 80, 200
DISABLES = 20_000
LAUNCHES = 5
LAUNCH_TARGET_MS, FILTER_TARGET_MS = 1500, 100
# Each matches a different number of tests, and the last matches them all.
SEARCHES = ["unit_g1", "unit_g17", "swdev-4001", "amd_windows", "hangs", "case_19", ""]

UNTIL_PAINTED = """
const done = arguments[arguments.length - 1];
const painted = () => new Promise((then) => requestAnimationFrame(() => setTimeout(then)));
"""
FIRST_ROWS = f"""{UNTIL_PAINTED}
(async () => {{
  do await painted(); while (!document.querySelector('[role=grid] .test'));
  done([Date.now(), document.querySelector('nav').innerText]);
}})();
"""
FOCUS_SEARCH = "document.querySelector('[aria-label=Search]').focus(); arguments[0]();"
SEARCH = f"""{UNTIL_PAINTED}
const input = document.querySelector('[aria-label=Search]');
const began = performance.now();
input.value = arguments[0];
input.dispatchEvent(new Event('input', {{ bubbles: true }}));
painted().then(() => done([performance.now() - began, document.querySelector('[role=grid]').ariaRowCount]));
"""


def entry(group: int, case: int) -> str:
    targets = "amd_linux, amd_windows" if case % 4 == 0 else "amd_linux"
    reason = f"SWDEV-{400000 + group * 20 + case % 20}: {'hangs' if case % 3 else 'wrong result'}"
    name = f"Unit_G{group}_hipKernelLaunch_Case_{case}"
    return f"  {name}:\n    <<: *level_2\n    # {reason}\n    disabled: [{targets}]\n"


def make_checkout(root: Path, env: dict[str, str]) -> None:
    configs = root / "catch/config/configs"
    (configs / "unit").mkdir(parents=True)
    (configs / "definitions.yaml").write_text("definitions:\n  level_2: &level_2\n    level: 2\n")
    for group in range(FILES):
        entries = "".join(entry(group, case) for case in range(TESTS_PER_FILE))
        (configs / f"unit/g{group}.yaml").write_text(f"g{group}:\n{entries}")
    git = ["git", "-C", str(root), "-c", "user.name=dev-1", "-c", "user.email=dev-1@example.com"]
    for args in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the catalog"]):
        subprocess.run([*git, *args], env=env, check=True)


def post(url: str, body: dict[str, Any]) -> Any:
    request = urllib.request.Request(url, json.dumps(body).encode())
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)["value"]


@contextmanager
def web_driver(env: dict[str, str]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL, start_new_session=True) as server:
        try:
            time.sleep(1)
            yield f"http://127.0.0.1:{port}"
        finally:
            # Ending a session leaves the app running, so the whole process group is stopped.
            os.killpg(server.pid, signal.SIGTERM)


def measure(app: Path, checkout: Path, env: dict[str, str]) -> tuple[float, list[float]]:
    """One launch, and each search in it, in milliseconds."""
    options = {"binary": str(app), "args": [str(checkout), "--offline"]}
    wanted = {"alwaysMatch": {"browserName": "wry", "webkitgtk:browserOptions": options}}
    with web_driver(env) as driver:
        began = time.time() * 1000
        session = post(f"{driver}/session", {"capabilities": wanted})["sessionId"]

        def run(script: str, *args: str) -> Any:
            return post(f"{driver}/session/{session}/execute/async", {"script": script, "args": args})

        shown_at, sidebar = run(FIRST_ROWS)
        assert f"{DISABLES:,}" in sidebar, sidebar
        run(FOCUS_SEARCH)
        searches = []
        for text in SEARCHES:
            time.sleep(0.5)
            searches.append(run(SEARCH, text))
    assert len({rows for _, rows in searches}) == len(SEARCHES), searches
    return shown_at - began, [elapsed for elapsed, _ in searches]


def report(name: str, times: list[float], target: int) -> bool:
    median = statistics.median(times)
    print(f"{name}: median {median:.0f} ms, slowest {max(times):.0f} ms of {len(times)}; target {target} ms")
    return median <= target


def main() -> int:
    cli = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as home:
        env = {name: os.environ[name] for name in ("PATH", "DISPLAY", "XAUTHORITY")}
        env |= {"HOME": home, "TAURI_WEBVIEW_AUTOMATION": "true", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        checkout = Path(home, "checkout")
        make_checkout(checkout, env)
        subprocess.run([cli, "-C", checkout, "sync", "--offline"], env=env, check=True)
        runs = [measure(cli.with_name("unskip-desktop"), checkout, env) for _ in range(LAUNCHES)]
    launched = report("Launch to rows", [launch for launch, _ in runs], LAUNCH_TARGET_MS)
    filtered = report("Filtering", [time for _, times in runs for time in times], FILTER_TARGET_MS)
    return 0 if launched and filtered else 1


if __name__ == "__main__":
    sys.exit(main())
