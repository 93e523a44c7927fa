#!/usr/bin/env python3
"""Writes the nightly ONNX results in a clone of nod-ai/e2eshark-reports as a history for unskip-replay."""

import csv
import gzip
import re
import subprocess
import sys

REPORT = re.compile(r"([0-9-]{10})/ci_reports_onnx/(rocm|llvm-cpu)/combined-reports(?:_unique)?/summary\.md")
ROW = re.compile(r"^\| (\S+) \| (\S+) \|", re.MULTILINE)


def main(clone, output):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", clone, *arguments], text=True)

    paths = git("ls-tree", "-r", "--name-only", "HEAD").splitlines()
    with gzip.open(output, "wt", newline="", compresslevel=1) as file:
        history = csv.writer(file)
        history.writerow(["test", "system", "time", "outcome"])
        for report in filter(None, map(REPORT.fullmatch, paths)):
            day, lane = report.groups()
            _, _, table = git("show", f"HEAD:{report[0]}").partition("| Test | Exit Status |")
            for test, status in dict(ROW.findall(table)).items():
                history.writerow([test, lane, f"{day}T00:00:00Z", "pass" if status == "PASS" else "fail"])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: shark.py CLONE OUTPUT.csv.gz")
    main(*sys.argv[1:])
