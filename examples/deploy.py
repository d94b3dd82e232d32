#!/usr/bin/env python3
"""Deploys a service on this machine. It knows nothing of TOSCA, and evaluates nothing: `toscac next` says what to run.

A script gets its inputs as one JSON object on standard input, and prints its outputs as another. It runs in FOLDER, which
also keeps the IR and the journal. So if this is killed, the same command goes on from there.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import toscac


def perform(task: toscac.Task, scripts: Path, folder: Path) -> dict[str, Any]:
    """Gives the task's outputs. All that is deployed here comes of scripts, so there is nothing else to create or delete."""
    if task.action != "run":
        return {}
    files = task.implementation["artifacts"]
    for file in files.values():
        if hashlib.sha256((scripts / file["path"]).read_bytes()).hexdigest() != file["sha256"]:
            raise ValueError(f"{file['path']} has changed since the service was compiled")
    command = [sys.executable, "-B", scripts / files[task.implementation["primary"]]["path"]]
    timeout = task.implementation.get("timeout")
    printed = subprocess.check_output(command, input=json.dumps(task.inputs), text=True, cwd=folder, timeout=timeout)
    outputs: dict[str, Any] = json.loads(printed or "{}")
    return outputs


def drive(deployment: toscac.Deployment, scripts: Path, folder: Path) -> None:
    """Runs all tasks that may start side by side. One that fails is not tried again before the next call."""
    fresh, running, failed = deployment.tasks, {}, set()
    with ThreadPoolExecutor() as pool:
        while True:
            for task in (task for task in fresh if task not in failed):
                print(f"{task} starts", file=sys.stderr)
                running[pool.submit(perform, task, scripts, folder)] = task
            if not running:
                return
            ended = wait(running, return_when=FIRST_COMPLETED).done.pop()
            task = running.pop(ended)
            if error := ended.exception():
                failed.add(task)
                fresh = deployment.report(task, failed=str(error))
            else:
                fresh = deployment.report(task, outputs=ended.result())
            print(f"{task} {f'has failed: {error}' if error else 'is done'}", file=sys.stderr)


def compile_into(ir: Path, service: Path, inputs: dict[str, Any]) -> None:
    compiled = toscac.compile(service, inputs=inputs, defaults=True, complete=True)
    ir.parent.mkdir(parents=True, exist_ok=True)
    draft = ir.with_suffix(".draft")
    draft.write_text(json.dumps(compiled), encoding="utf-8")
    draft.replace(ir)


def update(service: Path, folder: Path, inputs: dict[str, Any]) -> toscac.Deployment:
    """Changes the deployment to the service as it is now. An update that was cut short is finished in its place."""
    old, new, journal = folder / "ir.json", folder / "new.json", folder / "journal.jsonl"
    is_fresh = not new.exists()
    if is_fresh:
        compile_into(new, service, inputs)
    try:
        for change in toscac.plan(old, new, journal=journal):
            print(change, file=sys.stderr)
        deployment = toscac.follow(new, journal, from_=old)
    except toscac.Error:
        if is_fresh:
            new.unlink()
        raise
    with deployment:
        drive(deployment, service.resolve().parent, folder)
    if deployment.done:
        new.replace(old)
    return deployment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", help="deploy, update, undeploy, or one that the service has")
    parser.add_argument("service", type=Path)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--inputs", type=json.loads, default={}, metavar="JSON", help="for a new deployment, or an update")
    args = parser.parse_args()
    ir, journal = args.folder / "ir.json", args.folder / "journal.jsonl"
    if args.workflow == "update":
        deployment = update(args.service, args.folder, args.inputs)
    else:
        if not ir.exists():
            compile_into(ir, args.service, args.inputs)
        with toscac.follow(ir, journal, workflow=args.workflow) as deployment:
            drive(deployment, args.service.resolve().parent, args.folder)
    if not deployment.done:
        sys.exit(f"`{args.workflow}` is not done: mend the cause and call this again, or undeploy")
    if args.workflow == "undeploy":
        journal.unlink(missing_ok=True)
        ir.unlink()
    else:
        print(json.dumps(deployment.outputs))


if __name__ == "__main__":
    try:
        main()
    except (toscac.Error, OSError) as error:
        sys.exit(str(error))
