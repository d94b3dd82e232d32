"""`next` on counted nodes, and on workflows that call each other."""

from collections.abc import Callable
from typing import Any

from .case import Files, case, compiled
from .parts import DEPLOYABLE, HOT, NET, TOSCA_2, counted, deployable, long_keys, named, report, sections, yaql

DEPLOY = ("next main.json", compiled("main"))
RUN = ("next main.json --workflow w0", compiled("main"))
START = {"call_operation": "Standard.start"}

# Instances


@case("group-size", *DEPLOY)
def huge_count() -> Files:
    return deployable({"n": counted(10**12)})


@case("result", *DEPLOY)
def large_count() -> Files:
    return deployable({"a": counted(20_000), "b": counted(20_000, requirements=[{"r": ["a", "$node_index"]}])})


@case("work", *DEPLOY)
def many_large_counts() -> Files:
    return deployable(named("n", [counted(20_000)] * 1_000))


@case("work", *DEPLOY)
def counts_just_within_the_limit() -> Files:
    return deployable(named("n", [counted(20_000)] * 25))


def mesh(count: int) -> Files:
    return deployable({"a": counted(count), "b": counted(count, requirements=[{"r": {"node": "a", "count": count}}])})


@case("work", *DEPLOY)
def count_times_count() -> Files:
    return mesh(20_000)


@case("work|result", *DEPLOY)
def mesh_just_within_the_limit() -> Files:
    return mesh(700)


@case("work", *DEPLOY)
def allocations_that_all_differ() -> Files:
    need = {"node": "a", "optional": True, "allocation": {"seats": {"$sum": ["$node_index", 2]}}}
    return deployable({"a": counted(20_000), "b": counted(20_000, requirements=[{"r": need}])})


def reading_along_a_chain(read: Callable[[int], int]) -> Files:
    """Each node requires the one before, and reads an attribute of the one that `read` gives for its number."""
    links = (
        counted(1, properties={"p": {"$get_attribute": [f"n{read(n)}", "a"]}}, requirements=[{"r": f"n{n - 1}"}])
        for n in range(1, 20_000)
    )
    return deployable(named("n", [counted(1), *links]))


@case("result", *DEPLOY)
def all_read_the_end_of_a_chain() -> Files:
    return reading_along_a_chain(lambda _: 0)


@case("work", *DEPLOY)
def each_reads_far_along_a_chain() -> Files:
    return reading_along_a_chain(lambda n: n // 2)


def nested_services(levels: int, node: Any, **parts: Any) -> Files:
    """In each, the node `n` is like `node`, and the next service stands in for it."""

    def level(n: int) -> str:
        own = {**node, "type": f"T{n + 1}", "directives": ["substitute"] * (n < levels)}
        template = {"substitution_mappings": {"node_type": f"T{n}"}, "node_templates": {"n": own}, **parts}
        return sections(TOSCA_2, imports=["types.yaml", *[f"{n + 1}.yaml"] * (n < levels)], service_template=template)

    types = DEPLOYABLE["node_types"] | named("T", [{"derived_from": "N"}] * (levels + 2))
    files = {f"{n}.yaml": level(n) for n in range(1, levels + 1)}
    return files | {"main.yaml": level(0), "types.yaml": sections(TOSCA_2, **DEPLOYABLE | {"node_types": types})}


@case("work|units", *DEPLOY)
def counts_in_nested_units() -> Files:
    return nested_services(3, {"count": 1_000})


@case("work|units", *DEPLOY)
def counts_double_in_nested_units() -> Files:
    return nested_services(40, {"count": 2})


@case("work|output-size", *DEPLOY)
def text_in_many_instances() -> Files:
    return deployable({"n": counted(20_000, properties={"p": "x" * 1_000_000})})


@case("work|output-size", *DEPLOY)
def name_of_many_instances() -> Files:
    return long_keys(deployable({"LONG": counted(20_000)}))


@case("work", "next main.json --journal journal", compiled("main"))
def many_slow_tasks() -> Files:
    slow = yaql("range(100000 * len($.data)).sum()")
    slow["yaql"]["data"] = {"get_resource": "a"}
    readers = named("r", [{**NET, "properties": {"value_specs": {"v": slow}}}] * 2_000)
    return {"main.yaml": sections(HOT, resources={"a": NET} | readers), "journal": report("a", id="a")}


# Workflows


def calling(*activities: list[Any], count: int = 1) -> str:
    """The workflows `w0`, `w1` and so on, each of one step."""
    workflows = named("w", ({"steps": {"s": {"target": "n", "activities": each}}} for each in activities))
    return deployable({"n": counted(count)}, workflows=workflows)


@case("nesting", *RUN)
def workflows_inline_each_other() -> Files:
    return calling([{"inline": "w1"}], [{"inline": "w0"}])


@case("work|units", *RUN)
def workflows_double() -> Files:
    return calling(*([{"inline": f"w{n + 1}"}] * 2 for n in range(60)), [{"set_state": "started"}])


@case("work|units|nesting", *RUN)
def workflow_inlines_itself_side_by_side() -> Files:
    steps = named("s", [{"target": "n", "activities": [{"inline": "w0"}]}] * 1_000)
    return deployable({"n": {"type": "N"}}, workflows={"w0": {"steps": steps}})


@case("work|units", *RUN)
def workflows_double_on_many_instances() -> Files:
    return calling(*([{"inline": f"w{n + 1}"}] * 2 for n in range(60)), [{"set_state": "started"}], count=20_000)


@case("work|units", *RUN)
def delegations_double() -> Files:
    steps = named("s", [{"target": "n", "activities": [{"delegate": "w0"}]}] * 2)
    return nested_services(40, {}, workflows={"w0": {"steps": steps}})


@case("work", *RUN)
def many_delegations() -> Files:
    steps = named("s", [{"target": "n", "activities": [{"delegate": "deploy"}]}] * 1_000)
    return deployable({"n": counted(20_000)}, workflows={"w0": {"steps": steps}})


@case("work", *RUN)
def activities_times_instances() -> Files:
    return calling([START] * 20_000, count=20_000)


@case("work", *RUN)
def name_of_a_step_on_many_instances() -> Files:
    workflows = {"w0": {"steps": {"LONG": {"target": "n", "activities": [START]}}}}
    return long_keys(deployable({"n": counted(20_000)}, workflows=workflows))


@case("result", *DEPLOY)
def steps_times_nodes_to_select() -> Files:
    nodes = named("n", [{"type": "N", "directives": ["select"]}] * 20_000)
    steps = named("s", ({"target": name, "activities": [{"delegate": "deploy"}]} for name in nodes))
    return deployable(nodes, workflows={"deploy": {"steps": steps}})
