#!/usr/bin/env python3
"""Checks that `check --fix` leaves the meaning as it was, on copies of every template in a folder of suites.

Each template that it mends, alone or with the flags of a case, must give the same errors as before and the same IR, but
for positions and for the former names of properties. No file gains or loses a line, and a second run mends nothing.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

# The flags without which a template may not be read to its end.
READING = {"-I", "--dialect", "--import", "--map-url", "--resource-types"}

# A suite, an entry in it, and flags.
Job = tuple[str, ...]
Ran = subprocess.CompletedProcess[bytes]


def run(toscac: Path, corpus: Path, job: Job, command: str, *flags: str) -> Ran:
    suite, *args = job
    words = [str(toscac), command, *args, *flags, "--format=json"]
    return subprocess.run(words, cwd=corpus / suite, capture_output=True, timeout=600, check=False)


def reads_more(case: dict[str, Any]) -> bool:
    return not READING.isdisjoint(case.get("args", []))


def jobs_in(corpus: Path, only: str) -> list[Job]:
    """Each suite as a whole, and each case whose flags may let more be read than that does."""
    jobs: dict[Job, None] = {}
    for file in sorted(corpus.glob("*/cases.jsonl")):
        if only in (suite := file.parent.name):
            cases = map(json.loads, filter(bytes.strip, file.read_bytes().splitlines()))
            jobs |= {(suite, case["entry"], *case["args"]): None for case in cases if reads_more(case)}
            jobs[suite, "."] = None
    return list(jobs)


def changed_files(old: Path, new: Path) -> list[Path]:
    files = (file.relative_to(new) for file in sorted(new.rglob("*")) if file.is_file())
    return [file for file in files if not (old / file).exists() or (old / file).read_bytes() != (new / file).read_bytes()]


def former_names(ir: Any) -> set[tuple[str, str]]:
    fields = (pair for schema in ir.get("schemas", []) for pair in schema.get("fields", {}).items())
    return {(field["formerly"], name) for name, field in fields if "formerly" in field}


def differences(old: Any, new: Any, renamed: set[tuple[str, str]], pointer: str = "") -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not (isinstance(old, dict) and isinstance(new, dict) and len(old) == len(new)):
        if old != new or type(old) is not type(new):
            yield f"{pointer}: {str(old)[:100]} -> {str(new)[:100]}"
        return
    for was, key in zip(old, new, strict=True):
        if was != key and (was, key) not in renamed:
            yield f"{pointer}: the key {was} -> {key}"
        elif key != "at":
            yield from differences(old[was], new[key], renamed, f"{pointer}/{key}")


def errors(ran: Ran) -> Counter[tuple[str, str, int]]:
    found = (json.loads(line) for line in ran.stderr.splitlines() if line.startswith(b"{"))
    return Counter((each["code"], each["file"], each["line"]) for each in found if each["severity"] == "error")


def faults(toscac: Path, old: Path, new: Path, job: Job) -> list[str]:
    """What is wrong with the mended form of an entry or a whole suite."""
    if run(toscac, new, job, "check", "--fix", "--diff").stdout:
        return ["a second run mends more"]
    command = "check" if job[1] == "." else "compile"
    before, after = (run(toscac, corpus, job, command) for corpus in (old, new))
    found = [f"a new error: {error}" for error in errors(after) - errors(before)]
    if before.stdout and after.stdout:
        ir = json.loads(before.stdout)
        found += differences(ir, json.loads(after.stdout), former_names(ir))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toscac", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="a part of the names of the suites to check")
    options = parser.parse_args()
    if not options.corpus.is_dir():
        print(f"{options.corpus} is not there, so no fix is checked")
        return int(os.environ.get("CI") == "true")
    toscac, jobs = options.toscac.resolve(), jobs_in(options.corpus, options.only)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        old, new = (shutil.copytree(options.corpus, Path(folder, name)) for name in ("old", "new"))
        patches = pool.map(lambda job: run(toscac, old, job, "check", "--fix", "--diff").stdout, jobs)
        jobs = [job for job, patch in zip(jobs, patches, strict=True) if patch]
        for job in jobs:
            run(toscac, new, job, "check", "--fix")
        changed = changed_files(old, new)
        lines = {file: {(side / file).read_bytes().count(b"\n") for side in (old, new)} for file in changed}
        found = [f"{file}: the number of lines has changed" for file, counts in lines.items() if len(counts) > 1]
        jobs += [(file.parts[0], str(Path(*file.parts[1:]))) for file in changed]
        for job, own in zip(jobs, pool.map(partial(faults, toscac, old, new), jobs), strict=True):
            found += [f"{' '.join(job)}: {fault}" for fault in own[:3]]
    print(*found, f"{len(changed)} files mended, {len(jobs)} runs compared, {len(found)} faults", sep="\n")
    return int(bool(found) or not changed)


if __name__ == "__main__":
    sys.exit(main())
