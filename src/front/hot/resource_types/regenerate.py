"""Rewrite types.tsv and constraints.txt from the installed `openstack-heat` package.

Each line of types.tsv holds a type's name, a tab, and JSON in the shape that `openstack orchestration resource type
show` prints. So one reader serves these types and a cloud's own, and a type is found without parsing the others.
Descriptions are left out, and a few facts that the command does not print are added.
"""

import json
import logging
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest import mock

Json = dict[str, Any]
HERE = Path(__file__).parent


def engine(module: str) -> Any:
    """Heat has no type annotations, and must not be imported before its backend is chosen."""
    return import_module(f"heat.engine.{module}")


def global_environment() -> Any:
    logging.disable(logging.CRITICAL)
    backend = import_module("oslo_service.backend")
    backend.init_backend(backend.BackendType.THREADING)
    import_module("oslo_config.cfg").CONF([], project="heat", default_config_files=[])
    return engine("resources").global_env()


def said(facts: Json) -> Json:
    """Leave out what says nothing."""
    return {key: value for key, value in facts.items() if value not in (None, False, [], {})}


def support(status: Any) -> Json | None:
    return None if status.status == "SUPPORTED" else {"status": status.status}


def property_facts(declared: Any) -> Json:
    schema = engine("properties").Schema.from_legacy(declared)
    constraints = [{key: value for key, value in rule.items() if key != "description"} for rule in schema.constraints]
    facts = said(
        {
            "type": schema.type.lower(),
            "required": schema.required,
            "constraints": constraints,
            "support_status": support(schema.support_status),
            "unimplemented": not schema.implemented,
        }
    )
    if schema.schema is not None:
        facts["schema"] = properties_facts(schema.schema)
    if schema.default is not None:
        facts["default"] = schema.default
    return facts


def properties_facts(schemas: Mapping[str, Any]) -> Json:
    return {name: property_facts(schema) for name, schema in schemas.items()}


def note_updates(properties: Json, plugin: Any) -> None:
    """Heat heeds these flags only at the top level, so those of a property's parts are left out."""
    for name, declared in plugin.properties_schema.items():
        schema = engine("properties").Schema.from_legacy(declared)
        properties[name] |= said({"update_allowed": schema.update_allowed, "immutable": schema.immutable})


def translation_rules(plugin: Any) -> Iterable[Any]:
    """The rules are made by a method, which needs just enough of a resource to name its clients."""
    resource = object.__new__(plugin)
    for name in ("client_plugin", "context", "properties", "_stackref"):
        setattr(resource, name, mock.MagicMock())
    return resource.translation_rules(mock.MagicMock()) or []


def note_old_names(properties: Json, rules: Iterable[Any]) -> None:
    """Heat checks no value of a property that a rule replaces or deletes."""
    for rule in rules:
        *parents, name = rule.translation_path
        siblings = properties
        for parent in parents:
            inner = siblings[parent]["schema"]
            siblings = inner["*"]["schema"] if "*" in inner else inner
        if rule.rule == rule.DELETE and name in siblings:
            siblings[name]["translated"] = True
        elif rule.rule == rule.REPLACE and not rule.custom_value_path:
            old = rule.value_name or rule.value_path[-1]
            siblings[name]["formerly"] = old
            siblings[old]["translated"] = True


def type_facts(plugin: Any, names: Mapping[Any, str]) -> Json:
    properties = properties_facts(plugin.properties_schema)
    note_updates(properties, plugin)
    note_old_names(properties, translation_rules(plugin))
    attributes = {**plugin.attributes_schema, **plugin.base_attributes_schema}
    kinds = {name: engine("attributes").Schema.from_attribute(schema).type for name, schema in attributes.items()}
    return said(
        {
            "support_status": support(plugin.support_status),
            "successor": names.get(plugin.support_status.substitute_class),
            "placeholder": issubclass(plugin, engine("resources.openstack.heat.none_resource").NoneResource),
            "any_attribute": plugin.get_attribute is not engine("resource").Resource.get_attribute,
            "snapshots": hasattr(plugin, "handle_snapshot_delete"),
            "properties": properties,
            "update_policy": properties_facts(plugin.update_policy_schema),
            "attributes": {name: said({"type": kind and kind.lower()}) for name, kind in kinds.items()},
        }
    )


def write(name: str, lines: Iterable[str]) -> None:
    (HERE / name).write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")


def main() -> None:
    environment = global_environment()
    plugins = {
        name: info.value
        for name, info in environment.registry._registry.items()
        if isinstance(info, engine("environment").ClassResourceInfo)
    }
    names = {plugin: name for name, plugin in plugins.items()}
    facts = {name: json.dumps(type_facts(plugin, names), separators=(",", ":")) for name, plugin in plugins.items()}
    write("types.tsv", (f"{name}\t{text}" for name, text in facts.items()))
    write("constraints.txt", environment.constraints)


if __name__ == "__main__":
    main()
