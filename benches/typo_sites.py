"""Finds the places in a template where a name is used, by a reading that owes nothing to toscac.

Only uses are found, never declarations: a misspelt declaration is a fault on other lines, if at all.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

KINDS = ("keyname", "type", "property", "input", "node")
KEYWORDS = {"SELF", "SOURCE", "TARGET", "HOST", "ORCHESTRATOR", "ALL"}
SHORTEST_NAME = 3

# For each entity, what its keynames hold: a kind of name, an entity, `*entity` for a map or list of named entities,
# or `value`. Under "" stands what its short notation, or a list of those, means.
Grammar = dict[str, dict[str, str]]

HOT: Grammar = {
    "file": {
        "parameter_groups": "group",
        "parameters": "*parameter",
        "resources": "*resource",
        "outputs": "*output",
        "conditions": "value",
    },
    "group": {"parameters": "input"},
    "parameter": {"type": "type", "constraints": "constraint"},
    "constraint": {"length": "bounds", "range": "bounds", "modulo": "bounds"},
    "bounds": {},
    "resource": {"type": "type", "properties": "assignments", "depends_on": "node", "metadata": "value"},
    "output": {"value": "value"},
}

TYPE = {
    "derived_from": "type",
    "properties": "*definition",
    "attributes": "*definition",
    "capabilities": "*capability definition",
    "requirements": "*requirement definition",
    "interfaces": "*interface",
    "artifacts": "*artifact",
    "entry_schema": "definition",
    "key_schema": "definition",
} | dict.fromkeys(
    [f"valid_{what}_types" for what in ("source", "target", "capability", "source_node", "target_node")]
    + ["members", "targets"],
    "type",
)
TEMPLATE = {"type": "type", "properties": "assignments", "interfaces": "*interface"}
CATEGORIES = ("artifact", "data", "capability", "relationship", "node", "group", "policy")
TOSCA: Grammar = {
    "file": {f"{category}_types": "*type definition" for category in CATEGORIES}
    | {"topology_template": "service", "service_template": "service", "repositories": "*repository"},
    "repository": {},
    "type definition": TYPE,
    "definition": {"type": "type", "entry_schema": "schema", "key_schema": "schema", "value": "value"},
    "schema": {"": "type", "type": "type", "entry_schema": "schema", "key_schema": "schema"},
    "capability definition": {"": "type", "type": "type", "valid_source_types": "type"},
    "requirement definition": {"": "type", "capability": "type", "node": "type", "relationship": "relationship"},
    "service": {
        "inputs": "*definition",
        "outputs": "*definition",
        "node_templates": "*node template",
        "relationship_templates": "*relationship",
        "groups": "*group",
        "policies": "*policy",
        "workflows": "*workflow",
        "substitution_mappings": "mappings",
    },
    "node template": TEMPLATE
    | {"capabilities": "*capability", "requirements": "*requirement", "artifacts": "*artifact", "copy": "node"},
    "capability": {"properties": "assignments"},
    "requirement": {"": "node", "node": "node", "relationship": "relationship"},
    "relationship": TEMPLATE | {"": "type"},
    "artifact": {"type": "type"},
    "group": TEMPLATE | {"members": "node"},
    "policy": TEMPLATE | {"targets": "node"},
    "workflow": {"inputs": "*definition", "steps": "*step"},
    "step": {"target": "node"},
    "mappings": {"node_type": "type"},
}


@dataclass(frozen=True, order=True)
class Site:
    """A use of `name`, which starts at character `offset` of its file, on `line`."""

    offset: int
    line: int
    kind: str
    name: str


Use = tuple[str, Node]


def entries(node: Node | None) -> Iterator[tuple[ScalarNode, Node]]:
    """The entries of a map, or of the maps in a list."""
    for part in items(node):
        if isinstance(part, MappingNode):
            yield from ((key, value) for key, value in part.value if isinstance(key, ScalarNode) and key.value != "<<")


def items(node: Node | None) -> list[Node]:
    return list(node.value) if isinstance(node, SequenceNode) else [node] if node else []


def calls(node: Node) -> Iterator[Use]:
    """The names in the calls of a value. Its own keys are free-form, and an `if` may never take a branch."""
    if isinstance(node, SequenceNode):
        for item in node.value:
            yield from calls(item)
        return
    for key, argument in entries(node):
        function = key.value.removeprefix("$") if len(node.value) == 1 else ""
        arguments = items(argument)
        if function in ("get_param", "get_input"):
            yield from (("input", name) for name in arguments[:1])
        elif function in ("get_resource", "get_attr", "get_attribute", "get_property", "get_artifact"):
            yield from (("node", name) for name in arguments[:1])
        if function == "get_property" and len(arguments) == 2:
            yield "property", arguments[1]
        for part in arguments[:1] if function == "if" else [argument]:
            yield from calls(part)


def uses(grammar: Grammar, what: str, node: Node) -> Iterator[Use]:
    """The names in `node`, which holds `what` a keyname of `grammar` can."""
    if what in KINDS:
        yield from ((what, name) for name in items(node))
    elif what == "value":
        yield from calls(node)
    elif what.startswith("*"):
        for _, entity in entries(node):
            yield from uses(grammar, what[1:], entity)
    elif what == "assignments":
        for name, value in entries(node):
            yield "property", name
            yield from calls(value)
    elif what == "interface":
        # Its keys may be operations, and its inputs need no declaration.
        yield from calls(node)
    elif isinstance(node, ScalarNode):
        yield from uses(grammar, grammar[what][""], node) if "" in grammar[what] else ()
    else:
        yield from entity_uses(grammar, what, node)


def entity_uses(grammar: Grammar, entity: str, node: Node) -> Iterator[Use]:
    fields = {key.value: value for key, value in entries(node)}
    is_conditional = grammar is HOT and "condition" in fields
    takes_anything = any(value.value == "OS::Heat::None" for value in fields.values())
    for key, value in entries(node):
        yield "keyname", key
        what = grammar[entity].get(key.value)
        if what and not is_conditional and not (takes_anything and what == "assignments"):
            yield from uses(grammar, what, value)


def sites(text: str) -> list[Site]:
    """All sites of a HOT or TOSCA file; none if PyYAML cannot read it."""
    try:
        root = yaml.compose(text, yaml.CSafeLoader)
    except (yaml.YAMLError, UnicodeError):
        return []
    if root is None:
        return []
    is_hot = any(key.value == "heat_template_version" for key, _ in entries(root))
    found = set()
    for kind, node in uses(HOT if is_hot else TOSCA, "file", root):
        if not isinstance(node, ScalarNode) or not node.tag.endswith(":str") or node.value in KEYWORDS:
            continue
        offset = text.rfind(node.value, node.start_mark.index, node.end_mark.index)
        is_name = not node.value.endswith((".yaml", ".template")) and not node.value.startswith("$")
        if offset >= 0 and is_name and sum(map(str.isalpha, node.value)) >= SHORTEST_NAME:
            found.add(Site(offset, text.count("\n", 0, offset) + 1, kind, node.value))
    return sorted(found)
