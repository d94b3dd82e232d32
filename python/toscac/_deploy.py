"""Tasks, and a deployment that takes their reports."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import IO, Any, Literal

from ._command import StrPath, executable, ir_file, operand, to_yaml
from ._diagnostics import Diagnostic, Error, parse

Values = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Task:
    """One thing to do, for one instance. `toscac schema tasks` describes each field. `repr` shows no value."""

    id: str = field(repr=False)
    action: Literal["run", "create", "update", "delete", "select"]
    node: str
    operation: str | None = None
    implementation: Values = field(default_factory=dict, repr=False)
    inputs: Values = field(default_factory=dict, repr=False)
    requirement: str | None = None
    target: str | None = None
    type: str | None = None
    properties: Values = field(default_factory=dict, repr=False)
    capabilities: Values = field(default_factory=dict, repr=False)
    artifacts: Values = field(default_factory=dict, repr=False)
    node_filter: Any = field(default=None, repr=False)
    metadata: Any = field(default=None, repr=False)
    deletion_policy: str | None = None
    physical_id: str | None = field(default=None, repr=False)
    awaits: list[str] = field(default_factory=list)
    awaits_also: list[list[str]] = field(default_factory=list)

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        return f"{self.node}{f' -> {self.target}' if self.target else ''}: {self.operation or self.action}"


_FIELDS = {each.name for each in fields(Task)}


@dataclass(frozen=True)
class Next:
    """The tasks that may start now, side by side, and the service's outputs at this moment."""

    tasks: list[Task]
    done: bool
    outputs: Values = field(repr=False)
    handover: Values | None = field(default=None, repr=False)
    """A line to append to the journal, at the end of a change that has left no trace there."""


def next_of(printed: Values) -> Next:
    tasks = [Task(**{key: value for key, value in task.items() if key in _FIELDS}) for task in printed["tasks"]]
    return Next(tasks, printed["done"], printed.get("outputs", {}), printed.get("handover"))


class Deployment:
    """A workflow that is under way, as `toscac.follow` gives it. It keeps the journal. Use it from one thread.

    `tasks` are those that may run now and are not reported yet. `outputs` are as at the start, until it is `done`.
    After an `Error` it is closed, and a new one goes on from the journal.
    """

    def __init__(
        self,
        ir: Values | StrPath,
        old: Values | StrPath | None,
        journal: StrPath,
        arguments: list[str],
        inputs: Values | None,
        on_warning: Callable[[Diagnostic], object] | None,
    ) -> None:
        self._journal, self._on_warning = Path(journal), on_warning
        self._open: dict[str, Task] = {}
        self.done = False
        self.outputs: Values = {}
        with ExitStack() as stack:
            # Anyone can read a command line, so values go through files in a folder that only this user can enter.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="toscac-")))
            self._aliases = {str(folder / name): f"<{name}>" for name in ("ir", "old", "inputs")}
            (folder / "inputs").write_text(to_yaml(inputs or {}), encoding="ascii")
            files = [ir_file(ir, folder / "ir"), f"--journal={operand(journal)}", f"--inputs={folder / 'inputs'}"]
            files += [] if old is None else [f"--from={ir_file(old, folder / 'old')}"]
            with (folder / "stderr").open("wb") as stderr:
                command = [executable(), "next", *files, *arguments, "--follow", "--format=json"]
                self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
            self._stderr = stack.enter_context((folder / "stderr").open("rb"))
            stack.callback(self._end_process)
            self._cleanup = stack.pop_all()
        self._take(self._answer())

    @property
    def tasks(self) -> list[Task]:
        return list(self._open.values())

    def report(
        self,
        task: Task,
        *,
        outputs: Values | None = None,
        id: str | None = None,
        attributes: Values | None = None,
        properties: Values | None = None,
        capabilities: Values | None = None,
        failed: str | None = None,
    ) -> list[Task]:
        """Writes the report of a task to the journal, and gives the tasks that it lets start.

        A task that has `failed` is among them again, unless its step has an `on_failure`. A report that does not fit
        raises `Error`, and is not written.
        """
        parts = {"outputs": outputs, "id": id, "attributes": attributes, "properties": properties}
        parts |= {"capabilities": capabilities, "failed": failed}
        return self._add({"task": task.id} | {key: part for key, part in parts.items() if part is not None})

    def again(self, workflow: str) -> list[Task]:
        """Starts another run of a workflow, and gives the tasks that this lets start."""
        return self._add({"again": workflow})

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Deployment:  # noqa: PYI034 (`Self` needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add(self, entry: Values) -> list[Task]:
        line = json.dumps(entry, allow_nan=False, default=dict).encode() + b"\n"
        stdin = self._process.stdin
        if stdin is None or stdin.closed:
            raise ValueError("the deployment is closed")
        # If toscac has ended, what it has said tells why.
        with suppress(BrokenPipeError):
            stdin.write(line)
            stdin.flush()
        printed, said = answer = self._answer()
        faults = {found.code for found in said if found.severity == "error" and found.file == operand(self._journal)}
        if printed or faults <= {"workflow-failed"}:
            self._append(line)
        self._open.pop(entry.get("task", ""), None)
        return self._take(answer)

    def _append(self, line: bytes) -> None:
        with open(self._journal, "a+b", opener=lambda path, mode: os.open(path, mode, 0o600)) as journal:
            _end_last_line(journal)
            journal.write(line)
            journal.flush()
            os.fsync(journal.fileno())

    def _answer(self) -> tuple[bytes, list[Diagnostic]]:
        printed = self._process.stdout.readline() if self._process.stdout else b""
        if not printed:
            self._process.wait()
        return printed, parse(self._stderr.read(), self._aliases)

    def _take(self, answer: tuple[bytes, list[Diagnostic]]) -> list[Task]:
        printed, said = answer
        if not printed:
            self.close()
            raise Error(said, self._process.returncode)
        found = next_of(json.loads(printed))
        if found.handover is not None:
            self._append(json.dumps(found.handover).encode() + b"\n")
        self._open |= {task.id: task for task in found.tasks}
        self.done, self.outputs = found.done, found.outputs or self.outputs
        for warning in said:
            if self._on_warning is not None:
                self._on_warning(warning)
        return found.tasks

    def _end_process(self) -> None:
        with suppress(BrokenPipeError), self._process:
            pass


def _end_last_line(journal: IO[bytes]) -> None:
    """Cuts off what a crash has left of a line, which toscac has ignored. One that lacks only its line break gets that."""
    journal.seek(max(journal.seek(0, os.SEEK_END) - 1, 0))
    if journal.read() in (b"", b"\n"):
        return
    journal.seek(0)
    whole, mark, last = journal.read().rpartition(b"\n")
    try:
        json.loads(last)
    except ValueError:
        journal.truncate(len(whole + mark))
    else:
        journal.write(b"\n")
