#!/usr/bin/env python3
"""Builds the fuzzer's targets, runs one after the other, and prints the table of docs/measurements.md.

    fuzz/campaign.py                         # each target for 30 CPU minutes
    fuzz/campaign.py law plan --minutes 5 --workers 2

A target goes on from its folder in fuzz/corpus. Each finding lies in fuzz/artifacts beside a log, and makes the exit
status 1. A worker gives up after ten. It needs Linux, stable Rust and a C++ compiler.
"""

import argparse
import os
import platform
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from seeds import SEEDS, longest

HERE = Path(__file__).resolve().parent
TRIPLE = f"{platform.machine()}-unknown-linux-gnu"
# Tracing comparisons as well would take more than half of the time, and the dictionaries have the words that count.
COVERAGE = ("level=3", "inline-8bit-counters", "pc-table")
RUSTFLAGS = ["--cfg fuzzing", "-Cpasses=sancov-module", *(f"-Cllvm-args=-sanitizer-coverage-{it}" for it in COVERAGE)]
# A run that finds less room maps a stack of its own, and then spends its time on page faults.
STACK = 256 << 20
# After each finding a worker starts anew, and reads its corpus again.
MOST_FINDINGS = 10


@dataclass
class Tally:
    seconds: float = 0
    executions: int = 0
    findings: int = 0


def build(targets: list[str]) -> None:
    # So the targets run on the versions that toscac is built with.
    if not (HERE / "Cargo.lock").exists():
        shutil.copy(HERE.parent / "Cargo.lock", HERE)
    command = ["cargo", "build", f"--target={TRIPLE}", *(f"--example={target}" for target in targets)]
    subprocess.run(command, cwd=HERE, env=os.environ | {"RUSTFLAGS": " ".join(RUSTFLAGS)}, check=True)


def sow(target: str) -> None:
    for folder in ("corpus", "artifacts"):
        (HERE / folder / target).mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seed for seed in SEEDS[target]() if len(seed) <= longest(target)):
        (HERE / "corpus" / target / f"seed-{index}").write_bytes(seed)


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def run(command: list[str], seconds: float, log: Path) -> tuple[float, bool]:
    """Gives the CPU time that it took, and whether it has ended with a finding."""
    memory = Path("/dev/shm")
    with tempfile.TemporaryDirectory(dir=memory if memory.is_dir() else None) as folder, log.open("wb") as out:
        settings = {"TMPDIR": folder, "RUST_MIN_STACK": str(STACK), "RAYON_NUM_THREADS": "1"}
        with subprocess.Popen(command, cwd=HERE, env=os.environ | settings, stdout=out, stderr=out) as process:
            # An ended process can be asked for its time until it is waited for.
            while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                if cpu_seconds(process.pid) >= seconds:
                    # libFuzzer then prints its figures, and ends.
                    process.send_signal(signal.SIGUSR1)
                    break
                time.sleep(0.2)
            return cpu_seconds(process.pid), process.wait() != 0


def work(target: str, worker: int, args: argparse.Namespace) -> Tally:
    command = [
        f"target/{TRIPLE}/debug/examples/{target}",
        f"corpus/{target}",
        f"-dict=dictionaries/{target}.dict",
        f"-artifact_prefix=artifacts/{target}/",
        f"-max_len={longest(target)}",
        f"-timeout={args.timeout}",
        f"-rss_limit_mb={args.memory}",
        "-entropic_scale_per_exec_time=1",
        "-print_final_stats=1",
    ]
    tally, share, log = Tally(), 60 * args.minutes / args.workers, HERE / f"artifacts/{target}/worker-{worker}.log"
    while tally.seconds < share and tally.findings < MOST_FINDINGS:
        seconds, has_found = run(command, share - tally.seconds, log)
        said = log.read_text(errors="replace")
        tally.seconds += seconds
        tally.executions += sum(map(int, re.findall(r"^stat::number_of_executed_units: (\d+)", said, re.MULTILINE)))
        if has_found:
            tally.findings += 1
            inputs = re.findall(r"Test unit written to (\S+)", said)
            kept = HERE / f"{inputs[-1]}.log" if inputs else log.with_stem(f"ended-{worker}-{tally.findings}")
            print(f"{target}: a finding, see {log.rename(kept)}", file=sys.stderr)
    return tally


def row(target: str, args: argparse.Namespace) -> Tally:
    sow(target)
    with ThreadPoolExecutor(args.workers) as pool:
        each = list(pool.map(lambda worker: work(target, worker, args), range(args.workers)))
    whole = Tally(sum(it.seconds for it in each), sum(it.executions for it in each), sum(it.findings for it in each))
    print(f"| `{target}` | {whole.seconds / 60:.1f} | {whole.executions:,} | {whole.findings} |", flush=True)
    return whole


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(SEEDS)}; by default all")
    parser.add_argument("--minutes", type=float, default=30, help="of CPU time for a target, over all its workers")
    parser.add_argument("--workers", type=int, default=1, help="processes that share a target's corpus")
    parser.add_argument("--memory", type=int, default=2048, metavar="MB", help="more in a worker is a finding")
    parser.add_argument("--timeout", type=int, default=30, metavar="SECONDS", help="more for one input is a finding")
    parser.add_argument("--no-build", action="store_true", help="run the targets as they were last built")
    args = parser.parse_args()
    targets = args.targets or list(SEEDS)
    if unknown := [target for target in targets if target not in SEEDS]:
        parser.error(f"no target is named {unknown[0]}")
    if not args.no_build:
        build(targets)
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    resource.setrlimit(resource.RLIMIT_STACK, (STACK if hard == resource.RLIM_INFINITY else min(STACK, hard), hard))
    print("| target | CPU minutes | executions | findings |\n| --- | ---: | ---: | ---: |", flush=True)
    return int(sum(row(target, args).findings for target in targets) > 0)


if __name__ == "__main__":
    sys.exit(main())
