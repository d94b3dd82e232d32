"""Compiles TOSCA and OpenStack HOT to one JSON IR, by running the `toscac` command that comes with this package.

ir = toscac.compile("service.yaml", inputs={"port": 8080}, defaults=True)
ir = toscac.resolve(ir, state={"nodes": {"db": {"attributes": {"address": "10.0.0.7"}}}})
"""

from __future__ import annotations

import inspect
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ._command import StrPath, executable, flags, ir_file, operand, pairs, to_yaml
from ._deploy import Deployment, Next, Task, next_of
from ._diagnostics import Diagnostic, Error, parse
from ._plan import Change, Reason, changes_of

__all__ = ["IR", "Change", "Deployment", "Diagnostic", "Error", "Next", "Reason", "Task", "compile", "follow", "next", "plan", "resolve", "why"]

IR = dict[str, Any]
_Paths = StrPath | Iterable[StrPath]
_Names = str | Iterable[str]


def compile(
    path: StrPath,
    *,
    inputs: Mapping[str, Any] | None = None,
    environment: _Paths = (),
    defaults: bool | None = None,
    complete: bool | None = None,
    secret: _Names = (),
    reveal: bool = False,
    dialect: str | None = None,
    import_: _Paths = (),
    include: _Paths = (),
    root: StrPath | None = None,
    map_url: Mapping[str, StrPath] | None = None,
    allow_network: bool = False,
    substitute: _Names | Mapping[str, StrPath | None] = (),
    resource_types: _Paths = (),
    strict: bool | None = None,
    allow: _Names = (),
    warn: _Names = (),
    deny: _Names = (),
    limit: Mapping[str, int] | None = None,
    config: StrPath | None = None,
    no_config: bool = False,
    entry_name: str | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
) -> IR:
    """The IR of the TOSCA file, CSAR or HOT template at `path`.

    Each keyword is the flag of that name in `toscac compile --help`; a repeatable one takes one value or several.
    `import_` is `--import`.
    `toscac.toml` decides `defaults`, `complete` and `strict` where they are `None`.
    `on_warning` is called with each warning of a run that succeeds. Raises `Error` if it does not.
    """
    arguments = flags(
        environment=environment,
        defaults=defaults,
        complete=complete,
        secret=secret,
        reveal=reveal,
        dialect=dialect,
        import_=import_,
        include=include,
        root=root,
        map_url=pairs(map_url),
        allow_network=allow_network,
        substitute=pairs(substitute) if isinstance(substitute, Mapping) else substitute,
        resource_types=resource_types,
        strict=strict,
        allow=allow,
        warn=warn,
        deny=deny,
        limit=pairs(limit),
        config=config,
        no_config=no_config,
        entry_name=entry_name,
    )
    return _run(["compile", operand(path), *arguments], b"", {"inputs": inputs}, on_warning)


def resolve(
    ir: Mapping[str, Any] | StrPath,
    *,
    inputs: Mapping[str, Any] | None = None,
    state: Mapping[str, Any] | None = None,
    environment: _Paths = (),
    defaults: bool | None = None,
    complete: bool | None = None,
    secret: _Names = (),
    reveal: bool = False,
    strict: bool | None = None,
    allow: _Names = (),
    warn: _Names = (),
    deny: _Names = (),
    limit: Mapping[str, int] | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
) -> IR:
    """A new IR, in which all is evaluated that `inputs` and the run-time facts in `state` make known.

    `ir` is what an earlier call returned, or the path of a file that holds it. The keywords are as for `compile`.
    """
    arguments = flags(
        environment=environment,
        defaults=defaults,
        complete=complete,
        secret=secret,
        reveal=reveal,
        strict=strict,
        allow=allow,
        warn=warn,
        deny=deny,
        limit=pairs(limit),
    )
    source, piped = ("-", json.dumps(dict(ir)).encode()) if isinstance(ir, Mapping) else (operand(ir), b"")
    return _run(["resolve", source, *arguments], piped, {"inputs": inputs, "state": state}, on_warning)


