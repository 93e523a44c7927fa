#!/usr/bin/env python3
"""Measures catalog history: on the hip-tests bundle against history_plain.py, and on a generated
monorepo against git alone. Each answer is checked before its time is reported.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

COMMITS = 100_000
CATALOG_COMMITS = 3_000
GROUPS = 60
CASES_PER_GROUP = 80
CATALOG = "projects/hip-tests/catch/config/configs"
TARGETS = ["amd_linux", "amd_windows", "amd_wsl", "nvidia_linux", "asan"]
START = 1_600_000_000

Dates = dict[tuple[str, str], str]


class Monorepo:
    """A seeded history, as a script for git fast-import, and the start dates that it leads to."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.since: Dates = {}

    def script(self) -> Iterator[str]:
        touching = set(self.random.sample(range(1, COMMITS), CATALOG_COMMITS - 1))
        for number in range(COMMITS):
            at = START + number * 1_500
            if number == 0:
                files = self.first_files(at)
            elif number in touching:
                files = dict([self.toggle(self.random.randrange(GROUPS), at)])
            else:
                files = {source_path(self.random.randrange(5_000)): f"// {number}\n"}
            yield f"commit refs/heads/main\ncommitter dev-1 <dev-1@example.com> {at} +0000\n"
            yield data(f"Change {number} (#{number})")
            for path, text in files.items():
                yield f"M 100644 inline {path}\n{data(text)}"

    def first_files(self, at: int) -> dict[str, str]:
        files = {source_path(number): "\n" for number in range(5_000)}
        files[f"{CATALOG}/definitions.yaml"] = "default: &level_default\n  level: 2\n"
        return files | dict(self.toggle(group, at) for group in range(GROUPS) for _ in range(25))

    def toggle(self, group: int, at: int) -> tuple[str, str]:
        """Turns one test of a group off or on, and returns the group's file."""
        cases = [f"Unit_hipGroup{group}_Case{case}_Positive" for case in range(CASES_PER_GROUP)]
        pair = (self.random.choice(cases[::4]), self.random.choice(TARGETS))
        if not self.since.pop(pair, None):
            self.since[pair] = datetime.fromtimestamp(at, UTC).date().isoformat()
        lines = [f"group{group}:"]
        for number, case in enumerate(cases):
            lines += [f"  {case}:", "    <<: *level_default", "    tags: [memory]"]
            if off := [target for target in TARGETS if (case, target) in self.since]:
                lines += [f"    # SWDEV-{400_000 + number}: hangs", f"    disabled: [{', '.join(off)}]"]
        return f"{CATALOG}/unit/group{group}.yaml", "\n".join(lines) + "\n"


def source_path(number: int) -> str:
    return f"projects/project{number % 20}/src/part{number // 20 % 10}/file{number}.cpp"


def data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


class Unskip:
    def __init__(self, binary: Path, checkout: Path) -> None:
        self.command = [str(binary), "-C", str(checkout), "--offline"]
        self.data = tempfile.TemporaryDirectory()

    def run(self, *args: str) -> bytes:
        env = os.environ | {"UNSKIP_DATA_DIR": self.data.name}
        return subprocess.run([*self.command, *args], env=env, check=True, capture_output=True).stdout

    def first_sync(self) -> None:
        self.data = tempfile.TemporaryDirectory()
        self.run("sync")

    def dates(self) -> Dates:
        rows = json.loads(self.run("list", "--json"))
        return {(row["test"], row["target"]): row["since"]["date"] for row in rows}


def git(checkout: Path, *args: str, stdin: bytes | None = None) -> bytes:
    return subprocess.check_output(["git", "-C", checkout, *args], input=stdin)


def median_seconds(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def report(unskip: Unskip, peer: str, work: Callable[[], object], runs: int) -> None:
    theirs, first = median_seconds(work, runs), median_seconds(unskip.first_sync, runs)
    again = median_seconds(lambda: unskip.run("sync"), 11)
    print(f"  {peer}: {theirs:.2f} s")
    print(f"  first sync: {first:.2f} s ({first / theirs:.2f} times that)")
    print(f"  sync with nothing new: {again * 1000:.0f} ms", flush=True)


def measure_bundle(binary: Path, bundle: Path, clone: Path, runs: int) -> None:
    git(Path.cwd(), "clone", "--quiet", str(bundle), str(clone))
    unskip = Unskip(binary, clone)
    plain = [sys.executable, str(Path(__file__).with_name("history_plain.py")), str(clone)]
    theirs = {(test, target) for test, target, _ in json.loads(subprocess.check_output(plain))}
    if unskip.dates().keys() != theirs:
        sys.exit("Unskip and the plain script found different disables")
    print(f"{bundle.name}, {len(theirs)} disables")
    report(unskip, "plain Python", lambda: subprocess.check_output(plain), runs)


def read_with_git(checkout: Path) -> None:
    log = git(checkout, "log", "--first-parent", "--raw", "--no-abbrev", "--format=", "--", CATALOG)
    blobs = [line.split()[3] for line in log.splitlines() if line]
    git(checkout, "cat-file", "--batch", "--buffer", stdin=b"\n".join(blobs))


def measure_monorepo(binary: Path, checkout: Path, runs: int) -> None:
    monorepo = Monorepo()
    script = "".join(monorepo.script()).encode()
    if not checkout.exists():
        git(Path.cwd(), "init", "--quiet", "--initial-branch=main", str(checkout))
        git(checkout, "fast-import", "--quiet", stdin=script)
    unskip = Unskip(binary, checkout)
    if unskip.dates() != monorepo.since:
        sys.exit("Unskip's start dates are not those of the generated history")
    print(f"monorepo of {COMMITS:,} commits, {len(monorepo.since):,} disables")
    report(unskip, "git log --raw and the blobs", lambda: read_with_git(checkout), runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unskip", type=Path, help="the release binary")
    parser.add_argument("--bundle", type=Path, help="hip-tests.bundle; left out if not given")
    parser.add_argument("--keep", type=Path, help="make the monorepo here, or use the one here")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.bundle:
            measure_bundle(args.unskip, args.bundle, Path(scratch, "hip-tests"), args.runs)
        measure_monorepo(args.unskip, args.keep or Path(scratch, "monorepo"), args.runs)


if __name__ == "__main__":
    main()
