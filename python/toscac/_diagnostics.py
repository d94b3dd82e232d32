"""What the command reports."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """One error or warning. Lines and columns count from 1; `file` is `<inputs>` or `<state>` for those keywords."""

    severity: str
    code: str
    message: str
    file: str
    line: int
    column: int
    help: str | None = None

    def __str__(self) -> str:
        text = f"{self.file}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"
        lines = [text] if self.help is None else [text, f"  help: {self.help}"]
        return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)


class Error(Exception):
    """A run gave no IR. `status` is 1 if the input has errors, and 2 for wrong usage or a file that does not open."""

    def __init__(self, diagnostics: Sequence[Diagnostic], status: int) -> None:
        super().__init__(diagnostics, status)
        self.diagnostics = list(diagnostics)
        self.status = status

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics)) or f"toscac ended with status {self.status}"


def parse(stderr: bytes, aliases: Mapping[str, str]) -> list[Diagnostic]:
    """The diagnostics of `--format json`, with the files in `aliases` renamed."""
    return [_diagnostic(line, aliases) for line in stderr.splitlines() if line]


def _diagnostic(line: bytes, aliases: Mapping[str, str]) -> Diagnostic:
    if not line.startswith(b"{"):
        # The parser of the command line speaks before `--format` counts.
        text = line.decode(errors="replace")
        return Diagnostic(severity="error", code="wrong-usage", message=text, file="<command line>", line=1, column=1)
    found = json.loads(line)
    found["file"] = aliases.get(found["file"], found["file"])
    return Diagnostic(**{field.name: found[field.name] for field in fields(Diagnostic) if field.name in found})