def why(
    path: StrPath,
    pointer: str,
    *,
    all: bool = False,
    inputs: Mapping[str, Any] | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """How the value at a JSON Pointer came to be, as `toscac why --format json` tells it. It holds no secret.

    `all` folds no hop, and the other keywords are those of `compile`.
    """
    inspect.signature(compile).bind(path, **options)
    arguments = flags(all=all, **{name: pairs(it) if isinstance(it, Mapping) else it for name, it in options.items()})
    return _run(["why", operand(path), operand(pointer), *arguments], b"", {"inputs": inputs}, on_warning)


def next(
    ir: Mapping[str, Any] | StrPath,
    journal: StrPath | None = None,
    *,
    workflow: str = "deploy",
    from_: Mapping[str, Any] | StrPath | None = None,
    inputs: Mapping[str, Any] | None = None,
    environment: _Paths = (),
    secret: _Names = (),
    reveal: bool = False,
    limit: Mapping[str, int] | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
) -> Next:
    """The tasks of a workflow that may start now, by what the file `journal` reports. It writes nothing.

    `ir` is as for `resolve`, and so is `from_`, which asks for the tasks that change the deployment from that IR.
    Raises `Error` also if the workflow is not done and nothing can start.
    """
    arguments = flags(workflow=workflow, environment=environment, secret=secret, reveal=reveal, limit=pairs(limit))
    arguments += flags(journal=None if journal is None else operand(journal))
    source, piped = ("-", json.dumps(dict(ir)).encode()) if isinstance(ir, Mapping) else (operand(ir), b"")
    with tempfile.TemporaryDirectory(prefix="toscac-") as folder:
        arguments += flags(from_=None if from_ is None else ir_file(from_, Path(folder, "old")))
        return next_of(_run(["next", source, *arguments], piped, {"inputs": inputs}, on_warning))


def follow(
    ir: Mapping[str, Any] | StrPath,
    journal: StrPath,
    *,
    workflow: str = "deploy",
    from_: Mapping[str, Any] | StrPath | None = None,
    inputs: Mapping[str, Any] | None = None,
    environment: _Paths = (),
    secret: _Names = (),
    reveal: bool = False,
    limit: Mapping[str, int] | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
) -> Deployment:
    """A deployment that takes reports, and appends them to the file `journal`. Close it, as `with` does.

    The keywords are as for `next`.
    """
    arguments = flags(workflow=workflow, environment=environment, secret=secret, reveal=reveal, limit=pairs(limit))
    return Deployment(ir, from_, journal, arguments, inputs, on_warning)


def plan(
    old: Mapping[str, Any] | StrPath,
    new: Mapping[str, Any] | StrPath,
    *,
    journal: StrPath | None = None,
    state: Mapping[str, Any] | None = None,
    limit: Mapping[str, int] | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
) -> list[Change]:
    """What changing a deployment from the IR `old` to `new` will do. A refusal is among these, and raises nothing."""
    arguments = flags(journal=None if journal is None else operand(journal), limit=pairs(limit))
    with tempfile.TemporaryDirectory(prefix="toscac-") as folder:
        names = {name: Path(folder, name) for name in ("old", "new")}
        irs = [ir_file(old, names["old"]), ir_file(new, names["new"])]
        aliases = {str(path): f"<{name}>" for name, path in names.items()}
        return changes_of(_run(["plan", *irs, *arguments], b"", {"state": state}, on_warning, aliases))


def _run(
    arguments: list[str],
    piped: bytes,
    data: Mapping[str, Mapping[str, Any] | None],
    on_warning: Callable[[Diagnostic], object] | None,
    aliases: Mapping[str, str] | None = None,
) -> IR:
    # Anyone can read a command line, so `data` goes through files in a folder that only this user can enter.
    with tempfile.TemporaryDirectory(prefix="toscac-") as folder:
        for flag, content in data.items():
            if content is not None:
                Path(folder, flag).write_text(to_yaml(content), encoding="ascii")
                arguments = [*arguments, f"--{flag}={Path(folder, flag)}"]
        done = subprocess.run(
            [executable(), *arguments, "--format=json"], input=piped, capture_output=True, check=False
        )
    diagnostics = parse(done.stderr, {str(Path(folder, flag)): f"<{flag}>" for flag in data} | dict(aliases or {}))
    # A plan that holds a refusal is printed all the same.
    if done.returncode != 0 and not (done.returncode == 1 and done.stdout):
        raise Error(diagnostics, done.returncode)
    if on_warning is not None:
        for warning in diagnostics:
            on_warning(warning)
    result: IR = json.loads(done.stdout)
    return result
