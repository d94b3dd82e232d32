"""`compile` of TOSCA."""

from collections.abc import Callable
from typing import Any

from .case import Files, case
from .parts import TOSCA, TOSCA_2, long_keys, named, node_type, sections, service


@case("result")
def many_imports() -> Files:
    files = {f"{n}.yaml": sections(TOSCA, node_types={f"T{n}": node_type()}) for n in range(3_000)}
    return {"main.yaml": service(named("n", ({"type": f"T{n}"} for n in range(3_000))), imports=list(files))} | files


@case("result", "compile 0.yaml")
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


@case("result")
def diamond_of_imports() -> Files:
    return diamond(TOSCA, lambda file, _: file)


@case("result")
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


@case("result")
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


@case("result")
def long_chain_of_data_types() -> Files:
    types = named("D", ({"properties": {"p": {"type": f"D{n + 1}", "required": False}}} for n in range(30_000)))
    return holder_of("D0", **types, D30000={"derived_from": "string"})


@case("result")
def rule_reads_itself() -> Files:
    rule = {"$equal": ["$value", {"$get_property": ["SELF", "p"]}]}
    types = {"N": {"properties": {"p": {"type": "integer", "default": 1, "validation": rule}}}}
    return sections(TOSCA_2, node_types=types, service_template={"node_templates": {"n": {"type": "N"}}})


@case("expansion")
def defaults_times_nodes() -> Files:
    wide = node_type(properties=named("p", [{"type": "integer", "default": 1}] * 10_000))
    return service(named("n", [{"type": "N"}] * 10_000), node_types={"N": wide})


@case("work|result")
def filters_times_nodes() -> Files:
    def seeker(n: int) -> Any:
        wanted = {"node": "N", "node_filter": {"properties": [{"p": {"greater_than": 10_000 + n}}]}}
        return {"type": "N", "properties": {"p": n}, "requirements": [{"dependency": wanted}]}

    return service(
        named("n", map(seeker, range(10_000))), node_types={"N": node_type(properties={"p": {"type": "integer"}})}
    )


@case("result")
def candidates_times_nodes() -> Files:
    seeker = {"type": "tosca.nodes.Root", "requirements": [{"dependency": {"node": "tosca.nodes.Root"}}]}
    return service(named("n", [seeker] * 20_000))


@case("work|result")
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


@case("result")
def huge_requirement_count() -> Files:
    types = {"N": {"capabilities": {"c": "C"}, "requirements": [{"r": {"capability": "C", "relationship": "R"}}]}}
    nodes = {
        "a": {"type": "N", "count": 10**12, "requirements": [{"r": {"node": "b", "count": 10**12}}]},
        "b": {"type": "N", "count": 10**12},
    }
    definitions = {"capability_types": {"C": {}}, "relationship_types": {"R": {}}, "node_types": types}
    return sections(TOSCA_2, **definitions, service_template={"node_templates": nodes})


def substitutions(**parts: Any) -> Files:
    """Services that each have two nodes for the next to stand in for, and `parts`."""

    def level(n: int) -> str:
        nodes = named("n", [{"type": f"T{n + 1}", "directives": ["substitute"]}] * 2)
        topology = {"substitution_mappings": {"node_type": f"T{n}"}, "node_templates": nodes, **parts}
        return sections(TOSCA, imports=["types.yaml", f"{n + 1}.yaml"], topology_template=topology)

    types = sections(TOSCA, node_types=named("T", [node_type()] * 41))
    return {f"{n}.yaml": level(n) for n in range(40)} | {"40.yaml": TOSCA, "types.yaml": types}


@case("units|nested-parts", "compile 0.yaml")
def substitutions_fan_out() -> Files:
    return substitutions()


@case("work", "compile 0.yaml")
def workflows_fan_out() -> Files:
    steps = named("s", [{"target": "n0", "activities": [{"set_state": "started"}]}] * 500)
    return substitutions(workflows={"w": {"steps": steps}})


@case("output-size")
def metadata_fans_out() -> Files:
    link = {"type": "tosca.relationships.DependsOn", "metadata": {"m": "x" * 1_000_000}}
    nodes = named(
        "n",
        [{"type": "tosca.nodes.Root", "requirements": [{"dependency": {"node": "a", "relationship": "r"}}]}] * 10_000,
    )
    topology = {"relationship_templates": {"r": link}, "node_templates": {"a": {"type": "tosca.nodes.Root"}} | nodes}
    return sections(TOSCA, topology_template=topology)


@case("output-size")
def name_in_many_steps() -> Files:
    link = {
        "derived_from": "tosca.relationships.DependsOn",
        "interfaces": {"Configure": {"operations": {"add_target": "x"}}},
    }
    node = {"type": "tosca.nodes.Root", "requirements": [{"dependency": {"node": "a", "relationship": "R"}}] * 700}
    return long_keys(service({"a": {"type": "tosca.nodes.Root"}, "LONG": node}, relationship_types={"R": link}))
