#!/usr/bin/env python3
"""Generates input that tries to run away with toscac, and input that is only large, and measures a run on each.

    benches/runaways.py target/release/toscac [NAME...]

Each run must end as its case expects, within 5 s of CPU time and 1 GB. The exit status is 1 if one does not.
"""

import gzip
import io
import json
import os
import re
import resource
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

SECONDS, MEGABYTES = 5, 1000
HOT = "heat_template_version: 2021-04-16\n"
TOSCA = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
TOSCA_2 = "tosca_definitions_version: tosca_2_0\n"

# The first file is the entry. A lone text is `main.yaml`.
Files = str | dict[str, str] | dict[str, bytes]
CASES: dict[str, tuple[str, Callable[[], Files]]] = {}


def case(ending: str) -> Callable[[Callable[[], Files]], None]:
    """`ending` is `compiles`, the limit that the error names, or the error's code. `|` separates choices."""
    return lambda generate: CASES.update({generate.__name__.replace("_", "-"): (ending, generate)})


def sections(header: str, **parts: Any) -> str:
    return header + "".join(f"{name}: {json.dumps(part, indent=1)}".replace("\n", "\n ") + "\n" for name, part in parts.items())


def named(prefix: str, parts: Iterable[Any]) -> dict[str, Any]:
    return {f"{prefix}{index}": part for index, part in enumerate(parts)}


def outputs(values: Iterable[Any], **parts: Any) -> str:
    return sections(HOT, outputs=named("o", ({"value": value} for value in values)), **parts)


def value_of(index: int) -> Any:
    return {"get_attr": [f"r{index}", "value"]}


def chain(first: Any, step: Callable[[Any], Any], length: int) -> dict[str, Any]:
    """Resources `r0` to `r{length}`, each of which computes its value from the one before. The last comes first."""
    values = [first, *(step(value_of(index)) for index in range(length))]
    resources = named("r", ({"type": "OS::Heat::Value", "properties": {"value": value}} for value in values))
    return dict(reversed(resources.items()))


def doubled(length: int) -> dict[str, Any]:
    return chain("x", lambda text: {"list_join": ["", [text, text]]}, length)


def yaql(expression: str) -> Any:
    return {"yaql": {"expression": expression, "data": {}}}


def group(count: int, member: Any) -> Any:
    return {"type": "OS::Heat::ResourceGroup", "properties": {"count": count, "resource_def": member}}


def matching(pattern: str, text: str) -> Any:
    return {"type": "string", "default": text, "constraints": [{"allowed_pattern": pattern}]}


def service(nodes: Any, **parts: Any) -> str:
    return sections(TOSCA, **parts, topology_template={"node_templates": nodes})


def node_type(**parts: Any) -> Any:
    return {"derived_from": "tosca.nodes.Root", **parts}


OPEN = {"p": {"type": "boolean"}}
NOTHING = {"type": "OS::Heat::None"}


# YAML and archives


@case("depth")
def deep_blocks() -> Files:
    return HOT + "description:\n" + "- " * 1_000_000 + "x\n"


@case("depth")
def deep_brackets() -> Files:
    return HOT + "description: " + "[" * 1_000_000


@case("alias-size")
def aliases_of_aliases() -> Files:
    levels = (f"  a{n + 1}: {{value: &a{n + 1} [{f'*a{n}, ' * 9}]}}\n" for n in range(30))
    return HOT + "outputs:\n  a0: {value: &a0 x}\n" + "".join(levels)


@case("alias-size")
def aliases_of_a_long_text() -> Files:
    return HOT + f"outputs: {{o: {{value: [&a {'x' * 100_000}, {'*a, ' * 100_000}]}}}}"


@case("depth")
def merges_of_merges() -> Files:
    levels = (f"  - &a{n + 1} {{<<: *a{n}, k{n}: 1}}\n" for n in range(30_000))
    return HOT + "outputs:\n o:\n  value:\n  - &a0 {k: 1}\n" + "".join(levels)


@case("work")
def aliases_in_many_files() -> Files:
    levels = "".join(f"  a{n + 1}: {{value: &a{n + 1} [*a{n}, *a{n}]}}\n" for n in range(16))
    text = HOT + "outputs:\n  a0: {value: &a0 {get_param: OS::stack_id}}\n" + levels
    main = sections(HOT, resources=named("r", ({"type": f"{n}.yaml"} for n in range(300))))
    return {"main.yaml": main} | {f"{n}.yaml": text for n in range(300)}


