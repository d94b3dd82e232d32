#!/usr/bin/env python3
"""Measure toscac beside its peers and the floor, and print Markdown tables of CPU time and peak memory.

Needs a release build, and the workload generator, peer drivers and TripleO tree of the shared folder. The peers are
the tosca-parser, openstack-heat and python-heatclient packages, in the environment of --peers.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SHAPES = ("tosca-1.3", "tosca-2.0", "hot", "chain", "ambiguous", "typos")
ENVIRONMENTS = ("overcloud-resource-registry-puppet.yaml", "required.env.yaml", "site.env.yaml")
# For each shape, one edit that reaches most of its nodes.
EDITS = {
    "hot": ("'OS::Neutron::Net'}", "'OS::Neutron::Net', properties: {tenant_id: other}}"),
    "chain": ("text: end", "text: other"),
    "tosca-1.3": ("default: example.org", "default: example.net"),
}
TEN_LINES = """\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    cpus: {type: integer, default: 2}
  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: {num_cpus: {get_input: cpus}}
"""

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    """What a whole process used: user and system time, and its peak resident memory."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.1f} ms, {self.megabytes:,.0f} MB"


def run_once(command: Command, status: int) -> Cost:
    # GNU time reports the memory: a child of Python starts with the interpreter's peak as its own.
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}", *command]
        subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        kilobytes = int(report.read())
    return Cost(cpu_seconds(command, status), kilobytes * 1024 / 1e6)


def cpu_seconds(command: Command, status: int) -> float:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"not the exit status {status}: {' '.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


