"""What a change will do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Action = Literal["create", "update", "replace", "delete", "refuse"]


@dataclass(frozen=True, kw_only=True)
class Reason:
    """One difference between two IRs. `toscac schema plan` describes each field; what is unset is `None`."""

    pointer: str
    before: Any
    after: Any
    action: Action
    certain: bool
    follows: str | None
    note: str | None


@dataclass(frozen=True, kw_only=True)
class Change:
    """What a change does to one node. If it is not `certain`, `action` is the gravest that may happen."""

    node: str
    action: Action
    certain: bool
    because: list[Reason]

    def __str__(self) -> str:
        return f"{self.node}: {self.action}{'' if self.certain else '?'}"


def changes_of(printed: Mapping[str, Any]) -> list[Change]:
    return [
        Change(node=it["node"], action=it["action"], certain=it["certain"], because=list(map(_reason, it["because"])))
        for it in printed["changes"]
    ]


def _reason(printed: Mapping[str, Any]) -> Reason:
    optional = {key: printed.get(key) for key in ("before", "after", "follows", "note")}
    return Reason(pointer=printed["pointer"], action=printed["action"], certain=printed["certain"], **optional)