@case("compiles")
def many_repairs() -> Files:
    return HOT + "outputs:\n" + "".join(f"  o{n}:\n    value: [x,\ny]\n" for n in range(50_000))


@case("archive-size")
def zip_bomb() -> Files:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("main.yaml", TOSCA + "#" * (600 << 20))
    return {"main.zip": packed.getvalue()}


@case("archive-size")
def gzip_bomb() -> Files:
    header = tarfile.TarInfo("main.yaml")
    header.size = 4 << 30
    return {"main.tgz": gzip.compress(header.tobuf()) + gzip.compress(b"#" * (1 << 20)) * 4096}


@case("diagnostics")
def many_mistakes() -> Files:
    return sections(HOT, resources=named("node", ({**NOTHING, "depends_on": f"nod{n}"} for n in range(100_000))))


@case("compiles")
def many_undecided_mistakes() -> Files:
    nodes = ({**NOTHING, "condition": "c", "properties": {"p": {"get_resource": f"nod{n}"}}} for n in range(50_000))
    return sections(HOT, parameters=OPEN, conditions={"c": {"get_param": "p"}}, resources=named("node", nodes))


# Nested units


@case("recursive-template")
def includes_itself() -> Files:
    return sections(HOT, resources={"r": {"type": "main.yaml"}})


@case("units|nested-parts")
def templates_fan_out() -> Files:
    files = {f"{n}.yaml": sections(HOT, resources=named("r", [{"type": f"{n + 1}.yaml"}] * 2)) for n in range(40)}
    return files | {"40.yaml": HOT}


@case("work|output-size")
def large_template_fans_out() -> Files:
    leaf = outputs([[{"get_param": "OS::stack_id"}] * 5_000])
    return {"main.yaml": sections(HOT, resources={"g": group(20_000, {"type": "leaf.yaml"})}), "leaf.yaml": leaf}


@case("work|output-size")
def description_fans_out() -> Files:
    leaf = sections(HOT, description="x" * 1_000_000)
    return {"main.yaml": sections(HOT, resources={"g": group(20_000, {"type": "leaf.yaml"})}), "leaf.yaml": leaf}


@case("nesting")
def deep_templates() -> Files:
    return {f"{n}.yaml": sections(HOT, resources={"r": {"type": f"{n + 1}.yaml"}}) for n in range(5_000)} | {
        "5000.yaml": HOT
    }


@case("group-size")
def huge_group() -> Files:
    return sections(HOT, resources={"g": group(10**12, NOTHING)})


@case("units|nested-parts")
def groups_of_groups() -> Files:
    return sections(HOT, resources={"g": group(10_000, group(10_000, group(10_000, NOTHING)))})


@case("work|output-size")
def large_members() -> Files:
    member = {**NOTHING, "properties": {"p": [f"{n}%index%" for n in range(20_000)]}}
    return sections(HOT, resources={"g": group(20_000, member)})


# Values


@case("value-size")
def text_doubles() -> Files:
    return sections(HOT, resources=doubled(60))


@case("value-size")
def list_doubles() -> Files:
    return sections(HOT, resources=chain("x", lambda item: [item, item], 60))


@case("value-size")
def unknown_list_doubles() -> Files:
    return sections(HOT, parameters=OPEN, resources=chain({"get_param": "p"}, lambda item: [item, item], 60))


@case("depth")
def value_deepens() -> Files:
    return sections(HOT, resources=chain("x", lambda item: [item], 10_000))


@case("output-size")
def value_fans_out() -> Files:
    return outputs([value_of(24)] * 10_000, resources=doubled(24))


@case("work")
def many_large_texts() -> Files:
    return outputs([{"list_join": ["", [value_of(24), "y"]]}] * 10_000, resources=doubled(24))


@case("work")
def many_reads_of_a_large_text() -> Files:
    return outputs([{"digest": ["sha256", value_of(24)]}] * 10_000, resources=doubled(24))


@case("work")
def many_splits_of_a_large_text() -> Files:
    return outputs([{"str_split": ["x", value_of(20), 0]}] * 10_000, resources=doubled(20))


@case("work")
def split_into_letters() -> Files:
    return outputs([{"str_split": ["x", value_of(25)]}], resources=doubled(25))


@case("work|compiles")
def many_placeholders() -> Files:
    replace = {"template": value_of(24), "params": {f"x{n}": "y" for n in range(20_000)}}
    return outputs([{"str_replace": replace}], resources=doubled(24))


