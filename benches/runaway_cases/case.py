"""What a case is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

# By their paths. A lone text is `main.yaml`.
Files = str | Mapping[str, str | bytes]


@dataclass(frozen=True)
class Case:
    endings: set[str]
    generate: Callable[[], Files]
    command: str
    preparations: tuple[str, ...]


CASES: dict[str, Case] = {}


def case(ending: str, command: str = "compile main.yaml", *preparations: str) -> Callable[[Callable[[], Files]], None]:
    """`ending` is `result`, `differences`, the limit that the error names, or the error's code. `|` separates choices.

    `command` is measured. The `preparations` run before it, and must succeed. One of `next` is repeated until it is
    done, and its tasks are reported to the file `journal`. There, `@main@` then becomes the mark by which the ids of
    tasks name the IR `main.json`.
    """

    def add(generate: Callable[[], Files]) -> None:
        CASES[generate.__name__.replace("_", "-")] = Case(set(ending.split("|")), generate, command, preparations)

    return add


def compiled(name: str) -> str:
    """The preparation that makes `NAME.json` of `NAME.yaml`."""
    return f"compile {name}.yaml -o {name}.json"
