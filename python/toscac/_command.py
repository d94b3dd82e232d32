"""Finds the `toscac` command, and spells Python values so that it reads them as they are meant."""

from __future__ import annotations

import datetime
import functools
import json
import math
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path

StrPath = str | os.PathLike[str]

# The switches that `toscac.toml` can turn on, and that `--no-NAME` turns off again.
_UNDOABLE = ("defaults", "complete", "strict")
# The flags for which `-` would be standard input.
_FILES = ("environment", "import_", "resource_types")


@functools.cache
def executable() -> str:
    """The command that the variable `TOSCAC` names, else the one that came with this module, else that on the `PATH`."""
    if named := os.environ.get("TOSCAC"):
        return named
    for path in _candidates():
        if path.is_file():
            return str(path)
    if found := shutil.which("toscac"):
        return found
    raise FileNotFoundError("the toscac command is not installed: put it on the PATH, or name it in TOSCAC")


def _candidates() -> Iterator[Path]:
    names = ("toscac", "toscac.exe")
    # `pip install --target` moves the command beside the package, and leaves its record pointing elsewhere.
    yield from (Path(__file__).parent.parent / "bin" / name for name in names)
    for package in metadata.distributions(name="toscac"):
        yield from (Path(str(file.locate())) for file in package.files or () if file.name in names)


def operand(path: StrPath) -> str:
    """A path that cannot be taken for a flag, or for standard input."""
    text = os.fspath(path)
    return os.path.join(os.curdir, text) if text.startswith("-") else text


def ir_file(ir: Mapping[str, object] | StrPath, spare: Path) -> str:
    """The operand for an IR. One that is no file yet is written to `spare`."""
    if not isinstance(ir, Mapping):
        return operand(ir)
    spare.write_text(json.dumps(dict(ir)), encoding="ascii")
    return str(spare)


def pairs(mapping: Mapping[str, StrPath | int | None] | None) -> list[str]:
    """`NAME=VALUE` for each entry, or a bare `NAME` where the value is `None`."""
    return [
        name if value is None else f"{name}={value if isinstance(value, int) else operand(value)}"
        for name, value in (mapping or {}).items()
    ]


def flags(**options: bool | StrPath | Iterable[StrPath] | None) -> list[str]:
    """Each value is joined to its flag, so that it stays text whatever it starts with."""
    arguments = []
    for name, value in options.items():
        flag = "--" + name.removesuffix("_").replace("_", "-")
        if isinstance(value, bool):
            arguments += [flag] if value else [f"--no-{name}"] if name in _UNDOABLE else []
        elif value is not None:
            spell = operand if name in _FILES else os.fspath
            arguments += [
                f"{flag}={spell(each)}" for each in ([value] if isinstance(value, str | os.PathLike) else value)
            ]
    return arguments


def to_yaml(value: object) -> str:
    """Flow-style YAML in ASCII, which means the same in YAML 1.1 (HOT) and 1.2 (TOSCA).

    `json.dumps` would not do: it writes `1e+30`, which is text in YAML 1.1, and `NaN`, and makes every key a string.
    """
    match value:
        case None | bool() | int():
            return json.dumps(value)
        case float():
            return _float(value)
        case str():
            return _string(value)
        case os.PathLike():
            return _string(os.fsdecode(value))
        case datetime.date():
            return _string(value.isoformat())
        case Mapping():
            return "{" + ", ".join(f"{to_yaml(key)}: {to_yaml(item)}" for key, item in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(to_yaml, value)) + "]"
    raise TypeError(f"toscac takes no value of type {type(value).__name__}")


def _float(number: float) -> str:
    if not math.isfinite(number):
        return ".nan" if math.isnan(number) else ".inf" if number > 0 else "-.inf"
    digits, mark, exponent = json.dumps(number).partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}{mark}{exponent}"


def _string(text: str) -> str:
    """Python's escapes are YAML's too, and unlike JSON's they need no surrogate pairs."""
    return '"' + text.encode("unicode_escape").decode("ascii").replace('"', '\\"') + '"'