@case("value-size")
def huge_repeat() -> Files:
    return outputs([{"repeat": {"for_each": named("%", [list("abcdefghij")] * 10), "template": "%0"}}])


@case("work")
def many_repeats() -> Files:
    return outputs([{"repeat": {"for_each": named("%", [list("abcdefghij")] * 5), "template": {"k": ["%0"]}}}] * 500)


@case("yaql-steps")
def endless_yaql() -> Files:
    return outputs([yaql("sequence().where(false).first()")])


@case("work|yaql-steps")
def many_endless_yaqls() -> Files:
    return outputs([yaql("sequence().where(false).first()")] * 1_000)


@case("work|yaql-steps")
def many_slow_yaqls() -> Files:
    return outputs([yaql("range(500000).select($ + 1).sum()")] * 1_000)


@case("backtracking")
def pattern_backtracks() -> Files:
    return sections(HOT, parameters={"p": matching(r"(a|aa)+\1b", "a" * 80)})


@case("work|backtracking")
def many_patterns_backtrack() -> Files:
    return sections(HOT, parameters=named("p", [matching(r"(a|aa)+\1b", "a" * 80)] * 2_000))


@case("work|backtracking")
def pattern_looks_ahead() -> Files:
    return sections(HOT, parameters={"p": matching(r"(?:(?=a*b)a)*c", "a" * 300_000 + "b")})


@case("constraint-violated")
def pattern_reads_on_from_each_place() -> Files:
    return sections(HOT, parameters={"p": matching(r"(?<=a)[a-z]*0", "a" * 300_000)})


@case("backtracking")
def pattern_looks_ahead_and_backtracks() -> Files:
    return sections(HOT, parameters={"p": matching(r"(?:(?=a*b)a)*c", "a" * 30_000 + "b")})


@case("backtracking")
def many_patterns_look_ahead() -> Files:
    return sections(HOT, parameters=named("p", [matching(r"(?:(?=a*b)a)*b", "a" * 30_000 + "b")] * 200))


@case("constraint-violated")
def many_large_patterns() -> Files:
    return sections(HOT, parameters=named("p", (matching(rf"\w{{1,{200 + n % 50}}}{n}?", "1" * 9) for n in range(500))))


@case("constraint-violated")
def pattern_has_many_states() -> Files:
    text = "".join(f"{n * n * n:b}" for n in range(30_000))
    return sections(HOT, parameters={"p": matching(r"[01]*1[01]{5000}|[01]*", text)})


# Conditions and references


@case("compiles")
def long_reference_chain() -> Files:
    return sections(HOT, resources=chain("x", lambda value: value, 50_000))


@case("compiles")
def long_open_chain() -> Files:
    resources = chain({"get_param": "OS::stack_id"}, lambda text: {"list_join": ["", [text, text]]}, 20_000)
    return sections(HOT, resources=resources)


@case("compiles")
def long_condition_chain() -> Files:
    conditions = named("c", [*({"and": [f"c{n + 1}", f"c{n + 1}"]} for n in range(50_000)), {"get_param": "p"}])
    return outputs([{"if": ["c0", 1, 2]}], parameters=OPEN, conditions=conditions)


@case("compiles")
def ifs_nest_in_branches() -> Files:
    value: Any = {"get_resource": "r"}
    for n in range(90):
        value = {"if": [f"c{n}", value, {"get_resource": "r"}]}
    parameters = named("p", [OPEN["p"]] * 90)
    conditions = named("c", ({"get_param": name} for name in parameters))
    resources = {"r": NOTHING} | named("r", [{**NOTHING, "properties": {"p": value}}] * 20)
    return sections(HOT, parameters=parameters, conditions=conditions, resources=resources)


@case("compiles")
def ifs_vanish() -> Files:
    value: Any = 1
    for _ in range(60):
        value = {"if": [{"get_param": "p"}, [value]]}
    return outputs([value], parameters=OPEN)


@case("compiles")
def many_conditions() -> Files:
    parameters = {"p": {"type": "string"}}
    conditions = named("c", ({"equals": [{"get_param": "p"}, str(n)]} for n in range(20_000)))
    resources = named("r", ({**NOTHING, "condition": name} for name in conditions))
    return sections(HOT, parameters=parameters, conditions=conditions, resources=resources)


@case("dependency-cycle")
def long_cycle() -> Files:
    return sections(HOT, resources=named("r", ({**NOTHING, "depends_on": f"r{(n + 1) % 50_000}"} for n in range(50_000))))


