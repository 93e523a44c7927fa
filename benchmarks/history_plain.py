#!/usr/bin/env python3
"""Dates hip-tests' disables the plain way: read and parse every file of every version.

It is the peer that history.py measures Unskip against. Usage: history_plain.py CLONE
"""

import json
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import PurePosixPath

import yaml

Pair = tuple[str, str]

LIST = re.compile(r"/config_((?:amd|nvidia)_(?:linux|windows|wsl))(?:_common)?(?:\.json)?$")


def git(*args: str) -> str:
    return subprocess.check_output(["git", "-C", sys.argv[1], *args], text=True)


def preprocess(text: str, architecture: str) -> str:
    defined, conditions, kept = {architecture}, [], []
    for line in text.splitlines():
        directive, *words = line.split() or [""]
        if directive == "#if":
            conditions.append(not defined.isdisjoint(words))
        elif directive == "#endif":
            conditions.pop()
        elif all(conditions) and directive == "#define":
            defined.add(words[0])
        elif all(conditions):
            kept.append(line)
    return re.sub(r"__DATE__|__TIME__|GITHASH", "0", "\n".join(kept))


def off_in_list(text: str, target: str) -> set[Pair]:
    def names(architecture: str) -> set[str]:
        return set(json.loads(preprocess(text, architecture))["DisabledTests"])

    everywhere = names("other")
    pairs = {(name, target) for name in everywhere}
    for architecture in set(re.findall(r"defined\s+(gfx\w+)", text)):
        pairs |= {(name, architecture) for name in names(architecture) - everywhere}
    return pairs


def off_in_group(definitions: str, text: str, group: str) -> set[Pair]:
    cases = yaml.safe_load(definitions + "\n" + text.lstrip("- \r\n")).get(group) or {}
    pairs: set[Pair] = set()
    for name, case in cases.items():
        for key in ("disabled", "unsupported"):
            skip = (case or {}).get(key) or []
            targets = skip["targets"] if isinstance(skip, dict) else skip
            pairs |= {(name, target) for target in targets}
    return pairs


def off_at(commit: str) -> set[Pair]:
    paths = git("ls-tree", "-r", "--name-only", commit).splitlines()
    files = {path: git("show", f"{commit}:{path}") for path in paths if "/config/" in path}
    lists = [off_in_list(text, m[1]) for path, text in files.items() if (m := LIST.search(path))]
    if lists:
        return set().union(*lists)
    groups = {PurePosixPath(path).stem: text for path, text in files.items()}
    definitions = groups.pop("definitions")
    groups.pop("test_categories", None)
    return set().union(*(off_in_group(definitions, text, name) for name, text in groups.items()))


def main() -> None:
    since: dict[Pair, str] = {}
    for line in git("log", "--first-parent", "--reverse", "--format=%H %ct").splitlines():
        commit, seconds = line.split()
        date = datetime.fromtimestamp(int(seconds), UTC).date().isoformat()
        since = {pair: since.get(pair, date) for pair in off_at(commit)}
    json.dump([[*pair, date] for pair, date in sorted(since.items())], sys.stdout)


if __name__ == "__main__":
    main()
