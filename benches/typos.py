#!/usr/bin/env python3
"""Plants one typo at a time in a copy of the accepted templates of a corpus, and scores what toscac says.

    benches/typos.py target/release/toscac ../shared/corpus [--seed N] [--count N] [--dialect NAME] [--verbose]

It needs PyYAML. docs/measurements.md gives the method and the figures.
"""

import argparse
import json
import os
import random
import re
import shutil
import string
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typo_sites import KINDS, Site, sites

TARGETS = {"error on the line": 0.98, "name suggested": 0.95, "no other error": 0.90}
# In a dialect, a warning counts too, as an orchestrator may pass over the fault.
TARGETS_OF_DIALECTS = {"found on the line": 0.98, "name suggested": 0.98, "no other error": 0.90}
DIALECTS = ("tosca-parser", "im", "alien4cloud", "onap")
SUITE_OF_DIALECTS = "dialects"
SCORES = Path(__file__).resolve().parent.parent / ".ci/scores"


@dataclass(frozen=True)
class Template:
    suite: str
    entry: str
    flags: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Typo:
    template: Template
    site: Site
    written: str


@dataclass(frozen=True)
class Result:
    typo: Typo
    errors: list[dict[str, Any]]
    """In a dialect, also the warnings that quote the typo."""

    def scores(self) -> tuple[bool, bool, bool]:
        """Whether each of the TARGETS is met."""
        site, entry = self.typo.site, self.typo.template.entry
        here = [error for error in self.errors if (error["file"], error["line"]) == (entry, site.line)]
        suggested = any(f"did you mean `{site.name}`" in error.get("help", "") for error in here)
        return bool(here), suggested, len(here) == len(self.errors) == 1

    def __str__(self) -> str:
        template, site = self.typo.template, self.typo.site
        lines = [f"{template.suite}/{template.entry}:{site.line}: {site.kind} {site.name} as {self.typo.written}"]
        lines += [f"    {it['line']}: {it['code']}: {it['message']} ({it.get('help')})" for it in self.errors[:3]]
        return "\n".join(lines)


def templates(corpus: Path, dialect: str | None) -> list[Template]:
    """Each file that an undisputed case accepts, with the flags of the first such case.

    Only the suites that have a floor count, as the others use flags that toscac does not have. The id of a case
    in a dialect starts with that dialect's name.
    """
    found: dict[Path, Template] = {}
    for suite in re.findall(r"(?m)^([^#\s]+) \d+$", SCORES.read_text()):
        cases = corpus / suite / "cases.jsonl"
        for case in map(json.loads, cases.read_text().splitlines()):
            path = cases.parent / case["entry"]
            is_accepted = case["expect"] == "accept" and "disputed" not in case
            own = case["id"].split("/")[0] if suite == SUITE_OF_DIALECTS else None
            if is_accepted and own == dialect and path.suffix in (".yaml", ".yml") and path.name != "overcloud.yaml":
                text = path.read_bytes().decode(errors="surrogateescape")
                flags = tuple(case.get("args", ()))
                found.setdefault(path.resolve(), Template(cases.parent.name, case["entry"], flags, text))
    return list(found.values())


def misspelt(name: str, text: str, chance: random.Random) -> str:
    """`name` with a letter dropped, doubled, swapped or replaced, so that it is no other word of `text`."""
    while True:
        at = chance.choice([index for index, letter in enumerate(name) if letter.isalpha()])
        before, letter, after = name[:at], name[at], name[at + 1 :]
        swapped = after[0] + letter + after[1:] if after[:1].isalpha() else letter + after
        rest = chance.choice([after, letter * 2 + after, swapped, chance.choice(string.ascii_lowercase) + after])
        if not re.search(rf"(?<!\w){re.escape(before + rest)}(?!\w)", text):
            return before + rest


def choose(among: list[Template], count: int, chance: random.Random) -> list[Typo]:
    """As many typos of each kind. Each draws a template that has such a site left, then one of those sites."""
    pools: dict[str, dict[Template, list[Site]]] = {kind: defaultdict(list) for kind in KINDS}
    for template in among:
        for site in sites(template.text):
            pools[site.kind][template].append(site)
    typos = []
    for pool in pools.values():
        for _ in range(count // len(KINDS)):
            if not any(pool.values()):
                break
            template = chance.choice([template for template, left in pool.items() if left])
            site = pool[template].pop(chance.randrange(len(pool[template])))
            typos.append(Typo(template, site, misspelt(site.name, template.text, chance)))
    return typos


def plant(toscac: Path, corpus: Path, typo: Typo) -> Result:
    template, site = typo.template, typo.site
    path = corpus / template.suite / template.entry
    original = path.read_bytes()
    text = template.text[: site.offset] + typo.written + template.text[site.offset + len(site.name) :]
    path.write_bytes(text.encode(errors="surrogateescape"))
    command = [str(toscac), "check", template.entry, *template.flags, "--format", "json"]
    ran = subprocess.run(command, cwd=corpus / template.suite, capture_output=True, text=True, check=False)
    path.write_bytes(original)
    found = map(json.loads, ran.stderr.splitlines())
    quoted = f"`{typo.written}`" if template.suite == SUITE_OF_DIALECTS else None
    return Result(typo, [it for it in found if it["severity"] == "error" or quoted and quoted in it["message"]])


def measure(toscac: Path, corpus: Path, typos: list[Typo], jobs: int) -> list[Result]:
    """Each job has a copy of the corpus to itself, as templates read one another."""

    def job(first: int) -> list[Result]:
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(corpus, Path(folder) / "corpus", symlinks=True)
            return [plant(toscac, copy, typo) for typo in typos[first::jobs]]

    with ThreadPoolExecutor(jobs) as threads:
        return [result for results in threads.map(job, range(jobs)) for result in results]


def shares(results: list[Result]) -> list[float]:
    return [sum(column) / len(results) for column in zip(*(result.scores() for result in results), strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("toscac", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1500)
    parser.add_argument("--dialect", choices=DIALECTS, help="take the templates of this dialect, and no others")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verbose", action="store_true", help="show each typo that misses a target")
    options = parser.parse_args()
    typos = choose(templates(options.corpus, options.dialect), options.count, random.Random(options.seed))
    results = measure(options.toscac.resolve(), options.corpus, typos, options.jobs)
    targets = TARGETS_OF_DIALECTS if options.dialect else TARGETS
    if options.verbose:
        print(*(result for result in results if not all(result.scores())), sep="\n")
    print(f"{len({typo.template for typo in typos})} templates\n\n| kind | typos | {' | '.join(targets)} |")
    rows = {kind: [result for result in results if result.typo.site.kind == kind] for kind in KINDS}
    for kind, some in (rows | {"all": results}).items():
        if some:
            print(f"| {kind} | {len(some)} | {' | '.join(f'{share:.1%}' for share in shares(some))} |")
    return int(any(share < target for share, target in zip(shares(results), targets.values(), strict=True)))


if __name__ == "__main__":
    sys.exit(main())