@dataclass(frozen=True)
class Bench:
    toscac: Path
    shared: Path
    peers: Path
    runs: int
    scratch: Path

    def measure(self, *command: str | Path, status: int = 0, runs: int | None = None) -> Cost:
        first = run_once(command, status)
        later = [cpu_seconds(command, status) for _ in range((runs or self.runs) - 1)]
        return Cost(min([first.seconds, *later]), first.megabytes)

    def compile(self, entry: Path, *flags: str | Path, status: int = 0, runs: int | None = None) -> Cost:
        return self.measure(self.toscac, "compile", entry, "-o", self.ir, *flags, status=status, runs=runs)

    @property
    def ir(self) -> Path:
        return self.scratch / "ir.json"

    def workload(self, shape: str, size: int) -> Path:
        path = self.scratch / f"{shape}-{size}.yaml"
        with path.open("w") as out:
            subprocess.run([sys.executable, self.shared / "tools/make-workload", shape, str(size)], stdout=out, check=True)
        return path

    def overcloud(self) -> tuple[Path, list[str | Path]]:
        files = self.shared / "corpus/tripleo/files"
        return files / "overcloud.yaml", [word for name in ENVIRONMENTS for word in ("-e", files / name)]

    def compile_overcloud(self) -> Cost:
        entry, environments = self.overcloud()
        return self.compile(entry, "--root", entry.parent, *environments, "--defaults", "--reveal")

    def ask_peer(self, driver: str, *arguments: str | Path) -> str:
        command: Command = [self.peers, self.shared / "tools" / driver, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def peers(bench: Bench) -> None:
    table("work", "toscac", "peer", "times as fast")
    source = bench.workload("tosca-1.3", 1000)
    rows = bench.ask_peer("peer_tosca.py", "tosca-parser", *[source] * bench.runs).splitlines()
    theirs = min(result["seconds"] for result in map(json.loads, rows) if result["accepted"])
    ours = bench.compile(source)
    row("`tosca-1.3 1000`", ours, f"tosca-parser after its imports: {theirs:.2f} s", f"{theirs / ours.seconds:.1f}")
    entry, environments = bench.overcloud()
    theirs = json.loads(bench.ask_peer("heat_oracle.py", entry, *environments, "--large"))["seconds"]["validate"]
    ours = bench.compile_overcloud()
    row("TripleO's overcloud", ours, f"Heat's validation alone: {theirs:.2f} s", f"{theirs / ours.seconds:.1f}")


def floor(bench: Bench) -> None:
    manifest, target = PROJECT / "benches/floor/Cargo.toml", PROJECT / "target/floor"
    subprocess.run(["cargo", "build", "-q", "--release", "--examples", "--manifest-path", manifest, "--target-dir", target], check=True)
    table("work", "toscac", "floor", "times the floor")
    for shape in ("tosca-1.3", "tosca-2.0"):
        source = bench.workload(shape, 10_000)
        ours = bench.compile(source)
        least = bench.measure(target / "release/examples/floor", source, bench.ir, bench.scratch / "copy.json")
        row(f"`{shape} 10000`", ours, least, f"{ours.seconds / least.seconds:.1f}")


def start(bench: Bench) -> None:
    table("work", "toscac")
    source = bench.scratch / "small.yaml"
    source.write_text(TEN_LINES)
    row("`toscac --version`", bench.measure(bench.toscac, "--version", runs=50))
    row("a ten-line template", bench.compile(source, runs=50))


def dialects(bench: Bench) -> None:
    table("`tosca-1.3 1000` in", "toscac", "times the standard")
    source = bench.workload("tosca-1.3", 1000)
    plain = bench.compile(source, runs=30)
    row("the standard", plain, "")
    for dialect in ("tosca-parser", "im", "alien4cloud", "onap"):
        cost = bench.compile(source, "--dialect", dialect, runs=30)
        row(f"`{dialect}`", cost, f"{cost.seconds / plain.seconds:.2f}")


def growth(bench: Bench) -> None:
    table("shape", "10,000", "100,000", "time grows", "memory grows")
    for shape in SHAPES:
        small, large = (
            bench.compile(bench.workload(shape, size), status=int(shape == "typos"), runs=2) for size in (10_000, 100_000)
        )
        row(f"`{shape}`", small, large, f"{large.seconds / small.seconds:.1f}", f"{large.megabytes / small.megabytes:.1f}")


def resolve(bench: Bench) -> None:
    table("work", "compile", "resolve", "size of the IR")
    works: dict[str, Callable[[], Cost]] = {
        "`tosca-1.3 10000`": lambda: bench.compile(bench.workload("tosca-1.3", 10_000)),
        "`hot 10000`": lambda: bench.compile(bench.workload("hot", 10_000)),
        "TripleO's overcloud": bench.compile_overcloud,
    }
    for name, work in works.items():
        compiled = work()
        resolved = bench.measure(bench.toscac, "resolve", bench.ir, "-o", bench.scratch / "again.json")
        row(name, compiled, resolved, f"{bench.ir.stat().st_size / 1e6:.1f} MB")


def why(bench: Bench) -> None:
    table("work", "compile", "why", "times the compilation")
    entry, environments = bench.overcloud()
    compiled = bench.compile_overcloud()
    flags: Command = ["--root", entry.parent, *environments, "--defaults", "--reveal"]
    explained = bench.measure(bench.toscac, "why", entry, "/outputs/KeystoneURL", *flags)
    row("the overcloud's `/outputs/KeystoneURL`", compiled, explained, f"{explained.seconds / compiled.seconds:.1f}")


def deploy(bench: Bench) -> None:
    table("shape", "nodes", "compile", "`next --follow`", "`next` on the full journal", "times the time", "times the memory")
    journal = bench.scratch / "journal.jsonl"
    for shape, size in itertools.product(("tosca-1.3", "tosca-2.0", "hot", "chain"), (10_000, 100_000)):
        compiled = bench.compile(bench.workload(shape, size), runs=2)
        followed = min((follow(bench, journal) for _ in range(2)), key=lambda cost: cost.seconds)
        replayed = bench.measure(bench.toscac, "next", bench.ir, "--journal", journal, runs=2)
        seconds = " and ".join(f"{cost.seconds / compiled.seconds:.1f}" for cost in (followed, replayed))
        memory = " and ".join(f"{cost.megabytes / compiled.megabytes:.1f}" for cost in (followed, replayed))
        row(f"`{shape}`", f"{size:,}", compiled, followed, replayed, seconds, memory)


def follow(bench: Bench, journal: Path) -> Cost:
    """Deploys the IR one report at a time, each after the answer to the last, and writes the journal."""
    with tempfile.NamedTemporaryFile("r") as used, journal.open("w") as lines:
        timed: Command = ["time", "--format=%M", f"--output={used.name}", bench.toscac, "next", bench.ir, "--follow"]
        with subprocess.Popen(timed, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
            assert process.stdin and process.stdout
            answer = json.loads(process.stdout.readline())
            tasks = answer["tasks"]
            while tasks:
                task = tasks.pop()
                attributes = {name: [{"ip_address": "10.0.0.1"}] for name in task["awaits"]}
                line = json.dumps({"task": task["id"], "id": task["node"], "attributes": attributes})
                print(line, file=lines)
                process.stdin.write(f"{line}\n")
                answer = json.loads(process.stdout.readline())
                tasks += answer["tasks"]
            process.stdin.close()
            _, ended, usage = os.wait4(process.pid, 0)
        if ended != 0 or not answer["done"]:
            sys.exit("the deployment has not come to its end")
        return Cost(usage.ru_utime + usage.ru_stime, int(used.read()) * 1024 / 1e6)


def pack(bench: Bench) -> None:
    table("work", "`toscac pack`")
    source = bench.scratch / "imaged.yaml"
    source.write_text(TEN_LINES + "      artifacts: {image: {type: File, file: disk.img}}\n")
    with (bench.scratch / "disk.img").open("wb") as image:
        image.truncate(2 << 30)
    package = bench.scratch / "imaged.csar"
    row("a service with an image of 2 GiB", bench.measure(bench.toscac, "pack", source, "-o", package, runs=1))
    package.unlink()


def plan(bench: Bench) -> None:
    old = bench.scratch / "old.json"
    table("work", "compile", "plan", "times the compilation")
    entry, environments = bench.overcloud()
    bench.compile(entry, "--root", entry.parent, *environments, "--defaults", "--reveal", "--input=CloudDomain=other", runs=1)
    bench.ir.replace(old)
    compiled, planned = bench.compile_overcloud(), bench.measure(bench.toscac, "plan", old, bench.ir)
    row("TripleO's overcloud, one parameter changed", compiled, planned, f"{planned.seconds / compiled.seconds:.1f}")

    def change(shape: str, size: int) -> Cost:
        source = bench.workload(shape, size)
        bench.compile(source, "--defaults", runs=1)
        bench.ir.replace(old)
        source.write_text(source.read_text().replace(*EDITS[shape]))
        bench.compile(source, "--defaults", runs=1)
        return bench.measure(bench.toscac, "plan", old, bench.ir, "--fail-on=update,replace", status=1, runs=2)

    table("plan", "10,000", "100,000", "time grows", "memory grows")
    for shape in EDITS:
        small, large = (change(shape, size) for size in (10_000, 100_000))
        row(f"`{shape}`", small, large, f"{large.seconds / small.seconds:.1f}", f"{large.megabytes / small.megabytes:.1f}")


def corpus(bench: Bench) -> None:
    table("entries of 20 nodes", "`toscac corpus`")
    texts = [bench.workload(shape, 20).read_text() for shape in ("tosca-1.3", "tosca-2.0", "hot")]
    for entries in (100, 1000):
        folder = bench.scratch / f"corpus-{entries}"
        folder.mkdir()
        for index in range(entries):
            (folder / f"service-{index}.yaml").write_text(texts[index % len(texts)])
        subprocess.run([bench.toscac, "corpus", folder, "--update"], capture_output=True, check=True)
        row(f"{entries:,}", bench.measure(bench.toscac, "corpus", folder, runs=2))


def main() -> None:
    parts = {part.__name__: part for part in (peers, floor, start, dialects, growth, resolve, why, pack, deploy, plan, corpus)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(parts)} (default: all)")
    parser.add_argument("--toscac", type=Path, default=PROJECT / "target/release/toscac")
    parser.add_argument("--shared", type=Path, default=PROJECT.parent / "shared")
    parser.add_argument("--peers", type=Path, default=Path(sys.executable), help="the Python that has the peers")
    parser.add_argument("--runs", type=int, default=5, help="the best of this many counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.toscac.resolve(), args.shared.resolve(), args.peers, args.runs, Path(scratch))
        for name in args.parts or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
