#!/usr/bin/env python3
"""Creates, updates or deletes a HOT stack in a stand-in cloud, which is a JSON file. It sees no nested stack and no group.

FOLDER keeps the IR, the journal and the cloud. Hidden parameters go to `toscac next` on each call, so the IR holds no secret.
The others are compiled in, so an update can change them.
"""

import argparse
import hashlib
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


def secrets_of(ir: Path, inputs: dict[str, Any]) -> dict[str, Any]:
    declared = json.loads(ir.read_text(encoding="utf-8")).get("inputs", {})
    return {name: value for name, value in inputs.items() if declared.get(name, {}).get("hidden")}


def compile_into(ir: Path, template: Path, inputs: dict[str, Any]) -> None:
    """Binds the inputs that are not hidden. It takes a first compilation to tell which those are."""
    ir.write_text(json.dumps(toscac.compile(template)), encoding="utf-8")
    secrets = secrets_of(ir, inputs)
    public = {name: value for name, value in inputs.items() if name not in secrets}
    ir.write_text(json.dumps(toscac.compile(template, inputs=public)), encoding="utf-8")


def digest(secret: Any, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", json.dumps(secret).encode(), salt.encode(), 600_000).hex()


def keep_secrets(file: Path, secrets: dict[str, Any]) -> None:
    """Refuses a secret that differs from the one deployed. As no IR holds it, toscac would see no change."""
    known = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    for name, secret in secrets.items():
        salt = known[name]["salt"] if name in known else uuid.uuid4().hex
        entry = {"salt": salt, "digest": digest(secret, salt)}
        if known.setdefault(name, entry) != entry:
            sys.exit(f"`{name}` is hidden, so it cannot be changed: give the value that is deployed")
    file.write_text(json.dumps(known), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", choices=["deploy", "update", "undeploy"])
    parser.add_argument("template", type=Path)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--inputs", type=json.loads, default={}, metavar="JSON", help="only an update changes them")
    args = parser.parse_args()
    ir, journal, digests = args.folder / "ir.json", args.folder / "journal.jsonl", args.folder / "digests.json"
    args.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not journal.exists():
        compile_into(ir, args.template, args.inputs)
        digests.unlink(missing_ok=True)
    cloud, secrets = Cloud(args.folder / "cloud.json"), secrets_of(ir, args.inputs)
    old, workflow = None, args.workflow
    if workflow == "update":
        old, ir, workflow = ir, args.folder / "new.json", "deploy"
        compile_into(ir, args.template, {name: value for name, value in args.inputs.items() if name not in secrets})
        secrets |= secrets_of(ir, args.inputs)
    with toscac.follow(ir, journal, workflow=workflow, from_=old, inputs=secrets, reveal=True) as deployment:
        if workflow == "deploy":
            keep_secrets(digests, secrets)
        tasks = deployment.tasks
        while tasks:
            task = tasks.pop()
            print(task, file=sys.stderr)
            tasks += deployment.report(task, **perform(task, cloud))
    if old is not None:
        ir = ir.replace(old)
    if workflow == "deploy":
        # Without `reveal`, the outputs show no secret.
        print(json.dumps(toscac.next(ir, journal, inputs=secrets_of(ir, secrets)).outputs))


if __name__ == "__main__":
    try:
        main()
    except (toscac.Error, OSError) as error:
        sys.exit(str(error))
