"""The pieces that cases build their templates from."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

HOT = "heat_template_version: 2021-04-16\n"
TOSCA = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
TOSCA_2 = "tosca_definitions_version: tosca_2_0\n"
OPEN = {"p": {"type": "boolean"}}
NOTHING = {"type": "OS::Heat::None"}
NET = {"type": "OS::Neutron::Net"}


def sections(header: str, **parts: Any) -> str:
    return header + "".join(
        f"{name}: {json.dumps(part, indent=1)}".replace("\n", "\n ") + "\n" for name, part in parts.items()
    )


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


def long_keys(text: str) -> str:
    """Puts a megabyte in the place of each key `LONG`, which YAML allows only after a `?`."""
    return re.sub(r'( *)"LONG":', rf"\1? {'x' * 1_000_000}\n\1:", text)


def report(node: str, deed: str = "create", run: str = "deploy:1", ir: str = "main", **parts: Any) -> str:
    """A line of a journal."""
    return json.dumps({"task": f"1:@{ir}@:{run}::{node}::{deed}", **parts}) + "\n"


# In TOSCA 2.0: a node type `N` that has a state and three operations, and can use and be used by its like.
DEPLOYABLE: dict[str, Any] = {
    "interface_types": {
        "Standard": {"operations": {"create": {}, "configure": {}, "start": {}}},
        "Configure": {"operations": {"add_target": {}}},
    },
    "capability_types": {"C": {"properties": {"seats": {"type": "integer", "default": 1}}}},
    "relationship_types": {
        "R": {"interfaces": {"Configure": {"type": "Configure", "operations": {"add_target": "x"}}}}
    },
    "node_types": {
        "N": {
            "properties": {"p": {"type": "string", "required": False}},
            "attributes": {"state": {"type": "string"}, "a": {"type": "string"}},
            "capabilities": {"c": "C"},
            "requirements": [{"r": {"capability": "C", "relationship": "R"}}],
            "interfaces": {"Standard": {"type": "Standard", "operations": {"configure": "x", "start": "x"}}},
        }
    },
}


def deployable(nodes: Any, **parts: Any) -> str:
    return sections(TOSCA_2, **DEPLOYABLE, service_template={"node_templates": nodes, **parts})


def counted(count: int, **parts: Any) -> Any:
    return {"type": "N", "count": count, **parts}
