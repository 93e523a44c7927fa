#!/usr/bin/env python3
"""Times `import` against PyPI's flaky-tests-detection, and measures memory on large logs.

    pip install flaky-tests-detection
    benchmarks/reports.py target/release/unskip

Exits 1 if a target is missed. Needs Linux, where peak memory is reported in KiB.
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
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, repeat
from pathlib import Path

FILES, CASES, FLAKES = 50, 4_000, 120
LOG_BYTES = 200_000_000
SPEEDUP, MEMORY_MIB = 15, 100
STAMP = "2026-01-01T00:00:00.0000000Z "


@dataclass
class Cost:
    seconds: float
    mib: float


def measure(command: list[str], output: Path) -> Cost:
    with output.open("wb") as out:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def write_junit(folder: Path) -> None:
    chance = random.Random(4)
    folder.mkdir()
    for run in range(FILES):
        with (folder / f"{run:02}.xml").open("w") as file:
            when = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - (FILES - run) * 3600))
            file.write(f'<testsuites><testsuite name="hip" timestamp="{when}">\n')
            for case in range(CASES):
                fails = case < FLAKES and chance.random() < 0.2
                failure = f'<failure message="mismatch at {run}"/>' if fails else ""
                names = f'classname="memory" name="Unit_hipMemcpy_{case}"'
                file.write(f'<testcase {names} time="{chance.random():.3f}">{failure}</testcase>\n')
            file.write("</testsuite></testsuites>\n")


def ctest_log(output_lines: int) -> Iterator[str]:
    yield f"{STAMP}Test project /build\n"
    for n in count(1):
        yield f"{STAMP}    Start {n}: Unit_hipMemcpy_{n}\n"
        yield f"{STAMP}{n}: copied 4096 bytes from host to device\n" * output_lines
        yield f"{STAMP}{n}/9999999 Test #{n}: Unit_hipMemcpy_{n} ......   Passed    0.01 sec\n"


def write_log(path: Path, pieces: Iterator[str]) -> None:
    with path.open("w") as file:
        size = file.write("[ RUN      ] A.B\n[       OK ] A.B (1 ms)\n")
        while size < LOG_BYTES:
            size += file.write(next(pieces))


def compare(unskip: str, flaky: str, work: Path, rounds: int) -> bool:
    reports, output = work / "reports", work / "output"
    write_junit(reports)
    subprocess.run(["git", "init", "-q", str(work)], check=True)
    # Otherwise the first commits wait for the disk to take the files that this script wrote.
    os.sync()
    options = "--grouping-option=runs --window-size=10 --window-count=5 --top-n=20".split()
    ours: list[Cost] = []
    theirs: list[Cost] = []
    for attempt in range(rounds):
        theirs.append(measure([flaky, f"--junit-files={reports}", *options], output))
        base = [unskip, "--offline", "-C", str(work), "--db", str(work / f"{attempt}.db")]
        store = measure([*base, "import", str(reports), "--target", "amd_linux"], output)
        states = measure([*base, "tests", "--json"], output)
        ours.append(Cost(store.seconds + states.seconds, max(store.mib, states.mib)))
    found = sum(row["state"] == "flaky" for row in json.loads(output.read_text()))
    fast, slow = (statistics.median(cost.seconds for cost in costs) for costs in (ours, theirs))
    mib = max(cost.mib for cost in ours)
    print(f"unskip: {fast:.2f} s, {mib:.0f} MiB, {found} of {FLAKES} flakes found")
    print(f"flaky-tests-detection: {slow:.2f} s, {theirs[0].mib:.0f} MiB; {slow / fast:.1f} times as long")
    return slow / fast >= SPEEDUP and mib <= MEMORY_MIB and found > 0


def read_logs(unskip: str, work: Path) -> bool:
    logs = {"verbose": ctest_log(600), "only results": ctest_log(0), "one line": repeat("x" * 65_536)}
    peaks: list[float] = []
    for name, pieces in logs.items():
        write_log(work / "big.log", pieces)
        cost = measure([unskip, "inspect", "--json", str(work / "big.log")], Path(os.devnull))
        print(f"200 MB log, {name}: {cost.seconds:.2f} s, {cost.mib:.0f} MiB")
        peaks.append(cost.mib)
    return max(peaks) <= MEMORY_MIB


def main() -> int:
    parser = argparse.ArgumentParser(description="Benchmarks the report readers.")
    parser.add_argument("unskip", help="a release build")
    parser.add_argument("--flaky", default="flaky", help="the command of flaky-tests-detection")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["UNSKIP_DATA_DIR"] = os.path.join(folder, "data")
        work = Path(folder)
        met = [read_logs(args.unskip, work), compare(args.unskip, args.flaky, work, args.rounds)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
