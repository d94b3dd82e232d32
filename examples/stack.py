#!/usr/bin/env python3
"""Creates, updates or deletes a HOT stack in a stand-in cloud, which is a JSON file. It sees no nested stack and no group.

FOLDER keeps the IR, the journal and the cloud. The parameters go to `toscac next` on each call, so the IR holds no secret.
"""

import argparse
import json
import sys
import uuid
from pathlib import Path
from typing import Any

import toscac


class Cloud:
    """Like a real one, it refuses to delete a thing that another refers to."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.things: dict[str, Any] = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}

    def create(self, token: str, kind: str | None, properties: Any) -> str:
        """The same `token` gives the same thing, so a call may be repeated after a crash."""
        thing = str(uuid.uuid5(uuid.NAMESPACE_OID, token))
        attributes = {"first_address": f"10.0.0.{len(self.things) + 2}"} if kind == "OS::Nova::Server" else {}
        self.things.setdefault(thing, {"type": kind, "properties": properties, "attributes": attributes})
        self.save()
        return thing

    def update(self, thing: str, properties: Any) -> None:
        self.things[thing]["properties"] = properties
        self.save()

    def delete(self, thing: str) -> None:
        if any(thing in json.dumps(other["properties"]) for other in self.things.values()):
            raise RuntimeError(f"{thing} is in use")
        self.things.pop(thing, None)
        self.save()

    def save(self) -> None:
        draft = self.file.with_suffix(".draft")
        draft.write_text(json.dumps(self.things, indent=2), encoding="utf-8")
        draft.replace(self.file)


def perform(task: toscac.Task, cloud: Cloud) -> dict[str, Any]:
    """Gives what there is to report."""
    if task.action == "delete":
        if task.physical_id is not None:
            cloud.delete(task.physical_id)
        return {}
    thing = task.physical_id or cloud.create(task.id, task.type, task.properties)
    if task.action == "update":
        cloud.update(thing, task.properties)
    attributes = cloud.things[thing]["attributes"]
    return {"id": thing, "attributes": {name: attributes.get(name) for name in task.awaits}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", choices=["deploy", "update", "undeploy"])
    parser.add_argument("template", type=Path)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--inputs", type=json.loads, default={}, metavar="JSON")
    args = parser.parse_args()
    ir, journal = args.folder / "ir.json", args.folder / "journal.jsonl"
    args.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not journal.exists():
        ir.write_text(json.dumps(toscac.compile(args.template)), encoding="utf-8")
    cloud = Cloud(args.folder / "cloud.json")
    old, workflow = None, args.workflow
    if workflow == "update":
        old, ir, workflow = ir, args.folder / "new.json", "deploy"
        ir.write_text(json.dumps(toscac.compile(args.template)), encoding="utf-8")
    with toscac.follow(ir, journal, workflow=workflow, from_=old, inputs=args.inputs, reveal=True) as deployment:
        tasks = deployment.tasks
        while tasks:
            task = tasks.pop()
            print(task, file=sys.stderr)
            tasks += deployment.report(task, **perform(task, cloud))
    if old is not None:
        ir = ir.replace(old)
    if workflow == "deploy":
        # Without `reveal`, the outputs show no secret.
        print(json.dumps(toscac.next(ir, journal, inputs=args.inputs).outputs))


if __name__ == "__main__":
    try:
        main()
    except (toscac.Error, OSError) as error:
        sys.exit(str(error))
