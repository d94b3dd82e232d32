"""The inputs that each target starts from, made of the project's own files."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
# Enough for a generated service, and for what `plan` does with it.
CHOICES = 720


def longest(target: str) -> int:
    """A longer input makes each execution slow, and reaches no more."""
    return {"ir": 32_768, "journal": 512, "plan": CHOICES, "law": CHOICES}.get(target, 8192)


def files(*patterns: str) -> list[bytes]:
    return [file.read_bytes() for pattern in patterns for file in sorted(TOP.glob(pattern))]


def own(target: str) -> list[bytes]:
    return files(f"tests/it/fuzzing/seeds/{target}/*")


def templates() -> Iterator[bytes]:
    """Each with the files beside it that it names."""
    for file in sorted([*TOP.glob("corpus/**/*.yaml"), *TOP.glob("examples/**/*.yaml")]):
        if b"_version:" in (text := file.read_bytes()):
            named = (other for other in sorted(file.parent.glob("*.yaml")) if other.name.encode() in text)
            yield text + b"".join(f"\n#file {other.name}\n".encode() + other.read_bytes() for other in named)


def mistakes() -> Iterator[bytes]:
    """The wrong example of each code."""
    for example in re.findall(r"(?ms)^```diff\n(.*?)^```", (TOP / "docs/codes.md").read_text("utf-8")):
        lines = (line[1:] for line in example.splitlines(keepends=True) if line[0] != "+" and line[1:2] != "$")
        text = re.sub(r"(?m)^# (\S+)$", r"#file \1", "".join(lines)).removeprefix("#file main.yaml\n")
        if "_version:" in text:
            yield text.encode()


def choices() -> list[bytes]:
    return [random.Random(seed).randbytes(CHOICES) for seed in range(60)]


def scripts() -> list[bytes]:
    """Each on each service."""
    return [service + script[1:] for script in own("journal") for service in (b"0", b"1", b"2")]


SEEDS: dict[str, Callable[[], Iterable[bytes]]] = {
    "yaml": lambda: files("corpus/**/*.yaml"),
    "yaql": lambda: [b"$.data.p.select($ * 2 + len($.data.s)).where($ > 1)", b"$.data.m.get(k, []).zip($.data.u)"],
    "scalars": lambda: [b"1.5 GiB", b"2001-12-14 21:59:43.1 -5", b"1.2.3.beta-4", b"[1, UNBOUNDED]", b"(a|b)+\\d{2}"],
    "meta": lambda: files("corpus/**/TOSCA.meta"),
    "ir": lambda: files("tests/frozen/1/*.json", "tests/frozen/*/ir.json", "tests/it/released/*.json"),
    "compile": lambda: [*templates(), *mistakes(), *files("tests/it/fuzzing/targets/services/*")],
    "journal": scripts,
    "baseline": lambda: [*own("baseline"), *files("corpus/mistakes/*"), *mistakes()],
    "fix": lambda: [*own("fix"), *files("corpus/mistakes/*")],
    "plan": choices,
    "dialects": lambda: [*own("dialects"), *(text for text in templates() if b"tosca_simple" in text)],
    "law": choices,
}