@case("implicit-edges")
def ports_times_subnets() -> Files:
    network = {"network": {"get_resource": "net"}}
    subnets = named("s", [{"type": "OS::Neutron::Subnet", "properties": {**network, "cidr": "10.0.0.0/8"}}] * 5_000)
    ports = named("p", [{"type": "OS::Neutron::Port", "properties": network}] * 5_000)
    return sections(HOT, resources={"net": {"type": "OS::Neutron::Net"}} | subnets | ports)


# TOSCA


@case("compiles")
def many_imports() -> Files:
    files = {f"{n}.yaml": sections(TOSCA, node_types={f"T{n}": node_type()}) for n in range(3_000)}
    return {"main.yaml": service(named("n", ({"type": f"T{n}"} for n in range(3_000))), imports=list(files))} | files


@case("compiles")
def chain_of_imports() -> Files:
    files = {
        f"{n}.yaml": sections(TOSCA, imports=[f"{n + 1}.yaml"], node_types={f"T{n}": {"derived_from": f"T{n + 1}"}})
        for n in range(3_000)
    }
    return files | {"3000.yaml": sections(TOSCA, node_types={"T3000": node_type()})}


def diamond(header: str, imported: Callable[[str, str], Any]) -> Files:
    def level(n: int, **types: Any) -> str:
        return sections(header, imports=[imported(f"{side}{n}.yaml", side) for side in "ab" if n < 30], **types)

    files = {f"{s}{n}.yaml": level(n + 1, node_types={f"{s}{n}": {}}) for n in range(30) for s in "ab"}
    return {"main.yaml": level(0)} | files


@case("compiles")
def diamond_of_imports() -> Files:
    return diamond(TOSCA, lambda file, _: file)


@case("compiles")
def diamond_of_namespaces() -> Files:
    return diamond(TOSCA_2, lambda file, side: {"url": file, "namespace": side})


@case("unknown-type")
def typo_in_a_diamond() -> Files:
    files = diamond(TOSCA_2, lambda file, side: {"url": file, "namespace": side})
    assert isinstance(files, dict)
    return {name: f"{text!s}data_types: {{D: {{derived_from: 'a:b:nothing'}}}}\n" for name, text in files.items()}


def ancestors(count: int) -> Files:
    types = named("T", [node_type()])
    for n in range(count):
        types[f"T{n + 1}"] = {"derived_from": f"T{n}", "properties": {f"p{n}": {"type": "integer", "default": n}}}
    return service({"n": {"type": f"T{count}"}}, node_types=dict(reversed(types.items())))


@case("compiles")
def many_ancestors() -> Files:
    return ancestors(1_000)


@case("expansion")
def too_many_ancestors() -> Files:
    return ancestors(50_000)


def holder_of(data_type: str, **types: Any) -> str:
    node_types = {"N": node_type(properties={"p": {"type": data_type, "default": {}}})}
    return service({"n": {"type": "N"}}, data_types=types, node_types=node_types)


@case("depth|value-cycle")
def default_holds_itself() -> Files:
    return holder_of("D", D={"properties": named("p", [{"type": "D", "default": {}}] * 2)})


@case("output-size")
def defaults_double() -> Files:
    types = named("D", ({"properties": named("p", [{"type": f"D{n + 1}", "default": {}}] * 2)} for n in range(60)))
    return holder_of("D0", **types, D60={"properties": {"p": {"type": "integer", "default": 1}}})


@case("compiles")
def long_chain_of_data_types() -> Files:
    types = named("D", ({"properties": {"p": {"type": f"D{n + 1}", "required": False}}} for n in range(30_000)))
    return holder_of("D0", **types, D30000={"derived_from": "string"})


@case("compiles")
def rule_reads_itself() -> Files:
    rule = {"$equal": ["$value", {"$get_property": ["SELF", "p"]}]}
    types = {"N": {"properties": {"p": {"type": "integer", "default": 1, "validation": rule}}}}
    return sections(TOSCA_2, node_types=types, service_template={"node_templates": {"n": {"type": "N"}}})


@case("expansion")
def defaults_times_nodes() -> Files:
    wide = node_type(properties=named("p", [{"type": "integer", "default": 1}] * 10_000))
    return service(named("n", [{"type": "N"}] * 10_000), node_types={"N": wide})


