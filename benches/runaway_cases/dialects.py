"""The ways in which dialects import."""

from typing import Any

from .case import Files, case
from .parts import TOSCA, named, node_type, sections, service

ALIEN = "tosca_definitions_version: alien_dsl_2_0_0\n"
WITH_LIBRARY = "compile main.yaml -I lib"


def archive(name: str, version: str = "1.0.0", **parts: Any) -> str:
    return sections(ALIEN, metadata={"template_name": name, "template_version": version}, **parts)


@case("result", WITH_LIBRARY)
def chain_of_archives() -> Files:
    def link(n: int) -> str:
        return archive(f"a{n}", imports=[f"a{(n + 1) % 3_000}:1.0.0"], node_types={f"T{n}": node_type()})

    return {f"lib/{n}.yaml": link(n) for n in range(3_000)} | {"main.yaml": archive("main", imports=["a0:1.0.0"])}


@case("result", WITH_LIBRARY)
def many_imports_of_a_large_archive() -> Files:
    large = archive("a", node_types=named("T", [node_type(description="x" * 1_000)] * 2_000))
    return {"lib/a.yaml": large, "lib/b.yaml": large, "main.yaml": archive("main", imports=["a:1.0.0"] * 10_000)}


@case("diagnostics", WITH_LIBRARY)
def many_missing_versions() -> Files:
    files = {f"lib/{n}.yaml": archive("a", f"1.0.{n}") for n in range(5_000)}
    return files | {"main.yaml": archive("main", imports=[f"a:2.0.{n}" for n in range(100_000)])}


@case("result", WITH_LIBRARY)
def diamond_of_bracketed_imports() -> Files:
    def level(n: int) -> list[str]:
        return [f"<{side}{n}.yaml>" for side in "ab" if n < 30]

    files = {f"lib/{side}{n}.yaml": archive(f"{side}{n}", imports=level(n + 1)) for n in range(30) for side in "ab"}
    return files | {"main.yaml": archive("main", imports=level(0))}


def laid_over(count: int, last: str) -> Files:
    def layer(n: int, parent: str) -> str:
        return service({f"n{n}": {"type": "tosca.nodes.Compute"}}, metadata={"parents": [parent]})

    return {f"{n}.yaml": layer(n, f"{n + 1}.yaml") for n in range(count)} | {
        f"{count}.yaml": layer(count, last),
        "base.yaml": TOSCA,
    }


@case("result", "compile 0.yaml --dialect im")
def chain_of_parents() -> Files:
    return laid_over(5_000, "base.yaml")


@case("recursive-template", "compile 0.yaml --dialect im")
def cycle_of_parents() -> Files:
    return laid_over(5_000, "0.yaml")


@case("result", "compile main.yaml --dialect onap --import lib")
def large_catalogue() -> Files:
    def entry(n: int) -> str:
        return sections(TOSCA, node_types={f"T{n}": {"derived_from": f"T{n // 2}"} if n else node_type()})

    return {f"lib/{n}.yaml": entry(n) for n in range(5_000)} | {
        "main.yaml": service(named("n", ({"type": f"T{n}"} for n in range(5_000))))
    }


@case("result", "compile main.yaml --dialect tosca-parser")
def many_imports_declare_one_name() -> Files:
    files = {
        f"{n}.yaml": sections(TOSCA, node_types={"T": node_type(), f"T{n}": {"derived_from": "T"}})
        for n in range(3_000)
    }
    return files | {"main.yaml": service(named("n", ({"type": f"T{n}"} for n in range(3_000))), imports=list(files))}
