#!/usr/bin/env python3
"""Counts what each lint finds in the public templates that the suites accept.

    benches/lints.py target/release/toscac ../shared/corpus [--verbose]

A place counts once, however many entries lead to it. docs/measurements.md has the figures.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

SUITES = ("heat-templates", "tripleo", "tosca-field", "oasis-1.x", "oasis-2.0")
PAGE = Path(__file__).resolve().parent.parent / "docs/lints.md"


def findings(toscac: Path, suite: Path) -> set[tuple[str, str, int, int]]:
    """The code and the place of each diagnostic."""
    cases = [json.loads(line) for line in (suite / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    found = set()
    for entry in {(case["entry"], *case.get("args", ())) for case in cases if case["expect"] == "accept"}:
        command = [str(toscac), "check", *entry, "--warn", "all", "--limit", "diagnostics=100000", "--format", "json"]
        run = subprocess.run(command, cwd=suite, capture_output=True, encoding="utf-8", check=False)
        reported = map(json.loads, run.stderr.splitlines())
        found |= {(it["code"], it["file"], it["line"], it["column"]) for it in reported}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("toscac", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list each place")
    args = parser.parse_args()
    lints = re.findall(r"^\| `([a-z-]+)` \| (?:on|off) \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    counts: Counter[tuple[str, str]] = Counter()
    for suite in SUITES:
        for code, file, line, column in sorted(findings(args.toscac.resolve(), args.corpus / suite)):
            counts[code, suite] += 1
            if args.verbose and code in lints:
                print(f"{suite}/{file}:{line}:{column}: {code}")
    print("| lint |", " | ".join(SUITES), "|")
    for code in lints:
        print(f"| `{code}` |", " | ".join(str(counts[code, suite]) for suite in SUITES), "|")


if __name__ == "__main__":
    main()
