#!/usr/bin/env python3
"""Generates input that tries to run away with toscac, and input that is only large, and measures a run on each.

    benches/runaways.py target/release/toscac [NAME...]

A NAME is that of a case, or of a file in `runaway_cases`. Each run must end as its case expects, within 5 s of CPU time
and 1 GB. The exit status is 1 if one does not.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from runaway_cases import CASES, Case

SECONDS, MEGABYTES = 5, 1000


def restrain() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (2 * SECONDS, 2 * SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (3 * MEGABYTES << 20, 3 * MEGABYTES << 20))


def prepare(toscac: str, case: Case, folder: Path) -> None:
    def output_of(command: str) -> bytes:
        words = [toscac, *command.split()]
        return subprocess.run(words, cwd=folder, capture_output=True, preexec_fn=restrain, check=True).stdout

    files = case.generate()
    for name, content in ({"main.yaml": files} if isinstance(files, str) else files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    journal = folder / "journal"
    for command in case.preparations:
        output = output_of(command)
        while command.startswith("next") and (tasks := json.loads(output)["tasks"]):
            with journal.open("a") as lines:
                lines.writelines(json.dumps({"task": task["id"], "id": task["node"]}) + "\n" for task in tasks)
            output = output_of(command)
    for name in set(re.findall(r"@(\w+)@", journal.read_text()) if journal.exists() else []):
        mark = json.loads(output_of(f"next {name}.json"))["tasks"][0]["id"].split(":")[1]
        journal.write_text(journal.read_text().replace(f"@{name}@", mark))


def measure(toscac: str, case: Case, folder: Path) -> tuple[set[str], float, int]:
    """How the run ended, its CPU seconds, and its peak memory in MB."""
    # A child's peak counts that of the process it was forked from, so the small `time` does the forking.
    command = ["time", "-o", "usage", "-f", "%U %S %M", toscac, *case.command.split()]
    ran = subprocess.run(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=restrain, check=False
    )
    user, system, kilobytes = (folder / "usage").read_text().split()[-3:]
    said = ran.stderr.decode()
    named = set(re.findall(r"the limit `([\w-]+)`", said) or re.findall(r"error\[([\w-]+)\]", said))
    endings = {0: {"result"}, 1: named or {"differences"}, 2: named}.get(ran.returncode, {"CRASHED"})
    return endings, float(user) + float(system), int(kilobytes) >> 10


def main() -> int:
    toscac, wanted = os.path.abspath(sys.argv[1]), set(sys.argv[2:])
    failed = False
    for name, case in CASES.items():
        if wanted and not wanted & {name, case.generate.__module__.rpartition(".")[2]}:
            continue
        with tempfile.TemporaryDirectory() as folder:
            prepare(toscac, case, Path(folder))
            endings, seconds, megabytes = measure(toscac, case, Path(folder))
        passed = endings & case.endings and seconds <= SECONDS and megabytes <= MEGABYTES
        failed |= not passed
        verdict = "" if passed else "  FAILED"
        print(f"{name:44} {seconds:5.2f} s {megabytes:5} MB  {', '.join(sorted(endings))}{verdict}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