@case("work|compiles")
def filters_times_nodes() -> Files:
    def seeker(n: int) -> Any:
        wanted = {"node": "N", "node_filter": {"properties": [{"p": {"greater_than": 10_000 + n}}]}}
        return {"type": "N", "properties": {"p": n}, "requirements": [{"dependency": wanted}]}

    return service(named("n", map(seeker, range(10_000))), node_types={"N": node_type(properties={"p": {"type": "integer"}})})


@case("compiles")
def candidates_times_nodes() -> Files:
    seeker = {"type": "tosca.nodes.Root", "requirements": [{"dependency": {"node": "tosca.nodes.Root"}}]}
    return service(named("n", [seeker] * 20_000))


@case("work|compiles")
def long_host_chain() -> Files:
    def hosted(n: int) -> Any:
        properties = {"p": {"get_property": ["HOST", "q"]}}
        return {"type": "N", "properties": properties, "requirements": [{"host": f"n{n + 1}"}]}

    host = {"capability": "tosca.capabilities.Container", "relationship": "tosca.relationships.HostedOn"}
    hosting = {"host": "tosca.capabilities.Container"}
    types = {
        "N": node_type(properties={"p": {"type": "integer"}}, capabilities=hosting, requirements=[{"host": host}]),
        "Base": node_type(properties={"q": {"type": "integer", "default": 1}}, capabilities=hosting),
    }
    return service(named("n", [*map(hosted, range(20_000)), {"type": "Base"}]), node_types=types)


@case("compiles")
def huge_requirement_count() -> Files:
    types = {"N": {"capabilities": {"c": "C"}, "requirements": [{"r": {"capability": "C", "relationship": "R"}}]}}
    nodes = {
        "a": {"type": "N", "count": 10**12, "requirements": [{"r": {"node": "b", "count": 10**12}}]},
        "b": {"type": "N", "count": 10**12},
    }
    definitions = {"capability_types": {"C": {}}, "relationship_types": {"R": {}}, "node_types": types}
    return sections(TOSCA_2, **definitions, service_template={"node_templates": nodes})


@case("units|nested-parts")
def substitutions_fan_out() -> Files:
    def level(n: int) -> str:
        nodes = named("n", [{"type": f"T{n + 1}", "directives": ["substitute"]}] * 2)
        topology = {"substitution_mappings": {"node_type": f"T{n}"}, "node_templates": nodes}
        return sections(TOSCA, imports=["types.yaml", f"{n + 1}.yaml"], topology_template=topology)

    types = sections(TOSCA, node_types=named("T", [node_type()] * 41))
    return {f"{n}.yaml": level(n) for n in range(40)} | {"40.yaml": TOSCA, "types.yaml": types}


def write(name: str, folder: Path) -> str:
    """Writes a case's files, and gives the entry."""
    files = CASES[name][1]()
    files = {"main.yaml": files} if isinstance(files, str) else files
    for file, content in files.items():
        (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
    return next(iter(files))


def restrain() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (2 * SECONDS, 2 * SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (3 * MEGABYTES << 20, 3 * MEGABYTES << 20))


def measure(toscac: Path, entry: str, folder: Path) -> tuple[set[str], float, int]:
    """How the run ended, its CPU seconds, and its peak memory in MB."""
    # A child's peak counts that of the process it was forked from, so the small `time` does the forking.
    command = ["time", "-o", "usage", "-f", "%U %S %M", str(toscac), "compile", entry, "--format=short"]
    ran = subprocess.run(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=restrain, check=False
    )
    user, system, kilobytes = (folder / "usage").read_text().split()[-3:]
    errors = re.findall(r"error\[([\w-]+)\]: (?:.*?the limit `([\w-]+)`)?", ran.stderr.decode())
    endings = {0: {"compiles"}, 1: {limit or code for code, limit in errors}}.get(ran.returncode, {"CRASHED"})
    return endings, float(user) + float(system), int(kilobytes) >> 10


def main() -> int:
    toscac, names = Path(os.path.abspath(sys.argv[1])), sys.argv[2:] or CASES
    failed = False
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            endings, seconds, megabytes = measure(toscac, write(name, Path(folder)), Path(folder))
        passed = endings & set(CASES[name][0].split("|")) and seconds <= SECONDS and megabytes <= MEGABYTES
        failed |= not passed
        verdict = "" if passed else "  FAILED"
        print(f"{name:30} {seconds:5.2f} s {megabytes:5} MB  {', '.join(sorted(endings))}{verdict}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
