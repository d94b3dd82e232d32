#!/usr/bin/env python3
"""Pack each TOSCA case of the suites that compiles, and compile the package alone, in an empty folder.

It must give the same IR as its sources, but for the places and names of files.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from check_irs import Job, accepted, difference, run

# The flags that tell where sources lie or how they are read, each with one value. A package needs none of them.
PACKED = {"-I", "--include", "--import", "--map-url", "--root", "--dialect", "--substitute"}
NO_TOSCA = b"heat_template_version"


def file_name(path: Any) -> Any:
    return PurePosixPath(path).name if isinstance(path, str) else path


def without_places(fields: dict[str, Any]) -> dict[str, Any]:
    """One object of an IR, with each file by its last name."""
    if "sha256" in fields or {"file", "path"} <= fields.keys():
        fields.pop("path", None)
    if "candidates" in fields and "name" not in fields:
        filters = {file_name(file): test for file, test in fields.get("filters", {}).items()}
        fields |= {"candidates": list(map(file_name, fields["candidates"])), "file": file_name(fields.get("file")), "filters": filters}
    if "dialect" in fields and "files" in fields:
        fields["files"] = len(fields["files"])
    # The Infrastructure Manager's way to name a template, which is an import too.
    if isinstance(fields.get("parents"), list):
        fields["parents"] = list(map(file_name, fields["parents"]))
    return fields


def meaning(ir: bytes) -> Any:
    # Two types with one name are told apart as `NAME@FILE`.
    return json.loads(re.sub(rb'@[^"@ ]*/', b"@", ir), object_hook=without_places)


def other_flags(args: list[str]) -> Iterator[str]:
    words = iter(args)
    for word in words:
        if word in PACKED:
            next(words)
        elif word.partition("=")[0] not in PACKED:
            yield word


def outcome(toscac: Path, corpus: Path, job: Job) -> tuple[bool, str]:
    """Whether the case is TOSCA that compiles, and what is wrong with its package."""
    suite, case = job
    folder, entry, args = corpus / suite, case["entry"], case.get("args", [])
    if (folder / entry).is_file() and NO_TOSCA in (folder / entry).read_bytes():
        return False, ""
    compiled = run(toscac, folder, "compile", entry, *args)
    if compiled.returncode != 0:
        return False, ""
    wanted = meaning(compiled.stdout)
    if wanted["source"]["dialect"].startswith(NO_TOSCA.decode()):
        return False, ""
    with tempfile.TemporaryDirectory() as scratch:
        # Most of the suites' templates come without their scripts.
        packed = run(toscac, folder, "pack", entry, *args, "--allow=missing-artifact", "-o", f"{scratch}/service.csar")
        if packed.returncode != 0:
            return True, f"is not packed: {packed.stderr[-300:]!r}"
        words = list(other_flags(args))
        flags = [str(folder / word) if flag in ("--inputs", "-e") else word for flag, word in zip(["", *words], words, strict=False)]
        alone = run(toscac, Path(scratch), "compile", "service.csar", *flags)
    if alone.returncode != 0:
        return True, f"does not compile alone: {alone.stderr[-300:]!r}"
    place = difference(wanted, meaning(alone.stdout))
    return True, place and f"differs at {place}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toscac", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="only cases whose SUITE/ID holds this text")
    args = parser.parse_args()
    if not args.corpus.is_dir():
        print(f"{args.corpus} is not there, so no package is checked")
        return 0
    jobs = accepted(args.corpus, args.only)
    tried = failed = 0
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        outcomes = pool.map(partial(outcome, args.toscac.resolve(), args.corpus.resolve()), jobs, chunksize=8)
        for (suite, case), (is_tried, fault) in zip(jobs, outcomes, strict=True):
            tried += is_tried
            failed += bool(fault)
            if fault:
                print(f"{suite}/{case['id']}: {fault}", flush=True)
    print(f"Packages: {failed} of {tried} cases have a fault")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
