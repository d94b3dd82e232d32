#!/usr/bin/env python3
"""Checks what must hold of every IR, on each accepted case in a folder of suites.

The IR fits the schema, has the same bytes when the sources lie elsewhere, and comes out of `resolve` unchanged. And the
law holds: binding the inputs and their defaults at `resolve` gives what binding them at `compile` does. Planned
against itself, it needs no change but those that Heat makes on every update.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import jsonschema_rs

SCHEMAS = Path(__file__).resolve().parent.parent / "grammar-spec"
# How a plan ends its note on what Heat does whether or not anything has changed.
ALWAYS = ("on every update", "whenever it updates its stack")
# What says how a value was found, not what it is.
BOOKKEEPING = {"at", "check", "schema", "schemas", "source", "types", "assertions"}

Job = tuple[str, dict[str, Any]]
Ran = subprocess.CompletedProcess[bytes]


@cache
def validator(name: str = "ir") -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(json.loads((SCHEMAS / f"{name}.schema.json").read_bytes()))


def accepted(corpus: Path, only: str) -> list[Job]:
    """Each distinct compilation once, with its suite's name."""
    jobs: dict[tuple[str, ...], Job] = {}
    for file in sorted(corpus.glob("*/cases.jsonl")):
        suite = file.parent.name
        for case in map(json.loads, filter(bytes.strip, file.read_bytes().splitlines())):
            if case["expect"] == "accept" and only in f"{suite}/{case['id']}":
                jobs.setdefault((suite, case["entry"], *case.get("args", [])), (suite, case))
    return list(jobs.values())


def difference(old: Any, new: Any, pointer: str = "") -> str:
    """The first place where two documents differ, in a value or in the order of keys."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return "" if old == new and type(old) is type(new) else f"{pointer}: {str(old)[:100]} -> {str(new)[:100]}"
    inner = (difference(old.get(key, "nothing"), new.get(key, "nothing"), f"{pointer}/{key}") for key in old | new)
    return next(filter(None, inner), "" if list(old) == list(new) else f"{pointer}: the order of keys")


def meaning(ir: bytes) -> Any:
    return json.loads(ir, object_hook=lambda fields: {key: fields[key] for key in fields if key not in BOOKKEEPING})


def run(toscac: Path, folder: Path, *args: str, piped: bytes = b"") -> Ran:
    command = [str(toscac), *args, "--format=json"]
    return subprocess.run(command, cwd=folder, input=piped, capture_output=True, timeout=120, check=False)


def refusal(resolved: Ran) -> Iterator[str]:
    """Why `resolve` failed, unless it had to: it can neither set a missing input nor expand other files."""
    found = [json.loads(line) for line in resolved.stderr.splitlines() if line.startswith(b"{")]
    errors = [each for each in found if each["severity"] == "error"]
    if not errors or {error["code"] for error in errors} - {"missing-input", "broken-assumption"}:
        yield f"`resolve` refuses it: {errors[:1] or resolved.stderr[-200:]!r}"


def breaches_of_the_law(toscac: Path, folder: Path, entry: str, args: list[str]) -> Iterator[str]:
    early, late = ["--reveal"], ["--defaults"]
    words = (word for word in args if word not in ("--defaults", "--reveal"))
    for word in words:
        if word in ("--input", "--inputs"):
            late += [word, next(words)]
        else:
            early.append(word)
    at_once = run(toscac, folder, "compile", entry, *early, *late)
    if at_once.returncode != 0:
        return
    first = run(toscac, folder, "compile", entry, *early)
    in_steps = run(toscac, folder, "resolve", "-", "--reveal", *late, piped=first.stdout)
    if in_steps.returncode != 0:
        yield from refusal(in_steps)
    elif place := difference(meaning(at_once.stdout), meaning(in_steps.stdout)):
        yield f"binding at `resolve` gives another result: {place}"


def changes_to_itself(toscac: Path, ir: bytes) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ir.json").write_bytes(ir)
        planned = run(toscac, Path(folder), "plan", "ir.json", "ir.json")
    if not planned.stdout:
        yield f"`plan` refuses it: {planned.stderr[-200:]!r}"
        return
    plan = json.loads(planned.stdout)
    yield from (f"its plan does not fit the schema: {error.message[-200:]}" for error in validator("plan").iter_errors(plan))
    for change in plan["changes"]:
        if not any("follows" in reason or reason.get("note", "").endswith(ALWAYS) for reason in change["because"]):
            yield f"against itself, its plan is to {change['action']} `{change['node']}`"
    if plan["changes"] and not any(it.get("note", "").endswith(ALWAYS) for it in plan["changes"][0]["because"]):
        yield "against itself, its plan starts with a change that has no cause"


def faults(toscac: Path, original: Path, copy: Path, job: Job) -> Iterator[str]:
    suite, case = job
    entry, args = case["entry"], case.get("args", [])
    compiled = run(toscac, original / suite, "compile", entry, *args)
    if compiled.returncode != 0:
        return  # The suites' own scores count this.
    ir = json.loads(compiled.stdout)
    if not validator().is_valid(ir):
        error = next(validator().iter_errors(ir))
        yield f"does not fit the schema at {error.instance_path}: {error.message[-200:]}"
    if (elsewhere := run(toscac, copy / suite, "compile", entry, *args).stdout) != compiled.stdout:
        yield f"differs in another folder: {difference(ir, json.loads(elsewhere or 'null'))}"
    resolved = run(toscac, copy, "resolve", "-", piped=compiled.stdout)
    if resolved.returncode != 0:
        yield from refusal(resolved)
    elif resolved.stdout != compiled.stdout:
        yield f"`resolve` changes it: {difference(ir, json.loads(resolved.stdout))}"
    yield from changes_to_itself(toscac, compiled.stdout)
    yield from breaches_of_the_law(toscac, original / suite, entry, args)


def report(toscac: Path, original: Path, copy: Path, job: Job) -> str:
    return "".join(f"{job[0]}/{job[1]['id']}: {fault}\n" for fault in faults(toscac, original, copy, job))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toscac", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="only cases whose SUITE/ID holds this text")
    args = parser.parse_args()
    if not args.corpus.is_dir():
        print(f"{args.corpus} is not there, so no IR is checked")
        return 0
    jobs = accepted(args.corpus, args.only)
    failed = 0
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        copy = shutil.copytree(args.corpus, Path(folder, "some", "other place"), symlinks=True)
        # As in the original, one work tree lies around all suites, which may read each other's files.
        Path(folder, ".git").mkdir()
        for text in filter(None, pool.map(partial(report, args.toscac.resolve(), args.corpus, copy), jobs)):
            print(text, end="", flush=True)
            failed += 1
    print(f"IRs: {failed} of {len(jobs)} cases have a fault")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
