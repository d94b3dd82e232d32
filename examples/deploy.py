#!/usr/bin/env python3
"""Deploys a service on this machine by running a workflow of its IR. It knows nothing of TOSCA.

A script gets its inputs as one JSON object on standard input, and prints its outputs as another. They are reported to
`toscac.resolve`, which works out all that depends on them. RECORD keeps the IR from one workflow to the next.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import toscac

Json = dict[str, Any]


def in_order(steps: Json) -> list[Json]:
    sorter: TopologicalSorter[str] = TopologicalSorter({name: [] for name in steps})
    for name, step in steps.items():
        for later in step["on_success"]:
            sorter.add(later, name)
    return [steps[name] for name in sorter.static_order()]


def is_known(value: Any) -> bool:
    if isinstance(value, dict):
        return "$call" not in value and all(map(is_known, value.values()))
    return not isinstance(value, list) or all(map(is_known, value))


def find_operation(ir: toscac.IR, step: Json, call: Json) -> tuple[Json, list[str]]:
    """The operation that a step calls, and where in the state its outputs go."""
    owner, place = ir["nodes"][step["target"]], ["nodes", step["target"]]
    if (index := step.get("requirement_index")) is not None:
        names = [requirement["name"] for requirement in owner["requirements"]]
        place += ["relationships", names[index], str(names[:index].count(names[index]))]
        owner = owner["requirements"][index]["relationship"]
    operation = owner["interfaces"][call["interface"]]["operations"][call["operation"]]
    return operation, [*place, "operations", call["interface"], call["operation"]]


def run_script(folder: Path, implementation: Json, inputs: Json) -> Json:
    files = implementation["artifacts"]
    for file in files.values():
        if hashlib.sha256((folder / file["path"]).read_bytes()).hexdigest() != file["sha256"]:
            sys.exit(f"{file['path']} has changed since the service was compiled")
    command = [sys.executable, "-B", folder / files[implementation["primary"]]["path"]]
    printed = subprocess.check_output(
        command, input=json.dumps(inputs), text=True, timeout=implementation.get("timeout")
    )
    outputs: Json = json.loads(printed or "{}")
    return outputs


def save(ir: toscac.IR, record: Path) -> None:
    draft = record.with_name(f"{record.name}.new")
    draft.write_text(json.dumps(ir), encoding="utf-8")
    os.replace(draft, record)


def run_workflow(ir: toscac.IR, name: str, folder: Path, record: Path) -> toscac.IR:
    for step in in_order(ir["workflows"][name]["steps"]):
        for activity in step["activities"]:
            call = activity.get("call_operation") or sys.exit(f"this deployer cannot run {activity}")
            operation, place = find_operation(ir, step, call)
            inputs = operation["inputs"] | call["inputs"]
            if not is_known(inputs):
                if name == "undeploy":  # A deployment that failed halfway has made nothing here.
                    continue
                sys.exit(f"{step['target']} waits for {ir['needs']}")
            print(f"{step['target']}: {call['operation']}", file=sys.stderr)
            state = run_script(folder, operation["implementation"], inputs)
            for key in reversed(place):
                state = {key: state}
            ir = toscac.resolve(ir, state=state)
            save(ir, record)
    return ir


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", choices=["deploy", "undeploy"])
    parser.add_argument("service", type=Path)
    parser.add_argument("record", type=Path)
    parser.add_argument("--inputs", type=json.loads, default={}, metavar="JSON")
    args = parser.parse_args()
    folder = args.service.resolve().parent
    if args.workflow == "undeploy":
        run_workflow(toscac.resolve(args.record), "undeploy", folder, args.record)
        args.record.unlink()
    elif args.record.exists():
        sys.exit(f"{args.record} records a deployment already: undeploy that first")
    else:
        ir = toscac.compile(args.service, inputs=args.inputs, defaults=True, complete=True)
        ir = run_workflow(ir, "deploy", folder, args.record)
        print(json.dumps({name: output["value"] for name, output in ir["outputs"].items()}))


if __name__ == "__main__":
    try:
        main()
    except (toscac.Error, subprocess.SubprocessError, OSError) as error:
        sys.exit(str(error))
