#!/usr/bin/env python3
"""Measures the first sync of a checkout of microsoft/DirectXShaderCompiler, and a second one.
The answer is checked before any time is reported.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIMIT_SECONDS = 15
GATED_TEST = "LitDXILValidation/load-store-validation.ll"
GATING_COMMIT = "11e2895"


def run(binary: Path, checkout: Path, data: str, *arguments: str) -> tuple[float, str]:
    command = [str(binary), "-C", str(checkout), *arguments]
    environment = os.environ | {"UNSKIP_DATA_DIR": data}
    start = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return time.perf_counter() - start, done.stdout


def check(listing: str) -> int:
    rows = json.loads(listing)
    gates = [(row["queue"], row["since"]["commit"][:7]) for row in rows if row["test"] == GATED_TEST]
    if gates != [("by-design", GATING_COMMIT)]:
        sys.exit(f"{GATED_TEST} should be by design since {GATING_COMMIT}, and is {gates}")
    return len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of unskip")
    parser.add_argument("checkout", type=Path, help="a full clone of DirectXShaderCompiler")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    first: list[float] = []
    second: list[float] = []
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as data:
            place = (options.binary.resolve(), options.checkout, data)
            first.append(run(*place, "sync", "--offline")[0])
            second.append(run(*place, "sync", "--offline")[0])
            disables = check(run(*place, "list", "--json")[1])
    print(f"{disables} disables; medians of {options.runs} runs")
    print(f"first sync   {statistics.median(first):.2f} s")
    print(f"second sync  {statistics.median(second):.2f} s")
    if statistics.median(first) >= LIMIT_SECONDS:
        sys.exit(f"the first sync should take under {LIMIT_SECONDS} s")


if __name__ == "__main__":
    main()
